//! Who a certificate or a request is for.

use std::net::IpAddr;

use der::asn1::{Ia5String, PrintableStringRef};
use der::oid::ObjectIdentifier;
use der::oid::db::{rfc3280, rfc4519};
use der::{Any, Tag};
use tfwasm_sdk::{Result, Set, Value, object};
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::name::{Name, RdnSequence};

use super::refuse;
use super::signed::extension;

pub type Texts = Option<Set<String>>;
pub const MOST: u64 = 1000;

object! {
    pub struct Subject {
        /// Clients ignore it, and match `dns_names`.
        common_name: Option<String> = min_length(1).max_length(64).examples(["Example"]),
        /// O.
        organization: Option<String> = min_length(1).max_length(64),
        /// OU.
        organizational_unit: Option<String> = min_length(1).max_length(64),
        /// Two capital letters, such as `"CH"`.
        country: Option<String> = pattern("^[A-Z]{2}$").examples(["CH"]),
        /// ST.
        province: Option<String> = min_length(1).max_length(128),
        /// L.
        locality: Option<String> = min_length(1).max_length(128),
        /// The lines of the address.
        street_address: Texts = max_length(10).elements(|each| each.min_length(1).max_length(128)),
        /// The postal code.
        postal_code: Option<String> = min_length(1).max_length(40),
        /// That of the subject, such as a device, and not of the certificate.
        serial_number: Option<String> = pattern("^[A-Za-z0-9 '()+,./:=?-]{1,64}$").examples(["7"]),
        /// Prefer `email_addresses`.
        email_address: Option<String> = pattern("^[!-~]+@[!-~]+$").max_length(255).examples(["ca@corp.example"]),
    }
}

/// In the order and the encodings of hashicorp/tls, so that a CA that has moved keeps its name's bytes.
const ATTRIBUTES: [(&str, ObjectIdentifier); 10] = [
    ("country", rfc4519::C),
    ("province", rfc4519::ST),
    ("locality", rfc4519::L),
    ("street_address", rfc4519::STREET),
    ("postal_code", rfc4519::POSTAL_CODE),
    ("organization", rfc4519::O),
    ("organizational_unit", rfc4519::OU),
    ("common_name", rfc4519::CN),
    ("serial_number", rfc4519::SERIAL_NUMBER),
    ("email_address", rfc3280::EMAIL_ADDRESS),
];

#[derive(PartialEq)]
pub struct Names {
    pub subject: Name,
    pub alternatives: Vec<GeneralName>,
}

impl Names {
    pub fn of(arguments: &Value) -> Result<Self> {
        let mut alternatives = Vec::new();
        for argument in ["dns_names", "ip_addresses", "uris", "email_addresses"] {
            for text in texts(arguments, argument)? {
                let name = alternative(argument, &text)
                    .map_err(|flaw| refuse(argument)(format!("has {text:?}, which {flaw}")))?;
                alternatives.extend((!alternatives.contains(&name)).then_some(name));
            }
        }
        let subject = subject(arguments.field("subject"))?;
        if subject.is_empty() && alternatives.is_empty() {
            return Err(refuse("subject")("is empty, and so are `dns_names`, `ip_addresses`, `uris` and `email_addresses`. Set one.".to_owned()));
        }
        Ok(Self {
            subject,
            alternatives,
        })
    }

    pub fn extension(&self) -> Result<Option<Extension>> {
        let all =
            (!self.alternatives.is_empty()).then(|| SubjectAltName(self.alternatives.clone()));
        all.map(|it| extension(&it, self.subject.is_empty()))
            .transpose()
    }
}

pub fn texts(object: &Value, name: &str) -> Result<Vec<String>> {
    Ok(object.get::<Texts>(name)?.map_or(Vec::new(), |it| it.0))
}

fn subject(fields: &Value) -> Result<Name> {
    let mut sequence = RdnSequence::default();
    for (name, oid) in ATTRIBUTES {
        let values = match name {
            "street_address" => texts(fields, name)?,
            _ => Vec::from_iter(fields.get::<Option<String>>(name)?),
        };
        let attribute = |text: String| {
            let tag = match name {
                "email_address" => Tag::Ia5String,
                _ if PrintableStringRef::new(&text).is_ok() => Tag::PrintableString,
                _ => Tag::Utf8String,
            };
            Ok(AttributeTypeAndValue {
                oid,
                value: Any::new(tag, text.into_bytes())?,
            })
        };
        let attributes = values
            .into_iter()
            .map(attribute)
            .collect::<Result<Vec<_>>>()?;
        if !attributes.is_empty() {
            sequence.push(attributes.try_into()?);
        }
    }
    Ok(Name::hazmat_from_rdn_sequence(sequence))
}

fn alternative(argument: &str, text: &str) -> Result<GeneralName, &'static str> {
    let ascii = |text: &str| {
        Ia5String::new(text)
            .ok()
            .filter(|_| text.bytes().all(|b| b.is_ascii_graphic()))
    };
    match argument {
        "ip_addresses" => text.parse::<IpAddr>().map(Into::into).map_err(|_| "is no IP address."),
        "dns_names" if text.parse::<IpAddr>().is_ok() => Err("belongs in `ip_addresses`."),
        "dns_names" => (ascii(&text.to_ascii_lowercase()).filter(|_| is_host(text.strip_prefix("*.").unwrap_or(text))).map(GeneralName::DnsName))
            .ok_or("is no host name: that has letters, digits, dashes and dots, with no final dot. Write other letters in Punycode."),
        "uris" => {
            let is_scheme = |it: &str| it.starts_with(char::is_alphabetic) && it.chars().all(|c| c.is_alphanumeric() || "+-.".contains(c));
            let is_uri = text.split_once(':').is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.is_empty());
            ascii(text).filter(|_| is_uri).map(GeneralName::UniformResourceIdentifier).ok_or("is no URI with a scheme. Escape a space or a letter beyond ASCII with %.")
        }
        _ => {
            let is_address = text.rsplit_once('@').is_some_and(|(user, host)| !user.is_empty() && is_host(host));
            ascii(text).filter(|_| is_address).map(GeneralName::Rfc822Name).ok_or("is no email address in ASCII.")
        }
    }
}

pub fn is_host(text: &str) -> bool {
    let is_label = |it: &str| {
        (1..=63).contains(&it.len())
            && it.trim_matches('-') == it
            && it.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

/// The argument that has names of that kind, and the name as one writes it there.
pub fn shown(name: &GeneralName) -> Option<(&'static str, String)> {
    Some(match name {
        GeneralName::DnsName(it) => ("dns_names", it.to_string()),
        GeneralName::UniformResourceIdentifier(it) => ("uris", it.to_string()),
        GeneralName::Rfc822Name(it) => ("email_addresses", it.to_string()),
        GeneralName::IpAddress(it) => {
            let short = <[u8; 4]>::try_from(it.as_bytes()).map(IpAddr::from);
            (
                "ip_addresses",
                short
                    .or_else(|_| <[u8; 16]>::try_from(it.as_bytes()).map(IpAddr::from))
                    .ok()?
                    .to_string(),
            )
        }
        _ => return None,
    })
}

/// The arguments that give these names.
pub fn arguments(subject: &Name, alternatives: &[GeneralName]) -> Value {
    let or_null = |texts: Vec<String>| Value::from(Some(texts).filter(|it| !it.is_empty()));
    let field = |(name, oid): (&str, ObjectIdentifier)| {
        let values = subject
            .iter()
            .filter(|it| it.oid == oid)
            .map(|it| String::from_utf8_lossy(it.value.value()).into_owned());
        let mut values = values.filter(|it| !it.is_empty());
        (
            name.to_owned(),
            if name == "street_address" {
                or_null(values.collect())
            } else {
                values.next().into()
            },
        )
    };
    let mut arguments = Value::mapping().with(
        "subject",
        (!subject.is_empty()).then(|| Value::Mapping(ATTRIBUTES.map(field).into())),
    );
    for argument in ["dns_names", "ip_addresses", "uris", "email_addresses"] {
        let names = alternatives
            .iter()
            .filter_map(shown)
            .filter(|it| it.0 == argument);
        arguments.set(argument, or_null(names.map(|it| it.1).collect()));
    }
    arguments
}

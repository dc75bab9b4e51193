//! What a certificate says, checked against its issuer, and signed.

use der::Sequence;
use der::asn1::Ia5String;
use tfwasm_calendar::Period;
use tfwasm_sdk::{Result, Stream, Value};
use time::OffsetDateTime;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::crl::dp::DistributionPoint;
use x509_cert::ext::pkix::name::{DistributionPointName, GeneralName};
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, CrlDistributionPoints, KeyUsage, SubjectKeyIdentifier,
};
use x509_cert::name::Name;
use x509_cert::serial_number::SerialNumber;
use x509_cert::time::Validity;
use x509_cert::{AlgorithmIdentifier, SubjectPublicKeyInfo, Version};

use super::uses::Uses;
use crate::parts::chain::{Certificate, Chain, key_id, x509_time};
use crate::parts::constraints::{self, Constraints};
use crate::parts::names::{Names, texts};
use crate::parts::public_key::PublicKey;
use crate::parts::renewal::{Schedule, set_entries};
use crate::parts::signed::{extension, fitting_key, sign};
use crate::parts::{if_known, refuse};

/// Two that are equal need no new certificate.
#[derive(PartialEq)]
pub struct Terms {
    key: PublicKey,
    pub issuer: Option<Chain>,
    names: Names,
    ca: Option<Constraints>,
    uses: Uses,
    crl_urls: Vec<String>,
    validity: Period,
    triggers: Vec<(String, String)>,
}

/// x509-cert's own can only be made by its builder.
#[derive(Sequence)]
struct Body {
    #[asn1(context_specific = "0")]
    version: Version,
    serial: SerialNumber,
    algorithm: AlgorithmIdentifier,
    issuer: Name,
    validity: Validity,
    subject: Name,
    key: SubjectPublicKeyInfo,
    #[asn1(context_specific = "3")]
    extensions: Vec<Extension>,
}

pub fn default_validity(arguments: &Value) -> &'static str {
    match ["ca", "issuer"].map(|it| arguments.field(it).is_null()) {
        [true, _] => "90d",
        [false, true] => "10y",
        [false, false] => "5y",
    }
}

pub fn schedule(arguments: &Value) -> Result<Schedule> {
    Schedule::of(arguments, default_validity(arguments))
}

fn key(arguments: &Value) -> Result<PublicKey> {
    let key = PublicKey::read(&arguments.get::<String>("public_key")?);
    let strong = |it: PublicKey| {
        (!it.is_weak())
            .then_some(it)
            .ok_or("is an RSA key of under 2048 bits, which clients refuse.".to_owned())
    };
    key.and_then(strong).map_err(refuse("public_key"))
}

/// All that does not depend on the key, which is often unknown in the plan.
fn placed(
    arguments: &Value,
    now: Option<OffsetDateTime>,
) -> Result<(Option<Chain>, Names, Option<Constraints>)> {
    let issuer = arguments.get::<Option<String>>("issuer");
    let issuer = issuer.and_then(|it| {
        it.map(|it| Chain::issuer(&it, (KeyUsage::key_cert_sign, "cert_signing"), now))
            .transpose()
    });
    let ca = Some(arguments.field("ca"))
        .filter(|it| !it.is_null())
        .map(Constraints::of)
        .transpose();
    let names = Names::of(arguments);
    let errors = [
        issuer.as_ref().err(),
        ca.as_ref().err(),
        names.as_ref().err(),
    ];
    if let Some(error) = errors.into_iter().flatten().find(|it| !it.is_unknown()) {
        return Err(error.clone());
    }
    let (names, mut ca) = (names?, ca?);
    if names.subject.is_empty() && (ca.is_some() || arguments.field("issuer").is_null()) {
        return Err(refuse("subject")(
            "is empty, and a CA or a self-signed certificate needs one. Set its `common_name`."
                .to_owned(),
        ));
    }
    let issuer = issuer?;
    if let Some(issuer) = &issuer {
        constraints::check(&names, ca.is_some(), issuer)?;
        ca = ca.map(|it| it.under(issuer)).transpose()?;
    }
    Ok((issuer, names, ca))
}

impl Terms {
    /// As far as they are known.
    pub fn check(arguments: &Value, now: Option<OffsetDateTime>) -> Result<()> {
        if_known(schedule(arguments))?;
        if_known(placed(arguments, now))?;
        if_known(Uses::check(arguments))?;
        if_known(key(arguments)).map(drop)
    }

    pub fn of(arguments: &Value, now: Option<OffsetDateTime>) -> Result<Self> {
        let (key, (issuer, names, ca)) = (key(arguments)?, placed(arguments, now)?);
        Ok(Self {
            uses: Uses::of(
                &texts(arguments, "uses")?,
                &key,
                &names.alternatives,
                ca.is_some(),
            ),
            crl_urls: texts(arguments, "crl_urls")?,
            validity: schedule(arguments)?.validity,
            triggers: set_entries(&arguments.get("triggers")?),
            key,
            issuer,
            names,
            ca,
        })
    }

    pub fn sign(
        &self,
        signing_key: &str,
        now: OffsetDateTime,
        stream: &mut Stream,
        old: Option<&Certificate>,
    ) -> Result<String> {
        let signer = match &self.issuer {
            Some(issuer) => issuer.signer(signing_key)?,
            None => fitting_key("signing_key", signing_key, &self.key, "public_key")?,
        };
        let key = self.key.info()?;
        // What the old one has signed must still find this one.
        let own_id = old
            .filter(|it| *it.body.subject_public_key_info() == key)
            .map_or_else(|| key_id(&key), Certificate::key_id)?;
        let own = AuthorityKeyIdentifier {
            key_identifier: Some(own_id.clone()),
            ..Default::default()
        };
        let basic = BasicConstraints {
            ca: self.ca.is_some(),
            path_len_constraint: self.ca.as_ref().and_then(|it| it.path_length),
        };
        let mut extensions = self.uses.extensions()?;
        extensions.extend([
            extension(&basic, true)?,
            extension(&SubjectKeyIdentifier(own_id), false)?,
            extension(
                &self.issuer.as_ref().map_or(Ok(own), Chain::authority)?,
                false,
            )?,
        ]);
        extensions.extend(self.names.extension()?);
        extensions.extend(
            self.ca
                .as_ref()
                .and_then(Constraints::extension)
                .map(|it| extension(&it, true))
                .transpose()?,
        );
        extensions.extend(self.distribution_points()?);

        let mut serial = stream.bytes(16);
        serial[0] = serial[0] & 0x7f | 0x40;
        let [start, end] = crate::parts::renewal::span(self.validity, now, self.issuer.as_ref());
        let body = Body {
            version: Version::V3,
            serial: SerialNumber::new(&serial)?,
            algorithm: signer.signature_algorithm(),
            issuer: self
                .issuer
                .as_ref()
                .map_or(&self.names.subject, |it| it.0[0].body.subject())
                .clone(),
            validity: Validity::new(x509_time(start)?, x509_time(end)?),
            subject: self.names.subject.clone(),
            key,
            extensions,
        };
        sign("CERTIFICATE", &body, &signer)
    }

    fn distribution_points(&self) -> Result<Option<Extension>> {
        let point = |url: &String| {
            let name =
                DistributionPointName::FullName(vec![GeneralName::UniformResourceIdentifier(
                    Ia5String::new(url)?,
                )]);
            Ok(DistributionPoint {
                distribution_point: Some(name),
                reasons: None,
                crl_issuer: None,
            })
        };
        let points: Vec<_> = self.crl_urls.iter().map(point).collect::<Result<_>>()?;
        (!points.is_empty())
            .then(|| extension(&CrlDistributionPoints(points), false))
            .transpose()
    }
}

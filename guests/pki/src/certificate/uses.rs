//! The argument `uses`, with the names that hashicorp/tls has.

use der::flagset::FlagSet;
use der::oid::ObjectIdentifier;
use tfwasm_sdk::{Result, Value};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{ExtendedKeyUsage, KeyUsage, KeyUsages};

use crate::parts::names::texts;
use crate::parts::public_key::PublicKey;
use crate::parts::refuse;
use crate::parts::signed::extension;

const BASIC: [(&str, KeyUsages); 9] = [
    ("digital_signature", KeyUsages::DigitalSignature),
    ("content_commitment", KeyUsages::NonRepudiation),
    ("key_encipherment", KeyUsages::KeyEncipherment),
    ("data_encipherment", KeyUsages::DataEncipherment),
    ("key_agreement", KeyUsages::KeyAgreement),
    ("cert_signing", KeyUsages::KeyCertSign),
    ("crl_signing", KeyUsages::CRLSign),
    ("encipher_only", KeyUsages::EncipherOnly),
    ("decipher_only", KeyUsages::DecipherOnly),
];

const EXTENDED: [(&str, &str); 14] = [
    ("server_auth", "1.3.6.1.5.5.7.3.1"),
    ("client_auth", "1.3.6.1.5.5.7.3.2"),
    ("code_signing", "1.3.6.1.5.5.7.3.3"),
    ("email_protection", "1.3.6.1.5.5.7.3.4"),
    ("ipsec_end_system", "1.3.6.1.5.5.7.3.5"),
    ("ipsec_tunnel", "1.3.6.1.5.5.7.3.6"),
    ("ipsec_user", "1.3.6.1.5.5.7.3.7"),
    ("timestamping", "1.3.6.1.5.5.7.3.8"),
    ("ocsp_signing", "1.3.6.1.5.5.7.3.9"),
    ("any_extended", "2.5.29.37.0"),
    ("netscape_server_gated_crypto", "2.16.840.1.113730.4.1"),
    ("microsoft_server_gated_crypto", "1.3.6.1.4.1.311.10.3.3"),
    (
        "microsoft_commercial_code_signing",
        "1.3.6.1.4.1.311.2.1.22",
    ),
    ("microsoft_kernel_code_signing", "1.3.6.1.4.1.311.61.1.1"),
];

pub fn names() -> [&'static str; 23] {
    std::array::from_fn(|at| {
        BASIC
            .get(at)
            .map_or_else(|| EXTENDED[at - BASIC.len()].0, |it| it.0)
    })
}

#[derive(PartialEq)]
pub struct Uses {
    basic: FlagSet<KeyUsages>,
    extended: Vec<&'static str>,
}

impl Uses {
    pub fn check(arguments: &Value) -> Result<()> {
        match arguments.field("ca").is_null()
            && texts(arguments, "uses")?
                .iter()
                .any(|it| it == "cert_signing")
        {
            true => Err(refuse("uses")(
                "has cert_signing, which only a CA may have. Add `ca = {}`.".to_owned(),
            )),
            false => Ok(()),
        }
    }

    pub fn of(listed: &[String], key: &PublicKey, names: &[GeneralName], is_ca: bool) -> Self {
        let is_mail = |it: &GeneralName| matches!(it, GeneralName::Rfc822Name(_));
        let has = |name: &str| match name {
            _ if !listed.is_empty() || is_ca => listed.iter().any(|it| it == name),
            "server_auth" => !names.iter().all(is_mail),
            "email_protection" => names.iter().any(is_mail),
            _ => name == "client_auth",
        };
        let mut basic = BASIC
            .iter()
            .filter(|it| has(it.0))
            .fold(FlagSet::default(), |all, it| all | it.1);
        if basic.is_empty() {
            basic |= KeyUsages::DigitalSignature;
            if !is_ca
                && matches!(key, PublicKey::Rsa(_))
                && (has("server_auth") || has("email_protection"))
            {
                basic |= KeyUsages::KeyEncipherment;
            }
        }
        if is_ca {
            basic |= KeyUsages::KeyCertSign | KeyUsages::CRLSign;
        }
        // Only RSA can encrypt. Many configurations list these for any key, which RFC 8813 forbids.
        if !matches!(key, PublicKey::Rsa(_)) && basic.contains(KeyUsages::KeyEncipherment) {
            basic = (basic - KeyUsages::KeyEncipherment) | KeyUsages::DigitalSignature;
        }
        Self {
            basic,
            extended: EXTENDED
                .iter()
                .filter(|it| has(it.0))
                .map(|it| it.1)
                .collect(),
        }
    }

    pub fn extensions(&self) -> Result<Vec<Extension>> {
        let mut all = vec![extension(&KeyUsage(self.basic), true)?];
        if !self.extended.is_empty() {
            // RFC 3161 demands it of a time stamping authority.
            let is_critical = self.extended == [EXTENDED[7].1];
            all.push(extension(
                &ExtendedKeyUsage(
                    self.extended
                        .iter()
                        .copied()
                        .map(ObjectIdentifier::new_unwrap)
                        .collect(),
                ),
                is_critical,
            )?);
        }
        Ok(all)
    }
}

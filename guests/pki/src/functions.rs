//! The provider functions.

use sha1::Sha1;
use sha2::Sha256;
use tfwasm_calendar::write_time;
use tfwasm_sdk::{Function, Result, object};

use crate::parts::chain::{Certificate, Chain};
use crate::parts::names::shown;
use crate::parts::public_key::PublicKey;
use crate::parts::{EXAMPLE_CA, EXAMPLE_PUBLIC_KEY, pem, refuse};

object! {
    /// Gives an object for each certificate, in order. It checks no signature. Names are as in RFC 4514, times in RFC 3339,
    /// and the serial and the fingerprints in hex.
    pub struct Bundle {
        /// PEM, of up to 1 MiB. Other text in it is skipped.
        bundle: String = examples([EXAMPLE_CA]),
    }

    pub struct Facts {
        cert_pem: String,
        public_key_pem: String,
        subject: String,
        issuer: String,
        serial: String,
        not_before: String,
        not_after: String,
        is_ca: bool,
        path_length: Option<u8>,
        dns_names: Vec<String>,
        ip_addresses: Vec<String>,
        uris: Vec<String>,
        email_addresses: Vec<String>,
        fingerprint_sha256: String,
        fingerprint_sha1: String,
    }

    /// Gives the key in the form that `pki_key` has.
    pub struct Key {
        /// A public key in PEM or in OpenSSH's form, or a request.
        public_key: String = examples([EXAMPLE_PUBLIC_KEY]),
    }
}

pub const CERTIFICATES: Function<Bundle, Vec<Facts>> =
    Function::new("certificates", |it: Bundle, _| {
        Chain::read(&it.bundle)
            .map_err(refuse("bundle"))?
            .0
            .iter()
            .map(facts)
            .collect()
    })
    .summary("Reads each certificate of a bundle");

pub const JWK: Function<Key, String> = Function::new("jwk", |it: Key, _| Ok(it.read()?.jwk()))
    .summary("A public key as a JSON Web Key");

pub const OPENSSH: Function<Key, String> = Function::new("openssh", |it: Key, _| {
    Ok(it.read()?.openssh()?.to_openssh()? + "\n")
})
.summary("A public key as a line of authorized_keys");

impl Key {
    fn read(&self) -> Result<PublicKey> {
        PublicKey::read(&self.public_key).map_err(refuse("public_key"))
    }
}

fn facts(it: &Certificate) -> Result<Facts> {
    let all = it.alternatives();
    let names = |argument: &str| {
        all.iter()
            .filter_map(shown)
            .filter(|it| it.0 == argument)
            .map(|it| it.1)
            .collect()
    };
    Ok(Facts {
        cert_pem: it.pem(),
        public_key_pem: pem::write(
            "PUBLIC KEY",
            &der::Encode::to_der(it.body.subject_public_key_info())?,
        ),
        subject: it.body.subject().to_string(),
        issuer: it.body.issuer().to_string(),
        serial: it.serial(),
        not_before: write_time(it.not_before()),
        not_after: write_time(it.not_after()),
        is_ca: it.ca().is_some(),
        path_length: it.ca().flatten(),
        dns_names: names("dns_names"),
        ip_addresses: names("ip_addresses"),
        uris: names("uris"),
        email_addresses: names("email_addresses"),
        fingerprint_sha256: it.fingerprint::<Sha256>(),
        fingerprint_sha1: it.fingerprint::<Sha1>(),
    })
}

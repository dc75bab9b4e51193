//! A certificate for `localhost`, with its key.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rcgen::{CertifiedKey, KeyPair};

pub struct Identity(pub CertifiedKey<KeyPair>);

impl Identity {
    pub fn new() -> Self {
        Self(rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap())
    }

    /// This certificate, in the hands of someone who lacks its key.
    pub fn stolen(&self) -> Self {
        Self(CertifiedKey {
            cert: self.0.cert.clone(),
            signing_key: KeyPair::generate().unwrap(),
        })
    }

    pub fn pem(&self) -> String {
        pem("CERTIFICATE", self.0.cert.der())
    }

    pub fn key_pem(&self) -> String {
        pem("PRIVATE KEY", self.0.signing_key.serialized_der())
    }
}

fn pem(label: &str, der: &[u8]) -> String {
    let body = BASE64_STANDARD.encode(der);
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
}

//! The guest for keys and certificates. Each type has a file, and `parts` holds what they use.

mod certificate;
mod functions;
mod key;
mod parts;
mod pkcs12;
mod request;
mod revocation_list;

use tfwasm_sdk::{Guest, export};

const DESCRIPTION: &str = "Keys and X.509 certificates. The state holds a private key only encrypted, and \
    a certificate renews in place. A `moved` block brings the resources of hashicorp/tls here.";

export!(
    Guest::new("pki", env!("CARGO_PKG_VERSION"))
        .description(DESCRIPTION)
        // The search for a prime has no upper bound. This is dozens of times the median for RSA4096.
        .limits(&[("fuel", 2_000_000_000_000)])
        .resources(&[
            &certificate::RESOURCE,
            &key::RESOURCE,
            &pkcs12::RESOURCE,
            &request::RESOURCE,
            &revocation_list::RESOURCE
        ])
        .functions(&[
            &functions::CERTIFICATES,
            &functions::JWK,
            &functions::OPENSSH
        ])
        .silent_panics()
);

//! The frame that a certificate, a request and a revocation list share.

use der::asn1::{BitString, OctetString};
use der::oid::AssociatedOid;
use der::{Any, Decode, Encode, Sequence};
use tfwasm_sdk::{Diagnostic, Result};
use x509_cert::AlgorithmIdentifier;
use x509_cert::ext::Extension;

use super::private_key::PrivateKey;
use super::public_key::PublicKey;
use super::{pem, refuse};

#[derive(Sequence)]
pub struct Signed {
    pub body: Any,
    pub algorithm: AlgorithmIdentifier,
    pub signature: BitString,
}

/// Gives PEM.
pub fn sign(label: &str, body: &impl Encode, key: &PrivateKey) -> Result<String> {
    let body = body.to_der()?;
    let signature = BitString::from_bytes(&key.sign(&body)?)?;
    let signed = Signed {
        body: Any::from_der(&body)?,
        algorithm: key.signature_algorithm(),
        signature,
    };
    Ok(pem::write(label, &signed.to_der()?))
}

/// The private key in that argument, which must be the other half of what `owner` holds.
pub fn fitting_key(
    argument: &str,
    text: &str,
    public: &PublicKey,
    owner: &str,
) -> Result<PrivateKey> {
    let key = PrivateKey::read(text).map_err(refuse(argument))?;
    if key.public() != *public {
        let detail = format!("It is another key than the one in `{owner}`. Nothing was signed.");
        return Err(
            Diagnostic::new(format!("`{argument}` does not fit `{owner}`"), detail).at(argument),
        );
    }
    Ok(key)
}

pub fn extension<T: Encode + AssociatedOid>(value: &T, critical: bool) -> Result<Extension> {
    Ok(Extension {
        extn_id: T::OID,
        critical,
        extn_value: OctetString::new(value.to_der()?)?,
    })
}

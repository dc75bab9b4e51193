//! Reads and writes public keys, and checks signatures.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use der::oid::ObjectIdentifier;
use der::oid::db::rfc5912;
use der::{Decode, Encode};
use p256::elliptic_curve::sec1::ToSec1Point;
use rsa::pkcs1::DecodeRsaPublicKey;
use rsa::pkcs8::{DecodePublicKey, EncodePublicKey};
use rsa::signature::hazmat::PrehashVerifier;
use rsa::traits::PublicKeyParts;
use sha2::{Digest, Sha256, Sha384, Sha512};
use ssh_key::public::{EcdsaPublicKey, KeyData};
use tfwasm_sdk::Result;
use x509_cert::SubjectPublicKeyInfo;
use x509_cert::request::CertReqInfo;

use super::signed::Signed;
use super::{Flaw, pem};

pub const ED25519: ObjectIdentifier = der::oid::db::rfc8410::ID_ED_25519;

#[derive(Clone, PartialEq)]
pub enum PublicKey {
    P256(p256::PublicKey),
    P384(p384::PublicKey),
    P521(p521::PublicKey),
    Ed25519(ed25519_dalek::VerifyingKey),
    Rsa(rsa::PublicKey),
}

/// Why that key could not be read.
pub fn unsupported(der: &[u8]) -> Flaw {
    let p224 = rfc5912::SECP_224_R_1;
    match der.windows(p224.as_bytes().len()).any(|it| it == p224.as_bytes()) {
        true => "is a P-224 key, which TLS clients refuse. Leave it with hashicorp/tls, make a new pki_key beside it, and issue its certificates again.",
        false => "is damaged, or is no key of P-256, P-384, P-521, Ed25519 or RSA.",
    }
    .to_owned()
}

impl PublicKey {
    /// A key in PEM or in OpenSSH's form, or a request.
    pub fn read(text: &str) -> Result<Self, Flaw> {
        if let Ok(key) =
            ssh_key::PublicKey::from_openssh(text.trim_start_matches('\u{feff}').trim())
        {
            return Self::of_openssh(key.key_data()).ok_or_else(|| unsupported(&[]));
        }
        let mut blocks = pem::read_public(text)?;
        blocks.retain(|it| {
            it.label.ends_with("PUBLIC KEY") || it.label.ends_with("CERTIFICATE REQUEST")
        });
        match &blocks[..] {
            [it] if it.label == "RSA PUBLIC KEY" => rsa::PublicKey::from_pkcs1_der(&it.der)
                .map(Self::Rsa)
                .map_err(|_| unsupported(&[])),
            [it] if it.label.ends_with("PUBLIC KEY") => Self::of_der(&it.der),
            [it] => Self::of_request(&it.der),
            _ => Err(format!(
                "must hold one public key or certificate request, and has {}.",
                blocks.len()
            )),
        }
    }

    pub fn of_info(info: &SubjectPublicKeyInfo) -> Result<Self, Flaw> {
        Self::of_der(&info.to_der().unwrap_or_default())
    }

    fn of_der(der: &[u8]) -> Result<Self, Flaw> {
        (DecodePublicKey::from_public_key_der(der).map(Self::P256))
            .or_else(|_| DecodePublicKey::from_public_key_der(der).map(Self::P384))
            .or_else(|_| DecodePublicKey::from_public_key_der(der).map(Self::P521))
            .or_else(|_| DecodePublicKey::from_public_key_der(der).map(Self::Ed25519))
            .or_else(|_| DecodePublicKey::from_public_key_der(der).map(Self::Rsa))
            .map_err(|_| unsupported(der))
    }

    fn of_request(der: &[u8]) -> Result<Self, Flaw> {
        let damaged = |_| "is a damaged request.";
        let request = Signed::from_der(der).map_err(damaged)?;
        let key = Self::of_info(
            &request
                .body
                .decode_as::<CertReqInfo>()
                .map_err(damaged)?
                .public_key,
        )?;
        match key.has_signed(&request) {
            Some(true) => Ok(key),
            Some(false) => Err("is a request whose signature does not fit its key.".to_owned()),
            None => Err("is a request that is signed in an unsupported way, such as with SHA-1 or PSS. Make it again with SHA-256.".to_owned()),
        }
    }

    fn of_openssh(key: &KeyData) -> Option<Self> {
        Some(match key {
            KeyData::Ecdsa(EcdsaPublicKey::NistP256(it)) => {
                Self::P256(p256::PublicKey::from_sec1_bytes(it.as_bytes()).ok()?)
            }
            KeyData::Ecdsa(EcdsaPublicKey::NistP384(it)) => {
                Self::P384(p384::PublicKey::from_sec1_bytes(it.as_bytes()).ok()?)
            }
            KeyData::Ecdsa(EcdsaPublicKey::NistP521(it)) => {
                Self::P521(p521::PublicKey::from_sec1_bytes(it.as_bytes()).ok()?)
            }
            KeyData::Ed25519(it) => Self::Ed25519(it.try_into().ok()?),
            KeyData::Rsa(it) => Self::Rsa(it.try_into().ok()?),
            _ => return None,
        })
    }

    /// None for an algorithm that is not supported.
    fn has_signed(&self, signed: &Signed) -> Option<bool> {
        let (message, signature) = (signed.body.to_der().ok()?, signed.signature.raw_bytes());
        let (hash, padding) = match signed.algorithm.oid {
            rfc5912::ECDSA_WITH_SHA_256 | rfc5912::SHA_256_WITH_RSA_ENCRYPTION | ED25519 => (
                Sha256::digest(&message).to_vec(),
                rsa::Pkcs1v15Sign::new::<Sha256>(),
            ),
            rfc5912::ECDSA_WITH_SHA_384 | rfc5912::SHA_384_WITH_RSA_ENCRYPTION => (
                Sha384::digest(&message).to_vec(),
                rsa::Pkcs1v15Sign::new::<Sha384>(),
            ),
            rfc5912::ECDSA_WITH_SHA_512 | rfc5912::SHA_512_WITH_RSA_ENCRYPTION => (
                Sha512::digest(&message).to_vec(),
                rsa::Pkcs1v15Sign::new::<Sha512>(),
            ),
            _ => return None,
        };
        macro_rules! ecdsa {
            ($curve:ident, $key:expr, $bytes:expr) => {{
                // The crate refuses a hash of under half the curve's size, which OpenSSL uses for P-521.
                let hash = [vec![0; usize::saturating_sub($bytes, hash.len())], hash].concat();
                $curve::ecdsa::Signature::from_der(signature).and_then(|it| $curve::ecdsa::VerifyingKey::from($key).verify_prehash(&hash, &it)).is_ok()
            }};
        }
        Some(match self {
            Self::P256(key) => ecdsa!(p256, key, 32),
            Self::P384(key) => ecdsa!(p384, key, 48),
            Self::P521(key) => ecdsa!(p521, key, 64),
            Self::Ed25519(key) => ed25519_dalek::Signature::from_slice(signature)
                .and_then(|it| key.verify_strict(&message, &it))
                .is_ok(),
            Self::Rsa(key) => key.verify(padding, &hash, signature).is_ok(),
        })
    }

    /// As `pki_key` names it.
    pub fn algorithm(&self) -> String {
        match self {
            Self::P256(_) => "P256".to_owned(),
            Self::P384(_) => "P384".to_owned(),
            Self::P521(_) => "P521".to_owned(),
            Self::Ed25519(_) => "ED25519".to_owned(),
            Self::Rsa(key) => format!("RSA{}", key.n().bit_width()),
        }
    }

    pub fn is_weak(&self) -> bool {
        matches!(self, Self::Rsa(key) if key.n().bit_width() < 2048)
    }

    fn der(&self) -> Result<Vec<u8>, Flaw> {
        let document = match self {
            Self::P256(key) => key.to_public_key_der(),
            Self::P384(key) => key.to_public_key_der(),
            Self::P521(key) => key.to_public_key_der(),
            Self::Ed25519(key) => key.to_public_key_der(),
            Self::Rsa(key) => key.to_public_key_der(),
        };
        document
            .map(|it| it.into_vec())
            .map_err(|_| unsupported(&[]))
    }

    pub fn info(&self) -> Result<SubjectPublicKeyInfo> {
        Ok(SubjectPublicKeyInfo::from_der(
            &self.der().unwrap_or_default(),
        )?)
    }

    pub fn pem(&self) -> Result<String, Flaw> {
        Ok(pem::write("PUBLIC KEY", &self.der()?))
    }

    pub fn openssh(&self) -> Result<ssh_key::PublicKey> {
        let data = match self {
            Self::P256(key) => KeyData::Ecdsa(EcdsaPublicKey::NistP256(key.to_sec1_point(false))),
            Self::P384(key) => KeyData::Ecdsa(EcdsaPublicKey::NistP384(key.to_sec1_point(false))),
            Self::P521(key) => KeyData::Ecdsa(EcdsaPublicKey::NistP521(key.to_sec1_point(false))),
            Self::Ed25519(key) => KeyData::Ed25519(key.into()),
            Self::Rsa(key) => KeyData::Rsa(key.try_into()?),
        };
        Ok(data.into())
    }

    /// Its `kid` is the thumbprint of RFC 7638, which hashes the required members in this order.
    pub fn jwk(&self) -> String {
        let text = |bytes: &[u8]| BASE64_URL_SAFE_NO_PAD.encode(bytes);
        let point = |curve: &str, point: &[u8]| {
            let (x, y) = point[1..].split_at(point.len() / 2);
            format!(
                r#""crv":"{curve}","kty":"EC","x":"{}","y":"{}""#,
                text(x),
                text(y)
            )
        };
        let (algorithm, members) = match self {
            Self::P256(key) => ("ES256", point("P-256", key.to_sec1_point(false).as_bytes())),
            Self::P384(key) => ("ES384", point("P-384", key.to_sec1_point(false).as_bytes())),
            Self::P521(key) => ("ES512", point("P-521", key.to_sec1_point(false).as_bytes())),
            Self::Ed25519(key) => (
                "EdDSA",
                format!(
                    r#""crv":"Ed25519","kty":"OKP","x":"{}""#,
                    text(key.as_bytes())
                ),
            ),
            Self::Rsa(key) => (
                "RS256",
                format!(
                    r#""e":"{}","kty":"RSA","n":"{}""#,
                    text(&key.e_bytes()),
                    text(&key.n_bytes())
                ),
            ),
        };
        let id = text(&Sha256::digest(format!("{{{members}}}")));
        format!(r#"{{"alg":"{algorithm}",{members},"kid":"{id}","use":"sig"}}"#)
    }
}

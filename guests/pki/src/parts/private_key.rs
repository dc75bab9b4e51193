//! Makes, reads and writes private keys, and signs with them.

use std::convert::Infallible;

use der::Any;
use der::oid::ObjectIdentifier;
use der::oid::db::rfc5912;
use p256::elliptic_curve::Generate;
use p256::elliptic_curve::sec1::ToSec1Point;
use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey};
use rsa::rand_core::{TryCryptoRng, TryRng};
use rsa::signature::{SignatureEncoding, Signer};
use rsa::traits::PrivateKeyParts;
use sha2::Sha256;
use ssh_key::private::{EcdsaKeypair, KeypairData};
use tfwasm_sdk::{Result, Stream};
use x509_cert::AlgorithmIdentifier;

use super::public_key::{ED25519, PublicKey, unsupported};
use super::{Flaw, pem};

pub const ALGORITHMS: [&str; 7] = [
    "P256", "P384", "P521", "ED25519", "RSA2048", "RSA3072", "RSA4096",
];

pub enum PrivateKey {
    P256(p256::SecretKey),
    P384(p384::SecretKey),
    P521(p521::SecretKey),
    Ed25519(Box<ed25519_dalek::SigningKey>),
    Rsa(Box<rsa::PrivateKey>),
}

impl PrivateKey {
    pub fn draw(algorithm: &str, stream: &mut Stream) -> Result<Self> {
        let rng = &mut Drawing(stream);
        Ok(match algorithm {
            "P256" => Self::P256(Generate::generate_from_rng(rng)),
            "P384" => Self::P384(Generate::generate_from_rng(rng)),
            "P521" => Self::P521(Generate::generate_from_rng(rng)),
            "ED25519" => {
                let mut bytes = [0; 32];
                rng.0.fill(&mut bytes);
                Self::Ed25519(Box::new(bytes.into()))
            }
            rsa => Self::Rsa(draw_rsa(rsa.trim_start_matches("RSA").parse()?, rng.0)?.into()),
        })
    }

    /// PKCS #8, PKCS #1, SEC 1 or OpenSSH's form.
    pub fn read(text: &str) -> Result<Self, Flaw> {
        let mut blocks = pem::read(text)?;
        blocks.retain(|it| it.label.ends_with("PRIVATE KEY"));
        let [pem::Block { label, der }] = &blocks[..] else {
            return Err(format!(
                "must hold one private key, and has {}.",
                blocks.len()
            ));
        };
        let key = match *label {
            "OPENSSH PRIVATE KEY" => match ssh_key::PrivateKey::from_bytes(der) {
                Ok(key) if key.is_encrypted() => return Err(pem::ENCRYPTED.to_owned()),
                key => key.ok().and_then(|it| Self::of_openssh(it.key_data())),
            },
            "RSA PRIVATE KEY" => rsa::PrivateKey::from_pkcs1_der(der)
                .ok()
                .map(|it| Self::Rsa(it.into())),
            _ => (p256::SecretKey::from_der(der).map(Self::P256).ok())
                .or_else(|| p384::SecretKey::from_der(der).map(Self::P384).ok())
                .or_else(|| p521::SecretKey::from_der(der).map(Self::P521).ok())
                .or_else(|| {
                    ed25519_dalek::SigningKey::from_pkcs8_der(der)
                        .map(|it| Self::Ed25519(it.into()))
                        .ok()
                })
                .or_else(|| {
                    rsa::PrivateKey::from_pkcs8_der(der)
                        .map(|it| Self::Rsa(it.into()))
                        .ok()
                }),
        };
        key.ok_or_else(|| unsupported(der))
    }

    fn of_openssh(pair: &KeypairData) -> Option<Self> {
        Some(match pair {
            KeypairData::Ecdsa(it @ EcdsaKeypair::NistP256 { .. }) => {
                Self::P256(p256::SecretKey::from_slice(it.private_key_bytes()).ok()?)
            }
            KeypairData::Ecdsa(it @ EcdsaKeypair::NistP384 { .. }) => {
                Self::P384(p384::SecretKey::from_slice(it.private_key_bytes()).ok()?)
            }
            KeypairData::Ecdsa(it) => {
                Self::P521(p521::SecretKey::from_slice(it.private_key_bytes()).ok()?)
            }
            KeypairData::Ed25519(it) => Self::Ed25519(Box::new(it.try_into().ok()?)),
            KeypairData::Rsa(it) => Self::Rsa(Box::new(it.try_into().ok()?)),
            _ => return None,
        })
    }

    pub fn public(&self) -> PublicKey {
        match self {
            Self::P256(key) => PublicKey::P256(key.public_key()),
            Self::P384(key) => PublicKey::P384(key.public_key()),
            Self::P521(key) => PublicKey::P521(key.public_key()),
            Self::Ed25519(key) => PublicKey::Ed25519(key.verifying_key()),
            Self::Rsa(key) => PublicKey::Rsa(key.to_public_key()),
        }
    }

    pub fn pkcs8(&self) -> Result<Vec<u8>> {
        let document = match self {
            Self::P256(key) => key.to_pkcs8_der(),
            Self::P384(key) => key.to_pkcs8_der(),
            Self::P521(key) => key.to_pkcs8_der(),
            // OpenSSL cannot read the form that has the public key too.
            Self::Ed25519(key) => ed25519_dalek::pkcs8::KeypairBytes {
                secret_key: key.to_bytes(),
                public_key: None,
            }
            .to_pkcs8_der(),
            Self::Rsa(key) => key.to_pkcs8_der(),
        };
        Ok(document?.as_bytes().to_vec())
    }

    pub fn openssh(&self) -> Result<String> {
        macro_rules! ecdsa {
            ($curve:ident, $key:expr) => {
                EcdsaKeypair::$curve {
                    public: $key.public_key().to_sec1_point(false),
                    private: $key.clone().into(),
                }
                .into()
            };
        }
        let key: ssh_key::PrivateKey = match self {
            Self::P256(key) => ecdsa!(NistP256, key),
            Self::P384(key) => ecdsa!(NistP384, key),
            Self::P521(key) => ecdsa!(NistP521, key),
            Self::Ed25519(key) => ssh_key::private::Ed25519Keypair::from(&**key).into(),
            Self::Rsa(key) => ssh_key::private::RsaKeypair::try_from(&**key)?.into(),
        };
        Ok(key.to_openssh(ssh_key::LineEnding::LF)?.to_string())
    }

    pub fn signature_algorithm(&self) -> AlgorithmIdentifier {
        let (oid, parameters): (ObjectIdentifier, _) = match self {
            Self::P256(_) => (rfc5912::ECDSA_WITH_SHA_256, None),
            Self::P384(_) => (rfc5912::ECDSA_WITH_SHA_384, None),
            Self::P521(_) => (rfc5912::ECDSA_WITH_SHA_512, None),
            Self::Ed25519(_) => (ED25519, None),
            Self::Rsa(_) => (rfc5912::SHA_256_WITH_RSA_ENCRYPTION, Some(Any::null())),
        };
        AlgorithmIdentifier { oid, parameters }
    }

    /// ECDSA is by RFC 6979. A certificate's seed is in the state, so a nonce drawn from it would give the key away.
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        macro_rules! ecdsa {
            ($curve:ident, $key:expr) => {
                Signer::<$curve::ecdsa::DerSignature>::try_sign(
                    &$curve::ecdsa::SigningKey::from($key),
                    message,
                )?
                .to_vec()
            };
        }
        Ok(match self {
            Self::P256(key) => ecdsa!(p256, key),
            Self::P384(key) => ecdsa!(p384, key),
            Self::P521(key) => ecdsa!(p521, key),
            Self::Ed25519(key) => key.try_sign(message)?.to_vec(),
            Self::Rsa(key) => rsa::pkcs1v15::SigningKey::<Sha256>::new((**key).clone())
                .try_sign(message)?
                .to_vec(),
        })
    }
}

fn draw_rsa(bits: u32, stream: &mut Stream) -> Result<rsa::PrivateKey> {
    loop {
        let [p, q] = tfwasm_primes::factors(bits, stream);
        let key = rsa::PrivateKey::from_p_q(p, q, tfwasm_primes::EXPONENT.into())?;
        // FIPS 186-5 demands it, though no draw is likely ever to miss it.
        if key.d().bit_width() > bits / 2 {
            return Ok(key);
        }
    }
}

struct Drawing<'s>(&'s mut Stream);

impl TryRng for Drawing<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        rsa::rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rsa::rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Drawing<'_> {}

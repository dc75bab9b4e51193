//! Password hashes, each in the text form that its users expect.

use std::ops::RangeInclusive;

use argon2::{Argon2, Params, Version};
use base64::Engine;
use base64::alphabet::{CRYPT, STANDARD};
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use hmac::{Hmac, Mac};
use sha_crypt::{Sha512Params, sha512_crypt_b64};
use sha2::{Digest, Sha256};

use super::bcrypt;
use super::encoding::BASE64;

/// OWASP's minimum for Argon2id, with two passes.
const ARGON2_KIB: u32 = 19 * 1024;

pub struct Algorithm {
    pub name: &'static str,
    /// Frozen, since the function's results depend on it.
    pub default_cost: u32,
    /// The highest still fits the fuel that the guest asks for, so that no hash fails only at apply.
    pub costs: RangeInclusive<u32>,
    /// Beyond this, those who check the hash would cut the password short, or refuse it.
    pub max_bytes: usize,
    pub only_ascii: bool,
    /// Gives `None` only for a cost or a password out of range.
    pub hash: fn(u32, &str, [u8; 16]) -> Option<String>,
}

pub static ALGORITHMS: [Algorithm; 4] = [
    Algorithm {
        name: "bcrypt",
        default_cost: 12,
        costs: 4..=14,
        max_bytes: 72,
        only_ascii: false,
        hash: |cost, password, salt| Some(bcrypt::hash_at(cost, password, salt)),
    },
    Algorithm {
        name: "sha512-crypt",
        default_cost: 656_000,
        costs: 1000..=700_000,
        max_bytes: 256,
        only_ascii: false,
        hash: sha512_crypt,
    },
    // PostgreSQL first applies SASLprep to other text, by tables that differ between its clients.
    Algorithm {
        name: "scram-sha-256",
        default_cost: 4096,
        costs: 4096..=1_000_000,
        max_bytes: 1024,
        only_ascii: true,
        hash: scram,
    },
    Algorithm {
        name: "argon2id",
        default_cost: 2,
        costs: 1..=50,
        max_bytes: 1024,
        only_ascii: false,
        hash: argon2id,
    },
];

/// The salt of these two is text, which their command lines can also take.
fn text_salt(salt: [u8; 16]) -> String {
    GeneralPurpose::new(&CRYPT, NO_PAD).encode(&salt[..12])
}

fn sha512_crypt(rounds: u32, password: &str, salt: [u8; 16]) -> Option<String> {
    let (salt, params) = (text_salt(salt), Sha512Params::new(rounds as usize).ok()?);
    let digest = sha512_crypt_b64(password.as_bytes(), salt.as_bytes(), &params).ok()?;
    Some(format!("$6$rounds={rounds}${salt}${digest}"))
}

/// The form of `pg_authid.rolpassword`, with the keys of RFC 5802.
fn scram(iterations: u32, password: &str, salt: [u8; 16]) -> Option<String> {
    let salted = pbkdf2::pbkdf2_hmac_array::<Sha256, 32>(password.as_bytes(), &salt, iterations);
    let keyed = Hmac::<Sha256>::new_from_slice(&salted).ok()?;
    let key = |name: &str| keyed.clone().chain_update(name).finalize().into_bytes();
    let (stored, server) = (Sha256::digest(key("Client Key")), key("Server Key"));
    let [salt, stored, server] = [&salt[..], &stored, &server].map(|bytes| BASE64.encode(bytes));
    Some(format!(
        "SCRAM-SHA-256${iterations}:{salt}${stored}:{server}"
    ))
}

fn argon2id(passes: u32, password: &str, salt: [u8; 16]) -> Option<String> {
    let (salt, mut digest) = (text_salt(salt), [0; 32]);
    let params = Params::new(ARGON2_KIB, passes, 1, None).ok()?;
    let argon2 = Argon2::new(argon2::Algorithm::Argon2id, Version::V0x13, params);
    argon2
        .hash_password_into(password.as_bytes(), salt.as_bytes(), &mut digest)
        .ok()?;
    let [salt, digest] = [salt.as_bytes(), &digest]
        .map(|bytes| GeneralPurpose::new(&STANDARD, NO_PAD).encode(bytes));
    Some(format!(
        "$argon2id$v=19$m={ARGON2_KIB},t={passes},p=1${salt}${digest}"
    ))
}

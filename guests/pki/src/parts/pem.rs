//! PEM as people have it: with any line ends, indented, and among other text.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Flaw;

const LARGEST: usize = 1 << 20;
pub const ENCRYPTED: &str = "is encrypted with a passphrase. Decrypt it, with `openssl pkey` or `ssh-keygen -p`, and seal that with `age -a`.";

pub struct Block<'t> {
    pub label: &'t str,
    pub der: Vec<u8>,
}

/// There is at least one.
pub fn read(text: &str) -> Result<Vec<Block<'_>>, Flaw> {
    let flaw = match text.trim() {
        "" => "is an empty text.",
        _ if text.len() > LARGEST => "is larger than 1 MiB, which is the limit.",
        _ if text.contains("-----BEGIN AGE ENCRYPTED") => {
            "is a sealed file, which only a write-only argument takes, and only alone."
        }
        _ if text.contains("-----BEGIN ") => {
            return text.split("-----BEGIN ").skip(1).map(block).collect();
        }
        text if text.starts_with("LS0tLS1") => "is PEM in base64. Use base64decode().",
        _ => {
            "has no -----BEGIN line. Give the text of a PEM file, as with file(), and not its path."
        }
    };
    Err(flaw.to_owned())
}

fn block(text: &str) -> Result<Block<'_>, Flaw> {
    let parts = text.split_once("-----").and_then(|(label, rest)| {
        Some((label, rest.split_once(&format!("-----END {label}-----"))?.0))
    });
    let (label, body) = parts.ok_or("is cut short: a BEGIN line has no END line.")?;
    if label.starts_with("ENCRYPTED") || body.contains("ENCRYPTED") && body.contains("Proc-Type:") {
        return Err(ENCRYPTED.to_owned());
    }
    if body.contains("\\n") {
        return Err(r"has the two characters \n in place of its line breaks.".to_owned());
    }
    let der = BASE64_STANDARD.decode(String::from_iter(body.split_whitespace()));
    Ok(Block {
        label,
        der: der.map_err(|_| "is damaged: a block is not base64.")?,
    })
}

/// For an argument that the state holds.
pub fn read_public(text: &str) -> Result<Vec<Block<'_>>, Flaw> {
    match text.contains("PRIVATE KEY-----") {
        true => Err("holds a private key, which the state would store in the clear. Give only the public part.".to_owned()),
        false => read(text),
    }
}

pub fn write(label: &str, der: &[u8]) -> String {
    der::pem::encode_string(label, der::pem::LineEnding::LF, der).expect("the labels are ours")
}

//! The provider's `secret`: whether it is the intended one, and whether it is fit to be one.

use std::collections::BTreeSet;

use hkdf::Hkdf;
use sha2::Sha256;
use tfwasm_value::{Path, Value};

use crate::Diagnostic;

/// Another salt than that of seeds, so that a check says nothing of any seed.
const SALT: &[u8] = b"tfwasm secret check v1";

/// 32 random decimal digits come to about 90.
const LEAST_BITS: f64 = 60.0;

/// The value for `secret_check`. `docs/internals/architecture.md` specifies it.
pub fn check_of(secret: &str) -> String {
    let mut check = [0; 8];
    Hkdf::<Sha256>::new(Some(SALT), secret.as_bytes())
        .expand(&[], &mut check)
        .expect("8 bytes is a valid length for HKDF");
    hex::encode(check)
}

pub(crate) fn mismatch(secret: &Value, expected: &Value) -> Option<Diagnostic> {
    let expected = expected.as_str().filter(|_| !secret.is_unknown())?;
    let detail = match secret.as_str().map(check_of) {
        Some(check) if check.eq_ignore_ascii_case(expected.trim()) => return None,
        Some(check) => format!(
            "The secret that the provider got has the check {check}. Nothing was derived from it.\n\n\
             If that is the wrong secret, pass the right one. If it is the one that you mean, \
             write secret_check = \"{check}\"."
        ),
        None => "The provider got no `secret`. Pass it, or remove `secret_check`.".to_owned(),
    };
    let error = Diagnostic::error(
        "The provider's secret does not match `secret_check`",
        detail,
    );
    Some(error.at(Path::attribute("secret_check")))
}

pub(crate) fn warnings(secret: &str) -> impl Iterator<Item = Diagnostic> {
    let padded = (secret.trim() != secret || secret.starts_with('\u{feff}')).then(|| {
        Diagnostic::warning(
            "The provider's secret has white space at an end",
            "A line break from a file or a command counts as part of the secret, so it derives other \
             values than the same secret without it. If your values come from the secret alone, \
             pass it through trimspace().",
        )
    });
    let weak = (rough_bits(secret) < LEAST_BITS).then(|| {
        Diagnostic::warning(
            "The provider's secret is plainly not random",
            "It repeats itself or counts, so one leaked result lets an attacker guess it. Make one \
             with `openssl rand -hex 32`, and rotate what was derived from this one.",
        )
    });
    (padded.into_iter().chain(weak)).map(|warning| warning.at(Path::attribute("secret")))
}

/// Counts only the characters that neither continue a run, as in `aaa` or `123`, nor end three that
/// came before.
fn rough_bits(secret: &str) -> f64 {
    let codes: Vec<i64> = secret.chars().map(|c| u32::from(c).into()).collect();
    let mut seen = BTreeSet::new();
    let surprises = (codes.array_windows())
        .filter(|&&[a, b, c]| seen.insert([a, b, c]) && (b - a != c - b || (c - b).abs() > 1));
    let alphabet = BTreeSet::from_iter(&codes).len() as f64;
    (2 + surprises.count()) as f64 * alphabet.log2()
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::prelude::BASE64_STANDARD;
    use sha2::Digest;

    use super::*;

    #[test]
    fn only_a_patterned_secret_is_called_not_random() {
        for weak in [
            "ab".repeat(16),
            "x".repeat(64),
            "changeme".repeat(4),
            "0123456789abcdef".repeat(4),
            "abcdefghijklmnopqrstuvwxyz0123456789".to_owned(),
            format!("secret{}", "0".repeat(26)),
        ] {
            assert_eq!(warnings(&weak).count(), 1, "{weak}");
        }
        for n in 0..10_000_u32 {
            let bytes = Sha256::digest(n.to_be_bytes());
            let digits = bytes.iter().map(|byte| (byte % 10).to_string()).collect();
            for random in [
                hex::encode(&bytes[..16]),
                BASE64_STANDARD.encode(&bytes[..24]),
                digits,
            ] {
                assert_eq!(warnings(&random).count(), 0, "{random}");
            }
        }
    }
}

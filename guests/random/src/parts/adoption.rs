//! Judges imported results, and words the refusal of an import id.

use tfwasm_sdk::{Diagnostic, Result, Verdict};

/// One broken rule settles the matter, even if an unknown argument leaves another rule open.
pub fn all<const N: usize>(rules: [Result<Verdict>; N]) -> Result<Verdict> {
    let mut verdict = Ok(Verdict::Fits);
    for rule in rules {
        match rule {
            Ok(Verdict::Fits) => {}
            Ok(Verdict::Breaks(_)) => return rule,
            _ => verdict = rule,
        }
    }
    verdict
}

/// The verdict of a rule that `holds` or is `broken`.
pub fn rule(holds: bool, broken: &str) -> Verdict {
    if holds {
        Verdict::Fits
    } else {
        Verdict::Breaks(broken.to_owned())
    }
}

/// The id may be a secret, so `detail` does not quote it.
pub fn bad_id(type_name: &str, detail: &str) -> Diagnostic {
    Diagnostic::new(format!("Invalid import id for {type_name}"), detail)
}

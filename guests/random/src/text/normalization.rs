//! Terraform stores every string in Unicode NFC. If that changed a result, it would no longer have
//! its length, obey its policy or match its hash.

use std::iter::once;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc, is_nfc_quick};

use super::policy::{Conflict, Policy};
use super::slots::Slots;

/// Terraform inserts U+034F after 30 combining marks in a row, and a letter can hold 3 already.
const LONGEST_RUN_OF_MARKS: usize = 27;

pub(super) fn check(policy: &Policy) -> Result<(), Conflict> {
    if policy.overridden_special().is_none_or(str::is_ascii) {
        return Ok(());
    }
    let alphabet = Slots::new(policy).alphabet();
    // Whatever NFC does to a text, it does to some two of its characters when they meet.
    let is_unstable = |&second: &char| {
        policy.length > LONGEST_RUN_OF_MARKS
            || alphabet
                .iter()
                .any(|&first| !is_nfc(&String::from_iter([first, second])))
    };
    if alphabet
        .iter()
        .copied()
        .filter(joins_previous)
        .any(|c| is_unstable(&c))
    {
        return Err(Conflict::new(
            "override_special",
            "Unicode normalisation could change the result",
            "`override_special` holds a character, such as a combining accent or a Hangul jamo, \
             that can merge or swap with its neighbour. Terraform normalises every string to NFC, \
             so the stored result would differ from the generated one. Use precomposed characters.",
        ));
    }
    Ok(())
}

fn joins_previous(&character: &char) -> bool {
    canonical_combining_class(character) != 0 || is_nfc_quick(once(character)) != IsNormalized::Yes
}

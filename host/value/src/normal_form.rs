//! Text as Terraform stores it. It normalises every string and key, so we must too, and in the same
//! way, or equal values would differ.

use std::iter::once;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::Text;

/// Go breaks a longer run of combining marks with a joiner.
const MAX_MARKS: usize = 30;
const JOINER: char = '\u{34f}';

/// NFC as Go has it: by Unicode 15, and with long runs of marks broken.
pub fn nfc(text: impl Into<Text>) -> Text {
    let text = text.into();
    if text.is_ascii() {
        return text;
    }
    let mut normal = String::with_capacity(text.len());
    for piece in break_runs(&text).split_inclusive(is_after_unicode_15) {
        let known = piece.trim_end_matches(is_after_unicode_15);
        normal.extend(known.nfc().chain(piece[known.len()..].chars()));
    }
    normal.into()
}

/// For the derivation of seeds, which is frozen with this form.
pub fn nfc_of_unicode_18(text: &str) -> String {
    const { assert!(unicode_normalization::UNICODE_VERSION.0 == 18) };
    if text.is_ascii() {
        text.to_owned()
    } else {
        text.nfc().collect()
    }
}

/// Ranges that Unicode 15 leaves unassigned, and in which 18 has characters that normalise.
fn is_after_unicode_15(character: char) -> bool {
    matches!(
        u32::from(character),
        0x558 | 0x58b..=0x58c | 0x5c8..=0x5c9 | 0x897 | 0x1acf..=0x1af0 | 0x209d..=0x209f | 0xa7f1
            | 0x105c9..=0x105e4 | 0x107bb..=0x107bf | 0x10d69..=0x10d6d | 0x10ecb..=0x10efb
            | 0x11382..=0x113d0 | 0x1611e..=0x1612f | 0x16d63..=0x16d6a | 0x1b123..=0x1b126
            | 0x1ccd6..=0x1ccf9 | 0x1d127..=0x1d128 | 0x1d250..=0x1d281 | 0x1d6a6
            | 0x1df95..=0x1dfff | 0x1e5ee..=0x1e6f5
    )
}

/// Unicode's stream-safe form, but Go also counts as a mark whatever can join the character before.
fn break_runs(text: &str) -> String {
    let is_mark = |part: char| {
        canonical_combining_class(part) != 0 || is_nfc_quick(once(part)) == IsNormalized::Maybe
    };
    let (mut safe, mut run) = (String::with_capacity(text.len()), 0);
    for character in text.chars() {
        // The marks at the end of its decomposition, and whether those are all of it.
        let (marks, only_marks) = match character.is_ascii() || is_after_unicode_15(character) {
            true => (0, false),
            false => character
                .nfkd()
                .fold((0, true), |(marks, only), part| match is_mark(part) {
                    true => (marks + 1, only),
                    false => (0, false),
                }),
        };
        run = if only_marks { run + marks } else { marks };
        if run > MAX_MARKS {
            safe.push(JOINER);
            run = marks;
        }
        safe.push(character);
    }
    safe
}

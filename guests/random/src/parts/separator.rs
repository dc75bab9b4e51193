//! Terraform normalises all text to NFC, which can merge a separator into what comes before it.
//! Nothing merges with ASCII that follows, so words and digits are safe after any text.

use tfwasm_sdk::{Diagnostic, Result};
use unicode_normalization::is_nfc;

/// Refuses a separator that would not survive after some word.
pub fn check_after_words(separator: &str) -> Result<()> {
    if separator.is_ascii() {
        return Ok(());
    }
    ('a'..='z').try_for_each(|last| check_after(last.encode_utf8(&mut [0; 4]), separator))
}

/// Refuses a separator that would not survive after `text`.
pub fn check_after(text: &str, separator: &str) -> Result<()> {
    if separator.is_ascii() || is_nfc(&[text, separator].concat()) {
        return Ok(());
    }
    Err(Diagnostic::new(
        "`separator` would merge with the text before it",
        "It starts with a combining character, such as an accent. Terraform normalises text to \
         Unicode NFC, so the result would not hold the separator as written. Start it with a \
         character that stands alone.",
    )
    .at("separator"))
}

/// The last run of characters in `text` that are neither letters nor digits.
pub fn last_in(text: &str) -> Option<&str> {
    let head = text.trim_end_matches(char::is_alphanumeric);
    let start = head.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
    Some(&head[start..]).filter(|run| !run.is_empty())
}

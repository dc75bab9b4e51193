//! Base64 as Go reads it, and tables of numbers read while compiling.

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, PAD};

// Go ignores the spare bits of the last character, so hashicorp/random imports such ids.
pub static BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));
pub static BASE64_URL: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The text without its line breaks, and the bytes that it stands for.
pub fn decode(engine: &GeneralPurpose, text: &str) -> Option<(String, Vec<u8>)> {
    let text = text.replace(['\r', '\n'], "");
    let bytes = engine.decode(&text).ok()?;
    Some((text, bytes))
}

/// Reads `N` hexadecimal numbers of one width, each followed by a space or a line break.
pub const fn hex_table<const N: usize>(mut text: &str) -> [u64; N] {
    let width = text.len() / N - 1;
    let mut table = [0; N];
    let mut index = 0;
    while index < N {
        let (digits, rest) = text.split_at(width);
        let Ok(number) = u64::from_str_radix(digits, 16) else {
            panic!("the table is malformed");
        };
        table[index] = number;
        text = rest.split_at(1).1;
        index += 1;
    }
    table
}

//! What a text holds, in whichever encoding.

use std::borrow::Cow;
use std::io::Read;
use std::sync::LazyLock;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig, NO_PAD};
use flate2::read::GzDecoder;
use percent_encoding::percent_decode_str;
use tfwasm_value::{Value, json};

/// Of encodings within each other.
const DEPTH: usize = 4;
/// How many times its size gzip is unpacked to.
const GROWTH: u64 = 100;

/// Tries the text, and then each way to decode it.
pub(crate) fn in_any_encoding<T>(text: &str, find: &impl Fn(&str) -> Option<T>) -> Option<T> {
    // Decoders in another order often give the same.
    let (mut all, mut next) = (vec![(Cow::Borrowed(text), DEPTH)], 0);
    while let Some((text, depth)) = all.get(next) {
        if let Some(found) = find(text) {
            return Some(found);
        }
        let inner = [unescape, from_url, from_base64]
            .map(|decode| Some((depth.checked_sub(1)?, decode(text)?)));
        for (depth, text) in inner.into_iter().flatten() {
            if all.iter().all(|(it, _)| *it != text) {
                all.push((text.into(), depth));
            }
        }
        next += 1;
    }
    None
}

/// JSON's escapes, which may stand anywhere, as in a script.
fn unescape(mut text: &str) -> Option<String> {
    let mut plain = text.contains('\\').then(String::new)?;
    while let Some((before, after)) = text.split_once('\\') {
        let code = after
            .strip_prefix('u')
            .and_then(|it| u32::from_str_radix(it.get(..4)?, 16).ok());
        let (character, length) = match (code.and_then(char::from_u32), after.chars().next()?) {
            (Some(character), _) => (character, 5),
            (_, 'n') => ('\n', 1),
            (_, 'r') => ('\r', 1),
            (_, 't') => ('\t', 1),
            (_, other) => (other, other.len_utf8()),
        };
        plain.extend([before, character.encode_utf8(&mut [0; 4])]);
        text = &after[length..];
    }
    Some(plain + text)
}

fn from_url(text: &str) -> Option<String> {
    let is_url = text.contains('%') || text.contains("://");
    is_url.then(|| {
        percent_decode_str(&text.replace('+', " "))
            .decode_utf8_lossy()
            .into_owned()
    })
}

/// Every run of base64 that holds text, joined, since its lines may be wrapped.
fn from_base64(text: &str) -> Option<String> {
    const LENIENT: GeneralPurposeConfig = NO_PAD.with_decode_allow_trailing_bits(true);
    static ALPHABETS: [GeneralPurpose; 2] = [
        GeneralPurpose::new(&STANDARD, LENIENT),
        GeneralPurpose::new(&URL_SAFE, LENIENT),
    ];
    // A test of ranges would be mispredicted at every other byte.
    static IS_BASE64: LazyLock<[bool; 256]> = LazyLock::new(|| {
        std::array::from_fn(|b| (b as u8).is_ascii_alphanumeric() || b"+/-_".contains(&(b as u8)))
    });
    let is_base64 = &*IS_BASE64;
    let runs = text.as_bytes().split(|b| !is_base64[usize::from(*b)]);
    let texts = runs.filter(|run| run.len() > 10).filter_map(|run| {
        let bytes = ALPHABETS.iter().find_map(|it| it.decode(run).ok())?;
        if !bytes.starts_with(&[0x1f, 0x8b]) {
            return String::from_utf8(bytes).ok();
        }
        // What comes before a flaw counts too.
        let mut unpacked = Vec::new();
        let _ = GzDecoder::new(&bytes[..])
            .take(GROWTH * bytes.len() as u64)
            .read_to_end(&mut unpacked);
        Some(String::from_utf8_lossy(&unpacked).into_owned())
    });
    Some(String::from_iter(texts)).filter(|it| !it.is_empty())
}

/// By its last line, since a pattern that looks for keys has only the first.
pub(crate) fn has_private_key(text: &str) -> bool {
    if !text.contains("KEY") {
        return false;
    }
    let mut labels = text
        .split("-----END ")
        .skip(1)
        .filter_map(|it| it.split("--").next());
    labels.any(|it| it.contains("PRIVATE KEY") && !it.starts_with("ENCRYPTED"))
        || text
            .split("AGE-SECRET-KEY-")
            .skip(1)
            .any(|it| it.len() > 50 && it.starts_with(['1', 'P']))
}

/// Whether it has nothing but AWS's ids, sealed files, recipients, certificates and public keys, also as JSON or base64.
pub(crate) fn is_public(text: &str) -> bool {
    let is_armored = |(label, rest): (&str, &str)| {
        ["AGE ENCRYPTED FILE", "CERTIFICATE", "PUBLIC KEY"].contains(&label)
            && rest.trim_end().ends_with(&format!("-----END {label}-----"))
    };
    let is_plainly = |text: &str| {
        let mut blocks = text.split("-----BEGIN ");
        blocks
            .next()
            .into_iter()
            .flat_map(str::split_whitespace)
            .all(is_public_word)
            && blocks.all(|it| it.split_once("-----").is_some_and(is_armored))
    };
    match as_json(text) {
        Some(value) => fields(&value, "")
            .iter()
            .all(|(name, it)| is_name(name) || is_public(it)),
        None if text.starts_with("LS0tLS1CRUdJTi") => {
            from_base64(text).is_some_and(|it| is_plainly(&it))
        }
        None => is_plainly(text),
    }
}

/// The aws provider marks every parameter that it reads, and most are the ids of images and networks.
fn is_public_word(word: &str) -> bool {
    let is_id = |(kind, rest): (&str, &str)| {
        ["ami", "vpc", "subnet", "sg"].contains(&kind)
            && rest.bytes().all(|b| b.is_ascii_hexdigit())
    };
    word.starts_with("age1") && word.len() > 60
        || word.starts_with("arn:aws")
        || word.split_once('-').is_some_and(is_id)
}

pub(crate) fn as_json(text: &str) -> Option<Value> {
    text.starts_with(['{', '['])
        .then(|| json::decode_untyped(text.as_bytes()).ok())?
}

/// Each scalar as text, with its name.
pub(crate) fn fields<'v>(value: &'v Value, name: &'v str) -> Vec<(&'v str, String)> {
    match value {
        Value::String(text) => vec![(name, text.into())],
        Value::Number(number) => vec![(name, number.to_string())],
        Value::Map(all) => all.iter().flat_map(|(name, it)| fields(it, name)).collect(),
        _ => value
            .elements()
            .iter()
            .flat_map(|it| fields(it, name))
            .collect(),
    }
}

/// Sensitivity spreads to whatever is made from a sensitive value, so an attribute of such a name is not blamed for it.
pub(crate) fn is_name(attribute: &str) -> bool {
    let attribute = attribute.to_ascii_lowercase();
    let last = attribute.rsplit(['_', '-']).next().unwrap_or_default();
    let names = [
        "id", "ids", "name", "names", "username", "user", "arn", "version", "revision",
    ];
    // Vault's is a credential.
    names.contains(&last) && !attribute.ends_with("secret_id") || attribute == "seal_to"
}

pub(crate) fn suggests_secret(attribute: &str) -> bool {
    let attribute = attribute.to_ascii_lowercase();
    [
        "pass",
        "pwd",
        "secret",
        "token",
        "key",
        "auth",
        "credential",
    ]
    .iter()
    .any(|it| attribute.contains(it))
}

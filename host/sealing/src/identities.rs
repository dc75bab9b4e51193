//! age's private keys, and the opening of a file.

use std::io::Read;

use age::armor::ArmoredReader;
use age::{DecryptError, Decryptor};
use tfwasm_value::Value;

use crate::KeyError::{self, Identity as Invalid};
use crate::keys_in;

pub const IDENTITY: &str = "age_identity";
const MOST: usize = 256;
const LARGEST_FILE: usize = 16 << 20;
const BEGIN: &str = "-----BEGIN AGE ENCRYPTED FILE-----";

type Key = Box<dyn age::Identity + Send + Sync>;

/// The provider's private keys, each with its recipient.
#[derive(Default)]
pub struct Identities {
    keys: Vec<(String, Key)>,
    is_unknown: bool,
}

/// Why a file stays shut.
#[derive(Clone, Copy, PartialEq)]
pub enum Locked {
    NoIdentity,
    UnknownIdentity,
    WrongIdentity,
    /// The rest of a sentence about the file.
    Unfit(&'static str),
}

const DAMAGED: Locked = Locked::Unfit("is damaged. Restore it from a backup.");

impl Identities {
    /// An unset variable often gives the empty string, which counts as none.
    pub fn parse(setting: &Value) -> Result<Self, KeyError> {
        let text = setting.as_str().unwrap_or_default();
        let (mut keys, mut is_plugin) = (Vec::new(), false);
        // A key counts even in a comment, since a file that lost its line breaks starts with one.
        let words = (1..).zip(text.lines()).flat_map(|(line, text)| {
            let words = text.split(|c: char| c.is_whitespace() || c == '\u{feff}');
            words.map(move |word| (line, word))
        });
        for (line, word) in words {
            is_plugin |= word.starts_with("AGE-PLUGIN-");
            if word.starts_with("AGE-SECRET-KEY-") {
                let number = keys.len() + 1;
                keys.push(key(word).ok_or_else(|| {
                    Invalid(format!(
                        "Its key {number}, on line {line}, is cut short or mistyped."
                    ))
                })?);
            }
            if keys.len() > MOST {
                return Err(Invalid(format!("It has more than {MOST} keys.")));
            }
        }
        let first = keys_in(text).next().map_or("", |(_, word)| word);
        let flaw = match first {
            _ if !keys.is_empty() || text.trim_start_matches('\u{feff}').trim().is_empty() => {
                let is_unknown = setting.is_unknown();
                return Ok(Self { keys, is_unknown });
            }
            _ if is_plugin => "It has only a plugin's key, which is not supported.",
            _ if text.contains(BEGIN) => "It is encrypted, so open it with `age -d` first.",
            _ if text.contains("PRIVATE KEY-----") => "It is an SSH key, which is not supported.",
            _ if text.contains("AGE-SECRET-KEY-") => {
                "Its key has a quote or other text right before it."
            }
            key if key.starts_with("age1") => "It is a public key, and not a private one.",
            _ => "It has no key that starts with AGE-SECRET-KEY-, and cannot be a path.",
        };
        Err(Invalid(flaw.to_owned()))
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Whether there are keys, and none of them opens what is sealed to these.
    pub fn are_strangers_to(&self, recipients: &[String]) -> bool {
        !self.is_empty() && self.keys.iter().all(|(it, _)| !recipients.contains(it))
    }

    pub fn open(&self, file: &str) -> Result<String, Locked> {
        self.open_as(file).map(|(_, text)| text)
    }

    /// Gives the recipient whose key opened it, too.
    pub fn open_as(&self, file: &str) -> Result<(&str, String), Locked> {
        let armor = armor(file)?;
        let start =
            || Decryptor::new_buffered(ArmoredReader::new(armor.as_bytes())).map_err(|_| DAMAGED);
        for (recipient, key) in &self.keys {
            let mut bytes = Vec::new();
            match start()?.decrypt([&**key as _].into_iter()) {
                Err(DecryptError::NoMatchingKeys) => continue,
                Ok(mut reader) => reader.read_to_end(&mut bytes).map_err(|_| DAMAGED)?,
                Err(_) => return Err(DAMAGED),
            };
            let text = String::from_utf8(bytes)
                .map_err(|_| Locked::Unfit("does not hold UTF-8 text. Seal its base64 instead."))?;
            return Ok((recipient, text));
        }
        start()?;
        Err(match self.is_empty() {
            true if self.is_unknown => Locked::UnknownIdentity,
            true => Locked::NoIdentity,
            false => Locked::WrongIdentity,
        })
    }

    pub fn explain(&self, locked: Locked) -> String {
        match locked {
            Locked::NoIdentity => {
                "The provider has no `age_identity`. Set it to the text of a recipient's key file."
                    .to_owned()
            }
            Locked::UnknownIdentity => {
                "The provider's `age_identity` is not known until apply. Give it a known value."
                    .to_owned()
            }
            Locked::WrongIdentity => format!(
                "The file was not sealed to the provider's `age_identity`, which has the keys of {}. Add the \
                 key of a recipient that it was sealed to; `age_identity` can hold several.",
                // A post-quantum one has 2,000 characters.
                Vec::from_iter(self.keys.iter().map(|(it, _)| format!("{it:.62}"))).join(", ")
            ),
            Locked::Unfit(flaw) => format!("The file {flaw}"),
        }
    }
}

fn key(word: &str) -> Option<(String, Key)> {
    if let Ok(classic) = word.parse::<age::x25519::Identity>() {
        return Some((classic.to_public().to_string(), Box::new(classic)));
    }
    let key = word.parse::<age::pq::Identity>().ok()?;
    Some((key.to_public().to_string(), Box::new(key)))
}

pub fn is_sealed(text: &str) -> bool {
    text.trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with(BEGIN)
}

/// Without the white space that YAML, a heredoc or an editor adds.
fn armor(file: &str) -> Result<String, Locked> {
    let file = file.trim_start_matches('\u{feff}').trim();
    Err(Locked::Unfit(match file {
        "" => {
            "is an empty text. Pass an attribute of a resource's `sealed`, or an armored age file."
        }
        _ if file.len() > LARGEST_FILE => "is larger than 16 MiB, which is the limit.",
        _ if file.starts_with(BEGIN) => {
            return Ok(Vec::from_iter(file.lines().map(str::trim)).join("\n"));
        }
        _ if file.contains(BEGIN) => "has other text before its BEGIN line.",
        _ if !file.contains(char::is_whitespace) && file.contains(['/', '\\', '.']) => {
            "looks like a path. Give its text, as with file()."
        }
        _ => "is no armored age file, which `age -a` makes.",
    }))
}

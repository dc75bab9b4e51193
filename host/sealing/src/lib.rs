//! age's keys and files, and the attributes of a sealed object. The lifecycle decides when to use them.

mod identities;
mod recipients;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tfwasm_value::Value;
use tfwasm_value::schema::{Resource, SEAL_TO, SEALED, SEALED_VERSION};

pub use identities::{IDENTITY, Identities, Locked, is_sealed};
pub use recipients::Recipients;

/// What is wrong with keys. It never quotes one, since a private key may stand in any place.
#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("{0}")]
    Recipient(String),
    /// Among recipients.
    #[error(
        "{0} is one. It takes public keys, which `age-keygen -y` prints of a key file. If the private key has been committed or logged, make a new one."
    )]
    PrivateKey(String),
    #[error("{0} It must be the text of a key file from `age-keygen`.")]
    Identity(String),
}

/// The words of a key file, each with its line, but for comments.
fn keys_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    lines.flat_map(|(number, line)| {
        let words = line
            .split_whitespace()
            .take_while(|it| !it.starts_with('#'));
        words.map(move |word| (number, word))
    })
}

/// The texts of sealed results, by name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets(pub BTreeMap<String, String>);

impl Secrets {
    pub fn of(schema: &Resource, object: &Value) -> Self {
        let text = |name: &str| Some((name.to_owned(), object.get(name).as_str()?.to_owned()));
        Self(schema.sealed_results().filter_map(text).collect())
    }

    /// The object with each text in its place.
    pub fn within(&self, object: &Value) -> Value {
        let mut object = object.clone();
        (self.0.iter()).for_each(|(name, text)| object.put(name, text.as_str().into()));
        object
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}

/// The host's attributes of a sealed object.
#[derive(Clone, Default)]
pub struct Envelope {
    pub to: Value,
    pub files: Value,
    /// Null until a value that has moved in is sealed.
    pub version: Value,
}

impl Envelope {
    pub fn of(object: &Value) -> Self {
        let [to, files, version] =
            [SEAL_TO, SEALED, SEALED_VERSION].map(|it| object.get(it).clone());
        Self { to, files, version }
    }

    /// The object that Terraform sees, which has no place for a secret.
    pub fn around(&self, schema: &Resource, object: &Value) -> Value {
        schema.block.build(|name, _| match name {
            SEAL_TO => self.to.clone(),
            SEALED => Value::object(
                schema
                    .sealed_results()
                    .map(|it| (it, self.files.get(it).clone())),
            ),
            SEALED_VERSION => self.version.clone(),
            _ => object.get(name).clone(),
        })
    }

    /// The reverse, with each sealed result null.
    pub fn inside(schema: &Resource, object: &Value) -> Value {
        if object.is_null() {
            return Value::Null;
        }
        (schema.opened().block).build(|name, a| match schema.block.attributes.contains_key(name) {
            true => object.get(name).clone(),
            false => a.default().cloned().unwrap_or(a.absent()),
        })
    }
}

#[cfg(test)]
mod tests {
    use age::secrecy::ExposeSecret;
    use tfwasm_value::Value;

    use super::*;

    #[test]
    #[expect(deprecated, reason = "most keys are still of this kind")]
    fn there_may_be_256_keys_of_each_kind() {
        for (count, is_accepted) in [(256, true), (257, false)] {
            let keys = Vec::from_iter((0..count).map(|_| age::x25519::Identity::generate()));
            let public = Value::list(keys.iter().map(|it| it.to_public().to_string().into()));
            let private = keys
                .iter()
                .map(|it| format!("{}\n", it.to_string().expose_secret()));
            assert_eq!(Recipients::parse(&public).is_ok(), is_accepted);
            assert_eq!(
                Identities::parse(&String::from_iter(private).into()).is_ok(),
                is_accepted
            );
        }
    }
}

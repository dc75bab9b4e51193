//! Derives a seed from a configuration. Every byte of this is a public promise:
//! `docs/internals/architecture.md` specifies it, and golden tests freeze it.

use std::collections::BTreeMap;

use hkdf::Hkdf;
use sha2::Sha256;
use tfwasm_value::schema::{Block, Resource};
use tfwasm_value::{Attributes, Value, nfc_of_unicode_18};

use super::ObjectSeed;
use crate::state::{map_objects, with_defaults};

const SALT: &[u8] = b"tfwasm seed v1";

#[derive(Debug, PartialEq)]
pub(crate) enum Derivation {
    /// The configuration sets no `seed`.
    Unseeded,
    /// An input is unknown.
    Pending,
    MissingSecret,
    Ready(ObjectSeed),
}

impl Derivation {
    pub fn of(schema: &Resource, config: &Value, secret: &Value) -> Self {
        let label = schema.seed_in(config);
        if label.is_null() {
            return Self::Unseeded;
        }
        // An unknown label may yet be null, and then needs no secret.
        let Some(label) = label.as_str() else {
            return Self::Pending;
        };
        let verbatim = schema.seed.as_ref().is_some_and(|seed| seed.verbatim);
        let keepers = match schema.keepers.as_ref().filter(|_| !verbatim) {
            Some(name) => config.get(name),
            None => &Value::Null,
        };
        let (key, arguments) = match (schema.secret, secret) {
            (false, _) => ("", Attributes::default()),
            (true, Value::String(secret)) => {
                let filled = with_defaults(&schema.block, config);
                let mut arguments = chosen_arguments(&schema.block, &filled);
                arguments.retain(|name, _| !schema.is_trigger(name));
                (secret.as_str(), arguments)
            }
            (true, Value::Null) => return Self::MissingSecret,
            (true, _) => return Self::Pending,
        };
        if !keepers.is_known() || !arguments.values().all(Value::is_known) {
            return Self::Pending;
        }
        let mut keepers = keepers.as_map().cloned().unwrap_or_default();
        keepers.retain(|_, keeper| !keeper.is_null());
        Self::Ready(derive(key, &schema.name, label, keepers, arguments))
    }
}

/// The seed of a type that is not secret, with no keepers.
pub(crate) fn derive_public(type_name: &str, label: &str) -> ObjectSeed {
    derive(
        "",
        type_name,
        label,
        Attributes::default(),
        Attributes::default(),
    )
}

/// Leaves out what is at its default, so that a later optional argument changes no result.
fn chosen_arguments(block: &Block, object: &Value) -> Attributes {
    let chosen = block.attributes.iter().filter_map(|(name, attribute)| {
        let value = object.get(name);
        let ignored = attribute.is_write_only()
            || attribute.alias_of().is_some()
            || attribute.default() == Some(value)
            || (attribute.empty_is_null() && value.as_str() == Some(""));
        if ignored || value.is_null() || *value == attribute.absent() {
            return None;
        }
        let value = match &attribute.nested {
            Some(nested) => map_objects(nested, value, |item| {
                Value::Map(chosen_arguments(&nested.block, item))
            }),
            None => value.clone(),
        };
        Some((name.clone(), value))
    });
    chosen.collect()
}

fn derive(
    key: &str,
    type_name: &str,
    label: &str,
    keepers: Attributes,
    arguments: Attributes,
) -> ObjectSeed {
    let inputs = [
        type_name.into(),
        label.into(),
        Value::Map(keepers),
        Value::Map(arguments),
    ];
    let mut bytes = [0; 32];
    Hkdf::<Sha256>::new(Some(SALT), key.as_bytes())
        .expand(&canonical(&Value::List(inputs.into())), &mut bytes)
        .expect("32 bytes is a valid length for HKDF");
    ObjectSeed::Derived(bytes)
}

/// A tag, a count and the contents, so that no two values share an encoding.
fn canonical(value: &Value) -> Vec<u8> {
    let tagged = |tag: u8, count: usize, contents: &[u8]| {
        [&[tag][..], &(count as u64).to_be_bytes(), contents].concat()
    };
    let text = |tag: u8, text: &str| tagged(tag, text.len(), text.as_bytes());
    match value {
        Value::Null | Value::Unknown => tagged(b'0', 0, &[]),
        Value::Bool(flag) => tagged(b'b', usize::from(*flag), &[]),
        Value::Number(number) => text(b'n', &number.to_string()),
        Value::String(string) => text(b's', &nfc_of_unicode_18(string)),
        Value::List(items) | Value::Set(items) => {
            let mut parts: Vec<_> = items.iter().map(canonical).collect();
            if matches!(value, Value::Set(_)) {
                parts.sort();
            }
            tagged(b'l', items.len(), &parts.concat())
        }
        Value::Map(entries) => {
            let entries = entries
                .iter()
                .map(|(key, item)| (nfc_of_unicode_18(key), item));
            let entries: BTreeMap<_, _> = entries.collect();
            let parts = entries
                .iter()
                .flat_map(|(key, item)| [text(b's', key), canonical(item)]);
            tagged(b'm', entries.len(), &parts.collect::<Vec<_>>().concat())
        }
        Value::Dynamic(typed) => canonical(&typed.1),
    }
}

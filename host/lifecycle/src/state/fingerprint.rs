//! A small record of what was known in a value, to tell later where it changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tfwasm_value::{Path, Step, Value, composed, msgpack};

/// Keeps the record within what a JSON parser will nest.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fingerprint {
    Open,
    Known(String),
    List(Vec<Fingerprint>),
    /// The elements that are known.
    Set(BTreeSet<String>),
    Map(BTreeMap<String, Fingerprint>),
}

pub(crate) fn digest(value: &Value) -> String {
    hex::encode(&Sha256::digest(msgpack::encode(&composed(value)))[..8])
}

impl Fingerprint {
    /// Always records the top-level attributes one by one, so that a change has a name.
    pub fn of(object: &Value) -> Self {
        Self::at_depth(object, 0)
    }

    fn at_depth(value: &Value, depth: usize) -> Self {
        let inner = |value| Self::at_depth(value, depth + 1);
        match value.bare() {
            known if depth > 0 && known.is_known() => Self::Known(digest(known)),
            _ if depth == MAX_DEPTH => Self::Open,
            Value::List(items) => Self::List(items.iter().map(inner).collect()),
            Value::Set(items) => Self::Set(
                items
                    .iter()
                    .filter(|item| item.is_known())
                    .map(digest)
                    .collect(),
            ),
            Value::Map(fields) => Self::Map(
                fields
                    .iter()
                    .map(|(key, item)| (key.to_owned(), inner(item)))
                    .collect(),
            ),
            _ => Self::Open,
        }
    }

    /// Where a value differs from what was known of it.
    pub fn change_in(&self, value: &Value) -> Option<Path> {
        let under = |step: Step, mut path: Path| {
            path.0.insert(0, step);
            path
        };
        match (self, value.bare()) {
            (Self::Open, _) => None,
            (Self::Known(before), value) => (*before != digest(value)).then(Path::default),
            (Self::List(before), Value::List(items)) if before.len() == items.len() => {
                let mut pairs = before.iter().zip(items).enumerate();
                pairs.find_map(|(index, (before, item))| {
                    Some(under(Step::Index(index), before.change_in(item)?))
                })
            }
            (Self::Map(before), Value::Map(fields)) if before.keys().eq(fields.keys()) => {
                let mut pairs = before.values().zip(fields);
                pairs.find_map(|(before, (key, item))| {
                    Some(under(Step::Key(key.to_owned()), before.change_in(item)?))
                })
            }
            (Self::Set(before), Value::Set(items)) => {
                (!before.is_subset(&items.iter().map(digest).collect())).then(Path::default)
            }
            _ => Some(Path::default()),
        }
    }
}

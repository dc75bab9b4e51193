//! Private state: what the host remembers about a resource, beside its attributes.
//!
//! It is a JSON object whose one value is base64 of JSON. terraform-plugin-framework demands that
//! shape, so hashicorp/random can take a state back.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::state::Fingerprint;
use crate::{Diagnostic, Seed};

const KEY: &str = "tfwasm";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Private {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<Seed>,
    /// No change has been applied since the import.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) imported: bool,
    /// Arguments that were null in the state, and now hold defaults that may not be true.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) unrecorded: BTreeSet<String>,
    /// From the first call of a replace to the further one: the configuration asks for it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) replacing: bool,
    /// From the first plan to the second. Never stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) first_plan: Option<FirstPlan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FirstPlan {
    pub config: Fingerprint,
    pub planned: Fingerprint,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PrivateError {
    #[error("it is damaged ({0})")]
    Damaged(&'static str),
    #[error("a newer tfwasm wrote it, in format {0}; this one reads format {VERSION}")]
    Newer(u64),
}

impl Private {
    /// Data from another provider holds nothing for us, and reads as empty.
    pub fn decode(bytes: &[u8]) -> Result<Self, PrivateError> {
        use PrivateError::Damaged;
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        let outer: Option<Map<String, Json>> =
            serde_json::from_slice(bytes).map_err(|_| Damaged("not a JSON object"))?;
        let Some(ours) = outer.and_then(|mut outer| outer.remove(KEY)) else {
            return Ok(Self::default());
        };
        let ours = ours
            .as_str()
            .and_then(|text| BASE64_STANDARD.decode(text).ok());
        let mut fields: Map<String, Json> =
            serde_json::from_slice(&ours.ok_or(Damaged("not base64"))?)
                .map_err(|_| Damaged("no JSON object inside"))?;
        match fields.remove("version").as_ref().and_then(Json::as_u64) {
            // The parser's own message could quote the seed.
            Some(VERSION) => serde_json::from_value(Json::Object(fields))
                .map_err(|_| Damaged("a field is wrong")),
            Some(newer) if newer > VERSION => Err(PrivateError::Newer(newer)),
            _ => Err(Damaged("no format version")),
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        if *self == Self::default() {
            return Vec::new();
        }
        let mut fields = json!(self);
        fields["version"] = json!(VERSION);
        json!({ KEY: BASE64_STANDARD.encode(fields.to_string()) })
            .to_string()
            .into_bytes()
    }

    pub fn seed(&self) -> Option<&Seed> {
        self.seed.as_ref()
    }

    pub(crate) fn holding(seed: Option<Seed>) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }
}

impl PrivateError {
    pub(crate) fn diagnostic(&self, type_name: &str) -> Diagnostic {
        let way_out = match self {
            Self::Newer(_) => "Upgrade the provider.",
            Self::Damaged(_) => {
                "Restore the state from a backup, or remove this instance's \"private\" field, \
                 which keeps its value."
            }
        };
        Diagnostic::error(
            format!("Cannot read the private state of this {type_name}"),
            format!("Nothing was changed: {self}. {way_out}"),
        )
    }
}

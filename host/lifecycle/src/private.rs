//! Private state: what the host remembers about a resource, beside its attributes.
//!
//! It is a JSON object whose values are base64 of JSON. terraform-plugin-framework demands that
//! shape, so hashicorp/random can take a state back.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, from_value, json};
use tfwasm_sealing::Secrets;

use crate::action::Action;
use crate::inventory::Inventory;
use crate::seed::ObjectSeed;
use crate::state::{Fingerprint, digest};
use crate::{Diagnostic, Seed};

const KEY: &str = "tfwasm";
/// Where formats up to 3 keep the inventory.
const OLD_INVENTORY: &str = "tfwasm_inventory";
const VERSION: u64 = 4;

/// The private data of one call. Its parts live for different lengths of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Private {
    pub(crate) stored: Stored,
    pub(crate) replaced: Option<Replaced>,
    pub(crate) pending: Pending,
    pub(crate) first_plan: Option<FirstPlan>,
}

/// Lives in the state, as long as the object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stored {
    #[serde(skip)]
    pub custody: Custody,
    #[serde(skip)]
    pub adoption: Adoption,
    /// How many updates have computed with the seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updates: Option<u64>,
    /// Arguments that were null in the state, and now hold defaults that may not be true.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unrecorded: BTreeSet<String>,
    /// When the last refresh found that the object had expired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expired_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inventory: Option<Inventory>,
}

/// How the seed is kept. It gives the results, so it is as secret as they are.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Custody {
    Clear(Option<ObjectSeed>),
    /// A `moved` block has brought these to a sealed type, which has no other place for them. Terraform
    /// gives a move no recipients, so the next apply seals them.
    Arriving(Option<ObjectSeed>, Secrets),
    Sealed(Option<SealedSeed>),
}

impl Default for Custody {
    fn default() -> Self {
        Self::Clear(None)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SealedSeed {
    /// An armored age file of the seed's JSON.
    pub file: String,
    pub unix_ms: Option<u64>,
}

/// Whether an imported value can still adopt a configuration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Adoption {
    #[default]
    Over,
    /// With the count of refreshes that were stored since the import. Format 1 has none.
    Open(Option<u8>),
}

/// Lives from the call that plans an existing object to the further call that plans its replacement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replaced {
    /// The configuration asks for the replace, and not `-replace` or `replace_triggered_by`.
    pub replacing: bool,
    /// A digest of the secret that goes.
    pub old_secret: Option<String>,
    /// The id of its seed, if that was derived.
    pub old_seed: Option<String>,
}

/// Lives from the last plan to the apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pending {
    pub action: Action,
    /// An argument has asked for a renewal.
    pub renews: bool,
    /// The sealed results that the apply computes, which its plan cannot show.
    pub reopened: BTreeSet<String>,
    /// The `sealed_version` that the first plan drew.
    pub version: Option<i64>,
}

/// Lives from the plan to the apply. Every CLI hands it to the destroy of a replace, and Terraform
/// 1.16 or later to the second plan too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FirstPlan {
    pub config: Fingerprint,
    pub planned: Fingerprint,
    pub creates: bool,
    /// Of the guest's settings, but for the sensitive ones.
    pub settings: Fingerprint,
    /// Of the provider's secret, if the result is derived from it.
    pub secret_check: Option<String>,
    pub replaced: Option<Replaced>,
    /// When it found that the object had expired.
    pub expired_ms: Option<u64>,
    /// When the new object expires, if that does not depend on when it is made.
    pub expires_ms: Option<u64>,
    /// The create would be refused, should `generate_at` turn out to be "plan".
    pub is_late: bool,
}

impl Stored {
    /// The seed, if a plan may use it.
    pub fn seed(&self) -> Option<ObjectSeed> {
        match self.custody {
            Custody::Clear(seed) => seed,
            _ => None,
        }
    }

    pub fn derived_id(&self) -> Option<String> {
        let derived = self.seed().filter(|it| it.unix_ms().is_none());
        derived.map(ObjectSeed::id)
    }

    /// What tells the seed from others, and when it was drawn.
    pub fn seed_facts(&self) -> Option<(String, Option<u64>)> {
        match &self.custody {
            Custody::Clear(seed) | Custody::Arriving(seed, _) => {
                seed.map(|it| (it.id(), it.unix_ms()))
            }
            Custody::Sealed(seed) => {
                (seed.as_ref()).map(|it| (digest(&it.file.as_str().into()), it.unix_ms))
            }
        }
    }

    pub fn next_update(&self) -> u64 {
        self.updates.unwrap_or(0).saturating_add(1)
    }

    pub fn is_imported(&self) -> bool {
        self.adoption != Adoption::Over
    }

    pub fn holding(custody: Custody) -> Self {
        Self {
            custody,
            ..Self::default()
        }
    }
}

impl From<Stored> for Private {
    fn from(stored: Stored) -> Self {
        Self {
            stored,
            ..Self::default()
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PrivateError {
    #[error("it is damaged ({0})")]
    Damaged(&'static str),
    #[error("a newer tfwasm wrote it, in format {0}; this one reads up to format {VERSION}")]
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
        let outer = outer.unwrap_or_default();
        let Some(mut fields) = unwrap::<Map<String, Json>>(&outer, KEY)? else {
            return Ok(Self::default());
        };
        fields.extend(unwrap(&outer, OLD_INVENTORY)?.map(|it| ("inventory".to_owned(), it)));
        match fields.remove("version").as_ref().and_then(Json::as_u64) {
            // The parser's own message could quote the seed.
            Some(1..=VERSION) => Self::from_fields(fields).map_err(|_| Damaged("a field is wrong")),
            Some(newer) if newer > VERSION => Err(PrivateError::Newer(newer)),
            _ => Err(Damaged("no format version")),
        }
    }

    /// The secrets that a `moved` block has brought, and that no apply has sealed yet.
    pub fn arriving(self) -> Option<Secrets> {
        match self.stored.custody {
            Custody::Arriving(_, secrets) => Some(secrets),
            _ => None,
        }
    }

    fn from_fields(mut fields: Map<String, Json>) -> serde_json::Result<Self> {
        let mut part = |key| fields.remove(key).unwrap_or_default();
        let custody = match (from_value(part("seed"))?, from_value(part("arriving"))?) {
            _ if part("sealed") == true => Custody::Sealed(from_value(part("sealed_seed"))?),
            (seed, Some(secrets)) => Custody::Arriving(seed, secrets),
            (seed, None) => Custody::Clear(seed),
        };
        let adoption = match from_value(part("refreshes"))? {
            count if part("imported") == true => Adoption::Open(count),
            _ => Adoption::Over,
        };
        Ok(Self {
            replaced: from_value(part("replaced"))?,
            pending: from_value::<Option<_>>(part("pending"))?.unwrap_or_default(),
            first_plan: from_value(part("first_plan"))?,
            stored: Stored {
                custody,
                adoption,
                ..from_value(Json::Object(fields))?
            },
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        if *self == Self::default() {
            return Vec::new();
        }
        let mut fields = json!(self.stored).as_object().cloned().unwrap_or_default();
        let pending = Some(&self.pending).filter(|it| **it != Pending::default());
        let parts = [
            ("replaced", json!(self.replaced)),
            ("pending", json!(pending)),
            ("first_plan", json!(self.first_plan)),
        ];
        let custody = match &self.stored.custody {
            Custody::Clear(seed) => [("seed", json!(seed)), ("arriving", Json::Null)],
            Custody::Arriving(seed, secrets) => {
                [("seed", json!(seed)), ("arriving", json!(secrets))]
            }
            Custody::Sealed(seed) => [("sealed", json!(true)), ("sealed_seed", json!(seed))],
        };
        let adoption = match self.stored.adoption {
            Adoption::Open(count) => vec![("imported", json!(true)), ("refreshes", json!(count))],
            Adoption::Over => Vec::new(),
        };
        let parts = parts.into_iter().chain(custody).chain(adoption);
        let parts = parts.filter(|(_, part)| !part.is_null());
        fields.extend(parts.map(|(key, part)| (key.to_owned(), part)));
        fields.insert("version".to_owned(), json!(VERSION));
        let inner = BASE64_STANDARD.encode(Json::Object(fields).to_string());
        json!({ KEY: inner }).to_string().into_bytes()
    }

    /// The seed, if it is in the clear.
    pub fn seed(&self) -> Option<Seed> {
        match self.stored.custody {
            Custody::Clear(seed) | Custody::Arriving(seed, _) => seed.map(Seed::from),
            Custody::Sealed(_) => None,
        }
    }
}

fn unwrap<T: DeserializeOwned>(
    outer: &Map<String, Json>,
    key: &str,
) -> Result<Option<T>, PrivateError> {
    use PrivateError::Damaged;
    let read = |value: &Json| {
        let bytes = value
            .as_str()
            .and_then(|text| BASE64_STANDARD.decode(text).ok());
        serde_json::from_slice(&bytes.ok_or(Damaged("not base64"))?)
            .map_err(|_| Damaged("no JSON object inside"))
    };
    outer.get(key).map(read).transpose()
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

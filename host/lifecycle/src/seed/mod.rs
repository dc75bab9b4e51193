//! Seeds, and how one is derived.

mod derive;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use derive::{Derivation, derive_public};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seed {
    #[serde(with = "hex_bytes")]
    pub bytes: [u8; 32],
    /// When a fresh seed was drawn. A derived seed has no time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unix_ms: Option<u64>,
}

impl Seed {
    pub fn is_derived(&self) -> bool {
        self.unix_ms.is_none()
    }
}

/// A seed is as secret as its result.
impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_derived() {
            "Seed(derived)"
        } else {
            "Seed(fresh)"
        })
    }
}

mod hex_bytes {
    use hex::FromHex;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &[u8; 32], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[u8; 32], D::Error> {
        FromHex::from_hex(String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

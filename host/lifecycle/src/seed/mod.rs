//! Seeds: how one is derived, and where a plan gets its own.

mod derive;
mod origin;

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use derive::{Derivation, derive_public};
pub(crate) use origin::{SeedOrigin, cannot_show, is_late, late_refusal, missing_secret};

/// A seed as the contract has it, which is also its form in private state.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seed {
    #[serde(with = "hex::serde")]
    pub bytes: [u8; 32],
    /// A guest's only clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unix_ms: Option<u64>,
}

/// A seed as the host's rules see it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Seed", into = "Seed")]
pub(crate) enum ObjectSeed {
    Derived([u8; 32]),
    Fresh { bytes: [u8; 32], unix_ms: u64 },
}

impl Seed {
    pub fn is_derived(&self) -> bool {
        self.unix_ms.is_none()
    }
}

impl ObjectSeed {
    /// Tells one seed from another, and says nothing of its results.
    pub fn id(self) -> String {
        hex::encode(&Sha256::digest(Seed::from(self).bytes)[..16])
    }

    /// The entropy of the update with that number. `docs/internals/architecture.md` specifies it.
    pub fn of_update(self, number: u64) -> [u8; 32] {
        let hash = Sha256::new_with_prefix("tfwasm update v1").chain_update(Seed::from(self).bytes);
        hash.chain_update(number.to_be_bytes()).finalize().into()
    }

    pub fn unix_ms(self) -> Option<u64> {
        Seed::from(self).unix_ms
    }
}

impl From<Seed> for ObjectSeed {
    fn from(Seed { bytes, unix_ms }: Seed) -> Self {
        unix_ms.map_or(Self::Derived(bytes), |unix_ms| Self::Fresh {
            bytes,
            unix_ms,
        })
    }
}

impl From<ObjectSeed> for Seed {
    fn from(seed: ObjectSeed) -> Self {
        let (bytes, unix_ms) = match seed {
            ObjectSeed::Derived(bytes) => (bytes, None),
            ObjectSeed::Fresh { bytes, unix_ms } => (bytes, Some(unix_ms)),
        };
        Self { bytes, unix_ms }
    }
}

/// A seed is as secret as its result.
impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.unix_ms.map_or("Seed(derived)", |_| "Seed(fresh)"))
    }
}

impl fmt::Debug for ObjectSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Seed::from(*self).fmt(f)
    }
}

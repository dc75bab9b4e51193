//! What a plan comes to. `decide.rs` chooses it, and private data takes it to the apply.

use serde::{Deserialize, Serialize};
use tfwasm_value::Path;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    #[default]
    NoOp,
    Create,
    Update,
    /// An update that only seals the same values, to other recipients or for the first time.
    Reseal,
    /// An update that changes only private data. That attribute is unknown in its plan.
    Touch(String),
    /// Terraform follows this with a further call, which is a `Create`.
    #[serde(skip)]
    Replace(Vec<Path>),
}

impl Action {
    pub fn paths(&self) -> &[Path] {
        match self {
            Self::Replace(paths) => paths,
            _ => &[],
        }
    }

    /// Whether an apply follows from this very call.
    pub fn applies(&self) -> bool {
        !matches!(self, Self::NoOp | Self::Replace(_))
    }
}

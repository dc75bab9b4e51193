//! One file for each thing that Terraform can ask.

mod adopt;
mod apply;
mod blame;
mod compute;
mod evaluate;
mod function;
mod import;
mod plan;
mod seed_notes;
mod upgrade;
mod validate;

use tfwasm_value::Value;

pub use apply::ApplyRequest;
pub use plan::{PlanRequest, Planned};
pub use upgrade::MoveRequest;
pub(crate) use validate::check_arguments;

/// A resource instance, as a state holds it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub state: Value,
    pub private: Vec<u8>,
}

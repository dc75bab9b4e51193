//! One file for each thing that Terraform can ask. `operation.rs` has the steps that they share.

mod adopt;
mod apply;
mod caller;
mod consult;
mod dry_run;
mod evaluate;
mod function;
mod import;
mod moved;
mod operation;
mod plan;
mod refresh;
mod sealing;
mod unseal;
mod upgrade;
mod validate;

use tfwasm_value::Value;

pub use apply::ApplyRequest;
pub use moved::MoveRequest;
pub use operation::Handle;
use operation::{Computation, Operation};
pub use plan::{PlanRequest, Planned};

/// A resource instance, as a state holds it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub state: Value,
    pub private: Vec<u8>,
}

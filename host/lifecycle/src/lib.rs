//! Validate, plan, apply, import and upgrade, with the seed rules and contract checks.
//!
//! This crate knows neither gRPC nor WebAssembly. The server and the test kit drive a
//! [`Provider`], which reaches its guests through the [`Guest`] trait.

mod diagnostic;
mod environment;
pub mod guest;
mod handle;
mod operations;
mod private;
mod provider;
mod seed;
mod settings;
mod state;

pub use diagnostic::{Cause, Diagnostic, REINSTALL, Reply, Severity};
pub use environment::{Environment, System};
pub use guest::Guest;
pub use handle::Handle;
pub use operations::{ApplyRequest, MoveRequest, Object, PlanRequest, Planned};
pub use private::{Private, PrivateError};
pub use provider::{Conflict, Provider};
pub use seed::Seed;
pub use settings::provider_block;
pub use state::check_consistent;

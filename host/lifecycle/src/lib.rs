//! Validate, plan, apply, import and upgrade, with the seed rules and contract checks.
//!
//! This crate knows neither gRPC nor WebAssembly. The server and the test kit drive a
//! [`Provider`], which reaches its guests through the [`Guest`] trait.
//!
//! To see what a plan does, start at `operations/plan.rs`. Each module uses none of a later group.

// Values and their rules.
mod diagnostic;
mod state;

// What a decision is made of.
mod action;
mod adoption;
mod arguments;
mod census;
mod change;
mod environment;
mod expiry;
pub mod guest;
mod inventory;
mod private;
mod secret_check;
mod seed;
mod settings;

// Pure decisions.
mod decide;
mod irreplaceable;
mod requires_replace;
mod second_plan;
mod secrets;

// Terraform's calls, which carry those out.
mod operations;
mod provider;

pub use diagnostic::{Cause, Diagnostic, REINSTALL, Reply, Severity};
pub use environment::{Command, Environment, System};
pub use expiry::expires_at;
pub use guest::Guest;
pub use operations::{ApplyRequest, Handle, MoveRequest, Object, PlanRequest, Planned};
pub use private::{Private, PrivateError};
pub use provider::{Conflict, Provider};
pub use secret_check::check_of;
pub use seed::Seed;
pub use settings::{provider_block, provider_block_of};
pub use tfwasm_value::check_consistent;

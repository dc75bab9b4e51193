//! Speaks gRPC to the installed executable, as Terraform 1.16 does: a new process for each phase.

#[path = "../support/mod.rs"]
mod support;

mod carried;
mod client;
mod plugin;
mod startup;

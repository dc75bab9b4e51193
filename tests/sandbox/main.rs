//! The sandbox and the contract checks, with the real guests of `tests/guests`.

#[path = "../support/mod.rs"]
mod support;

mod determinism;
mod host;
mod limits;
mod loading;
mod rules;
mod sets;
mod terraform;
mod text;

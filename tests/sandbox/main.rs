//! The sandbox and the contract checks, with the real guests of `tests/guests`.

#[path = "../support/mod.rs"]
mod support;

mod determinism;
mod guests;
mod heap;
mod limits;
mod loading;
mod rules;
mod second_plan;
mod sets;
mod terraform;
mod text;

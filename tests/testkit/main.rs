//! The test kit, as a library and as `tfwasm test`.

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod command;
mod findings;
mod format;
mod guests;
mod native;
mod player;
mod semantic_equality;
mod shrinking;
mod stated_limits;

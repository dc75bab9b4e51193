//! The test kit, as a library and as `tfwasm test`.

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod command;
mod compare;
mod expiry;
mod findings;
mod format;
mod guests;
mod lifecycles;
mod native;
mod planning;
mod player;
mod repeats;
mod secrets;
mod semantic_equality;
mod shrinking;
mod stated_limits;
mod update;

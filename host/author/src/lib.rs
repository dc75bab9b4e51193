//! Makes and builds guest projects in each supported language.
//!
//! A project is a folder with a `tfwasm.toml`. The SDK and every intermediate file go to its
//! ignored folder `.tfwasm`, and the guest to `NAME.wasm`.

mod build;
mod component;
mod embedded;
mod error;
mod files;
mod languages;
mod project;
mod sources;

pub use error::{Error, Result};
pub use languages::Language;
pub use project::{Project, create};

//! Loads and calls WebAssembly guests under limits. The only crate that sees wasmtime.

mod calls;
mod engine;
pub mod folder;
mod guest;
mod limits;
mod meter;
mod nodes;
mod runtime;
mod survey;
mod wasi;

pub use guest::{Compiled, Sandboxed};
pub use limits::{Limits, LimitsError};
pub use meter::Usage;
pub use survey::{LoadError, Survey};

mod bindings {
    wasmtime::component::bindgen!({ path: "../../wit", world: "guest" });
}

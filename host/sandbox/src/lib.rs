//! Loads and calls WebAssembly guests under limits. The only crate that sees wasmtime.
//!
//! All that needs a compiler is in `compile`, behind the feature of that name.

mod backtrace;
mod calls;
#[cfg(feature = "compile")]
mod compile;
mod diagnostics;
mod engine;
pub mod folder;
mod guest;
mod instance;
mod limits;
mod linked;
mod meter;
mod nodes;
mod output;
mod plain;
mod platform;
mod stored;
mod timer;
mod wasi;

#[cfg(feature = "compile")]
pub use compile::{Cache, Compiled, LoadError, Survey};
pub use guest::Sandboxed;
pub use limits::{Limits, LimitsError};
pub use meter::Usage;
pub use output::{Output, Sink};
pub use platform::Platform;

mod bindings {
    wasmtime::component::bindgen!({ path: "../../wit", world: "guest" });
}

//! Where a guest was when it failed, in its author's own functions.

use wasmtime::WasmBacktrace;

const SHOWN: usize = 8;

/// How the names begin that belong to a language's runtime, to an SDK or to generated glue.
const NOT_THE_AUTHORS: [&str; 15] = [
    "_",
    "abort",
    "alloc::",
    "core::",
    "rust_",
    "std::",
    "tfwasm_sdk::",
    "tfwasm:",
    "runtime.",
    "wasm_",
    "tfwasm.",
    "tf_",
    "exports_",
    "indirect-",
    "adapt-",
];

/// There are none unless the engine keeps backtraces.
pub(crate) fn describe(error: &wasmtime::Error) -> Option<Vec<String>> {
    let frames = error.downcast_ref::<WasmBacktrace>()?.frames().iter();
    let mut names: Vec<String> = frames
        .filter_map(|frame| frame.func_name())
        .map(|name| format!("{:#}", rustc_demangle::demangle(name)))
        .collect();
    names.retain(|name| {
        !NOT_THE_AUTHORS
            .iter()
            .any(|start| name.trim_start_matches('<').starts_with(start))
    });
    names.dedup();
    let lines = names
        .iter()
        .take(SHOWN)
        .map(|name| format!("    in {}", name.chars().take(200).collect::<String>()));
    Some(lines.collect())
}

//! Names a feature of WebAssembly that the sandbox refuses, as a compiler's user knows it.

use wasmparser::{Validator, WasmFeatures};

use super::LoadError;

/// Each reads on from "uses".
const REFUSED: [(WasmFeatures, &str); 4] = [
    (
        WasmFeatures::THREADS,
        "threads or atomic instructions, and a guest has one thread; build it without `-pthread` \
         and `-matomics`, for wasm32-wasip1 rather than wasm32-wasip1-threads",
    ),
    (
        WasmFeatures::MEMORY64,
        "64-bit memory, and a guest has at most 4 GiB; build it for wasm32 rather than wasm64, \
         and without `-sMEMORY64` under Emscripten",
    ),
    (
        WasmFeatures::LEGACY_EXCEPTIONS,
        "the legacy form of exceptions; give clang `-mllvm -wasm-use-legacy-eh=false` or \
         Emscripten `-sWASM_LEGACY_EXCEPTIONS=0`, or convert the file with \
         `wasm-opt --translate-to-exnref`",
    ),
    (WasmFeatures::CM_ASYNC, WASI_3),
];

pub(super) const WASI_3: &str = "WASI 0.3 or its asynchronous calls, which the sandbox does not \
    offer; build it for wasm32-wasip2 or wasm32-wasip1 rather than wasm32-wasip3";

/// Gives a better cause than `error`, if there is one. Validating takes time, so only a file that
/// is already refused pays for it.
pub(super) fn blame(wasm: &[u8], error: LoadError) -> LoadError {
    let refused = REFUSED.iter().map(|(feature, _)| *feature);
    let offered = WasmFeatures::default().difference(refused.collect());
    let invalid = Validator::new_with_features(offered)
        .validate_all(wasm)
        .err();
    let missing = invalid.and_then(|invalid| invalid.missing_wasm_feature());
    let is_missing = |feature| missing.is_some_and(|missing| missing.intersects(feature));
    let cause = REFUSED
        .into_iter()
        .find(|(feature, _)| is_missing(*feature));
    cause.map_or(error, |(_, words)| LoadError::Feature(words))
}

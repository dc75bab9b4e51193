//! Loads and calls WebAssembly guests under limits.

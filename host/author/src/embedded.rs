//! The contract, the SDKs and the templates, as `build.rs` found them.

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The files under a folder of the repository, with paths relative to it.
pub(crate) fn folder(path: &str) -> Vec<(&'static str, &'static [u8])> {
    let prefix = format!("{path}/");
    FILES
        .iter()
        .filter_map(|(name, contents)| Some((name.strip_prefix(&prefix)?, *contents)))
        .collect()
}

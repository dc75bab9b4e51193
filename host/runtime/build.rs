//! Names the release by the sources of the runtime, since a version number outlives many builds.

use std::{env, fs};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

const SOURCES: [&str; 8] = [
    "../../Cargo.lock",
    "../../proto",
    "../../wit",
    "../lifecycle/src",
    "../sandbox/src",
    "../server/src",
    "../value/src",
    "src",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut hash = Sha256::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for entry in WalkDir::new(source).sort_by_file_name() {
            let path = entry?.into_path();
            // Editors and file managers leave other files behind.
            let kind = path.extension().and_then(|kind| kind.to_str());
            if matches!(kind, Some("lock" | "proto" | "rs" | "wit")) {
                hash.update(fs::read(path)?);
            }
        }
    }
    let (version, build) = (env::var("CARGO_PKG_VERSION")?, hash.finalize());
    println!(
        "cargo::rustc-env=TFWASM_RELEASE={version}+{}",
        hex::encode(&build[..6])
    );
    println!("cargo::rustc-env=TFWASM_TARGET={}", env::var("TARGET")?);
    Ok(())
}

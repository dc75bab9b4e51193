//! Rust: cargo builds a `cdylib`, which needs no WASI.

use std::env;
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use serde::Deserialize;

use crate::build::{Build, Tool};
use crate::component::{self, Adapter};
use crate::{Error, Result, files};

const TARGET: &str = "wasm32-unknown-unknown";

/// Makes getrandom call the SDK, which draws from the seed.
const GETRANDOM: &str = r#"--cfg=getrandom_backend="custom""#;

/// Among cargo's messages if the SDK's build script finds that this Rust cannot catch `println!`.
const NO_CAPTURE: &str = r#""no_output_capture""#;

const NO_JAVASCRIPT: &str = "A crate is set up to call JavaScript, through wasm-bindgen, and a guest has none. \
    Drop that feature, such as `js`, `wasm_js` or `wasmbind`; random numbers need none. To see which crate \
    has it, run:\n\n    cargo tree --target wasm32-unknown-unknown --edges features --invert wasm-bindgen";

const CARGO: Tool = Tool {
    program: "cargo",
    install: "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- --target wasm32-unknown-unknown",
};

const RUSTC: Tool = Tool {
    program: "rustc",
    ..CARGO
};

/// The line of cargo's JSON output that announces a compiled crate.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    let manifest = build.dir.join(build.source(&["Cargo.toml"], "Cargo.toml")?);
    let mut cargo = build.command(&CARGO)?;
    check_target(build)?;

    (build.progress)(&format!("Compiling {} with cargo", build.name));
    let target_dir = match env::var_os("CARGO_TARGET_DIR").filter(|dir| !dir.is_empty()) {
        // A relative one is meant from our folder, and cargo runs in the project's.
        Some(dir) => std::path::absolute(&dir).map_err(Error::io("find", Path::new(&dir)))?,
        None => build.scratch.join("target"),
    };
    cargo
        .args(["build", "--release", "--lib", "--target", TARGET])
        .arg("--message-format=json-render-diagnostics")
        .args(["--features", &features(&manifest)?])
        // Lets the SDK, and no other crate, catch what a guest prints.
        .env("RUSTC_BOOTSTRAP", "tfwasm_sdk")
        // A backtrace needs the names of the functions.
        .env("CARGO_PROFILE_RELEASE_STRIP", "debuginfo")
        .env("CARGO_TARGET_DIR", target_dir);
    // That variable, if it is set, hides the flags of any configuration.
    match env::var("RUSTFLAGS") {
        Ok(flags) => cargo.env("RUSTFLAGS", format!("{flags} {GETRANDOM}")),
        Err(_) => cargo.args([
            "--config",
            &format!("target.{TARGET}.rustflags=['{GETRANDOM}']"),
        ]),
    };
    let messages = build
        .run_showing(&mut cargo, |_json| "")
        .map_err(|error| error.map_output(with_advice))?;
    if messages.contains(NO_CAPTURE) {
        (build.progress)("With this Rust, what `println!` writes is lost. The `log` crate works.");
    }

    let module = find_module(&messages, &manifest).ok_or_else(|| {
        Error::Build(format!(
            "cargo built no WebAssembly module. Add `crate-type = [\"cdylib\"]` under `[lib]` in {}.",
            manifest.display()
        ))
    })?;
    component::wrap(&files::read(&module)?, Adapter::None).map_err(|error| match error {
        Error::NotAComponent(cause) if cause.contains("__wbindgen") => {
            Error::Build(NO_JAVASCRIPT.to_owned())
        }
        other => other,
    })
}

/// The SDK's stand-ins for the system. Unlike other crates, uuid takes to getrandom on this target
/// only if it is told to.
fn features(manifest: &Path) -> Result<String> {
    let manifest: toml::Table = toml::from_slice(&files::read(manifest)?).unwrap_or_default();
    let dependencies = manifest.get("dependencies").and_then(toml::Value::as_table);
    let features = dependencies
        .into_iter()
        .flatten()
        .filter_map(|(name, entry)| {
            let draws =
                |feature: &toml::Value| matches!(feature.as_str(), Some("v4" | "v7" | "rng"));
            match entry
                .get("package")
                .and_then(toml::Value::as_str)
                .unwrap_or(name)
            {
                "tfwasm-sdk" => Some(format!("{name}/ambient")),
                "uuid" if entry.get("features")?.as_array()?.iter().any(draws) => {
                    Some(format!("{name}/rng-getrandom"))
                }
                _ => None,
            }
        });
    Ok(features.collect::<Vec<_>>().join(","))
}

fn with_advice(output: &str) -> String {
    match output.contains("to use `uuid` on `wasm32-unknown-unknown`") {
        true => format!("{output}\n\nFor tfwasm, not `js`. Run: cargo add uuid --features v4"),
        false => output.to_owned(),
    }
}

fn check_target(build: &Build) -> Result<()> {
    // Without rustc on PATH, cargo has its own way to find one and its own message.
    let (None, Ok(mut rustc)) = (env::var_os("RUSTC"), build.command(&RUSTC)) else {
        return Ok(());
    };
    let library = build.run(rustc.args(["--print", "target-libdir", "--target", TARGET]))?;
    if Path::new(library.trim_end()).is_dir() {
        return Ok(());
    }
    Err(Error::MissingTool {
        tool: "Rust's wasm32-unknown-unknown target",
        install: "rustup target add wasm32-unknown-unknown",
    })
}

/// A dependency may be a `cdylib` too, so only the project's own artifact counts.
fn find_module(messages: &str, manifest: &Path) -> Option<PathBuf> {
    (messages.lines())
        .filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
        .filter(|artifact| is_same_file(&artifact.manifest_path, manifest).unwrap_or(false))
        .flat_map(|artifact| artifact.filenames)
        .find(|file| file.extension().is_some_and(|ending| ending == "wasm"))
}

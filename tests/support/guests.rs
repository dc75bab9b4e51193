//! Builds the guests in `tests/guests`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tfwasm_testkit::{Compiled, Limits, Suite};
use wit_component::{ComponentEncoder, StringEncoding};

use super::{Run, repository};

const TARGET: &str = "wasm32-unknown-unknown";
const CRATES: [&str; 4] = ["bad", "good", "model", "probe"];

/// The component of a guest that `tests/guests/README.md` lists. The first call builds them all.
#[track_caller]
pub fn test_guest(name: &str) -> PathBuf {
    static DIR: LazyLock<PathBuf> = LazyLock::new(build);
    let path = DIR.join(format!("{name}.wasm"));
    assert!(path.exists(), "there is no test guest {name}");
    path
}

/// The guest that `tfwasm` carries, compiled once.
pub fn random_suite() -> Suite {
    static RANDOM: LazyLock<Compiled> = LazyLock::new(|| {
        let wasm = fs::read(concat!(env!("OUT_DIR"), "/random.wasm")).unwrap();
        let mut limits = Limits::default();
        let compiled = Compiled::new(&wasm, &limits).unwrap();
        for setting in limits.lacking(compiled.schema()).unwrap() {
            limits.set(&setting).unwrap();
        }
        compiled.with_limits(&limits).unwrap()
    });
    Suite::new(&RANDOM)
}

fn build() -> PathBuf {
    let target_dir = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("guests");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--release", "--locked", "--target", TARGET])
        .arg("--target-dir")
        .arg(&target_dir)
        .current_dir(repository().join("tests/guests"));
    // The host's flags and profile settings do not suit a guest.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.contains("RUSTFLAGS") || text.starts_with("CARGO_PROFILE_") {
            cargo.env_remove(name);
        }
    }
    Run::of(&mut cargo).ok();

    let dir = target_dir.join("components");
    fs::create_dir_all(&dir).unwrap();
    let built = target_dir.join(TARGET).join("release");
    let modules = CRATES.map(|name| (name, fs::read(built.join(format!("{name}.wasm"))).unwrap()));
    let table = fs::read_to_string(repository().join("tests/guests/table.wat")).unwrap();
    let components = modules.map(|(name, module)| (name, wrap(&module)));
    for (name, component) in components.into_iter().chain([("table", wat_guest(&table))]) {
        // Another test process may be reading the old file.
        let staged = tempfile::NamedTempFile::new_in(&dir).unwrap();
        fs::write(&staged, component).unwrap();
        staged.persist(dir.join(format!("{name}.wasm"))).unwrap();
    }
    dir
}

/// Makes a component of a core module, in text form, that exports `schema` and `resources`.
pub fn wat_guest(text: &str) -> Vec<u8> {
    let mut resolve = wit_parser::Resolve::new();
    let (package, _) = resolve.push_dir(repository().join("wit")).unwrap();
    let world = resolve.select_world(&[package], Some("minimal")).unwrap();
    let mut module = wat::parse_str(text).unwrap();
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        .unwrap();
    wrap(&module)
}

fn wrap(module: &[u8]) -> Vec<u8> {
    let encoder = ComponentEncoder::default().validate(true).module(module);
    encoder.unwrap().encode().unwrap()
}

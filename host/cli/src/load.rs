//! Compiles a guest, from a file or from this executable.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use etcetera::{BaseStrategy, choose_base_strategy};
use tfwasm_sandbox::{Cache, Compiled, Limits};
use tfwasm_value::printable;

use crate::progress;

/// Compiling takes about a CPU-second for each megabyte.
const MAX_FILE: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Builtin {
    Random,
    Pki,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Self::from_str(name, false).ok()
    }

    pub fn load(self, limits: &Limits) -> Result<Compiled> {
        match self {
            Self::Random => compile(
                "the random guest",
                include_bytes!(concat!(env!("OUT_DIR"), "/random.wasm")),
                limits,
            ),
            Self::Pki => compile(
                "the pki guest",
                include_bytes!(concat!(env!("OUT_DIR"), "/pki.wasm")),
                limits,
            ),
        }
    }
}

pub fn file(path: &Path, limits: &Limits) -> Result<Compiled> {
    let name = printable(&path.display().to_string());
    ensure!(
        !path.is_dir(),
        "{name} is a folder, not a guest; name the .wasm file that `tfwasm build` writes"
    );
    let mut wasm = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut wasm))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        wasm.len() as u64 <= MAX_FILE,
        "{name} is larger than {} MiB",
        MAX_FILE >> 20
    );
    compile(&name, &wasm, limits)
}

fn compile(name: &str, wasm: &[u8], limits: &Limits) -> Result<Compiled> {
    let cache = choose_base_strategy().ok().map(|folders| Cache {
        folder: folders.cache_dir().join("tfwasm"),
        max_bytes: 1 << 30,
    });
    progress::step(&format!("Loading {name}"), || {
        Compiled::cached(wasm, limits, cache)
    })
    .map_err(|error| anyhow!("{name} {error}"))
}

//! Loads the guests that a command names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use tfwasm_sandbox::{Compiled, Limits};
use tfwasm_value::printable;

use crate::progress;

const RANDOM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/random.wasm"));

/// Compiling takes about a CPU-second for each megabyte.
const MAX_FILE: u64 = 256 << 20;

#[derive(Args)]
pub struct LimitOptions {
    /// Change a limit on each call: fuel, memory, table, stack, host_work, output, value or depth
    #[arg(long = "limit", value_name = "NAME=AMOUNT", value_parser = checked)]
    settings: Vec<String>,
}

fn checked(setting: &str) -> Result<String> {
    Limits::default().set(setting)?;
    Ok(setting.to_owned())
}

impl LimitOptions {
    pub fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        self.settings
            .iter()
            .try_for_each(|setting| limits.set(setting))?;
        Ok(limits)
    }
}

pub fn load(path: &Path, limits: &Limits) -> Result<Compiled> {
    let name = printable(&path.display().to_string());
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

/// The guest that this executable carries.
pub fn random(limits: &Limits) -> Result<Compiled> {
    compile("the random guest", RANDOM, limits)
}

fn compile(name: &str, wasm: &[u8], limits: &Limits) -> Result<Compiled> {
    progress::step(&format!("Compiling {name}"), || Compiled::new(wasm, limits))
        .map_err(|error| anyhow!("{name} {error}"))
}

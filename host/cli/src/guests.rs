//! Chooses and loads the guests that a command works on.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, ValueHint};
use tfwasm_author::Project;
use tfwasm_sandbox::{Compiled, Limits};
use tfwasm_value::printable;

use crate::{output, progress};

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

/// The arguments of a command that works on one guest.
#[derive(Args)]
pub struct GuestOptions {
    /// The guest [default: that of the project in this folder]
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath)]
    guest: Option<PathBuf>,

    /// Use the built-in random guest
    #[arg(long, conflicts_with = "guest")]
    builtin: bool,
}

impl GuestOptions {
    pub fn source(&self, fallback: Fallback) -> Result<Source> {
        match &self.guest {
            Some(path) => Ok(Source::File(path.clone())),
            None => Source::unnamed(self.builtin, fallback),
        }
    }
}

/// The arguments of a command that makes a provider to share.
#[derive(Args)]
pub struct GuestsOptions {
    /// The guests. The first gives the provider its name [default: that of the project in this folder]
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath)]
    guests: Vec<PathBuf>,

    /// Use the built-in random guest
    #[arg(long, conflicts_with = "guests")]
    builtin: bool,
}

impl GuestsOptions {
    pub fn load(&self, limits: &Limits) -> Result<Vec<Compiled>> {
        match self.guests.as_slice() {
            [] => Ok(vec![
                Source::unnamed(self.builtin, Fallback::Builtin)?.load(limits)?,
            ]),
            paths => load_all(paths, limits),
        }
    }
}

/// What a command does when no guest is named and the current folder is no project.
#[derive(Clone, Copy)]
pub enum Fallback {
    Builtin,
    Refuse,
}

pub enum Source {
    File(PathBuf),
    /// The one in the current folder. It has been built.
    Project(Project),
    Builtin,
}

impl Source {
    /// The guest of a command that names no file.
    pub fn unnamed(builtin: bool, fallback: Fallback) -> Result<Self> {
        if builtin {
            return Ok(Self::Builtin);
        }
        match (current_project()?, fallback) {
            (Some(project), _) => {
                ensure!(
                    project.component_path().exists(),
                    "this project has no {}.wasm yet; run `tfwasm build`",
                    project.name()
                );
                Ok(Self::Project(project))
            }
            (None, Fallback::Builtin) => {
                output::note(
                    "Using the built-in random guest, since no guest is named and this folder \
                     has no tfwasm.toml.",
                );
                Ok(Self::Builtin)
            }
            (None, Fallback::Refuse) => bail!(
                "no guest is named, and this folder has no tfwasm.toml; name a GUEST.wasm, \
                 run this in a project, or add --builtin for the random guest"
            ),
        }
    }

    pub fn load(&self, limits: &Limits) -> Result<Compiled> {
        match self {
            Self::File(path) => load(path, limits),
            Self::Project(project) => load(Path::new(&format!("{}.wasm", project.name())), limits),
            Self::Builtin => random(limits),
        }
    }
}

/// The project in the current folder. A broken `tfwasm.toml` is an error.
pub fn current_project() -> Result<Option<Project>> {
    match Project::open(".") {
        Err(tfwasm_author::Error::NotAProject(_)) => Ok(None),
        opened => Ok(Some(opened?)),
    }
}

pub fn load_all(paths: &[PathBuf], limits: &Limits) -> Result<Vec<Compiled>> {
    paths.iter().map(|path| load(path, limits)).collect()
}

pub fn load(path: &Path, limits: &Limits) -> Result<Compiled> {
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

/// The guest that this executable carries.
pub fn random(limits: &Limits) -> Result<Compiled> {
    compile("the random guest", RANDOM, limits)
}

fn compile(name: &str, wasm: &[u8], limits: &Limits) -> Result<Compiled> {
    progress::step(&format!("Compiling {name}"), || Compiled::new(wasm, limits))
        .map_err(|error| anyhow!("{name} {error}"))
}

//! Chooses and loads the guests that a command works on.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum, ValueHint};
use etcetera::{BaseStrategy, choose_base_strategy};
use tfwasm_author::Project;
use tfwasm_sandbox::{Cache, Compiled, Limits};
use tfwasm_value::printable;
use tfwasm_value::schema::GuestSchema;

use crate::{output, progress};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Builtin {
    Random,
    Pki,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Self::from_str(name, false).ok()
    }

    fn load(self, limits: &Limits) -> Result<Compiled> {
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

#[derive(Args)]
pub struct BuiltinOption {
    /// Use a built-in guest [default: random]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "random")]
    pub builtin: Option<Builtin>,
}

/// Compiling takes about a CPU-second for each megabyte.
const MAX_FILE: u64 = 256 << 20;

#[derive(Args, Clone)]
pub struct LimitOptions {
    /// Change a limit on each call: fuel, memory, table, stack, host_work, output, value, depth or time
    #[arg(long = "limit", value_name = "NAME=AMOUNT", value_parser = checked)]
    settings: Vec<String>,
}

fn checked(setting: &str) -> Result<String> {
    Limits::default().set(setting)?;
    Ok(setting.to_owned())
}

impl LimitOptions {
    /// For a command that only describes a guest as a provider would hold it.
    pub fn accepting(&self) -> GrantOptions {
        GrantOptions {
            limits: self.clone(),
            accept_limits: true,
        }
    }

    pub fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        self.settings
            .iter()
            .try_for_each(|setting| limits.set(setting))?;
        Ok(limits)
    }
}

/// For a command that runs a guest's resources, and so must grant what it asks for.
#[derive(Args)]
pub struct GrantOptions {
    #[command(flatten)]
    limits: LimitOptions,

    /// Give each guest the limits that it asks for
    #[arg(long)]
    accept_limits: bool,
}

impl GrantOptions {
    pub fn load(&self, source: &Source) -> Result<Compiled> {
        let mut limits = self.limits.limits()?;
        let compiled = source.load(&limits)?;
        let (guest, lacking) = (&compiled.schema().name, limits.lacking(compiled.schema())?);
        if lacking.is_empty() {
            return Ok(compiled);
        }
        ensure!(
            self.accept_limits || source.is_own(),
            "the guest {guest} asks for higher limits than it has. To grant them, add \
             `--limit {}`, or --accept-limits",
            lacking.join(" --limit ")
        );
        // What the user has set stands.
        let name = |setting: &str| setting.split('=').next().map(|name| name.trim().to_owned());
        for setting in lacking.iter().filter(|lack| {
            self.limits
                .settings
                .iter()
                .all(|set| name(set) != name(lack))
        }) {
            output::note(format_args!(
                "Granting {guest} the limit {setting}, as it asks."
            ));
            limits.set(setting)?;
        }
        Ok(compiled.with_limits(&limits)?)
    }

    pub fn load_all(&self, sources: &[Source]) -> Result<Vec<Compiled>> {
        sources.iter().map(|source| self.load(source)).collect()
    }
}

/// The limits that a guest asks for, as `--limit` takes them.
pub fn requested(guest: &GuestSchema) -> Vec<String> {
    guest
        .limits
        .iter()
        .map(|(name, amount)| format!("{name}={amount}"))
        .collect()
}

/// Those that differ from the usual ones, as `--limit` takes them.
pub fn other_limits(limits: &Limits, usual: &Limits) -> Vec<String> {
    let [set, usual] = [limits, usual].map(|it| serde_json::json!(it));
    let all = set.as_object().into_iter().flatten();
    let other = all.filter(|(name, amount)| usual[name] != **amount);
    other
        .map(|(name, amount)| format!("{name}={amount}"))
        .collect()
}

/// The arguments of a command that works on one guest.
#[derive(Args)]
pub struct GuestOptions {
    /// The guest [default: that of the project in this folder]
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath, conflicts_with = "builtin")]
    guest: Option<PathBuf>,

    #[command(flatten)]
    builtin: BuiltinOption,
}

impl GuestOptions {
    pub fn source(&self, fallback: Fallback) -> Result<Source> {
        Ok(Source::pick(self.guest.as_slice(), fallback.unless(&self.builtin))?.remove(0))
    }
}

/// The arguments of a command that makes a provider to share.
#[derive(Args)]
pub struct GuestsOptions {
    /// The guests. The first gives the provider its name [default: that of the project in this folder]
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath, conflicts_with = "builtin")]
    guests: Vec<PathBuf>,

    #[command(flatten)]
    builtin: BuiltinOption,
}

impl GuestsOptions {
    pub fn sources(&self) -> Result<Vec<Source>> {
        Source::pick(&self.guests, Fallback::Builtin.unless(&self.builtin))
    }
}

/// What a command works on when no guest is named.
#[derive(Clone, Copy)]
pub enum Fallback {
    /// The project in the current folder, or else the built-in guest.
    Builtin,
    /// The project in the current folder, or else nothing.
    Refuse,
    /// The built-in guest, even in a project.
    AlwaysBuiltin(Builtin),
}

impl Fallback {
    /// `--builtin` overrules a command's own.
    pub fn unless(self, option: &BuiltinOption) -> Self {
        option.builtin.map_or(self, Self::AlwaysBuiltin)
    }
}

pub enum Source {
    File(PathBuf),
    /// The one in the current folder. It has been built.
    Project(Project),
    Builtin(Builtin),
}

impl Source {
    /// The guests that a command works on. There is at least one.
    pub fn pick(named: &[PathBuf], fallback: Fallback) -> Result<Vec<Self>> {
        if !named.is_empty() {
            return Ok(named.iter().cloned().map(Self::File).collect());
        }
        let source = match fallback {
            Fallback::AlwaysBuiltin(builtin) => Self::Builtin(builtin),
            Fallback::Builtin => Self::built_project()?.unwrap_or_else(|| {
                output::note(
                    "Using the built-in random guest, since no guest is named and this folder \
                     has no tfwasm.toml.",
                );
                Self::Builtin(Builtin::Random)
            }),
            Fallback::Refuse => Self::built_project()?.context(
                "no guest is named, and this folder has no tfwasm.toml; name a GUEST.wasm, \
                 run this in a project, or add --builtin for the random guest",
            )?,
        };
        Ok(vec![source])
    }

    fn built_project() -> Result<Option<Self>> {
        let Some(project) = current_project()? else {
            return Ok(None);
        };
        ensure!(
            project.component_path().exists(),
            "this project has no {}.wasm yet; run `tfwasm build`",
            project.name()
        );
        Ok(Some(Self::Project(project)))
    }

    /// The project that it is the guest of. A stranger's folder may hold a `tfwasm.toml` too, so only the
    /// current one counts.
    fn project(&self) -> Option<Project> {
        match self {
            Self::Project(project) => Some(project.clone()),
            Self::File(path) => {
                let project = current_project().ok()??;
                (same_file::is_same_file(project.component_path(), path).ok()?).then_some(project)
            }
            Self::Builtin(_) => None,
        }
    }

    /// Whether its author is the user.
    fn is_own(&self) -> bool {
        matches!(self, Self::Builtin(_)) || self.project().is_some()
    }

    pub fn staleness(&self) -> Option<String> {
        let project = self.project()?;
        Some(format!(
            "{}.wasm does not match its sources: {} is not as its last build saw it. Run `tfwasm build`",
            project.name(),
            project.changed_source()?
        ))
    }

    pub fn load(&self, limits: &Limits) -> Result<Compiled> {
        self.staleness().into_iter().for_each(output::warning);
        match self {
            Self::File(path) => load(path, limits),
            Self::Project(project) => load(Path::new(&format!("{}.wasm", project.name())), limits),
            Self::Builtin(builtin) => builtin.load(limits),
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

fn load(path: &Path, limits: &Limits) -> Result<Compiled> {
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

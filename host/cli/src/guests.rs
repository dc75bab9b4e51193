//! Chooses the guests that a command works on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use tfwasm_author::Project;
use tfwasm_sandbox::{Compiled, Limits};

use crate::load::{self, Builtin};
use crate::output;

#[derive(Args)]
pub struct BuiltinOption {
    /// Use a built-in guest [default: random]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "random")]
    pub builtin: Option<Builtin>,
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
    pub fn is_own(&self) -> bool {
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
            Self::File(path) => load::file(path, limits),
            Self::Project(project) => {
                load::file(Path::new(&format!("{}.wasm", project.name())), limits)
            }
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

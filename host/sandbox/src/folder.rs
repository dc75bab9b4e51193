//! Reads the guests in a provider's folder.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tfwasm_lifecycle::Diagnostic;
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::schema::GuestSchema;
use wasmtime::error::Context;

#[cfg(feature = "compile")]
pub use crate::compile::files_for;
use crate::engine::{Layout, engine};
use crate::linked::Linked;
pub use crate::stored::{Entry, INDEX};
use crate::stored::{code_file, unpacked};
use crate::{Limits, Sandboxed};

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct ReadError {
    path: PathBuf,
    problem: String,
}

/// The higher limits that whoever runs Terraform allows.
pub struct Raised(String);

impl Raised {
    pub fn from_environment() -> Result<Self, Diagnostic> {
        let settings = env::var_os("TFWASM_LIMITS").unwrap_or_default();
        let settings = settings.to_string_lossy().into_owned();
        let checked = Limits::default().raise(&settings);
        checked.map_err(|error| {
            Diagnostic::error(
                "Invalid value for TFWASM_LIMITS",
                format!("In it, {error}."),
            )
        })?;
        Ok(Self(settings))
    }
}

/// The guests that lie beside the running executable. No other folder is ever read, since
/// precompiled code is trusted as much as the executable itself.
pub struct Installed {
    folder: PathBuf,
    index: Vec<u8>,
}

/// The running executable: as it was started, as the system has it, and with every link followed.
/// In a store such as Nix's or Bazel's, only the first has its package beside it.
fn own_paths() -> Vec<PathBuf> {
    // A bare name was found on PATH, and says nothing of the current folder.
    let started = env::args_os().next().map(PathBuf::from);
    let started = started.filter(|path| path.components().count() > 1);
    let running = env::current_exe().ok();
    // This fails on some of Windows' virtual disks.
    let resolved = running.as_ref().and_then(|path| path.canonicalize().ok());
    [started, running, resolved].into_iter().flatten().collect()
}

/// Where the file of this name is that came with the executable, or else where it should be.
pub fn beside_executable(name: &str) -> Option<PathBuf> {
    let paths = Vec::from_iter(own_paths().iter().map(|path| path.with_file_name(name)));
    let found = paths.iter().find(|path| path.symlink_metadata().is_ok());
    found.or(paths.first()).cloned()
}

impl Installed {
    pub fn beside_executable() -> Result<Self, ReadError> {
        let mut folder = beside_executable(INDEX).ok_or_else(|| ReadError {
            path: INDEX.into(),
            problem: "the system does not say where this executable is".to_owned(),
        })?;
        folder.pop();
        // Code may be loaded much later, and an `init` can meanwhile remove a link to the folder.
        let folder = folder.canonicalize().unwrap_or(folder);
        let index = fs::read(folder.join(INDEX)).map_err(|error| unreadable(&folder, &error))?;
        Ok(Self { folder, index })
    }

    /// Whether all the code is so small that a start which only wants the schemas loses little by loading it.
    pub fn is_small(&self) -> bool {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let code = files.filter(|file| file.path().extension().is_some_and(|it| it == "cwasm"));
        code.filter_map(|file| Some(fs::metadata(file.path()).ok()?.len()))
            .sum::<u64>()
            < 8 << 20
    }

    /// Parses the schemas. A guest's code is loaded by its first call.
    pub fn guests(self, raised: &Raised) -> Result<Vec<Sandboxed>, ReadError> {
        let folder = &self.folder;
        let entries: Vec<Entry> =
            serde_json::from_slice(&self.index).map_err(|error| unreadable(folder, &error))?;
        let guests = entries.into_iter().map(|mut entry| {
            let schema =
                GuestSchema::parse(&entry.schema).map_err(|error| unreadable(folder, &error))?;
            entry
                .limits
                .check()
                .and_then(|()| entry.limits.raise(&raised.0))
                .map_err(|error| unreadable(folder, &error))?;
            let (folder, name, limits) =
                (folder.clone(), schema.name.clone(), entry.limits.clone());
            let mut guest = Sandboxed::new(
                schema,
                entry.limits,
                Box::new(move || {
                    load(&folder, &name, &limits)
                        .map_err(|error| Fault::Unavailable(format!("{error:#}")))
                }),
            );
            guest.is_packaged = true;
            Ok(guest)
        });
        guests.collect()
    }
}

fn unreadable(folder: &Path, error: &dyn Error) -> ReadError {
    ReadError {
        path: folder.join(INDEX),
        problem: error.to_string(),
    }
}

fn load(folder: &Path, name: &str, limits: &Limits) -> wasmtime::Result<Linked> {
    let path = |layout| folder.join(code_file(name, layout));
    let (engine, layout) = match engine(limits, Layout::Wide, 0) {
        Ok(wide) => (wide, Layout::Wide),
        Err(_) if path(Layout::Narrow).exists() => {
            (engine(limits, Layout::Narrow, 0)?, Layout::Narrow)
        }
        Err(error) if cfg!(unix) => {
            return Err(
                error.context("cannot reserve address space; if `ulimit -v` is set, lift it")
            );
        }
        Err(error) => return Err(error),
    };
    // Read and not mapped, since an `init` rewrites the files of a shared plugin cache in place.
    let path = path(layout);
    let file = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let code = unpacked(&file, layout)
        .with_context(|| format!("{} is truncated or damaged", path.display()))?;
    // SAFETY: `files_for` wrote this, and the lock file's checksum covers it with the executable.
    unsafe { Linked::new(&engine, &code) }
}

//! The guests in a provider's folder: an index with their schemas and limits, and their
//! precompiled code. Only the executable beside them reads these, so the format is not public.

use std::borrow::Cow;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::schema::GuestSchema;
use wasmtime::error::Context;

#[cfg(feature = "compile")]
pub use crate::compile::{files, files_for};
use crate::engine::{Layout, engine};
use crate::instance::Linked;
use crate::{Limits, Sandboxed};

pub const INDEX: &str = "guests.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub sha256: String,
    pub limits: Limits,
    pub schema: String,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct ReadError {
    path: PathBuf,
    problem: String,
}

pub(crate) fn code_file(name: &str, layout: Layout) -> String {
    match layout {
        Layout::Wide => format!("{name}.cwasm"),
        Layout::Narrow => format!("{name}.narrow.cwasm"),
    }
}

/// A file of code ends in its CRC-32, since damaged code would run as it is.
#[cfg(feature = "compile")]
pub(crate) fn with_checksum(code: &[u8]) -> Vec<u8> {
    [code, &crc32fast::hash(code).to_le_bytes()].concat()
}

/// The narrow layout is seldom read, and Terraform hashes it on every command.
#[cfg(feature = "compile")]
pub(crate) fn packed(code: &[u8], layout: Layout) -> Vec<u8> {
    match layout {
        Layout::Wide => with_checksum(code),
        Layout::Narrow => with_checksum(&miniz_oxide::deflate::compress_to_vec(code, 3)),
    }
}

pub(crate) fn checked(file: &[u8]) -> Option<&[u8]> {
    let (code, checksum) = file.split_last_chunk()?;
    (!code.is_empty() && crc32fast::hash(code).to_le_bytes() == *checksum).then_some(code)
}

/// The guests that lie beside the running executable. No other folder is ever read, since
/// precompiled code is trusted as much as the executable itself.
pub struct Installed {
    folder: PathBuf,
    index: Vec<u8>,
}

impl Installed {
    pub fn beside_executable() -> Result<Self, ReadError> {
        let executable = std::env::current_exe().and_then(fs::canonicalize);
        let mut folder = executable.map_err(|error| unreadable(Path::new(""), &error))?;
        folder.pop();
        let index = fs::read(folder.join(INDEX)).map_err(|error| unreadable(&folder, &error))?;
        Ok(Self { folder, index })
    }

    /// Whether all the code is so small that a start which only wants the schemas loses little by loading it.
    pub fn is_small(&self) -> bool {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let code = files.filter(|file| file.path().extension().is_some_and(|it| it == "cwasm"));
        code.filter_map(|file| Some(file.metadata().ok()?.len()))
            .sum::<u64>()
            < 8 << 20
    }

    /// Parses the schemas. A guest's code is loaded by its first call.
    pub fn guests(self) -> Result<Vec<Sandboxed>, ReadError> {
        let folder = &self.folder;
        let entries: Vec<Entry> =
            serde_json::from_slice(&self.index).map_err(|error| unreadable(folder, &error))?;
        let guests = entries.into_iter().map(|entry| {
            let schema =
                GuestSchema::parse(&entry.schema).map_err(|error| unreadable(folder, &error))?;
            entry
                .limits
                .check()
                .map_err(|error| unreadable(folder, &error))?;
            let (folder, name, limits) =
                (folder.clone(), schema.name.clone(), entry.limits.clone());
            Ok(Sandboxed::new(
                schema,
                entry.limits,
                Box::new(move || {
                    load(&folder, &name, &limits)
                        .map_err(|error| Fault::Unavailable(format!("{error:#}")))
                }),
            ))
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
        Err(error) => {
            return Err(
                error.context("cannot reserve address space; if `ulimit -v` is set, lift it")
            );
        }
    };
    // Read and not mapped, since an `init` rewrites the files of a shared plugin cache in place.
    let path = path(layout);
    let file = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let code = checked(&file).and_then(|code| match layout {
        Layout::Wide => Some(Cow::Borrowed(code)),
        Layout::Narrow => miniz_oxide::inflate::decompress_to_vec(code)
            .ok()
            .map(Cow::Owned),
    });
    let code = code.with_context(|| format!("{} is truncated or damaged", path.display()))?;
    // SAFETY: `files_for` wrote this, and the lock file's checksum covers it with the executable.
    unsafe { Linked::new(&engine, &code) }
}

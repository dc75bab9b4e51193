//! The guests in a provider's folder: an index with their schemas and limits, and their
//! precompiled code. Only the executable beside them reads these, so the format is not public.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::schema::GuestSchema;
use wasmtime::component::Component;

use crate::engine::{Layout, engine};
use crate::runtime::Runtime;
use crate::{Compiled, Limits, LoadError, Sandboxed};

pub const INDEX: &str = "guests.json";

/// A larger guest takes too long to compile a second time for the rare limited address space.
const MAX_NARROW_WASM: usize = 2 << 20;

#[derive(Serialize, Deserialize)]
struct Entry {
    sha256: String,
    limits: Limits,
    schema: String,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct ReadError {
    path: PathBuf,
    problem: String,
}

fn code_file(name: &str, layout: Layout) -> String {
    match layout {
        Layout::Wide => format!("{name}.cwasm"),
        Layout::Narrow => format!("{name}.narrow.cwasm"),
    }
}

/// The names and contents of the files that go beside the executable. Equal guests and limits
/// give equal bytes. A guest's name was checked with its schema, so it is safe in a file name.
pub fn files(guests: &[Compiled]) -> Result<Vec<(String, Vec<u8>)>, LoadError> {
    let refused = |error| LoadError::refused(&error);
    let mut guests: Vec<&Compiled> = guests.iter().collect();
    guests.sort_by_key(|compiled| &compiled.schema().name);
    let (mut files, mut index) = (Vec::new(), Vec::new());
    for compiled in guests {
        let (name, limits) = (&compiled.schema().name, compiled.guest.limits());
        files.push((
            code_file(name, compiled.layout),
            compiled.component.serialize().map_err(refused)?,
        ));
        if compiled.layout == Layout::Wide && compiled.wasm.len() <= MAX_NARROW_WASM {
            let code = engine(limits, Layout::Narrow)
                .and_then(|engine| engine.precompile_component(&compiled.wasm));
            files.push((code_file(name, Layout::Narrow), code.map_err(refused)?));
        }
        index.push(Entry {
            sha256: compiled.survey.sha256.clone(),
            limits: limits.clone(),
            schema: compiled.document.clone(),
        });
    }
    files.push((
        INDEX.to_owned(),
        serde_json::json!(index).to_string().into_bytes(),
    ));
    Ok(files)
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
                Box::new(move || load(&folder, &name, &limits)),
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

fn load(folder: &Path, name: &str, limits: &Limits) -> Result<Runtime, Fault> {
    let attempt = |layout| {
        let engine = engine(limits, layout).map_err(|error| {
            error.context("cannot reserve address space; if `ulimit -v` is set, lift it")
        })?;
        // SAFETY: `files` wrote this, and the lock file's checksum covers it with the executable.
        let component =
            unsafe { Component::deserialize_file(&engine, folder.join(code_file(name, layout))) }?;
        Runtime::new(&component)
    };
    let loaded = attempt(Layout::Wide).or_else(|wide| attempt(Layout::Narrow).map_err(|_| wide));
    loaded.map_err(|error| Fault::Unavailable(format!("{error:#}")))
}

//! Keeps compiled code between runs: of whole guests, and of single functions for after an edit.
//!
//! wasmtime's own cache serves only code for this machine, and has no store for functions. No fault
//! here is an error, since compiling gives the same bytes.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use wasmtime::{CacheStore, Config, Engine};

use super::{Survey, precompile};
use crate::stored::{checked, with_checksum};

#[derive(Clone, Debug)]
pub struct Cache {
    /// Its code is run as it is, so nobody but the user may write here.
    pub folder: PathBuf,
    /// The files that were used longest ago go first.
    pub max_bytes: u64,
}

impl Cache {
    pub(super) fn precompile(
        &self,
        mut config: Config,
        wasm: &[u8],
        survey: &Survey,
    ) -> wasmtime::Result<Vec<u8>> {
        // Covers wasmtime's version, the target and every setting that shapes the code.
        let mut hasher = DefaultHasher::new();
        Engine::new(&config)?
            .precompile_compatibility_hash()
            .hash(&mut hasher);
        let whole = format!("{}-{:016x}.guest", survey.sha256, hasher.finish());
        if let Some(code) = self.read(&whole) {
            return Ok(code);
        }

        // Guests with the same imports are likely to carry the same language's runtime.
        survey.imports.hash(&mut hasher);
        let parts = format!("{:016x}.functions", hasher.finish());
        let functions = Arc::new(Functions::parse(&self.read(&parts).unwrap_or_default()));
        config.enable_incremental_compilation(functions.clone())?;
        let code = precompile(&config, wasm)?;
        let stored = self
            .write(&whole, &code)
            .and_then(|()| self.write(&parts, &functions.to_bytes()));
        if let Err(error) = stored.and_then(|()| self.trim()) {
            log::info!(
                "cannot write to the cache in {}: {error}",
                self.folder.display()
            );
        }
        Ok(code)
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(name);
        let mut contents = fs::read(&path).ok()?;
        contents.truncate(checked(&contents)?.len());
        let _ = File::options()
            .append(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Some(contents)
    }

    /// A file appears whole, so another run reads all of it or none.
    fn write(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut staged = tempfile::NamedTempFile::new_in(&self.folder)?;
        staged.write_all(&with_checksum(contents))?;
        staged.persist(self.folder.join(name))?;
        Ok(())
    }

    fn trim(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.folder)?.flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())))
            .collect();
        files.sort_by_key(|(file, _)| Reverse(file.modified().ok()));
        let mut total = 0;
        for (file, path) in files {
            total += file.len();
            if total > self.max_bytes {
                // Another run may have been first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// Cranelift's code for each function, by a hash of the function and of its settings.
#[derive(Debug, Default)]
struct Functions {
    earlier: HashMap<Vec<u8>, Vec<u8>>,
    /// Those of this guest, which are all that is kept.
    used: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
}

impl Functions {
    /// Keys and values in turn, each after its length.
    fn parse(mut bytes: &[u8]) -> Self {
        let mut field = || {
            let (length, rest) = bytes.split_first_chunk()?;
            let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            bytes = rest;
            Some(field.to_vec())
        };
        Self {
            earlier: std::iter::from_fn(|| field().zip(field())).collect(),
            ..Self::default()
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let (used, mut bytes) = (
            self.used.lock().unwrap_or_else(PoisonError::into_inner),
            Vec::new(),
        );
        for field in used.iter().flat_map(|(key, value)| [key, value]) {
            bytes.extend((field.len() as u32).to_le_bytes());
            bytes.extend(field);
        }
        bytes
    }
}

impl CacheStore for Functions {
    fn get(&self, key: &[u8]) -> Option<Cow<'_, [u8]>> {
        let value = self.earlier.get(key)?;
        self.insert(key, value.clone());
        Some(Cow::Borrowed(value))
    }

    fn insert(&self, key: &[u8], value: Vec<u8>) -> bool {
        self.used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key.to_vec(), value);
        true
    }
}

//! Folders in which files are written before they take their place, and what an interrupted run leaves of them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

const PREFIX: &str = ".tfwasm-";
/// Its owner holds this locked, and writes a byte into it once it does.
const LOCK: &str = "lock";
const STAGED: &str = "staged";
/// How long one with no lock may still be in use.
const GRACE: Duration = Duration::from_secs(60);

pub(crate) struct Staging {
    // First, since Windows removes no open file.
    _lock: File,
    folder: TempDir,
}

impl Staging {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        let mut lock = File::create(folder.path().join(LOCK))?;
        // Some network disks have no locks.
        if lock.lock().is_ok() {
            lock.write_all(b"\n")?;
        }
        Ok(Self {
            _lock: lock,
            folder,
        })
    }

    /// Nothing is there yet.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join(STAGED)
    }
}

/// Looks so many levels down. They only cost disk space, so one that cannot be removed is no error.
pub fn remove_leftovers(root: &Path, depth: usize) {
    let entries = WalkDir::new(root)
        .min_depth(1)
        .max_depth(depth)
        .into_iter()
        .flatten();
    let ours = entries.filter(|it| {
        it.file_type().is_dir() && it.file_name().to_string_lossy().starts_with(PREFIX)
    });
    for entry in Vec::from_iter(ours) {
        if is_abandoned(entry.path()).unwrap_or(false) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn is_abandoned(folder: &Path) -> io::Result<bool> {
    let mut names = fs::read_dir(folder)?
        .flatten()
        .map(|entry| entry.file_name());
    if !names.all(|name| name == LOCK || name == STAGED) {
        return Ok(false);
    }
    Ok(match File::open(folder.join(LOCK)) {
        Ok(lock) if lock.metadata()?.len() > 0 => lock.try_lock_shared().is_ok(),
        _ => fs::metadata(folder)?
            .modified()?
            .elapsed()
            .is_ok_and(|age| age > GRACE),
    })
}

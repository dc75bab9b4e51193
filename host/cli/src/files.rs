//! Writes the files that a command produces.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

/// Makes missing folders. The file appears whole or not at all, and an equal one is left alone.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file would keep its private permissions, unlike a file in a temporary folder.
    let staging = tempfile::Builder::new()
        .prefix(".tfwasm-")
        .tempdir_in(folder)?;
    let staged = staging.path().join("file");
    fs::write(&staged, contents)?;
    fs::rename(staged, path)
}

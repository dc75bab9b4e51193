//! Reads and writes the files that a command produces.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::staging::Staging;
use crate::{Error, Result};

/// Makes missing folders. The file appears whole or not at all, and an equal one is left alone.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    write(path, contents).map_err(Error::io("write", path))
}

/// The same for a file of the user's own: a link stays one, and the permissions stay.
pub fn rewrite(path: &Path, contents: &[u8]) -> Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let before = fs::metadata(path).map_err(Error::io("read", path))?;
    replace(path, contents)?;
    fs::set_permissions(path, before.permissions()).map_err(Error::io("write", path))
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file would keep its private permissions, unlike a file in a temporary folder.
    let staging = Staging::new(folder)?;
    let staged = staging.path();
    fs::write(&staged, contents)?;
    fs::rename(staged, path)
}

/// Gives `None` for a file that does not exist.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    unless_missing(fs::read(path)).map_err(Error::io("read", path))
}

/// The sorted names in a folder, which need not exist.
pub(crate) fn list(folder: &Path) -> Result<Vec<String>> {
    let entries = unless_missing(fs::read_dir(folder)).map_err(Error::io("list", folder))?;
    let names = entries
        .into_iter()
        .flatten()
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names: Vec<String> = names
        .collect::<io::Result<_>>()
        .map_err(Error::io("list", folder))?;
    names.sort();
    Ok(names)
}

fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

pub(crate) fn read_json<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read(path)?.map_or_else(
        || Ok(T::default()),
        |bytes| serde_json::from_slice(&bytes).map_err(|error| Error::damaged(path, error)),
    )
}

pub(crate) fn json(document: &impl Serialize) -> Vec<u8> {
    format!("{:#}\n", serde_json::json!(document)).into_bytes()
}

/// In hex.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A line as `sha256sum` prints it.
pub(crate) fn checksum_line(name: &str, contents: &[u8]) -> String {
    format!("{}  {name}\n", sha256(contents))
}

//! File operations whose errors name the path.

use std::fs;
use std::path::Path;

use crate::{Error, Result};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::io("read", path))
}

/// Makes missing folders. Leaves an equal file alone, so that incremental builds stay quick.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent).map_err(Error::io("make", parent))?;
    }
    fs::write(path, contents).map_err(Error::io("write", path))
}

/// Makes `dir` hold exactly these files, so that nothing of another release's SDK is compiled.
pub(crate) fn mirror(dir: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    if dir.is_dir() {
        let wanted: Vec<_> = files.iter().map(|(name, _)| dir.join(name)).collect();
        prune(dir, &|path| {
            wanted.iter().any(|file| file.starts_with(path))
        })?;
    }
    files
        .iter()
        .try_for_each(|(name, contents)| write(&dir.join(name), contents))
}

/// Removes whatever `keep` refuses below `dir`. Links are removed, never followed.
pub(crate) fn prune(dir: &Path, keep: &dyn Fn(&Path) -> bool) -> Result<()> {
    for entry in fs::read_dir(dir).map_err(Error::io("list", dir))? {
        let entry = entry.map_err(Error::io("list", dir))?;
        let path = entry.path();
        let kind = entry.file_type().map_err(Error::io("inspect", &path))?;
        match (kind.is_dir(), keep(&path) && !kind.is_symlink()) {
            (true, true) => prune(&path, keep)?,
            (true, false) => fs::remove_dir_all(&path).map_err(Error::io("remove", &path))?,
            (false, true) => {}
            (false, false) => fs::remove_file(&path).map_err(Error::io("remove", &path))?,
        }
    }
    Ok(())
}

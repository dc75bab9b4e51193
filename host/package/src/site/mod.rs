//! A folder for a static web server: a mirror, and if it is signed a registry too.
//!
//! Everything is checked and signed before anything is written. Each file is then written whole,
//! and after the files that it names, so a site is valid wherever a run stops.

mod guests;
mod mirror;
mod oci;
mod registry;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use semver::Version;
use tfwasm_sandbox::Compiled;

use crate::archive::prefix;
use crate::{Address, Archive, Error, Key, Result, files, remove_leftovers};

pub use guests::{Kept, kept, releases};

/// Of the deepest file, which is one of the registry's.
const DEPTH: usize = 8;

/// Paths with their contents, in the order in which to write them.
type Writes = Vec<(PathBuf, Vec<u8>)>;

pub struct Publication<'a> {
    pub site: &'a Path,
    /// Never empty. The registry is for the first.
    pub addresses: &'a [Address],
    pub version: &'a Version,
    pub guests: &'a [Compiled],
    /// The cases file of each guest, for a later comparison.
    pub cases: &'a [Option<Vec<u8>>],
    pub key: Option<&'a Key>,
    /// The folder for an OCI image layout.
    pub oci: Option<&'a Path>,
}

pub struct Published {
    pub is_new: bool,
    /// Of this version, from this run and earlier ones.
    pub platforms: Vec<String>,
    /// The site is this provider's registry, and that lacks what this run added to the mirror.
    pub left_unsigned: bool,
}

impl Publication<'_> {
    pub fn publish(&self, new: &[Archive]) -> Result<Published> {
        let _lock = self.lock()?;
        for folder in [self.site].into_iter().chain(self.oci) {
            remove_leftovers(folder, DEPTH);
        }
        let archives = self.with_published(new)?;
        let mut writes = Writes::new();
        for address in self.addresses {
            writes.extend(guests::writes(self, address));
            writes.extend(mirror::writes(self.site, address, self.version, &archives)?);
        }
        if let Some(key) = self.key {
            writes.extend(registry::writes(
                self.site,
                &self.addresses[0],
                self.version,
                &archives,
                key,
            )?);
        }
        if let Some(layout) = self.oci {
            writes.extend(oci::writes(layout, self.version, &archives)?);
        }
        writes.retain(|(path, contents)| !fs::read(path).is_ok_and(|present| present == *contents));
        for (path, contents) in &writes {
            files::replace(path, contents)?;
        }
        let is_new = !writes.is_empty();
        Ok(Published {
            is_new,
            platforms: archives.iter().map(Archive::platform).collect(),
            left_unsigned: is_new
                && self.key.is_none()
                && registry::serves(self.site, &self.addresses[0]),
        })
    }

    /// Two runs at once would each drop the other's version from an index.
    fn lock(&self) -> Result<File> {
        let path = self.site.join(".tfwasm.lock");
        let locked = fs::create_dir_all(self.site)
            .and_then(|()| {
                File::options()
                    .create(true)
                    .append(true)
                    .read(true)
                    .open(&path)
            })
            .and_then(|file| file.lock().map(|()| file));
        locked.map_err(Error::io("write", &path))
    }

    /// A zip that is published stays as it is, since another compressor may give other bytes.
    fn with_published(&self, new: &[Archive]) -> Result<Vec<Archive>> {
        let mut all = Vec::<Archive>::new();
        for address in self.addresses {
            let folder = self.site.join(address.folder());
            for old in Archive::read_all(&folder, &prefix(&address.name, self.version))? {
                if (new.iter().chain(&all))
                    .any(|other| other.file_name == old.file_name && other.h1 != old.h1)
                {
                    return Err(Error::VersionTaken {
                        version: self.version.clone(),
                        path: folder,
                    });
                }
                all.push(old);
            }
        }
        if let Some(first) = all.first()
            && !all.iter().any(|old| new.iter().any(|new| new.h1 == old.h1))
        {
            return Err(Error::NothingToCompare {
                version: self.version.clone(),
                published: first.platform(),
            });
        }
        all.extend_from_slice(new);
        all.sort_by(|a, b| a.file_name.cmp(&b.file_name));
        all.dedup_by(|a, b| a.file_name == b.file_name);
        Ok(all)
    }
}

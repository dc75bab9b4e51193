//! The `.wasm` files and cases that a site keeps beside each version's zips, for comparing and verifying.

use std::path::{Path, PathBuf};

use semver::Version;
use walkdir::WalkDir;

use super::{Publication, Writes};
use crate::Address;
use crate::archive::prefix;

pub struct Kept {
    /// The provider's.
    pub version: Version,
    pub guest: String,
    pub path: PathBuf,
}

pub(super) fn writes(publication: &Publication<'_>, address: &Address) -> Writes {
    let (folder, prefix) = (
        publication.site.join(address.folder()),
        prefix(&address.name, publication.version),
    );
    let mut writes = Writes::new();
    for (guest, cases) in publication.guests.iter().zip(publication.cases) {
        let path = folder.join(format!("{prefix}{}.wasm", guest.schema().name));
        // A published version never changes.
        let cases = cases.clone().filter(|_| !path.exists());
        writes.extend(cases.map(|cases| (path.with_extension("cases.hcl"), cases)));
        writes.push((path, guest.wasm().to_vec()));
    }
    writes
}

/// Those of a site, or of one provider's folder in it, the oldest first.
pub fn kept(folder: &Path) -> Vec<Kept> {
    let read = |(version, rest, path): (Version, String, PathBuf)| {
        let guest = rest.strip_suffix(".wasm")?.to_owned();
        Some(Kept {
            version,
            guest,
            path,
        })
    };
    release_files(folder).into_iter().filter_map(read).collect()
}

/// The releases that a provider's folder has zips of, the oldest first. No `init` chooses a pre-release unasked.
pub fn releases(folder: &Path) -> Vec<Version> {
    let zips = release_files(folder)
        .into_iter()
        .filter(|(version, rest, _)| version.pre.is_empty() && rest.ends_with(".zip"));
    zips.map(|(version, ..)| version).collect()
}

/// With the version in its name, and what follows that.
fn release_files(folder: &Path) -> Vec<(Version, String, PathBuf)> {
    let read = |path: PathBuf| {
        let name = path
            .file_name()?
            .to_str()?
            .strip_prefix("terraform-provider-")?;
        let (version, rest) = name.split_once('_')?.1.split_once('_')?;
        Some((version.parse().ok()?, rest.to_owned(), path))
    };
    let entries = WalkDir::new(folder)
        .max_depth(4)
        .follow_links(true)
        .into_iter();
    let mut all = Vec::from_iter(
        entries
            .flatten()
            .filter_map(|entry| read(entry.into_path())),
    );
    all.sort();
    all
}

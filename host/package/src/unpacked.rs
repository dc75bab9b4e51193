//! Reads a package that anyone may have made, and runs nothing of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use semver::Version;
use tfwasm_sandbox::Platform;
use tfwasm_sandbox::folder::{Entry, INDEX};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::runtimes::{machine, stamp};
use crate::{Archive, Bundle, Error, Result, files};

const NAME: &str = "terraform-provider-";
/// Of a zip, and of all its files together.
const MAX_SIZE: u64 = 1 << 30;
const TOO_LARGE: &str = "it is larger than 1 GiB, which is the limit for a package";
/// From a configuration's folder down to that of a provider in its `.terraform`.
const DEPTH: usize = 7;

/// A zip, or the folder of an installed provider.
pub struct Unpacked {
    pub path: PathBuf,
    /// What is not a plain file has no contents.
    files: BTreeMap<String, Option<Vec<u8>>>,
}

/// The package at a path, or those of a site or a plugin folder.
pub fn find(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path)
        .map_err(Error::io("read", path))?
        .is_dir()
    {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    let mut walk = WalkDir::new(path)
        .max_depth(DEPTH)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| Error::io("list", path)(error.into()))?;
        let is_ours = |name: &str| name.starts_with(NAME) && !name.contains("SHA256SUMS");
        let is_part = |name: &String| {
            let is_release_file = [".zip", ".json", ".wasm", ".hcl"]
                .iter()
                .any(|end| name.ends_with(end));
            name == INDEX
                || (is_ours(name) && !is_release_file && entry.path().join(name).is_file())
        };
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_dir() && files::list(entry.path())?.iter().any(is_part) {
            walk.skip_current_dir();
        } else if !(is_ours(&name) && name.ends_with(".zip")) {
            continue;
        }
        found.push(entry.into_path());
    }
    match found.is_empty() {
        true => Err(Error::NoPackage(path.to_owned())),
        false => Ok(found),
    }
}

impl Unpacked {
    pub fn read(path: &Path) -> Result<Self> {
        let (mut files, mut left) = (BTreeMap::new(), MAX_SIZE);
        // By the size that it claims, so that a refusal reads nothing.
        let mut take = |file: &mut dyn Read, size: u64| -> io::Result<Vec<u8>> {
            left = left
                .checked_sub(size)
                .ok_or_else(|| io::Error::other(TOO_LARGE))?;
            let mut contents = Vec::new();
            file.take(size + 1).read_to_end(&mut contents)?;
            let is_honest = contents.len() as u64 <= size;
            is_honest
                .then_some(contents)
                .ok_or_else(|| io::Error::other("it is larger than it claims"))
        };
        if path.is_dir() {
            for name in files::list(path)? {
                let file = path.join(&name);
                let contents = file
                    .is_file()
                    .then(|| take(&mut File::open(&file)?, file.metadata()?.len()));
                files.insert(
                    name,
                    contents.transpose().map_err(Error::io("read", &file))?,
                );
            }
        } else {
            let zip = File::open(path).map_err(Error::io("read", path))?;
            if zip.metadata().is_ok_and(|it| it.len() > MAX_SIZE) {
                return Err(Error::io("read", path)(io::Error::other(TOO_LARGE)));
            }
            let mut zip = ZipArchive::new(zip).map_err(|error| Error::damaged(path, error))?;
            for index in 0..zip.len() {
                let mut file = zip
                    .by_index(index)
                    .map_err(|error| Error::damaged(path, error))?;
                let (name, size) = (file.name().to_owned(), file.size());
                let contents = take(&mut file, size)
                    .map_err(|error| Error::damaged(path, format!("{name}: {error}")))?;
                files.insert(name, Some(contents));
            }
        }
        Ok(Self {
            path: path.to_owned(),
            files,
        })
    }

    /// The provider's name and version, from those of its executable.
    pub fn identity(&self) -> Option<(&str, Version)> {
        self.executable().map(|(name, version, _)| (name, version))
    }

    /// The release of tfwasm and the platform that its executable claims.
    pub fn runtime(&self) -> Option<(&str, Platform)> {
        let (release, target) = stamp(self.executable()?.2)?;
        let mut platforms = Platform::all().chain([Platform::native()]);
        Some((
            release,
            platforms.find(|it| machine(it.target) == machine(target))?,
        ))
    }

    /// The guests that it claims to hold.
    pub fn guests(&self) -> Result<Vec<Entry>> {
        let index = self.files.get(INDEX).and_then(Option::as_ref);
        let index = index.ok_or_else(|| Error::NotOurs(self.path.clone()))?;
        serde_json::from_slice(index).map_err(|error| Error::damaged(&self.path.join(INDEX), error))
    }

    /// Each way in which it is not that bundle.
    pub fn differences(
        &self,
        bundle: &Bundle,
        name: &str,
        version: &Version,
    ) -> Result<Vec<String>> {
        let (expected, mut found) = (bundle.files(name, version), Vec::new());
        for file in &expected {
            match self.files.get(&file.name) {
                None => found.push(format!("{} is missing", file.name)),
                Some(contents) if contents.as_deref() != Some(file.contents) => {
                    found.push(format!("{} differs", file.name))
                }
                Some(_) => {}
            }
        }
        let further = self
            .files
            .keys()
            .filter(|name| expected.iter().all(|file| file.name != **name));
        found.extend(further.map(|name| format!("{name} does not belong")));
        // Two readers may see different files in one zip, so its own bytes count too.
        if found.is_empty() && !self.path.is_dir() {
            let (zip, ours) = (
                files::read(&self.path)?.unwrap_or_default(),
                Archive::new(bundle, name, version)?.zip,
            );
            if zip != ours {
                found.push("the zip differs, outside the contents of its files".to_owned());
            }
        }
        Ok(found)
    }

    fn executable(&self) -> Option<(&str, Version, &[u8])> {
        self.files.iter().find_map(|(file, contents)| {
            let file = file.strip_suffix(".exe").unwrap_or(file);
            let (name, version) = file.strip_prefix(NAME)?.split_once("_v")?;
            Some((name, version.parse().ok()?, contents.as_deref()?))
        })
    }
}

//! What a component was built from, so that a stale one is told by contents and not by dates.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::Language;

const NO_SOURCES: [&str; 3] = ["__pycache__", "node_modules", "target"];
/// At the top only: what tfwasm writes, and what is for people.
const BESIDE_SOURCES: [&str; 5] = ["README.md", "CHANGELOG.md", "dist", "docs", "example"];
const NO_SOURCE_ENDINGS: [&str; 7] = [
    ".hcl",
    ".log",
    ".tf",
    ".tfstate",
    ".tfstate.backup",
    ".wasm",
    ".zip",
];
/// The language's tools may rewrite these as they build.
const LOCKS: [&str; 4] = ["Cargo.lock", "go.mod", "go.sum", "package-lock.json"];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Record {
    component: String,
    /// The SHA-256 of each file, by its path in the project.
    files: BTreeMap<String, String>,
}

impl Record {
    /// For the start of a build, so that an edit during it counts as a change.
    pub fn of(dir: &Path) -> Self {
        let walk = WalkDir::new(dir).min_depth(1).follow_links(true);
        let entries = walk.into_iter().filter_entry(may_be_source).flatten();
        let files = entries
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| {
                let name = entry
                    .path()
                    .strip_prefix(dir)
                    .ok()?
                    .to_string_lossy()
                    .into_owned();
                Some((name, digest(entry.path())?))
            });
        Self {
            component: String::new(),
            files: files.collect(),
        }
    }

    pub fn finish(mut self, dir: &Path, component: &Path) -> String {
        let locks = LOCKS
            .iter()
            .filter_map(|name| Some(((*name).to_owned(), digest(&dir.join(name))?)));
        self.files.extend(locks);
        self.component = digest(component).unwrap_or_default();
        serde_json::json!(self).to_string()
    }

    /// It is empty unless it is that of this component.
    pub fn read(path: &Path, component: &Path) -> Self {
        let record = fs::read(path)
            .ok()
            .and_then(|text| serde_json::from_slice::<Self>(&text).ok());
        record
            .filter(|it| Some(&it.component) == digest(component).as_ref())
            .unwrap_or_default()
    }

    /// A file that has changed or gone, or new code. Other new files are mostly some command's output.
    pub fn changed(&self, dir: &Path, language: Language) -> Option<String> {
        let now = Self::of(dir).files;
        let ending = |name: &String| Path::new(name).extension().map(ToOwned::to_owned);
        let is_code = |name: &&String| match language {
            Language::Other => self.files.keys().any(|known| ending(known) == ending(name)),
            _ => language.endings().iter().any(|end| name.ends_with(end)),
        };
        let mut names = self.files.keys().chain(now.keys().filter(is_code));
        names
            .find(|name| self.files.get(*name) != now.get(*name))
            .cloned()
    }
}

fn may_be_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_site = entry.file_type().is_dir() && entry.path().join(".tfwasm.lock").exists();
    !(name.starts_with('.')
        || is_site
        || NO_SOURCES.contains(&&*name)
        || (entry.depth() == 1 && (BESIDE_SOURCES.contains(&&*name) || name.ends_with(".xml")))
        || NO_SOURCE_ENDINGS.iter().any(|end| name.ends_with(end)))
}

fn digest(path: &Path) -> Option<String> {
    Some(hex::encode(Sha256::digest(fs::read(path).ok()?)))
}

//! What a component was built from, so that a stale one is told by contents and not by dates.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Language;

mod find;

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
    pub fn of(dir: &Path, component: &Path) -> Self {
        let sources = find::sources(dir, component).into_iter();
        Self {
            component: String::new(),
            files: sources.map(|(name, it)| (name, it.digest)).collect(),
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

    /// A source that has changed or gone, or a new one that is code or that another names.
    pub fn changed(&self, dir: &Path, component: &Path, language: Language) -> Option<String> {
        let now = find::sources(dir, component);
        let ending = |name: &str| Path::new(name).extension().map(ToOwned::to_owned);
        let is_code = |name: &str| match language {
            Language::Other => self.files.keys().any(|known| ending(known) == ending(name)),
            _ => language.endings().iter().any(|end| name.ends_with(end)),
        };
        let wanted = now.iter().filter(|(name, it)| it.is_named || is_code(name));
        let mut names = self.files.keys().chain(wanted.map(|(name, _)| name));
        names
            .find(|name| self.files.get(*name) != now.get(*name).map(|it| &it.digest))
            .cloned()
    }
}

fn digest(path: &Path) -> Option<String> {
    fs::read(path).ok().as_deref().map(digest_of)
}

fn digest_of(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

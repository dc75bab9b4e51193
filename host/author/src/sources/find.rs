//! Which files of a project are sources. No list of languages is complete, so the lists here are
//! of what is *not* code, and such a file is a source only if another source names it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const SKIPPED: [&str; 4] = ["__pycache__", "node_modules", "target", "zig-out"];
/// At the top only: what tfwasm reads or writes, and what is for people.
const BESIDE_SOURCES: [&str; 6] = [
    "README.md",
    "CHANGELOG.md",
    "cases.hcl",
    "dist",
    "docs",
    "example",
];
/// Numbers may follow these, as in `run.log.1`.
const LEFTOVER_ENDINGS: &str = "autosave backup bak err gz log old orig out pid plan rej save \
                                stderr stdout swo swp tar temp tfplan tfstate tgz tmp trace wasm zip";
const DATA_ENDINGS: &str = "csv db diff dot hcl html json jsonl md patch pdf png svg text tf \
                            tfvars tsv txt xml";
/// Build tools read these unasked. Each is the end of a name, in lowercase.
const MANIFESTS: &str = "cmakelists.txt compile_flags.txt config.json deno.json dockerfile dune \
                         dune-project gemfile global.json justfile makefile mod.json \
                         package-lock.json package.json pkg.json pom.xml rakefile requirements.txt";

pub(super) struct Source {
    pub digest: String,
    /// It is no code, but another source names it.
    pub is_named: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Code,
    /// Embedded in a guest as often as it is some command's output.
    Data,
    /// A log, a state, a plan, an archive or a backup.
    Leftover,
}

struct Candidate {
    path: PathBuf,
    /// Its path in the project.
    name: String,
    /// The folder at the project's top that it lies in.
    folder: Option<String>,
    kind: Kind,
}

/// The sources by their paths in the project.
pub(super) fn sources(dir: &Path, component: &Path) -> BTreeMap<String, Source> {
    let walk = WalkDir::new(dir).min_depth(1).follow_links(true);
    let entries = walk.into_iter().filter_entry(is_searched).flatten();
    let files: Vec<_> = entries
        .filter(|entry| entry.file_type().is_file() && entry.path() != component)
        .filter_map(|entry| Candidate::new(dir, entry.into_path()))
        .collect();

    // Packages load the data beside their code in ways that show no name.
    let code = files.iter().filter(|file| file.kind == Kind::Code);
    let packages: BTreeSet<_> = code.filter_map(|file| file.folder.clone()).collect();
    let (mut found, mut rest): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| {
        let is_in_package = file.folder.as_ref().is_some_and(|it| packages.contains(it));
        file.kind == Kind::Code || (file.kind == Kind::Data && is_in_package)
    });

    let mut sources = BTreeMap::new();
    let mut is_named = false;
    while !found.is_empty() {
        let mut named = Vec::new();
        for file in found {
            let Ok(bytes) = fs::read(&file.path) else {
                continue;
            };
            if !rest.is_empty() && !bytes.contains(&0) {
                let text = String::from_utf8_lossy(&bytes);
                named.extend(rest.extract_if(.., |other| other.is_named_in(&text)));
            }
            let digest = super::digest_of(&bytes);
            sources.insert(file.name, Source { digest, is_named });
        }
        (found, is_named) = (named, true);
    }
    sources
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    !(name.starts_with('.')
        || SKIPPED.contains(&&*name)
        || (entry.depth() == 1 && BESIDE_SOURCES.contains(&&*name))
        || (entry.file_type().is_dir() && is_site_or_provider(entry.path())))
}

/// What `tfwasm publish` and `tfwasm install --dir` write.
fn is_site_or_provider(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name == ".tfwasm.lock" || (name.starts_with("terraform-provider-") && name.contains("_v"))
    })
}

impl Candidate {
    fn new(dir: &Path, path: PathBuf) -> Option<Self> {
        let inside = path.strip_prefix(dir).ok()?;
        let folder = inside.parent()?.iter().next();
        Some(Self {
            name: inside.to_string_lossy().into_owned(),
            folder: folder.map(|it| it.to_string_lossy().into_owned()),
            kind: kind(&path)?,
            path,
        })
    }

    fn is_named_in(&self, text: &str) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if self.kind == Kind::Leftover {
            return has_path(text, &name);
        }
        let is_named = match name.rfind('.') {
            // A name such as `out` is a word of any program.
            None => has_path(text, &name),
            Some(dot) => {
                has_word(text, &name, |before| !before.ends_with(is_in_name))
                    // As in `*.json`, `{name}.json` and `name + ".json"`.
                    || has_word(text, &name[dot..], |before| {
                        before.ends_with(['*', '%', '}', '"', '\'']) || before.ends_with("%s")
                    })
            }
        };
        is_named || self.folder.as_ref().is_some_and(|it| has_path(text, it))
    }
}

fn kind(path: &Path) -> Option<Kind> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let is_dated = |part: &str| part.starts_with(|it: char| it.is_ascii_digit());
    let parts = name.split('.').skip(1).filter(|part| !is_dated(part));
    let mut start = Vec::new();
    let file = File::open(path).ok()?;
    file.take(128).read_to_end(&mut start).ok()?;

    let is_leftover = name.ends_with(['~', '#'])
        || parts.last().is_some_and(|it| is_in(LEFTOVER_ENDINGS, it))
        || is_plan_or_state(&start);
    let is_data = ending.is_empty() || is_dated(ending) || is_in(DATA_ENDINGS, ending);
    let is_manifest = MANIFESTS.split(' ').any(|end| name.ends_with(end));
    Some(if is_leftover {
        Kind::Leftover
    } else if is_data && !is_manifest && !start.starts_with(b"#!") {
        Kind::Data
    } else {
        Kind::Code
    })
}

/// Terraform writes these under any name. A plan is a zip file whose first entry is `tfplan`.
fn is_plan_or_state(start: &[u8]) -> bool {
    let is_plan = start.starts_with(b"PK\x03\x04") && start.get(30..36) == Some(b"tfplan");
    let text = String::from_utf8_lossy(start);
    is_plan || (text.starts_with('{') && text.contains("\"terraform_version\""))
}

/// Whether the name is in a string, in a path or after Go's `//go:embed`, and not just in prose.
fn has_path(text: &str, name: &str) -> bool {
    has_word(text, name, |before| {
        let line = before.rsplit('\n').next().unwrap_or(before);
        before.ends_with(['"', '\'', '/']) || line.starts_with("//go:embed ")
    })
}

fn has_word(text: &str, word: &str, may_follow: impl Fn(&str) -> bool) -> bool {
    text.match_indices(word)
        .any(|(at, _)| !text[at + word.len()..].starts_with(is_in_name) && may_follow(&text[..at]))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_-.".contains(character)
}

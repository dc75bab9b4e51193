use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use tfwasm_value::schema::check_guest_name;
use tfwasm_value::terms;
use wasm_encoder::{ComponentSection, CustomSection};

use crate::build::Build;
use crate::sources::Record;
use crate::{Error, Language, Result, embedded, files};

const MANIFEST: &str = "tfwasm.toml";
const WORK_FOLDER: &str = ".tfwasm";
const RECORD: &str = "sources.json";
const PLACEHOLDER: &str = "__NAME__";

/// A folder with the source of one guest.
#[derive(Debug, Clone)]
pub struct Project {
    dir: PathBuf,
    name: String,
    language: Language,
    command: Vec<String>,
    license_file: Option<PathBuf>,
    notice_files: Vec<PathBuf>,
    accept: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    name: String,
    language: String,
    build: Option<Vec<String>>,
    license_file: Option<PathBuf>,
    #[serde(default)]
    notice_files: Vec<PathBuf>,
    #[serde(default)]
    accept: BTreeMap<String, Vec<String>>,
}

/// Makes the project `parent/name` from the language's template. A failure leaves nothing behind.
pub fn create(parent: &Path, name: &str, language: Language) -> Result<Project> {
    check_name(name)?;
    let dir = absolute(&parent.join(name))?;
    let is_new = match fs::create_dir(&dir) {
        Ok(()) => true,
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            return Err(Error::io("make", &dir)(error));
        }
        Err(_) if fs::read_dir(&dir).is_ok_and(|mut entries| entries.next().is_none()) => false,
        Err(_) => return Err(Error::Occupied(dir)),
    };
    let project = Project {
        dir,
        name: name.to_owned(),
        language,
        command: Vec::new(),
        license_file: None,
        notice_files: Vec::new(),
        accept: BTreeMap::new(),
    };
    let written = project.write_template().and_then(|()| project.write_sdk());
    if written.is_err() {
        // The first error is the one to report.
        let _ = files::prune(&project.dir, &|_| false);
        if is_new {
            let _ = fs::remove_dir(&project.dir);
        }
    }
    written.and_then(|()| Project::open(project.dir))
}

impl Project {
    /// Reads the `tfwasm.toml` in `dir`.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = absolute(dir.as_ref())?;
        let path = dir.join(MANIFEST);
        let invalid = |problem: &dyn ToString| Error::InvalidManifest {
            path: path.clone(),
            problem: problem.to_string().trim_end().to_owned(),
        };
        let text = fs::read_to_string(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Error::NotAProject(dir.clone()),
            ErrorKind::InvalidData => invalid(&"it is not UTF-8 text. Save it as UTF-8."),
            _ => Error::io("read", &path)(error),
        })?;
        let Manifest {
            name,
            language,
            build,
            license_file,
            notice_files,
            accept,
        } = toml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| invalid(&error))?;
        check_name(&name).map_err(|error| invalid(&error))?;
        // A stranger's project must not get a file from elsewhere into its guest.
        let is_inside = |path: &&PathBuf| {
            path.components()
                .all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
        };
        if let Some(outside) = license_file
            .iter()
            .chain(&notice_files)
            .find(|path| !is_inside(path))
        {
            return Err(invalid(&format!(
                "{outside:?} is not a path inside the project."
            )));
        }
        let language = language.parse().map_err(|error| invalid(&error))?;
        let command = match (language, build) {
            (Language::Other, Some(command)) if !command.is_empty() => command,
            (Language::Other, _) => {
                return Err(invalid(&format!(
                    "language = \"other\" needs `build`, a command that writes {name}.wasm, \
                     such as build = [\"make\", \"{name}.wasm\"]."
                )));
            }
            (_, None) => Vec::new(),
            (_, Some(_)) => return Err(invalid(&"`build` is only for language = \"other\".")),
        };
        Ok(Self {
            dir,
            name,
            language,
            command,
            license_file,
            notice_files,
            accept,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The changes since that version which its author means, by the names that `tfwasm diff` gives.
    pub fn accepted(&self, version: &str) -> &[String] {
        self.accept.get(version).map_or(&[], Vec::as_slice)
    }

    pub fn language(&self) -> Language {
        self.language
    }

    /// The project's folder, as an absolute path.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Where `build` writes the component.
    pub fn component_path(&self) -> PathBuf {
        self.dir.join(format!("{}.wasm", self.name))
    }

    /// Whether the component is missing, or does not match its sources.
    pub fn is_stale(&self) -> bool {
        !self.component_path().exists() || self.changed_source().is_some()
    }

    /// A source that is not as it was when the component was built.
    pub fn changed_source(&self) -> Option<String> {
        let path = self.component_path();
        Record::read(&self.work(RECORD), &path).changed(&self.dir, &path, self.language)
    }

    /// Runs the language's tools, and tells `progress` of each step as it starts.
    /// A failure leaves the previous component in place.
    pub fn build(&self, progress: &dyn Fn(&str)) -> Result<PathBuf> {
        let scratch = self.work("build");
        fs::create_dir_all(&scratch).map_err(Error::io("make", &scratch))?;
        let _lock = self.lock(progress)?;
        self.write_sdk()?;
        let path = self.component_path();
        let (mut record, terms) = (Record::of(&self.dir, &path), self.terms()?);
        let component = self.language.build(&Build {
            name: &self.name,
            dir: &self.dir,
            sdk: self.work("sdk"),
            wit: self.work("wit"),
            scratch,
            own: &self.command,
            progress,
        })?;
        if self.language == Language::Other {
            // Its command may write any file, and what it wrote must not count as an edit.
            record = Record::of(&self.dir, &path);
        }

        let staged = self.work("staged.wasm");
        files::write(&staged, [component, terms].concat())?;
        fs::rename(&staged, &path).map_err(Error::io("write", &path))?;
        files::write(&self.work(RECORD), record.finish(&self.dir, &path))?;
        Ok(path)
    }

    /// The author's terms travel in the component, so every package of it has the same files.
    fn terms(&self) -> Result<Vec<u8>> {
        let mut sections = Vec::new();
        for (kind, paths) in [
            (terms::LICENSE, self.license_file.as_slice()),
            (terms::NOTICE, &self.notice_files),
        ] {
            let texts = paths.iter().map(|path| files::read(&self.dir.join(path)));
            let data = texts.collect::<Result<Vec<_>>>()?.join(&b'\n').into();
            if !paths.is_empty() {
                CustomSection {
                    name: terms::section(kind).into(),
                    data,
                }
                .append_to_component(&mut sections);
            }
        }
        Ok(sections)
    }

    fn work(&self, name: &str) -> PathBuf {
        self.dir.join(WORK_FOLDER).join(name)
    }

    /// Two builds at once would share their intermediate files.
    fn lock(&self, progress: &dyn Fn(&str)) -> Result<File> {
        let path = self.work("lock");
        let file = File::create(&path).map_err(Error::io("write", &path))?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            progress("Waiting for another build of this project");
            file.lock().map_err(Error::io("lock", &path))?;
        }
        Ok(file)
    }

    fn write_sdk(&self) -> Result<()> {
        let sdk = embedded::folder(&format!("guests/sdk/{}", self.language));
        files::mirror(&self.work("sdk"), &sdk)?;
        files::mirror(&self.work("wit"), &embedded::folder("wit"))
    }

    fn write_template(&self) -> Result<()> {
        let own = embedded::folder(&format!("guests/templates/{}", self.language));
        for (stored, contents) in [embedded::folder("guests/templates/shared"), own].concat() {
            // The ending keeps tools from taking a template for a project.
            let name = match stored.strip_suffix(".in").unwrap_or(stored) {
                "gitignore" => ".gitignore",
                name => name,
            };
            let text = String::from_utf8_lossy(contents).replace(PLACEHOLDER, &self.name);
            files::write(&self.dir.join(name), text)?;
        }
        Ok(())
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    // Joining makes the empty path mean the current folder.
    std::path::absolute(Path::new(".").join(path)).map_err(Error::io("find", path))
}

fn check_name(name: &str) -> Result<()> {
    check_guest_name(name).map_err(|_| Error::InvalidName(name.to_owned()))
}

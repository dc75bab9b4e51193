//! Why a provider could not be made or written.

use std::io;
use std::path::{Path, PathBuf};

use semver::Version;
use tfwasm_lifecycle::Conflict;
use tfwasm_sandbox::{LoadError, Platform};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("{} is damaged ({problem}); restore it from a copy", path.display())]
    Damaged { path: PathBuf, problem: String },
    #[error("a guest {0}")]
    Guest(LoadError),
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error(
        "the runtime for {platform}, {}, {problem}. Get the runtimes of tfwasm {release} from its \
         release archive, or run `scripts/runtimes {platform}` in its checkout. They go in \
         `runtimes` beside tfwasm, or in the folder that TFWASM_RUNTIMES names. To do without this \
         platform, name the others with --platform",
        path.display()
    )]
    Runtime {
        platform: Platform,
        path: PathBuf,
        problem: String,
        release: &'static str,
    },
    #[error(
        "{} holds version {version} with other contents, and lock files hold their checksum. \
         Raise the version in the guest's source, or give another --version",
        path.display()
    )]
    VersionTaken { version: Version, path: PathBuf },
    #[error(
        "version {version} is published for {published} only, so nothing shows that this is the \
         same provider. Add `--platform {published}`, or give another --version"
    )]
    NothingToCompare { version: Version, published: String },
    #[error("{} makes this site the registry of another host; use another folder", .0.display())]
    OtherRegistry(PathBuf),
    #[error("cannot sign with the key {key}: {problem}")]
    Signing { key: String, problem: String },
    #[error("{} holds no provider: no zip of one, and no installed one", .0.display())]
    NoPackage(PathBuf),
    #[error("{} has no guests.json, so it is no provider of tfwasm's", .0.display())]
    NotOurs(PathBuf),
    #[error("there is no home folder; name a folder with --dir")]
    NoHome,
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            action,
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn damaged(path: &Path, problem: impl ToString) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}

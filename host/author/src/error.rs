use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is complete, so no variant has a `source`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "{0:?} cannot be a guest's name. Use at most 100 lowercase letters and digits with single \
         dashes between them, starting with a letter, such as \"my-guest\"."
    )]
    InvalidName(String),

    #[error(
        "{0:?} is not a supported language. Choose rust, python, js, go or c, or else other, with a `build` command."
    )]
    UnknownLanguage(String),

    #[error("{0} already exists and is not an empty folder. Choose another name, or move it away.")]
    Occupied(PathBuf),

    #[error(
        "{0} has no tfwasm.toml. Run this in a guest's folder, or make one with `tfwasm new NAME`."
    )]
    NotAProject(PathBuf),

    #[error("{path} is not valid: {problem}")]
    InvalidManifest { path: PathBuf, problem: String },

    #[error("{dir} has no {expected}, from which a guest in this language is built.")]
    MissingSource {
        dir: PathBuf,
        expected: &'static str,
    },

    #[error("This build needs {tool}, which was not found. Install it with:\n\n    {install}")]
    MissingTool {
        tool: &'static str,
        install: &'static str,
    },

    #[error("{tool} failed ({status}):\n\n{output}")]
    ToolFailed {
        tool: String,
        status: ExitStatus,
        output: String,
    },

    /// A problem that is specific to one language, worded by its module.
    #[error("{0}")]
    Build(String),

    #[error("The compiled module could not be made into a component: {0}")]
    NotAComponent(String),

    #[error("Could not {action} {path}: {cause}")]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
}

impl Error {
    /// For `map_err`. The action is a verb, such as "read".
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        move |cause| Self::Io {
            action,
            path,
            cause,
        }
    }

    /// Rewrites what a failed tool printed.
    pub(crate) fn map_output(mut self, rewrite: fn(&str) -> String) -> Self {
        if let Self::ToolFailed { output, .. } = &mut self {
            *output = rewrite(output);
        }
        self
    }
}

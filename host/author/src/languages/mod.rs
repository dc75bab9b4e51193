//! One module a language. Its `build` returns the guest's bytes.

mod c;
mod go;
mod js;
mod other;
mod python;
mod rust;

use std::fmt;
use std::str::FromStr;

use crate::build::Build;
use crate::{Error, Result};

/// A language with an SDK, or any other. Each has a template.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    /// JavaScript or TypeScript.
    Js,
    Go,
    C,
    /// Built by the project's own command.
    Other,
}

impl Language {
    /// How the names of its source files end.
    pub(crate) fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &[".rs"],
            Self::Python => &[".py", "requirements.txt"],
            Self::Js => &[".js", ".mjs", ".cjs", ".ts", ".mts"],
            Self::Go => &[".go"],
            Self::C => &[".c", ".h"],
            Self::Other => &[],
        }
    }

    pub const ALL: [Self; 6] = [
        Self::Rust,
        Self::Python,
        Self::Js,
        Self::Go,
        Self::C,
        Self::Other,
    ];

    /// Its name on the command line and in `tfwasm.toml`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Js => "js",
            Self::Go => "go",
            Self::C => "c",
            Self::Other => "other",
        }
    }

    pub(crate) fn build(self, build: &Build) -> Result<Vec<u8>> {
        match self {
            Self::Rust => rust::build(build),
            Self::Python => python::build(build),
            Self::Js => js::build(build),
            Self::Go => go::build(build),
            Self::C => c::build(build),
            Self::Other => other::build(build),
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        (Self::ALL.into_iter())
            .find(|language| language.as_str() == text)
            .ok_or_else(|| Error::UnknownLanguage(text.to_owned()))
    }
}

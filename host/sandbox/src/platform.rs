//! The platforms that a provider can be made for.

use std::env::consts::{ARCH, OS};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    /// In Go's words, as Terraform has it.
    pub os: &'static str,
    pub arch: &'static str,
    /// Rust's name for it.
    pub target: &'static str,
}

impl Platform {
    /// Those of `platforms.txt`, each of which has a runtime in a release.
    pub fn all() -> impl Iterator<Item = Self> {
        let lines = include_str!("../../../platforms.txt").lines();
        lines
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| {
                let (name, target) = line.split_once(' ')?;
                let (os, arch) = name.split_once('_')?;
                Some(Self { os, arch, target })
            })
    }

    /// This machine's. Its target is the runtime's, so that a package is the same whichever C
    /// library `tfwasm` was built for.
    pub fn native() -> Self {
        let os = if OS == "macos" { "darwin" } else { OS };
        let arch = match ARCH {
            "x86_64" => "amd64",
            "aarch64" => "arm64",
            other => other,
        };
        let listed = Self::all().find(|listed| (listed.os, listed.arch) == (os, arch));
        listed.unwrap_or(Self {
            os,
            arch,
            target: env!("TFWASM_TARGET"),
        })
    }
}

/// Such as `linux_amd64`.
impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.os, self.arch)
    }
}

//! The files of a provider: a runtime, its guests precompiled, and the terms of both.

use std::sync::Arc;

use semver::Version;
use tfwasm_lifecycle::{Guest, Provider};
use tfwasm_sandbox::{Compiled, Platform, folder};

use crate::{Error, Result, Runtime};

const LEGAL: [(&str, &str); 3] = [
    ("LICENSE", include_str!("../../../LICENSE")),
    ("NOTICE.md", include_str!("../../../NOTICE.md")),
    ("THIRD-PARTY", include_str!("../../../THIRD-PARTY")),
];

pub struct Bundle {
    runtime: Runtime,
    guest_files: Vec<(String, Vec<u8>)>,
}

pub(crate) struct File<'a> {
    pub name: String,
    pub contents: &'a [u8],
    pub executable: bool,
}

impl Bundle {
    /// Compiles the guests for the runtime's platform.
    pub fn new(guests: &[Compiled], runtime: Runtime) -> Result<Self> {
        let served = guests
            .iter()
            .map(|compiled| compiled.guest.clone() as Arc<dyn Guest>);
        Provider::new(served.collect())?;
        Ok(Self {
            guest_files: folder::files_for(guests, runtime.platform).map_err(Error::Guest)?,
            runtime,
        })
    }

    pub(crate) fn platform(&self) -> Platform {
        self.runtime.platform
    }

    /// The executable is first. An `init` that unzips over a running provider, in a shared plugin
    /// cache, then stops at that busy file before it has touched another.
    pub(crate) fn files(&self, name: &str, version: &Version) -> Vec<File<'_>> {
        let suffix = if self.platform().os == "windows" {
            ".exe"
        } else {
            ""
        };
        let executable = File {
            name: format!("terraform-provider-{name}_v{version}{suffix}"),
            contents: &self.runtime.executable,
            executable: true,
        };
        let guests = self
            .guest_files
            .iter()
            .map(|(name, code)| (name.as_str(), code.as_slice()));
        let others = guests.chain(LEGAL.map(|(name, text)| (name, text.as_bytes())));
        let others = others.map(|(name, contents)| File {
            name: name.to_owned(),
            contents,
            executable: false,
        });
        [executable].into_iter().chain(others).collect()
    }
}

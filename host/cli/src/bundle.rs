//! The files of a provider: this executable, and its guests precompiled.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use semver::Version;
use tfwasm_lifecycle::{Guest, Provider};
use tfwasm_sandbox::{Compiled, folder};

use crate::address::{Address, check_provider_name};
use crate::progress;

pub struct Bundle {
    pub address: Address,
    /// The first guest's.
    pub version: Version,
    executable: Vec<u8>,
    guest_files: Vec<(String, Vec<u8>)>,
}

pub struct File<'a> {
    pub name: String,
    pub contents: &'a [u8],
    pub executable: bool,
}

impl Bundle {
    /// Without an address, the first guest names the provider.
    pub fn new(guests: &[Compiled], address: Option<Address>) -> Result<Self> {
        let first = guests.first().context("a provider needs a guest")?.schema();
        let address = address.unwrap_or_else(|| Address::local(&first.name));
        check_provider_name(&address.name).map_err(|problem| anyhow!("{problem} with --source"))?;
        Provider::new(
            guests
                .iter()
                .map(|compiled| compiled.guest.clone() as Arc<dyn Guest>)
                .collect(),
        )?;
        Ok(Self {
            version: first.version.parse()?,
            executable: env::current_exe()
                .and_then(fs::read)
                .context("cannot read this executable")?,
            guest_files: progress::step("Preparing the provider", || folder::files(guests))
                .map_err(|error| anyhow!("a guest {error}"))?,
            address,
        })
    }

    pub fn files(&self, version: &Version) -> Vec<File<'_>> {
        let name = format!(
            "terraform-provider-{}_v{version}{EXE_SUFFIX}",
            self.address.name
        );
        let guests = self.guest_files.iter().map(|(name, contents)| File {
            name: name.clone(),
            contents,
            executable: false,
        });
        guests
            .chain([File {
                name,
                contents: &self.executable,
                executable: true,
            }])
            .collect()
    }
}

/// This machine, in Go's words, such as `linux_amd64`.
pub fn platform() -> String {
    let os = if OS == "macos" { "darwin" } else { OS };
    let arch = match ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{os}_{arch}")
}

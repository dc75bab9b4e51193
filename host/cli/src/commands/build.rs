//! `tfwasm build`: makes the guest of the project in the current folder.

use std::fs;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::HumanBytes;
use tfwasm_author::Project;

use crate::{output, progress};

/// Build the project in this folder, and write NAME.wasm
#[derive(Args)]
pub struct Build {}

impl Build {
    pub fn run(self) -> Result<()> {
        let project = Project::open(".")?;
        let path = progress::steps(|show| project.build(show))?;
        let file =
            fs::metadata(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let (name, size) = (project.name(), HumanBytes(file.len()));
        output::note(format_args!("Built {name}.wasm ({size})."));
        Ok(())
    }
}

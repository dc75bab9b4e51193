//! `tfwasm build`: makes the guest of the project in the current folder.

use std::fs;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::HumanBytes;
use tfwasm_author::Project;

use crate::{output, progress};

/// Build the project in this folder, and write NAME.wasm
///
/// It runs the language's tools, or the `build` command of `tfwasm.toml`. A failed build leaves the
/// previous file.
///
/// Only `build` and `run` build. `diff` fails, and the others warn, if the file is *stale*: a source was
/// edited or removed, or there is a new file of code. Data at the project's top, logs, states and plans
/// are sources only if a source names them. Hidden files, `dist/`, `docs/`, `example/`, a site, the
/// README and `cases.hcl` never are. Build again yourself after changing a dependency outside the project.
#[derive(Args)]
#[command(verbatim_doc_comment)]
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

//! `tfwasm docs`: writes a guest's reference pages, and touches no other file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};

use crate::guests::{Fallback, GuestOptions};
use crate::limits::LimitOptions;
use crate::{docs, output};
use tfwasm_package::{Address, files, remove_leftovers};

/// Write a guest's reference pages in the Terraform Registry's layout
///
/// It writes `index.md`, and a page for each type and function. With no `example` in the schema, it
/// makes one from the `examples` of the required arguments. HTML in a description is shown as text.
///
/// The second line of each page marks it as generated. A later run overwrites such a page, or removes
/// it if its type is gone, and leaves other files alone. To maintain a page by hand, remove that line.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Docs {
    #[command(flatten)]
    guest: GuestOptions,

    /// The folder for the pages
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "docs")]
    out: PathBuf,

    /// The provider's address, for the first example [default: terraform.local/tfwasm/NAME]
    #[arg(long, value_name = "HOST/NAMESPACE/NAME")]
    source: Option<Address>,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Docs {
    pub fn run(self) -> Result<()> {
        let source = self.guest.source(Fallback::Builtin)?;
        let compiled = source.load(&self.limits.limits()?)?;
        let guest = &compiled.schema().name;
        let address = self.source.unwrap_or_else(|| Address::local(guest));
        let pages = docs::pages(compiled.schema(), &address);

        let mut written = 0;
        for (page, text) in &pages {
            let path = self.out.join(page);
            if path.symlink_metadata().is_ok() && !is_ours(&self.out, page, guest) {
                output::warning(format_args!(
                    "kept {}, which `tfwasm docs` did not write for {guest}; \
                     move it away to get the generated page",
                    path.display()
                ));
                continue;
            }
            files::replace(&path, text.as_bytes())?;
            written += 1;
        }
        remove_leftovers(&self.out, 2);
        remove_stale(&self.out, &pages, guest)?;
        let plural = if written == 1 { "" } else { "s" };
        output::note(format_args!(
            "Wrote {written} page{plural} in {}.",
            self.out.display()
        ));
        Ok(())
    }
}

fn is_ours(out: &Path, page: &str, guest: &str) -> bool {
    let path = out.join(page);
    path.symlink_metadata().is_ok_and(|file| file.is_file())
        && fs::read_to_string(path).is_ok_and(|text| docs::is_generated(&text, page, guest))
}

fn remove_stale(out: &Path, current: &BTreeMap<String, String>, guest: &str) -> Result<()> {
    for folder in docs::FOLDERS {
        let dir = out.join(folder);
        if !dir.is_dir() {
            continue;
        }
        let unlisted = || format!("cannot list {}", dir.display());
        for entry in fs::read_dir(&dir).with_context(unlisted)? {
            let entry = entry.with_context(unlisted)?;
            let page = format!("{folder}/{}", entry.file_name().display());
            if !current.contains_key(&page) && is_ours(out, &page, guest) {
                let path = entry.path();
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
                output::note(format_args!("Removed the stale page {}.", path.display()));
            }
        }
    }
    Ok(())
}

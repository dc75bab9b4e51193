//! Chooses, reads and updates the files of cases that a command plays.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tfwasm_package::files;
use tfwasm_testkit::{Cases, Suite};

use crate::guests::Source;
use crate::output;

const CASES: &str = "cases.hcl";

/// With none named, those beside the guests.
pub fn paths(named: &[PathBuf], guests: &[&Source]) -> Vec<PathBuf> {
    let beside = guests.iter().filter_map(|source| match source {
        _ if !named.is_empty() => None,
        // A site has those of each version.
        Source::File(guest) if guest.with_extension(CASES).exists() => {
            Some(guest.with_extension(CASES))
        }
        Source::File(guest) => Some(guest.with_file_name(CASES)),
        Source::Project(_) => Some(CASES.into()),
        Source::Builtin(_) => None,
    });
    // A link that leads nowhere is an error, or its cases would go unplayed.
    let mut beside = Vec::from_iter(beside.filter(|path| path.symlink_metadata().is_ok()));
    beside.dedup();
    [named, &beside].concat()
}

pub fn read(named: &[PathBuf], guests: &[&Source]) -> Result<Vec<Cases>> {
    let read = paths(named, guests).into_iter().map(|path| {
        let cases = Cases::read(&path)?;
        match cases.len() {
            0 => output::warning(format_args!("{} holds no cases", path.display())),
            1 => output::note(format_args!("Using 1 case from {}", path.display())),
            n => output::note(format_args!("Using {n} cases from {}", path.display())),
        }
        Ok(cases)
    });
    read.collect()
}

/// The file beside a guest, if there is one.
pub fn bytes(guest: &Source) -> Result<Option<Vec<u8>>> {
    let read =
        |path: PathBuf| fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
    paths(&[], &[guest]).pop().map(read).transpose()
}

/// Writes the actual results into a file, and gives its cases as they then are.
pub fn update(path: &Path, suite: &Suite) -> Result<Cases> {
    let name = path.display().to_string();
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    let update = suite.update(&name, &text)?;
    update.warnings.iter().for_each(output::warning);
    files::rewrite(path, update.text.as_bytes())?;
    match update.values {
        0 => output::note(format_args!("Updated nothing in {name}.")),
        1 => output::note(format_args!("Updated 1 value in {name}.")),
        n => output::note(format_args!("Updated {n} values in {name}.")),
    }
    Ok(Cases::parse(&name, &update.text)?)
}

//! What `diff` and `publish` share: the release before, and the version that a change calls for.

use std::path::Path;

use anyhow::Result;
use semver::Version;
use tfwasm_sandbox::Compiled;
use tfwasm_testkit::{Cases, Changes, Impact, Suite, capture_guest_output};

use crate::guests::Source;
use crate::limits::GrantOptions;
use crate::progress;

/// The old release gets the limits that the new one was granted, unless it asks for more.
pub fn load_old(path: &Path, new: &Compiled, grants: &GrantOptions) -> Result<Compiled> {
    let (source, limits) = (Source::File(path.to_owned()), new.guest.limits());
    let old = source.load(limits)?;
    match limits.lacking(old.schema())?.is_empty() {
        true => Ok(old),
        false => grants.load(&source),
    }
}

/// The old release, with its cases, and the changes since that the new one's project accepts.
pub fn old_suite(old: &Compiled, cases: Vec<Cases>, new: &Source) -> Suite {
    let accepted = match new {
        Source::Project(project) => project.accepted(&old.schema().version).to_vec(),
        _ => Vec::new(),
    };
    cases
        .into_iter()
        .fold(Suite::new(old).accept(accepted), Suite::cases)
}

pub fn compare(old: &Suite, new: &Suite) -> Changes {
    capture_guest_output();
    progress::steps(|show| old.compare(new, |name| show(&format!("Comparing {name}"))))
}

/// The worst that a user of the old release meets.
pub fn worst(impacts: impl Iterator<Item = Impact>) -> Option<Impact> {
    impacts.filter(|impact| *impact <= Impact::Adds).min()
}

/// The least version that says so. Below 1.0.0, the second number stands for the first.
pub fn called_for(old: &Version, impact: Option<Impact>) -> Version {
    match (impact, old.major) {
        (Some(Impact::Breaks), 1..) => Version::new(old.major + 1, 0, 0),
        (Some(Impact::Breaks), 0) | (Some(_), 1..) => Version::new(old.major, old.minor + 1, 0),
        _ => Version::new(old.major, old.minor, old.patch + 1),
    }
}

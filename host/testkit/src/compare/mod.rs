//! What a release changes for the users of the one before.

mod runs;
mod schemas;
mod search;
mod sizes;

use std::fmt;

use tfwasm_value::printable;

use crate::Suite;
use crate::generate::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Impact {
    Breaks,
    Adds,
    /// It hinders only the way back to the old release.
    Rollback,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub impact: Impact,
    /// Such as `resource demo_name`.
    pub subject: String,
    pub summary: String,
    /// The smallest configuration that was found to show it, as HCL.
    pub example: Option<String>,
    /// What that gives under the old release, and under the new.
    pub outcomes: Option<[String; 2]>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    pub findings: Vec<Finding>,
    /// The configurations that the old release accepted, and so that both ran.
    pub compared: usize,
    /// The types and functions of which it accepted none.
    pub untried: Vec<String>,
}

impl Changes {
    pub fn with(&self, impact: Impact) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |it| it.impact == impact)
    }
}

impl Suite {
    /// Compares this guest with its next release. It takes the cases of both, and this suite's seed,
    /// runs and filter. `observe` is told each type and function as its turn comes.
    #[must_use]
    pub fn compare(&self, new: &Self, mut observe: impl FnMut(&str)) -> Changes {
        let (before, after) = (self.guest.schema(), new.guest.schema());
        let mut changes = Changes::default();
        let of_provider = schemas::of_provider(before, after).into_iter();
        changes
            .findings
            .extend(of_provider.map(|note| note.finding("provider")));
        let is_wanted = |it: &Target<'_>| !it.is_twin() && it.to_string().contains(&self.filter);
        let find = |guest, target: Target<'_>| {
            Target::all(guest).find(|it| it.subject() == target.subject())
        };
        for target in Target::all(before).filter(is_wanted) {
            observe(&target.to_string());
            search::compare([self, new], target, find(after, target), &mut changes);
        }
        let added = Target::all(after).filter(|it| is_wanted(it) && find(before, *it).is_none());
        changes
            .findings
            .extend(added.map(|it| schemas::Note::adds("it is new").finding(&it.to_string())));
        changes.findings.sort_by_key(|finding| finding.impact);
        changes
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcomes = (self.outcomes.iter()).map(|[old, new]| format!("Old: {old}\nNew: {new}"));
        let mut text = format!("{}: {}", self.subject, self.summary);
        for part in self.example.iter().cloned().chain(outcomes) {
            text += &format!("\n\n{part}");
        }
        let indented = text.replace('\n', "\n    ").replace("\n    \n", "\n\n");
        f.write_str(&printable(&indented))
    }
}

//! What a release changes for the users of the one before.

mod remembering;
mod runs;
mod schemas;
mod search;
mod trials;

use std::fmt;

use rayon::prelude::*;
use tfwasm_value::{printable, quoted};

use crate::Suite;
use crate::cases::{Case, Subject};
use crate::generate::Target;
use crate::progress::Progress;
use remembering::remembering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Impact {
    Breaks,
    Adds,
    /// It would break, but its author has named it.
    Accepted,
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
    /// The name by which its author can accept it, if that is allowed.
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    pub findings: Vec<Finding>,
    /// The configurations that the old release accepted, and so that both ran.
    pub compared: usize,
    /// What could not be compared.
    pub gaps: Vec<String>,
}

impl Changes {
    pub fn with(&self, impact: Impact) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |it| it.impact == impact)
    }
}

impl Suite {
    /// Compares this guest with its next release. It tries the configurations of both suites' cases, and plays
    /// this one's on the new release. The other settings are this suite's. `observe` is told how far it has come.
    #[must_use]
    pub fn compare(&self, new: &Self, mut observe: impl FnMut(&str)) -> Changes {
        let (before, after) = (self.guest.schema(), new.guest.schema());
        let (mut changes, progress) = (Changes::default(), Progress::new(&mut observe));
        let of_provider = schemas::of_provider(before, after).into_iter();
        changes
            .findings
            .extend(of_provider.map(|note| note.finding("provider")));
        let is_wanted = |it: &Target<'_>| !it.is_twin() && it.to_string().contains(&self.filter);
        let find = |guest, target: Target<'_>| {
            Target::all(guest).find(|it| it.subject() == target.subject())
        };
        for target in Target::all(before).filter(is_wanted) {
            progress.show(&target.to_string());
            search::compare(
                [self, new],
                target,
                find(after, target),
                &progress,
                &mut changes,
            );
        }
        if self.cases.is_empty() {
            changes
                .gaps
                .push("the old release's cases, since it has none".to_owned());
        } else {
            progress.show("the old release's cases");
        }
        let failed = self
            .cases
            .par_iter()
            .filter_map(|case| self.failing(case, new));
        changes.findings.par_extend(failed);
        if !before.settings.attributes.is_empty() {
            changes
                .gaps
                .push("the provider's settings, but for those that the cases give".to_owned());
        }
        let added = Target::all(after).filter(|it| is_wanted(it) && find(before, *it).is_none());
        changes
            .findings
            .extend(added.map(|it| schemas::Note::adds("it is new").finding(&it.to_string())));
        for finding in &mut changes.findings {
            if finding
                .name
                .as_ref()
                .is_some_and(|name| self.accepted.contains(name))
            {
                finding.impact = Impact::Accepted;
            }
        }
        changes.findings.sort_by_key(|finding| finding.impact);
        changes
    }

    /// A case that the old release fails too says nothing of the new one.
    fn failing(&self, case: &Case, new: &Self) -> Option<Finding> {
        let subject = match &case.subject {
            Subject::Type(kind, name) => format!("{kind} {name}"),
            Subject::Function(name) => format!("function {name}"),
        };
        let play = |suite: &Self| case.promises().play(&remembering(&suite.guest), self.seed);
        let failure = subject.contains(&self.filter).then(|| play(new))?.err()?;
        play(self).ok()?;
        let summary = format!("the old release's case {} now fails", quoted(&case.name));
        Some(Finding {
            impact: Impact::Breaks,
            example: Some(failure),
            name: Some(case.name.clone()),
            ..schemas::Note::adds(summary).finding(&subject)
        })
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

//! `tfwasm diff`: says what a release changes for the users of the one before.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueHint};
use semver::Version;
use tfwasm_package::{StandIn, site};
use tfwasm_testkit::{Changes, Impact, Suite};
use tfwasm_value::printable;

use crate::guests::{Fallback, GuestOptions, Source};
use crate::limits::GrantOptions;
use crate::{cases, output, releases};

/// Say what a release changes for its users; exits 1 if something breaks
///
/// It compares the schemas, runs both releases on a sample of configurations, and plays the old
/// release's cases. Then it says which version the changes call for.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(mut_arg("guest", |guest| guest.value_name("NEW.wasm")))]
pub struct Diff {
    /// The earlier release: a .wasm file, or a site that `publish` wrote, for its newest version
    #[arg(value_name = "OLD", value_hint = ValueHint::AnyPath)]
    old: PathBuf,

    #[command(flatten)]
    new: GuestOptions,

    /// A file of cases to play on both releases; may be repeated [default: cases.hcl beside each guest]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    cases: Vec<PathBuf>,

    /// Choose other random configurations
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How hard to try: the random configurations for each type and function, and the time that it may take
    #[arg(long, value_name = "N", default_value_t = Suite::DEFAULT_RUNS)]
    runs: u32,

    /// Compare only the types and functions whose names hold this text
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    filter: String,

    #[command(flatten)]
    limits: GrantOptions,
}

impl Diff {
    pub fn run(self) -> Result<ExitCode> {
        let source = self.new.source(Fallback::Refuse)?;
        // It would pass a change that it has not seen.
        if let Some(problem) = source.staleness() {
            bail!(problem);
        }
        let new = self.limits.load(&source)?;
        let (path, published) = match self.old.is_dir() {
            true => newest(&self.old, &new.schema().name)?,
            false => (self.old.clone(), None),
        };
        let old = releases::load_old(&path, &new, &self.limits)?;
        let old_cases = cases::read(&self.cases, &[&Source::File(path.clone())])?;
        let is_shared =
            cases::paths(&self.cases, &[&Source::File(path), &source]).len() == old_cases.len();
        let new_cases = if is_shared {
            Vec::new()
        } else {
            cases::read(&self.cases, &[&source])?
        };
        let changes = releases::compare(
            &releases::old_suite(&old, old_cases, &source)
                .seed(self.seed)
                .runs(self.runs)
                .filter(&self.filter),
            &new_cases.into_iter().fold(Suite::new(&new), Suite::cases),
        );
        ensure!(
            changes.compared + changes.findings.len() > 0
                || self.filter.is_empty()
                || changes.gaps.iter().any(|it| it.contains(&self.filter)),
            "nothing was compared: no name holds {:?}",
            self.filter
        );

        for finding in &changes.findings {
            let label = match finding.impact {
                Impact::Breaks => "BREAKS",
                Impact::Adds => "adds",
                Impact::Accepted => "accepted",
                _ => "rollback",
            };
            let gap = if finding.example.is_some() { "\n" } else { "" };
            output::print(format_args!("{label} {finding}{gap}"))?;
        }
        for gap in &changes.gaps {
            output::print(printable(&format!("not compared: {gap}")))?;
        }
        let acceptable = changes.findings.iter().filter_map(|it| it.name.as_deref());
        let names = Vec::from_iter(acceptable.map(|name| serde_json::json!(name).to_string()));
        if changes.with(Impact::Breaks).any(|it| it.name.is_some()) {
            output::hint(format_args!(
                "if those changes are meant, have this at the end of tfwasm.toml, and build again:\n\n[accept]\n\"{}\" = [{}]\n",
                old.schema().version,
                names.join(", ")
            ));
        }
        let version = published.map_or_else(|| old.schema().version.parse(), Ok)?;
        let worst = releases::worst(changes.findings.iter().map(|it| it.impact));
        output::print(conclusion(&changes, &version, worst))?;
        Ok(ExitCode::from(u8::from(worst == Some(Impact::Breaks))))
    }
}

/// A stand-in's version says nothing of its guest's, and is left out.
fn newest(site: &Path, guest: &str) -> Result<(PathBuf, Option<Version>)> {
    let all = site::kept(site)
        .into_iter()
        .filter(|kept| kept.guest == guest);
    // No `init` chooses a pre-release unasked.
    let kept = all.max_by_key(|kept| kept.version.pre.is_empty()).with_context(|| {
        format!(
            "{} holds no .wasm file of the guest {guest}; name the .wasm file of its last release",
            site.display()
        )
    })?;
    let later = site::releases(&kept.path.with_file_name(""))
        .pop()
        .filter(|it| *it > kept.version);
    if let Some(later) = later {
        bail!(
            "{} lacks the .wasm file of its newest release, {later}; name that file",
            site.display()
        );
    }
    output::note(format_args!("Comparing with {}", kept.path.display()));
    Ok((kept.path, Some(kept.version).filter(StandIn::may_be_real)))
}

fn conclusion(changes: &Changes, old: &Version, worst: Option<Impact>) -> String {
    let [breaks, adds, hinders] =
        [Impact::Breaks, Impact::Adds, Impact::Rollback].map(|it| changes.with(it).count());
    let rollback = match hinders {
        0 => "A rollback kept every stored resource that was tried.",
        _ => "A rollback does not keep every stored resource.",
    };
    let is_close = !changes.gaps.is_empty()
        || changes
            .findings
            .last()
            .is_some_and(|it| it.example.is_none());
    let gap = if is_close { "\n" } else { "" };
    format!(
        "{gap}Breaking changes: {breaks}. Additions: {adds}. {rollback}\n\
         Both releases ran {} configurations, which is a sample and no proof.\n\
         After {old}, this calls for version {}.",
        changes.compared,
        releases::called_for(old, worst)
    )
}

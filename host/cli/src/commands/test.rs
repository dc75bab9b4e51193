//! `tfwasm test`: plays Terraform against a guest, with no Terraform.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail, ensure};
use clap::{Args, ValueHint};
use indicatif::{ProgressBar, ProgressStyle};
use tfwasm_package::files;
use tfwasm_testkit::{Event, Report, Suite, capture_guest_output};
use tfwasm_value::printable;

use crate::guests::{Fallback, GuestOptions};
use crate::limits::GrantOptions;
use crate::{cases, output};

/// Test a guest with generated configurations and your cases, with no Terraform
///
/// The report gives the peak fuel and memory of any one call. The exit code is 1 if anything failed or
/// could not be read.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Test {
    #[command(flatten)]
    guest: GuestOptions,

    /// A file of cases; may be repeated [default: cases.hcl beside the guest, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    cases: Vec<PathBuf>,

    /// Replay the run that printed this seed [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Lifecycles to generate for each type and function; 0 plays only the cases
    #[arg(long, value_name = "N", default_value_t = Suite::DEFAULT_RUNS)]
    runs: u32,

    /// Configurations in each generated lifecycle
    #[arg(long, value_name = "N", default_value_t = Suite::DEFAULT_STEPS, value_parser = clap::value_parser!(u8).range(1..))]
    steps: u8,

    /// Play only the cases and generated tests whose names hold this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// First write the actual results into the `expect` values of the cases
    #[arg(long)]
    update: bool,

    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    junit: Option<PathBuf>,

    #[command(flatten)]
    limits: GrantOptions,
}

impl Test {
    pub fn run(self) -> Result<ExitCode> {
        let source = self.guest.source(Fallback::Refuse)?;
        // Before the guest, which may take seconds to compile.
        let mut cases = cases::read(&self.cases, &[&source])?;
        let compiled = self.limits.load(&source)?;
        let suite = Suite::new(&compiled)
            .seed(self.seed.unwrap_or_else(new_seed))
            .runs(self.runs)
            .steps(self.steps)
            .filter(self.filter.as_deref().unwrap_or_default())
            .replay_with(&other_options());
        capture_guest_output();
        if self.update {
            let paths = cases::paths(&self.cases, &[&source]);
            ensure!(
                !paths.is_empty(),
                "there are no cases to update; name a file with --cases"
            );
            let updated = paths.iter().map(|path| cases::update(path, &suite));
            cases = updated.collect::<Result<_>>()?;
        }
        let report = play(&cases.into_iter().fold(suite, Suite::cases));
        if let Some(text) = self.filter.as_ref().filter(|_| report.tests.is_empty()) {
            bail!("nothing was tested: no name holds {text:?}");
        }
        ensure!(
            !report.tests.is_empty(),
            "nothing was tested: there are no cases, and {}",
            match self.runs {
                0 => "--runs is 0",
                _ => "the guest declares no types or functions",
            }
        );

        let usage = report.usage().unwrap_or_default();
        output::print(format_args!("\n{usage}\nSeed: {}", report.seed))?;
        let (passed, failed) = (report.passed(), report.failed());
        show(
            failed == 0,
            &format!("{passed} passed, {failed} failed"),
            "",
        );
        if let Some(path) = &self.junit {
            let mut xml = Vec::new();
            report.write_junit(&mut xml)?;
            files::replace(path, &xml)?;
        }
        Ok(ExitCode::from(u8::from(failed > 0)))
    }
}

/// What this run was given, but for `--update` and the options that the suite repeats itself.
fn other_options() -> String {
    let (mut words, mut kept) = (std::env::args_os().skip(2), String::new());
    while let Some(word) = words.next() {
        let word = word.to_string_lossy();
        match word.split('=').next() {
            Some("--update") => {}
            Some("--seed" | "--runs" | "--steps") if word.contains('=') => {}
            Some("--seed" | "--runs" | "--steps") => drop(words.next()),
            _ => kept += &format!(" {}", output::shell_word(&word)),
        }
    }
    kept
}

/// Short enough to type. The standard library keys each hasher from the system's entropy.
fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

/// Prints each result as it comes. On a terminal, a spinner names the test under way, and elsewhere a long one says how far it is.
fn play(suite: &Suite) -> Report {
    let style = ProgressStyle::with_template("{spinner} {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    spinner.enable_steady_tick(Duration::from_millis(100));
    let report = suite.run_with(|event| match event {
        Event::Started(name) => spinner.set_message(name.to_owned()),
        Event::Progress(text) if spinner.is_hidden() => output::note(text),
        Event::Progress(text) => spinner.set_message(printable(text)),
        Event::Finished(test) => spinner.suspend(|| {
            let verdict = format!("{:7}", test.verdict());
            show(test.failure.is_none(), &verdict, &test.to_string());
        }),
        _ => {}
    });
    spinner.finish_and_clear();
    report
}

/// If nobody reads the lines, the exit code and the JUnit file still tell the outcome.
fn show(good: bool, verdict: &str, rest: &str) {
    let color = if good {
        AnsiColor::Green
    } else {
        AnsiColor::Red
    };
    let style = Style::new().bold().fg_color(Some(color.into()));
    let _ = writeln!(anstream::stdout(), "{style}{verdict}{style:#}{rest}");
}

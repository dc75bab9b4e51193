//! Runs the cases and the generated tests of one guest.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use std::{fs, io};

use tfwasm_lifecycle::Guest;
use tfwasm_sandbox::{Compiled, Limits, LoadError, Sandboxed};
use tfwasm_value::printable;

use crate::cases::Case;
use crate::generate::{Exploration, Findings, Target};
use crate::progress::Progress;
use crate::{Cases, Cli, Player, Report, TestResult};

pub struct Suite {
    pub(crate) guest: Arc<dyn Guest>,
    sandbox: Option<Arc<Sandboxed>>,
    pub(crate) cases: Vec<Case>,
    pub(crate) seed: u64,
    pub(crate) runs: u32,
    steps: u8,
    pub(crate) filter: String,
    options: String,
    pub(crate) accepted: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error("cannot read {file}: {cause}")]
    Read { file: String, cause: io::Error },
    #[error("{file} {cause}")]
    Refused { file: String, cause: LoadError },
}

/// A suite's progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The test of this name is under way.
    Started(&'a str),
    /// It has taken some seconds, and has come this far.
    Progress(&'a str),
    Finished(&'a TestResult),
}

impl Suite {
    pub const DEFAULT_RUNS: u32 = 20;
    pub const DEFAULT_STEPS: u8 = 3;

    /// Compiles a `.wasm` file, under the default limits.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let file = printable(&path.as_ref().display().to_string());
        let wasm = match fs::read(path) {
            Ok(wasm) => wasm,
            Err(cause) => return Err(OpenError::Read { file, cause }),
        };
        let compiled = Compiled::new(&wasm, &Limits::default());
        Ok(Self::new(
            &compiled.map_err(|cause| OpenError::Refused { file, cause })?,
        ))
    }

    /// For a guest with other limits, or one that several tests share.
    pub fn new(compiled: &Compiled) -> Self {
        compiled.guest.set_sink(crate::output::keep);
        Self {
            sandbox: Some(compiled.guest.clone()),
            ..Self::native(compiled.guest.clone())
        }
    }

    /// For a guest that is not WebAssembly, and so has no sandbox.
    pub fn native(guest: Arc<dyn Guest>) -> Self {
        Self {
            guest,
            sandbox: None,
            cases: Vec::new(),
            seed: 0,
            runs: Self::DEFAULT_RUNS,
            steps: Self::DEFAULT_STEPS,
            filter: String::new(),
            options: String::new(),
            accepted: Vec::new(),
        }
    }

    /// Adds the cases of a file.
    #[must_use]
    pub fn cases(mut self, cases: Cases) -> Self {
        self.cases.extend(cases.0);
        self
    }

    /// Decides all that is generated. It is 0 unless set.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many lifecycles to generate for each type and function. With 0, only cases are played.
    #[must_use]
    pub fn runs(self, runs: u32) -> Self {
        Self { runs, ..self }
    }

    /// How many configurations a generated lifecycle has.
    #[must_use]
    pub fn steps(self, steps: u8) -> Self {
        Self { steps, ..self }
    }

    /// Plays only the cases and generated tests whose names hold this text.
    #[must_use]
    pub fn filter(self, text: &str) -> Self {
        Self {
            filter: text.to_owned(),
            ..self
        }
    }

    /// For [`Suite::compare`]: the unseeded results, as `TYPE.NAME`, and the cases that are meant to change.
    #[must_use]
    pub fn accept(self, accepted: Vec<String>) -> Self {
        Self { accepted, ..self }
    }

    /// Further options that the advice to replay a failure must repeat, as a shell takes them.
    #[must_use]
    pub fn replay_with(self, options: &str) -> Self {
        Self {
            options: options.to_owned(),
            ..self
        }
    }

    /// An empty working directory, whose entropy follows from the suite's seed.
    pub fn player(&self, cli: Cli) -> Player {
        Player::new(self.guest.clone(), cli).seed(&self.seed.to_string())
    }

    #[must_use]
    pub fn run(&self) -> Report {
        self.run_with(|_| {})
    }

    #[must_use]
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Report {
        let (mut tests, mut covered) = (Vec::new(), Vec::new());
        for case in self
            .cases
            .iter()
            .filter(|case| case.name.contains(&self.filter))
        {
            let name = printable(&case.name).replace('\n', "\\n");
            let test = self.test(&case.file, name, &mut observe, |_| Findings {
                failure: case.play(&self.guest, self.seed).err(),
                ..Findings::default()
            });
            if test.failure.is_none() && case.expects_success() {
                covered.push(&case.subject);
            }
            tests.push(test);
        }
        for target in Target::all(self.guest.schema())
            .filter(|target| self.runs > 0 && target.to_string().contains(&self.filter))
        {
            let test = self.test("generated", target.to_string(), &mut observe, |progress| {
                let tick = |text: &str| progress.tick(&format!("{target}: {text}"));
                let exploration =
                    Exploration::new(&self.guest, target, self.seed, self.runs, self.steps, &tick);
                exploration.run(covered.contains(&&target.subject()))
            });
            tests.push(test);
        }
        Report {
            guest: self.guest.schema().name.clone(),
            seed: self.seed,
            limits: self.sandbox.as_ref().map(|guest| guest.limits().clone()),
            tests,
        }
    }

    fn test(
        &self,
        group: &str,
        name: String,
        observe: &mut impl FnMut(Event<'_>),
        play: impl FnOnce(&Progress<'_>) -> Findings,
    ) -> TestResult {
        observe(Event::Started(&name));
        let take_usage = || self.sandbox.as_ref().map(|guest| guest.take_usage());
        take_usage();
        let start = Instant::now();
        let findings = play(&Progress::new(&mut |text| observe(Event::Progress(text))));
        let test = TestResult {
            group: group.to_owned(),
            name,
            played: findings.played,
            warnings: findings.warnings,
            failure: (findings.failure).map(|text| printable(&text) + &self.replay()),
            usage: take_usage().unwrap_or_default(),
            duration: start.elapsed(),
        };
        observe(Event::Finished(&test));
        test
    }

    fn replay(&self) -> String {
        let runs = match self.runs {
            Self::DEFAULT_RUNS => String::new(),
            runs => format!(" --runs {runs}"),
        };
        let steps = match self.steps {
            Self::DEFAULT_STEPS => String::new(),
            steps => format!(" --steps {steps}"),
        };
        format!(
            "\n\nReplay with --seed {}{runs}{steps}{}",
            self.seed, self.options
        )
    }
}

//! What a suite found.

use std::fmt;
use std::time::Duration;

use tfwasm_sandbox::{Limits, Usage};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The guest's name.
    pub guest: String,
    /// With the same number of runs, this replays the suite.
    pub seed: u64,
    /// There are none for a guest that is not in a sandbox.
    pub limits: Option<Limits>,
    pub tests: Vec<TestResult>,
}

/// One case, or all that was generated for one type or function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// The cases file, or `generated`.
    pub group: String,
    pub name: String,
    /// What was played, in a few words. It may be empty.
    pub played: String,
    /// What could not be tested, and how to change that.
    pub warnings: Vec<String>,
    pub failure: Option<String>,
    /// The most that one call used.
    pub usage: Usage,
    pub duration: Duration,
}

impl Report {
    pub fn passed(&self) -> usize {
        self.tests.len() - self.failed()
    }

    pub fn failed(&self) -> usize {
        let failures = self.tests.iter().filter(|test| test.failure.is_some());
        failures.count()
    }

    /// Panics with the whole report if a test failed, or if there was none.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.failed() == 0 && self.passed() > 0, "\n{self}\n");
    }

    /// The most fuel and memory that one call used, against the limits, on a line each.
    pub fn usage(&self) -> Option<String> {
        let limits = self.limits.as_ref()?;
        let [fuel, memory] = MEASURES.map(|measure| {
            let test = self
                .tests
                .iter()
                .max_by_key(|test| (measure.used)(&test.usage))?;
            Some(format!(
                "{}, in {}",
                measure.line(&test.usage, limits),
                test.name
            ))
        });
        Some(format!("{}\n{}", fuel?, memory?))
    }
}

/// The same two lines, for the calls of one command.
pub fn describe_usage(usage: &Usage, limits: &Limits) -> String {
    MEASURES
        .map(|measure| measure.line(usage, limits))
        .join("\n")
}

struct Measure {
    name: &'static str,
    used: fn(&Usage) -> u64,
    limit: fn(&Limits) -> u64,
    show: fn(u64) -> String,
}

const MEASURES: [Measure; 2] = [
    Measure {
        name: "fuel",
        used: |usage| usage.fuel,
        limit: |limits| limits.fuel,
        show: grouped,
    },
    Measure {
        name: "memory",
        used: |usage| usage.memory,
        limit: |limits| limits.memory,
        show: mebibytes,
    },
];

impl Measure {
    fn line(&self, usage: &Usage, limits: &Limits) -> String {
        let (used, limit) = ((self.used)(usage), (self.limit)(limits));
        let share = 100.0 * used as f64 / limit as f64;
        let [used, limit] = [used, limit].map(self.show);
        format!("Peak {}: {used} of {limit} ({share:.1}%)", self.name)
    }
}

fn grouped(amount: u64) -> String {
    match amount {
        ..1000 => amount.to_string(),
        _ => format!("{},{:03}", grouped(amount / 1000), amount % 1000),
    }
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

impl TestResult {
    /// `ok` or `FAILED`.
    pub fn verdict(&self) -> &'static str {
        self.failure.as_ref().map_or("ok", |_| "FAILED")
    }
}

/// All that follows the verdict: the name, and below it any warnings and the failure.
impl fmt::Display for TestResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if !self.played.is_empty() {
            write!(f, " ({})", self.played)?;
        }
        let warnings = self.warnings.iter().map(|text| format!("Warning: {text}"));
        let paragraphs: Vec<String> = warnings.chain(self.failure.clone()).collect();
        if paragraphs.is_empty() {
            return Ok(());
        }
        f.write_str("\n\n")?;
        (paragraphs.join("\n\n").lines()).try_for_each(|line| match line {
            "" => writeln!(f),
            _ => writeln!(f, "    {line}"),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for test in &self.tests {
            writeln!(f, "{:6} {test}", test.verdict())?;
        }
        if let Some(usage) = self.usage() {
            writeln!(f, "\n{usage}")?;
        }
        writeln!(f, "Seed: {}", self.seed)?;
        write!(f, "{} passed, {} failed", self.passed(), self.failed())
    }
}

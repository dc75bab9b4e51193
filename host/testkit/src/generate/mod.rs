//! The tests that need no writing: scenarios made from the schema.

mod choices;
mod pools;
mod repeats;
mod samples;
mod scenario;
mod secrets;
mod seeds;
mod shrink;
mod sweep;
mod target;
mod upgrades;
mod values;
mod watched;

use std::sync::Arc;
use std::time::{Duration, Instant};

use tfwasm_lifecycle::Guest;

use crate::hcl::Expr;
use crate::{Cause, Cli, Failure, Player, Problem, output};
use choices::{Choices, Record};
pub(crate) use samples::edges;
pub(crate) use scenario::SECRET;
use scenario::{Caught, PLOT, Scenario, Tally};
use shrink::{Trial, shrink};
pub(crate) use sweep::awkward;
pub(crate) use target::Target;
pub(crate) use values::written_body;
use values::{Generator, Odds, Place};
use watched::Watched;

/// A scenario that is refused throughout is no run. This many are tried for each that is wanted.
const TRIES_PER_RUN: usize = 5;
/// So that a small number of runs does not pass for a guest that refuses everything.
const MIN_TRIES: usize = 100;

const SHRINK_TRIALS: usize = 1_000;
const SHRINK_EXHAUSTIONS: usize = 3;
const SHRINK_TIME: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(crate) struct Findings {
    pub played: String,
    pub warnings: Vec<String>,
    pub failure: Option<String>,
}

/// The generated test of one type or function.
pub(crate) struct Exploration<'a> {
    guest: &'a Arc<dyn Guest>,
    target: Target<'a>,
    seed: u64,
    runs: usize,
    steps: usize,
    /// Is told what is being tried.
    tick: &'a dyn Fn(&str),
}

impl<'a> Exploration<'a> {
    pub fn new(
        guest: &'a Arc<dyn Guest>,
        target: Target<'a>,
        seed: u64,
        runs: u32,
        steps: u8,
        tick: &'a dyn Fn(&str),
    ) -> Self {
        Self {
            guest,
            target,
            seed,
            runs: runs as usize,
            steps: steps.max(1).into(),
            tick,
        }
    }

    /// `covered` is whether a case has shown that the guest accepts some configuration.
    pub fn run(&self, covered: bool) -> Findings {
        let mut findings = Findings::default();
        findings.failure = self.explore(covered, &mut findings).err();
        findings
    }

    fn explore(&self, covered: bool, findings: &mut Findings) -> Result<(), String> {
        let Tally { accepted, refusals } = self.play_scenarios()?;
        findings.played = format!("{accepted} accepted, {} refused", refusals.len());
        self.play_imports(&mut findings.warnings)?;
        if self.target.is_twin() && accepted > 0 {
            return Ok(());
        }
        if self.sweep()? || accepted > 0 {
            self.check_upgrades()?;
            self.check_seeds()?;
            self.grow_keys()?;
            findings.warnings.extend(self.vet_secrets());
            return Ok(());
        }
        let text = all_refused(&refusals);
        if !covered {
            return Err(text);
        }
        findings.warnings.push(text);
        Ok(())
    }

    /// Keeps each test's choices apart, so that a seed replays it whatever else the guest has.
    fn label(&self, what: &str) -> String {
        format!("{}/{}/{what}", self.seed, self.target)
    }

    /// The first two tries are the smallest configuration, as each kind of CLI.
    fn scenario(&self, attempt: usize, choices: &mut Choices) -> Scenario {
        let round = attempt / 2;
        let odds = Odds {
            set: [15, 35, 70][round % 3],
            awkward: [0, 20, 70, 0, 35][round % 5],
            unknown: [0, 25][round % 2],
        };
        let mut generator = Generator {
            choices,
            odds: Odds { unknown: 0, ..odds },
            step: 0,
        };
        let settings = generator.body(
            &Place::new(format!("{PLOT}/settings")),
            &self.guest.schema().settings,
        );
        Scenario {
            settings: settings.at_apply().as_map().cloned().unwrap_or_default(),
            ..Scenario::generate(
                self.target,
                Cli::ALL[attempt % 2],
                odds,
                self.steps,
                choices,
            )
        }
    }

    /// An input with nothing unknown or awkward in it. The first is the smallest.
    fn known_input(&self, attempt: usize) -> Expr {
        let choices = &mut match attempt {
            0 => Choices::replay(Record::new()),
            _ => Choices::random(self.label(&format!("known/{attempt}"))),
        };
        let odds = Odds {
            set: [70, 15, 40][attempt % 3],
            awkward: 0,
            unknown: 0,
        };
        self.target.input(&mut Generator {
            choices,
            odds,
            step: 0,
        })
    }

    fn play_scenarios(&self) -> Result<Tally, String> {
        let (mut total, mut runs) = (Tally::default(), 0);
        for attempt in 0..self.runs.saturating_mul(TRIES_PER_RUN).max(MIN_TRIES) {
            (self.tick)(&format!("lifecycle {} of {}", runs + 1, self.runs));
            let label = self.label(&attempt.to_string());
            let mut choices = match attempt {
                0 | 1 => Choices::replay(Record::new()),
                _ => Choices::random(label.clone()),
            };
            let scenario = self.scenario(attempt, &mut choices);
            let tally = scenario
                .play(self.guest, self.target, &label)
                .map_err(|caught| self.describe(&self.simplest(attempt, choices.record, caught)))?;
            runs += usize::from(tally.accepted > 0);
            total.accepted += tally.accepted;
            total.refusals.extend(tally.refusals);
            if runs == self.runs {
                break;
            }
        }
        Ok(total)
    }

    fn simplest(&self, attempt: usize, record: Record, mut best: Box<Caught>) -> Box<Caught> {
        let watched = Arc::new(Watched::new(self.guest.clone()));
        let guest: Arc<dyn Guest> = watched.clone();
        let (label, start, mut trials) = (self.label(&attempt.to_string()), Instant::now(), 0);
        shrink(record, |candidate| {
            if trials == SHRINK_TRIALS
                || watched.exhaustions() >= SHRINK_EXHAUSTIONS
                || start.elapsed() > SHRINK_TIME
            {
                return Trial::Spent;
            }
            let mut choices = Choices::replay(candidate);
            let scenario = self.scenario(attempt, &mut choices);
            if scenario.begins_with(&best.scenario) {
                return Trial::Same(choices.record);
            }
            trials += 1;
            (self.tick)("shrinking a failure");
            match scenario.play(&guest, self.target, &label) {
                Err(caught) if caught.failure.problem == best.failure.problem => {
                    best = caught;
                    Trial::Same(choices.record)
                }
                _ => Trial::Different,
            }
        });
        best
    }

    /// Imports each example, with the configuration that `-generate-config-out` would write.
    fn play_imports(&self, warnings: &mut Vec<String>) -> Result<(), String> {
        let Some((schema, import)) =
            (self.target.managed()).and_then(|s| Some((s, s.import.as_ref()?)))
        else {
            return Ok(());
        };
        if import.examples.is_empty() {
            warnings.push(
                "No valid import was played. List ids under `import.examples` in the schema."
                    .to_owned(),
            );
        }
        let label = self.label("import");
        for (id, cli) in import
            .examples
            .iter()
            .flat_map(|id| Cli::ALL.map(|cli| (id, cli)))
        {
            let scenario = |steps| Scenario {
                cli,
                import: Some(id.clone()),
                generate_at: None,
                settings: Default::default(),
                steps,
            };
            output::clear();
            let imported = Player::new(self.guest.clone(), cli)
                .seed(&label)
                .import(&schema.name, id);
            let state = imported.map_err(|failure| {
                let text = self.describe(&scenario(Vec::new()).caught(failure, 0));
                format!("An id in `import.examples` cannot be imported. {text}")
            })?;
            let steps = Scenario::once(written_body(&schema.block, &state)).steps;
            match scenario(steps).play(self.guest, self.target, &label) {
                // An import need not know the blocks that a configuration must have.
                Err(caught) if caught.failure.problem != Problem::Mistake => {
                    return Err(self.describe(&caught));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn describe(&self, caught: &Caught) -> String {
        let hcl = caught.scenario.hcl(&self.guest.schema().name, self.target);
        format!("{}\n\n{hcl}{}", caught.failure, caught.printed)
    }
}

fn all_refused(refusals: &[Failure]) -> String {
    let errors = || refusals.iter().flat_map(|failure| &failure.errors);
    let own_words = errors().find(|error| error.cause == Cause::Guest);
    let first = own_words.or_else(|| errors().next());
    format!(
        "Every generated configuration was refused, so they tested next to nothing.\n\
         Give the arguments valid `examples` in the schema. One refusal was:\n\n{}",
        first.map(ToString::to_string).unwrap_or_default()
    )
}

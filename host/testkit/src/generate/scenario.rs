//! One generated life of a resource, or one use of anything else.

use std::sync::Arc;

use tfwasm_lifecycle::Guest;
use tfwasm_value::schema::OnChange;
use tfwasm_value::{Attributes, Value};

use super::Target;
use super::choices::Choices;
use super::pools::AWKWARD_TEXT;
use super::values::{Generator, Odds};
use crate::hcl::{Expr, quote};
use crate::{Cli, Failure, Player, Problem, output};

pub(super) const SECRET: &str = "a secret for tests, and for nothing else";

/// The first part of the names of choices that belong to no argument.
pub(super) const PLOT: &str = "-";

const STEPS: usize = 3;

#[derive(Clone, PartialEq)]
pub(super) struct Scenario {
    pub cli: Cli,
    pub generate_at: Option<&'static str>,
    /// The guest's own.
    pub settings: Attributes,
    pub import: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Step {
    pub input: Expr,
    /// With `-replace`.
    pub forced: bool,
    /// At the moment when the resource expires.
    pub expired: bool,
}

#[derive(Default)]
pub(super) struct Tally {
    pub accepted: usize,
    pub refusals: Vec<Failure>,
}

/// A failure, with as much of the scenario as led to it.
pub(super) struct Caught {
    pub failure: Failure,
    pub scenario: Scenario,
    pub printed: String,
}

impl Scenario {
    pub fn once(input: Expr) -> Self {
        Self {
            cli: Cli::Dropping,
            generate_at: None,
            settings: Attributes::new(),
            import: None,
            steps: vec![Step {
                input,
                forced: false,
                expired: false,
            }],
        }
    }

    pub fn generate(target: Target<'_>, cli: Cli, odds: Odds, choices: &mut Choices) -> Self {
        let input = |choices: &mut Choices, step| {
            target.input(&mut Generator {
                choices,
                odds,
                step,
            })
        };
        let Some(schema) = target.managed() else {
            return Self::once(input(choices, 0));
        };
        let mut steps = Vec::new();
        for step in 0..STEPS {
            let name = format!("{PLOT}/step {step}");
            if choices.chance(&name, 100) || (step + 1 == STEPS && steps.is_empty()) {
                steps.push(Step {
                    input: input(choices, step),
                    forced: step > 0 && choices.chance(&format!("{name}/forced"), 20),
                    expired: false,
                });
            }
        }
        let renewal = steps.last().filter(|_| schema.expiry().is_some());
        steps.extend(renewal.map(|last| Step {
            input: last.input.clone(),
            forced: false,
            expired: true,
        }));
        let times: &[&str] = match cli {
            Cli::Dropping => &["apply"],
            Cli::Carrying => &["plan", "apply"],
        };
        let mut plot = |what: &str, percent, items: &[&str]| {
            let name = format!("{PLOT}/{what}");
            (!items.is_empty() && choices.chance(&name, percent))
                .then(|| choices.below(&format!("{name}/which"), items.len()))
        };
        let generate_at = plot("generate_at", 20, times).map(|index| times[index]);
        let import = schema.import.as_ref().and_then(|import| {
            let examples: Vec<&str> = import.examples.iter().map(String::as_str).collect();
            let example = plot("import", 30, &examples).map(|index| examples[index]);
            example.or_else(|| plot("odd import", 30, &AWKWARD_TEXT).map(|i| AWKWARD_TEXT[i]))
        });
        Self {
            cli,
            generate_at,
            settings: Attributes::new(),
            import: import.map(str::to_owned),
            steps,
        }
    }

    /// A refusal leaves the state as it was, and the scenario goes on.
    pub fn play(
        &self,
        guest: &Arc<dyn Guest>,
        target: Target<'_>,
        seed: &str,
    ) -> Result<Tally, Box<Caught>> {
        let mut player = Player::new(guest.clone(), self.cli)
            .seed(seed)
            .secret(SECRET);
        if let Some(when) = self.generate_at {
            player = player.generate_at(when);
        }
        for (name, value) in &self.settings {
            player.set(name, value.clone());
        }
        let (mut tally, mut was_accepted) = (Tally::default(), false);
        if let (Some(schema), Some(id)) = (target.managed(), &self.import) {
            output::clear();
            match player.import(&schema.name, id) {
                Err(failure) if failure.problem != Problem::Refused => {
                    return Err(self.caught(failure, 0));
                }
                _ => {}
            }
        }
        for (step, played) in self.steps.iter().zip(1..) {
            output::clear();
            let due = target.managed().filter(|_| step.expired && was_accepted);
            if let Some(time) = due.and_then(|schema| player.time_left(schema)) {
                player.wait(time);
            }
            // A fixed date may end a resource for good, but an update exists to move the date.
            let must_renew =
                due.is_some_and(|schema| matches!(schema.expiry(), Some((_, OnChange::Update))));
            let outcome = target.run(&mut player, &step.input, step.forced);
            was_accepted = outcome.is_ok();
            match outcome {
                Ok(_) => tally.accepted += 1,
                Err(mut failure) if must_renew && failure.problem == Problem::Refused => {
                    failure.problem = Problem::PerpetualDiff;
                    return Err(self.caught(failure, played));
                }
                Err(failure) if failure.problem == Problem::Refused => tally.refusals.push(failure),
                Err(failure) => return Err(self.caught(failure, played)),
            }
        }
        if let Some(schema) = target.managed().filter(|_| tally.accepted > 0) {
            let destroyed = player.destroy(&schema.name);
            destroyed.map_err(|failure| self.caught(failure, self.steps.len()))?;
        }
        Ok(tally)
    }

    /// Whether playing this would first play all of the other.
    pub fn begins_with(&self, other: &Self) -> bool {
        (self.generate_at, &self.settings, &self.import)
            == (other.generate_at, &other.settings, &other.import)
            && self.steps.starts_with(&other.steps)
    }

    pub fn caught(&self, failure: Failure, played: usize) -> Box<Caught> {
        let mut scenario = self.clone();
        scenario.steps.truncate(played);
        Box::new(Caught {
            failure,
            scenario,
            printed: output::take(),
        })
    }

    pub fn hcl(&self, provider: &str, target: Target<'_>) -> String {
        let mut parts = Vec::new();
        let is_secret = matches!(target, Target::Type(schema) if schema.secret);
        let settings = [
            is_secret.then_some(("secret", SECRET)),
            self.generate_at.map(|when| ("generate_at", when)),
        ];
        let settings = settings
            .into_iter()
            .flatten()
            .map(|(name, text)| (name.to_owned(), text.into()));
        let settings: Attributes = settings.chain(self.settings.clone()).collect();
        if !settings.is_empty() {
            let settings = Value::Map(settings);
            parts.push(Expr::from(&settings).block(&format!("provider \"{provider}\"")));
        }
        if let (Some(schema), Some(id)) = (target.managed(), &self.import) {
            let (name, id) = (&schema.name, quote(id));
            parts.push(format!("import {{\n  to = {name}.test\n  id = {id}\n}}"));
        }
        for (index, step) in self.steps.iter().enumerate() {
            let heading = match (index, step.forced) {
                _ if step.expired => "# Apply, and then once it has expired:\n",
                (0, false) => "",
                (0, true) => "# With -replace:\n",
                (_, false) => "# Apply, and then:\n",
                (_, true) => "# Apply, and then with -replace:\n",
            };
            parts.push(format!("{heading}{}", target.hcl(provider, &step.input)));
        }
        if target.managed().is_some() {
            return format!("# Played as {}.\n{}", self.cli, parts.join("\n\n"));
        }
        parts.join("\n\n")
    }
}

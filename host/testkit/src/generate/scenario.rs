//! One generated life of a resource, or one use of anything else.

use std::sync::Arc;

use tfwasm_lifecycle::Guest;
use tfwasm_value::schema::{Expires, Resource};
use tfwasm_value::{Attributes, Value};

use super::Target;
use super::choices::Choices;
use super::pools::AWKWARD_TEXT;
use super::repeats::Ledger;
use super::values::{Generator, Odds};
use crate::failure::mention;
use crate::hcl::{Expr, quote};
use crate::{Action, Applied, Cli, Failure, Phase, Player, Problem, Refresh, output};

pub(crate) const SECRET: &str = "a secret for tests, and for nothing else";

/// The first part of the names of choices that belong to no argument.
pub(super) const PLOT: &str = "-";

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
    pub command: Command,
    pub refresh: Refresh,
    /// At the moment when the resource expires.
    pub expired: bool,
    /// Its plan has no `age_identity`.
    pub is_blind: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Apply,
    Replace,
    /// And then an apply.
    Taint,
    /// Of the input that was last applied.
    Destroy,
    /// To the clear type and back, and then an apply.
    Move,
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
        Self::of([input])
    }

    /// Applies each in turn.
    pub fn of(inputs: impl IntoIterator<Item = Expr>) -> Self {
        let step = |input| Step {
            input,
            command: Command::Apply,
            refresh: Refresh::Always,
            expired: false,
            is_blind: false,
        };
        Self {
            cli: Cli::Dropping,
            generate_at: None,
            settings: Attributes::default(),
            import: None,
            steps: inputs.into_iter().map(step).collect(),
        }
    }

    pub fn generate(
        target: Target<'_>,
        cli: Cli,
        odds: Odds,
        count: usize,
        choices: &mut Choices,
    ) -> Self {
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
        let mut steps: Vec<Step> = Vec::new();
        // The last two change nothing in the configuration: one may renew it, and one destroys it.
        for step in 0..count + 2 {
            let name = format!("{PLOT}/step {step}");
            let is_needed = step + 1 == count && steps.is_empty();
            let (input, command) = match (step.checked_sub(count), steps.last()) {
                (Some(0), Some(last)) if schema.expiry().is_some() => {
                    (last.input.clone(), Command::Apply)
                }
                (Some(1), Some(last)) => (last.input.clone(), Command::Destroy),
                (None, last) if choices.chance(&name, 100) || is_needed => {
                    let mut odd = vec![Command::Replace, Command::Taint, Command::Destroy];
                    odd.extend(target.is_twin().then_some(Command::Move));
                    let percent = last.map_or(0, |_| 35);
                    let command = choices.pick_either(
                        &format!("{name}/command"),
                        [&[Command::Apply], &odd],
                        percent,
                        0,
                    );
                    (input(choices, step), command)
                }
                _ => continue,
            };
            let (is_later, odd) = (!steps.is_empty(), [Refresh::Never, Refresh::Minimal]);
            let refresh = choices.pick_either(
                &format!("{name}/refresh"),
                [&[Refresh::Always], &odd],
                40,
                0,
            );
            let can_expire = is_later && schema.expiry().is_some();
            steps.push(Step {
                input,
                command,
                refresh,
                expired: can_expire
                    && (step == count || choices.chance(&format!("{name}/expired"), 40)),
                is_blind: schema.is_sealed() && choices.chance(&format!("{name}/blind"), 50),
            });
        }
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
            settings: Attributes::default(),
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
        let (mut tally, mut applied, mut ledger) = (Tally::default(), None, Ledger::default());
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
            match step.play(&mut player, target, &mut applied, &mut ledger) {
                Ok(()) => tally.accepted += usize::from(step.command != Command::Destroy),
                Err(failure) if failure.problem == Problem::Refused => tally.refusals.push(failure),
                Err(failure) => return Err(self.caught(failure, played)),
            }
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
            printed: output::take(&failure.to_string()),
            failure,
            scenario,
        })
    }

    pub fn hcl(&self, provider: &str, target: Target<'_>) -> String {
        let played = target
            .managed()
            .map(|_| format!("# Played as {}.\n", self.cli));
        played.unwrap_or_default() + &self.steps_hcl(provider, target)
    }

    pub fn steps_hcl(&self, provider: &str, target: Target<'_>) -> String {
        let mut parts = Vec::new();
        let is_secret = matches!(target, Target::Type(schema) if schema.secret);
        let settings = [
            is_secret.then_some(("secret", SECRET)),
            self.generate_at.map(|when| ("generate_at", when)),
        ];
        let settings = settings
            .into_iter()
            .flatten()
            .map(|(name, text)| (name.into(), text.into()));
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
            parts.push(match (step.command, step.heading(index == 0)) {
                (Command::Destroy, heading) => heading.replace(":\n", "."),
                (_, heading) => heading + &target.hcl(provider, &step.input),
            });
        }
        parts.join("\n\n")
    }
}

/// `input` is what the stored object came from.
fn move_and_back(player: &mut Player, schema: &Resource, input: &Expr) -> Result<(), Failure> {
    let clear = player.move_to(&schema.name, &schema.declared_as)?;
    player.move_to(&schema.declared_as, &schema.name)?;
    let applied = player.apply(&schema.name, &input.at_apply().into())?;
    let opened = player.unseal(&applied.state)?;
    let is_kept = |name| opened.get(name) == clear.get(name);
    if schema.expiry().is_some() || schema.sealed_results().all(is_kept) {
        return Ok(());
    }
    let finding = "a move changed a sealed value";
    Err(Failure::found(
        Problem::BrokenPromise,
        Phase::Apply,
        finding,
    ))
}

impl Step {
    /// `applied` is the input that the state came from, if it came from any.
    fn play<'s>(
        &'s self,
        player: &mut Player,
        target: Target<'_>,
        applied: &mut Option<&'s Expr>,
        ledger: &mut Ledger,
    ) -> Result<(), Failure> {
        let Some(schema) = target.managed() else {
            let value = target.run(player, &self.input, false)?;
            return match target {
                Target::Type(schema) => ledger.enter(schema, &self.input.at_apply(), &value),
                Target::Function(..) => Ok(()),
            };
        };
        if let Some(time) = player.time_left(schema).filter(|_| self.expired) {
            player.wait(time);
        }
        player.set_refresh(self.refresh);
        player.set_plans_without_identity(self.is_blind);
        match (self.command, *applied) {
            (Command::Destroy, None) => return Ok(()),
            (Command::Destroy, Some(input)) => {
                *applied = None;
                let destroyed = player.destroy_all(&schema.name, &input.at_apply().into());
                return destroyed.map_err(|mut failure| {
                    if failure.problem == Problem::Refused {
                        failure.problem = Problem::BrokenPromise;
                    }
                    failure
                });
            }
            (Command::Move, Some(input)) => {
                player.all_or_nothing(|player| move_and_back(player, schema, input))?
            }
            (Command::Taint, _) => player.taint(&schema.name),
            _ => {}
        }
        player.take_warnings();
        let ran = target.play(player, &self.input, self.command == Command::Replace);
        // A user who was refused takes the taint back.
        player.untaint(&schema.name);
        let Applied { action, state, .. } = ran?;
        if matches!(action, Action::Create | Action::Replace) {
            *ledger = Ledger::default();
        }
        ledger.enter(schema, &self.input.at_apply(), &state)?;
        let is_renewal = applied.replace(&self.input) == Some(&self.input);
        // A fixed date may end a resource for good, but an update exists to move the date.
        let mut warnings = player.take_warnings();
        warnings.retain(|it| mention(std::slice::from_ref(it), "cannot be renewed"));
        if is_renewal
            && matches!(schema.expiry(), Some((_, Expires::Update)))
            && !warnings.is_empty()
        {
            let mut failure = Failure::reported(Phase::Plan, warnings);
            failure.problem = Problem::PerpetualDiff;
            return Err(failure);
        }
        Ok(())
    }

    fn heading(&self, is_first: bool) -> String {
        let words = [
            self.expired.then_some("once it has expired"),
            match self.command {
                Command::Apply => None,
                Command::Replace => Some("with -replace"),
                Command::Taint => Some("after a taint"),
                Command::Destroy => Some("destroy it"),
                Command::Move => Some("after a move to the clear type and back"),
            },
            self.is_blind.then_some("planned with no identity"),
            match self.refresh {
                Refresh::Always => None,
                Refresh::Never => Some("with -refresh=false"),
                Refresh::Minimal => Some("with -minimal-refresh"),
            },
        ];
        let words = Vec::from_iter(words.into_iter().flatten()).join(", ");
        match (is_first, words.as_str()) {
            (true, "") => String::new(),
            (true, _) => format!("# First, {words}:\n"),
            (false, "") => "# Apply, and then:\n".to_owned(),
            (false, _) => format!("# Apply, and then {words}:\n"),
        }
    }
}

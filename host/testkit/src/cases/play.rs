//! Plays a case, and compares what happens with what it expects.

use std::sync::Arc;

use regex_lite::Regex;
use tfwasm_lifecycle::Guest;
use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Path, Step as PathStep, Type, Value, ValueError, convert, json};

use super::difference::{self, agree};
use super::{Case, Step, Subject};
use crate::config::decode_attribute;
use crate::failure::mention;
use crate::hcl::{quote, show};
use crate::{Applied, Cli, Config, Failure, Player, output};

type Judge<'a> = dyn FnMut(Vec<Mismatch>) -> Result<(), String> + 'a;

/// A value in a step's `expect` or `unsealed` that is not the result.
pub(super) struct Mismatch {
    /// The step's index.
    pub step: usize,
    pub key: &'static str,
    /// None for a function's result.
    pub attribute: Option<String>,
    pub actual: Value,
    message: String,
}

impl Case {
    /// A case with no `seed` of its own takes its entropy from the suite's.
    pub fn play(&self, guest: &Arc<dyn Guest>, suite_seed: u64) -> Result<(), String> {
        let mut refuse = |mismatches: Vec<Mismatch>| {
            let lines = Vec::from_iter(mismatches.into_iter().map(|it| it.message));
            lines
                .is_empty()
                .then_some(())
                .ok_or_else(|| lines.join("\n"))
        };
        (Cli::ALL.into_iter()).try_for_each(|cli| self.play_as(cli, guest, suite_seed, &mut refuse))
    }

    /// `judge` decides whether the case goes on after each `expect`.
    pub(super) fn play_as(
        &self,
        cli: Cli,
        guest: &Arc<dyn Guest>,
        suite_seed: u64,
        judge: &mut Judge<'_>,
    ) -> Result<(), String> {
        let seed = self.seed.clone();
        let seed = seed.unwrap_or_else(|| format!("{suite_seed}/{}", self.name));
        let mut player = Player::new(guest.clone(), cli).seed(&seed);
        if let Some(secret) = &self.secret {
            player = player.secret(secret);
        }
        for (index, step) in self.steps.iter().enumerate() {
            output::clear();
            let shared = self.settings.iter().filter(|_| index == 0);
            for (name, value) in shared.chain(&step.settings) {
                player.set(name, value.clone());
            }
            player.wait(step.after);
            let checked = self.check(index, &mut player, guest.schema(), judge);
            checked.map_err(|problem| {
                let (number, printed) = (index + 1, output::take(&problem));
                let (file, line) = (&self.file, step.line);
                format!("{problem}\n\nIn step {number} ({file}:{line}), played as {cli}.{printed}")
            })?;
        }
        Ok(())
    }

    fn check(
        &self,
        index: usize,
        player: &mut Player,
        guest: &GuestSchema,
        judge: &mut Judge<'_>,
    ) -> Result<(), String> {
        let step = &self.steps[index];
        let outcome = player.all_or_nothing(|player| self.run(step, player, guest));
        let warnings = player.take_warnings();
        match (outcome, step.error.as_deref()) {
            (Err(failure), Some(text)) if failure.mentions(text) => {}
            (Err(failure), Some(text)) => {
                return Err(format!("Expected an error with {}. {failure}", quote(text)));
            }
            (Err(failure), None) => return Err(failure.to_string()),
            (Ok(_), Some(text)) => {
                return Err(format!(
                    "Expected an error with {}, but there was none.",
                    quote(text)
                ));
            }
            (Ok((applied, value)), None) => {
                let action = applied.as_ref().map(|applied| applied.action);
                if let Some((wanted, action)) = step.action.zip(action).filter(|(a, b)| a != b) {
                    return Err(format!(
                        "Expected the action {wanted}, but it was {action}."
                    ));
                }
                if let Some(expected) = &step.expect {
                    judge(self.compare(guest, (index, "expect"), expected, &value)?)?;
                }
                let value = match step.unsealed.is_some() || !step.matches.is_empty() {
                    true => player.unseal(&value).map_err(|it| it.to_string())?,
                    false => value,
                };
                if let Some(expected) = &step.unsealed {
                    judge(self.compare(guest, (index, "unsealed"), expected, &value)?)?;
                }
                let planned = applied.map(|applied| applied.planned).unwrap_or_default();
                if let Some(path) = step
                    .known
                    .iter()
                    .find(|path| !planned.at(&path.0).is_some_and(Value::is_known))
                {
                    return Err(format!(
                        "Expected {} to be known in the plan, but it is not.",
                        show_path(path)
                    ));
                }
                step.matches
                    .iter()
                    .try_for_each(|(path, regex)| check_match(path, regex, &value))?;
            }
        }
        match step.warning.as_deref() {
            Some(text) if !mention(&warnings, text) => {
                let others: String = warnings
                    .iter()
                    .map(|other| format!("\n\n{other}"))
                    .collect();
                Err(format!(
                    "Expected a warning with {}, but there was none.{others}",
                    quote(text)
                ))
            }
            _ => Ok(()),
        }
    }

    fn run(
        &self,
        step: &Step,
        player: &mut Player,
        guest: &GuestSchema,
    ) -> Result<(Option<Applied>, Value), Failure> {
        let mut config = Config::from(step.input.clone());
        for path in &step.unknown {
            let missing = || {
                Failure::mistake(format!(
                    "`unknown` names {}, which `config` lacks",
                    show_path(path)
                ))
            };
            *part(&mut config.at_plan, &path.0).ok_or_else(missing)? = Value::Unknown;
        }
        let config = &config;
        Ok(match &self.subject {
            Subject::Type(Kind::Managed, name) => {
                if let Some(id) = &step.import {
                    player.import(name, id)?;
                }
                if let Some((state, version)) = &step.state {
                    let schema = guest
                        .resources
                        .get(step.moved_from.as_ref().unwrap_or(name));
                    let current = schema.map_or(0, |schema| schema.version);
                    if let Some(schema) = schema.filter(|_| version.is_none_or(|it| it == current))
                    {
                        let misspelt = |error| Failure::mistake(format!("in `state`, {error}"));
                        check_names(state, &schema.ty).map_err(misspelt)?;
                    }
                    let json = json::encode(state).map_err(Failure::mistake)?;
                    let version = version.unwrap_or(current);
                    match &step.moved_from {
                        Some(source) => player.move_from(name, (source, version), &json),
                        None => player.upgrade(name, version, &json),
                    }?;
                }
                let applied = player.apply(name, config)?;
                (Some(applied.clone()), applied.state)
            }
            Subject::Type(Kind::DataSource, name) => (None, player.read(name, config)?),
            Subject::Type(Kind::Ephemeral, name) => (None, player.open(name, config)?),
            Subject::Function(name) => (None, player.call(name, step.input.elements())?),
        })
    }

    /// The step has run, so the guest has its subject.
    fn compare(
        &self,
        guest: &GuestSchema,
        (step, key): (usize, &'static str),
        expected: &Value,
        actual: &Value,
    ) -> Result<Vec<Mismatch>, String> {
        let mut mismatches = Vec::new();
        let mut compare = |attribute: Option<&str>, written, decoded, actual: &Value| {
            let what = attribute.map_or("the result".to_owned(), |name| format!("`{name}`"));
            let message = match decoded {
                Ok(expected) if agree(&expected, actual) => return,
                Ok(expected) => difference::describe(&what, written, &expected, actual),
                Err::<_, ValueError>(error) => format!("In `{key}`, {error}."),
            };
            mismatches.push(Mismatch {
                step,
                key,
                attribute: attribute.map(str::to_owned),
                actual: actual.clone(),
                message,
            });
        };
        match &self.subject {
            Subject::Function(name) => {
                let decoded = convert(expected.clone(), &guest.functions[name].returns);
                compare(None, expected, decoded, actual);
            }
            Subject::Type(kind, name) => {
                let schema = &guest.types(*kind)[name];
                let schema = if key == "unsealed" {
                    schema.opened()
                } else {
                    schema
                };
                let attributes = &schema.block.attributes;
                for (name, written) in expected.as_map().into_iter().flatten() {
                    let attribute = attributes.get(name).ok_or_else(|| {
                        format!(
                            "In `{key}`, {} is not in the schema.",
                            Path::attribute(name)
                        )
                    })?;
                    let decoded = decode_attribute(attribute, written.clone())
                        .map_err(|error| error.in_attribute(name));
                    compare(Some(name), written, decoded, actual.get(name));
                }
            }
        }
        Ok(mismatches)
    }
}

/// A provider drops a stored attribute that it does not know, so a case with a slip would test nothing.
fn check_names(value: &Value, ty: &Type) -> Result<(), ValueError> {
    let mut fields = value.as_map().into_iter().flatten();
    match ty {
        Type::Object(types) => fields.try_for_each(|(name, field)| {
            let ty = types
                .get(name)
                .ok_or_else(|| ValueError::new("is not in the schema"));
            ty.and_then(|ty| check_names(field, ty))
                .map_err(|error| error.in_attribute(name))
        }),
        Type::List(ty) | Type::Set(ty) | Type::Map(ty) => {
            let mut items = fields.map(|(_, item)| item).chain(value.elements());
            items.try_for_each(|item| check_names(item, ty))
        }
        _ => Ok(()),
    }
}

fn part<'v>(value: &'v mut Value, steps: &[PathStep]) -> Option<&'v mut Value> {
    steps
        .iter()
        .try_fold(value, |value, step| match (value, step) {
            (Value::Map(fields), PathStep::Attribute(name) | PathStep::Key(name)) => {
                fields.get_mut(name)
            }
            (Value::List(items), PathStep::Index(index)) => items.make_mut().get_mut(*index),
            _ => None,
        })
}

/// With its keys, which are no secret in a test.
fn show_path(path: &Path) -> String {
    let steps = path.0.iter().map(|step| match step {
        PathStep::Attribute(name) | PathStep::Key(name) => name.clone(),
        PathStep::Index(index) => index.to_string(),
    });
    format!("`{}`", steps.collect::<Vec<_>>().join("."))
}

fn check_match(path: &Path, regex: &Regex, value: &Value) -> Result<(), String> {
    let actual = value
        .at(&path.0)
        .ok_or_else(|| format!("In `match`, {path} is not in the schema."))?;
    let text = actual.as_str().map_or_else(|| show(actual), str::to_owned);
    let problem = || {
        format!(
            "Expected {path} to match {}, but it is {}.",
            quote(regex.as_str()),
            show(actual)
        )
    };
    regex.is_match(&text).then_some(()).ok_or_else(problem)
}

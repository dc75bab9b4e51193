//! Plays a case, and compares what happens with what it expects.

use std::sync::Arc;

use tfwasm_lifecycle::Guest;
use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Value, ValueError, convert};

use super::{Case, Step, Subject};
use crate::config::decode_attribute;
use crate::failure::mention;
use crate::hcl::{quote, show};
use crate::{Action, Cli, Config, Failure, Player, output};

impl Case {
    /// A case with no `seed` of its own takes its entropy from the suite's.
    pub fn play(&self, guest: &Arc<dyn Guest>, suite_seed: u64) -> Result<(), String> {
        let seed = self.seed.clone();
        let seed = seed.unwrap_or_else(|| format!("{suite_seed}/{}", self.name));
        for cli in Cli::ALL {
            let mut player = Player::new(guest.clone(), cli).seed(&seed);
            if let Some(secret) = &self.secret {
                player = player.secret(secret);
            }
            for (step, number) in self.steps.iter().zip(1..) {
                output::clear();
                self.check(step, &mut player, guest.schema()).map_err(|problem| {
                    let (file, line, printed) = (&self.file, step.line, output::take());
                    format!("{problem}\n\nIn step {number} ({file}:{line}), played as {cli}.{printed}")
                })?;
            }
        }
        Ok(())
    }

    fn check(&self, step: &Step, player: &mut Player, guest: &GuestSchema) -> Result<(), String> {
        let outcome = player.all_or_nothing(|player| self.run(step, player));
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
            (Ok((action, value)), None) => {
                if let Some((wanted, action)) = step.action.zip(action).filter(|(a, b)| a != b) {
                    return Err(format!(
                        "Expected the action {wanted}, but it was {action}."
                    ));
                }
                if let Some(expected) = &step.expect {
                    self.compare(guest, expected, &value)?;
                }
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

    fn run(&self, step: &Step, player: &mut Player) -> Result<(Option<Action>, Value), Failure> {
        let config = &Config::from(step.input.clone());
        Ok(match &self.subject {
            Subject::Type(Kind::Managed, name) => {
                if let Some(id) = &step.import {
                    player.import(name, id)?;
                }
                let applied = player.apply(name, config)?;
                (Some(applied.action), applied.state)
            }
            Subject::Type(Kind::DataSource, name) => (None, player.read(name, config)?),
            Subject::Type(Kind::Ephemeral, name) => (None, player.open(name, config)?),
            Subject::Function(name) => (None, player.call(name, step.input.elements())?),
        })
    }

    /// The step has run, so the guest has its subject.
    fn compare(&self, guest: &GuestSchema, expected: &Value, actual: &Value) -> Result<(), String> {
        let mut lines = Vec::new();
        let mut compare = |what: &str, written: &Value, decoded, actual: &Value| match decoded {
            Ok(expected) if agree(&expected, actual) => {}
            Ok(_) => lines.push(format!(
                "Expected {what} to be {}, but it is {}.",
                show(written),
                show(actual)
            )),
            Err::<_, ValueError>(error) => lines.push(format!("In `expect`, {error}.")),
        };
        match &self.subject {
            Subject::Function(name) => {
                let decoded = convert(expected.clone(), &guest.functions[name].returns);
                compare("the result", expected, decoded, actual);
            }
            Subject::Type(kind, name) => {
                let attributes = &guest.types(*kind)[name].block.attributes;
                for (name, written) in expected.as_map().into_iter().flatten() {
                    let decoded = (attributes.get(name))
                        .ok_or_else(|| ValueError::new("is not in the schema"))
                        .and_then(|attribute| decode_attribute(attribute, written.clone()))
                        .map_err(|error| error.in_attribute(name));
                    compare(&format!("`{name}`"), written, decoded, actual.get(name));
                }
            }
        }
        if lines.is_empty() {
            Ok(())
        } else {
            Err(lines.join("\n"))
        }
    }
}

/// Literals cannot say which type a dynamic value has, so only contents count.
fn agree(expected: &Value, actual: &Value) -> bool {
    match (expected.bare(), actual.bare()) {
        (Value::List(wanted), Value::List(given)) => {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(a, b)| agree(a, b))
        }
        (Value::List(wanted) | Value::Set(wanted), Value::Set(given)) => {
            wanted.iter().all(|a| given.iter().any(|b| agree(a, b)))
                && given.iter().all(|b| wanted.iter().any(|a| agree(a, b)))
        }
        (Value::Map(wanted), Value::Map(given)) => {
            wanted.keys().eq(given.keys())
                && wanted
                    .values()
                    .zip(given.values())
                    .all(|(a, b)| agree(a, b))
        }
        (wanted, given) => wanted == given,
    }
}

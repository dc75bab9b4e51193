//! Runs one configuration under two releases, and says what differs.

use std::sync::Arc;

use tfwasm_lifecycle::Guest;
use tfwasm_value::Value;
use tfwasm_value::schema::{Attribute, Kind, Resource};

use super::Impact;
use crate::failure::mention;
use crate::generate::{SECRET, Target};
use crate::hcl::{Expr, show};
use crate::{Action, Applied, Cli, Failure, Player, Problem};

/// Of a value in an outcome, in characters.
const SHOWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aspect {
    Refusal,
    State,
    Value,
    Edit,
    Rollback,
}

impl Aspect {
    pub fn meaning(self) -> (Impact, &'static str) {
        match self {
            Self::Refusal => (Impact::Breaks, "a configuration is now refused"),
            Self::State => (Impact::Breaks, "a stored resource does not stay as it is"),
            Self::Value => (Impact::Breaks, "the same input gives another value"),
            Self::Edit => (Impact::Breaks, "an edit has another effect"),
            Self::Rollback => (
                Impact::Rollback,
                "the old release does not keep what the new one stored",
            ),
        }
    }
}

#[derive(Clone)]
pub(super) struct Difference {
    pub aspect: Aspect,
    pub outcomes: [String; 2],
}

pub(super) struct Pair<'a> {
    pub guests: [&'a Arc<dyn Guest>; 2],
    pub old: Target<'a>,
    pub new: Option<Target<'a>>,
}

impl Pair<'_> {
    /// Gives nothing if the old release refuses the input. With `earlier`, the input is an edit of that.
    pub fn run(&self, earlier: Option<&Expr>, input: &Expr) -> Option<Vec<Difference>> {
        let differ = |aspect, old: &str, new: &str| Difference {
            aspect,
            outcomes: [old.to_owned(), new.to_owned()],
        };
        let (old_player, old_action, old) = self.play(0, earlier, input).ok()?;
        let (new_player, new_action, new) = match self.play(1, earlier, input) {
            Ok(played) => played,
            Err(failure) => {
                return Some(vec![differ(
                    Aspect::Refusal,
                    "accepted",
                    &refusal(&failure),
                )]);
            }
        };
        let values = self.other_values(&input.at_apply(), &old, &new, false);
        if earlier.is_some() {
            let actions = (old_action != new_action)
                .then(|| [old_action, new_action].map(|it| it.to_string()));
            return Some(Vec::from_iter(
                actions
                    .or(values)
                    .map(|[old, new]| differ(Aspect::Edit, &old, &new)),
            ));
        }
        let mut found = Vec::from_iter(values.map(|[old, new]| differ(Aspect::Value, &old, &new)));
        // One that is due, for instance, stays under no release.
        let stays = |side| {
            self.play(side, None, input)
                .is_ok_and(|(player, _, state)| {
                    self.hand_over(player, side, input, &state).is_none()
                })
        };
        if let Some(effect) = self
            .hand_over(old_player, 1, input, &old)
            .filter(|_| stays(0))
        {
            found.push(differ(Aspect::State, "no changes", &effect));
        }
        if let Some(effect) = self
            .hand_over(new_player, 0, input, &new)
            .filter(|_| stays(1))
        {
            found.push(differ(Aspect::Rollback, &effect, "no changes"));
        }
        Some(found)
    }

    /// Both releases get the old one's settings, and the same entropy and clock.
    fn play(
        &self,
        side: usize,
        earlier: Option<&Expr>,
        input: &Expr,
    ) -> Result<(Player, Action, Value), Failure> {
        let mut player = Player::new(self.guests[0].clone(), Cli::Dropping).secret(SECRET);
        player.switch(self.guests[side])?;
        if let Some(earlier) = earlier {
            self.old.run(&mut player, earlier, false)?;
        }
        let (action, value) = match self.old.managed() {
            Some(schema) => {
                let applied = player.apply(&schema.name, &input.at_apply().into())?;
                (applied.action, player.unseal(&applied.state)?)
            }
            None => (Action::NoOp, self.old.run(&mut player, input, false)?),
        };
        Ok((player, action, value))
    }

    /// What becomes of a stored resource under that side's release, unless it stays as it is.
    fn hand_over(
        &self,
        mut player: Player,
        side: usize,
        input: &Expr,
        stored: &Value,
    ) -> Option<String> {
        let (name, config) = (&self.old.managed()?.name, input.at_apply());
        player.take_warnings();
        let applied = player
            .switch(self.guests[side])
            .and_then(|()| player.apply(name, &config.clone().into()))
            .and_then(|applied| {
                Ok(Applied {
                    state: player.unseal(&applied.state)?,
                    ..applied
                })
            });
        let applied = match applied {
            Ok(applied) => applied,
            Err(failure) => return Some(refusal(&failure)),
        };
        let changed = self.other_values(&config, stored, &applied.state, true);
        let changed = changed.map(|[old, new]| format!("{old} becomes {new}"));
        // Going forward, the schemas have said what is gone.
        let mut dropped = player.take_warnings();
        dropped.retain(|it| side == 0 && mention(std::slice::from_ref(it), "lost for good"));
        match (applied.action, changed) {
            (Action::NoOp, None) => dropped.pop().map(|it| it.summary),
            (Action::NoOp, Some(changed)) => Some(format!("no changes are planned, yet {changed}")),
            (action, None) => Some(format!("the plan is to {action} it")),
            (action, Some(changed)) => Some(format!("the plan is to {action} it, and {changed}")),
        }
    }

    /// The attributes that must agree and do not. A stored one may gain a value that it lacked.
    fn other_values(
        &self,
        config: &Value,
        old: &Value,
        new: &Value,
        is_stored: bool,
    ) -> Option<[String; 2]> {
        let (Target::Type(was), Some(Target::Type(is))) = (self.old, self.new) else {
            return (old != new).then(|| [old, new].map(brief));
        };
        let (was, is) = (was.opened(), is.opened());
        let is_fixed = is_stored || is_seeded(was, config);
        let counts = |name: &&String| {
            let (was, is) = (&was.block.attributes[*name], is.block.attributes.get(*name));
            let is_drawn = |a: &Attribute| !is_fixed && a.any(&Attribute::is_random);
            is.is_some_and(|is| {
                !is_drawn(was) && !is_drawn(is) && (was.ty == is.ty || was.nested.is_some())
            }) && !(is_stored && old.get(name).is_null())
                && !agree(old.get(name), new.get(name), was.nested.is_some())
        };
        let names = Vec::from_iter(was.block.attributes.keys().filter(counts));
        let list = |object: &Value| {
            Vec::from_iter(
                names
                    .iter()
                    .map(|name| format!("{name} = {}", brief(object.get(name)))),
            )
        };
        (!names.is_empty()).then(|| [old, new].map(|object| list(object).join(", ")))
    }
}

fn is_seeded(schema: &Resource, config: &Value) -> bool {
    schema.kind == Kind::DataSource
        || schema
            .seed_in(config)
            .as_str()
            .is_some_and(|seed| !seed.is_empty())
}

/// A nested object may gain or lose attributes, which the schemas tell.
fn agree(old: &Value, new: &Value, is_nested: bool) -> bool {
    match (old, new) {
        _ if old == new || !is_nested => old == new,
        (Value::Map(old), Value::Map(new)) => old
            .iter()
            .all(|(name, old)| new.get(name).is_none_or(|new| agree(old, new, true))),
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| agree(old, new, true))
        }
        (Value::Set(old), Value::Set(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .all(|old| new.iter().any(|new| agree(old, new, true)))
        }
        _ => false,
    }
}

fn brief(value: &Value) -> String {
    let text = show(value);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn refusal(failure: &Failure) -> String {
    let text = match (failure.errors.first(), failure.problem) {
        (Some(error), _) => error.to_string(),
        (None, Problem::Mistake) => format!("Terraform refuses it, since {}", failure.finding),
        (None, _) => failure.to_string(),
    };
    Vec::from_iter(text.lines().filter(|line| !line.is_empty())).join("\n     ")
}

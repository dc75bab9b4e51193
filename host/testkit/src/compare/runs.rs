//! Runs one configuration under two releases, and says what differs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tfwasm_lifecycle::Guest;
use tfwasm_value::Value;
use tfwasm_value::schema::{Attribute, Kind};

use super::Impact;
use super::remembering::remembering;
use super::schemas::is_known_later;
use crate::generate::{SECRET, Target};
use crate::hcl::{Expr, show};
use crate::{Action, Applied, Cli, Failure, Player, Problem, output};

/// Of a value in an outcome, in characters.
const SHOWN: usize = 200;

/// A name is that of a result.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aspect {
    Refusal,
    State,
    Lost(String),
    Value,
    Drawn(String),
    Unplanned(String),
    Edit,
    Import,
    Rollback,
}

impl Aspect {
    pub fn meaning(&self) -> (Impact, String) {
        let summary = match self {
            Self::Refusal => "a configuration is now refused",
            Self::State => "a stored resource does not stay as it is",
            Self::Lost(name) => &format!("the upgrade loses the stored value of `{name}`"),
            Self::Value => "the same input gives another value",
            Self::Drawn(name) => &format!("the same entropy gives another `{name}`"),
            Self::Unplanned(name) => &format!("`{name}` was known in the plan, and no longer is"),
            Self::Edit => "an edit has another effect",
            Self::Import => "an import gives another state",
            Self::Rollback => "the old release does not keep what the new one stored",
        };
        let is_rollback = *self == Self::Rollback;
        (
            if is_rollback {
                Impact::Rollback
            } else {
                Impact::Breaks
            },
            summary.to_owned(),
        )
    }
}

#[derive(Clone)]
pub(super) struct Difference {
    pub aspect: Aspect,
    pub outcomes: [String; 2],
}

fn differ(aspect: Aspect, outcomes: [impl ToString; 2]) -> Difference {
    let outcomes = outcomes.map(|it| it.to_string());
    Difference { aspect, outcomes }
}

/// What one input came to.
pub(super) struct Run {
    /// The old release's value and what differs, or why the old release did not take the input.
    pub outcome: Result<(Value, Vec<Difference>), Problem>,
    pub fuel: u64,
}

#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub guests: [Arc<dyn Guest>; 2],
    pub old: Target<'a>,
    pub new: Option<Target<'a>>,
}

impl Pair<'_> {
    /// With `earlier`, the input is an edit of that.
    pub fn run(&self, earlier: Option<&Expr>, input: &Expr) -> Run {
        let guests = self.guests.each_ref().map(remembering);
        output::take_fuel();
        let outcome = Self { guests, ..*self }.differences(earlier, input);
        output::clear();
        Run {
            outcome: outcome.map_err(|failure| failure.problem),
            fuel: output::take_fuel(),
        }
    }

    fn differences(
        &self,
        earlier: Option<&Expr>,
        input: &Expr,
    ) -> Result<(Value, Vec<Difference>), Failure> {
        let (old_player, old) = self.play(0, earlier, input)?;
        let (new_player, new) = match self.play(1, earlier, input) {
            Ok(played) => played,
            Err(failure) => {
                return Ok((
                    old.state,
                    vec![differ(Aspect::Refusal, ["accepted", &refusal(&failure)])],
                ));
            }
        };
        let (config, mut found, mut fixed) = (input.at_apply(), Vec::new(), Vec::new());
        for (name, was, is) in self.attributes() {
            let pair = [&old, &new].map(|it| it.state.get(name));
            let is_drawn = |a: &Attribute| a.any(&Attribute::is_random) && !self.is_seeded(&config);
            if is_other(was, is, pair) && is_drawn(was) {
                found.push(differ(
                    Aspect::Drawn(name.to_owned()),
                    pair.map(|it| format!("{name} = {}", brief(it))),
                ));
            } else if is_other(was, is, pair) {
                fixed.push(name);
            }
            if old.planned.get(name).is_known()
                && !new.planned.get(name).is_known()
                && !is_known_later(was, is)
                && old.action == new.action
            {
                found.push(differ(
                    Aspect::Unplanned(name.to_owned()),
                    ["known in the plan", "known after apply"],
                ));
            }
        }
        let values = match self.old {
            Target::Function(..) => {
                (old.state != new.state).then(|| [&old.state, &new.state].map(brief))
            }
            Target::Type(_) => listed(&fixed, [&old.state, &new.state]),
        };
        if old.action != new.action {
            return Ok((
                old.state,
                vec![differ(Aspect::Edit, [old.action, new.action])],
            ));
        }
        found.extend(values.map(|it| differ(earlier.map_or(Aspect::Value, |_| Aspect::Edit), it)));
        if earlier.is_some() || self.old.managed().is_none() {
            return Ok((old.state, found));
        }
        // One that is due, for instance, stays under no release.
        let stays = |side| {
            let played = self.play(side, None, input);
            played.is_ok_and(|(player, it)| {
                self.effect(&it.state, &self.hand_over(player, side, &config))
                    .is_none()
            })
        };
        let forward = self.hand_over(old_player, 1, &config);
        found.extend(
            forward
                .iter()
                .flat_map(|it| self.lost(&old.state, &it.state)),
        );
        if let Some(effect) = self.effect(&old.state, &forward).filter(|_| stays(0)) {
            found.push(differ(Aspect::State, ["no changes", &effect]));
        }
        let back = self.hand_over(new_player, 0, &config);
        if let Some(effect) = self.effect(&new.state, &back).filter(|_| stays(1)) {
            found.push(differ(Aspect::Rollback, [&effect, "no changes"]));
        }
        Ok((old.state, found))
    }

    pub fn import(&self, id: &str) -> Option<Difference> {
        let import = |side| {
            let mut player = self.player(side)?;
            // An id may hold a date, which was in the past when it was written.
            player.wait(Duration::from_hours(20 * 365 * 24));
            let state = player.import(self.old.managed().map_or("", |it| &it.name), id)?;
            player.unseal(&state)
        };
        let outcomes = match (import(0).ok()?, import(1)) {
            (_, Err(failure)) => ["accepted".to_owned(), refusal(&failure)],
            (old, Ok(new)) => self.changed(&old, &new)?,
        };
        Some(differ(Aspect::Import, outcomes))
    }

    /// Both releases get the old one's settings, and the same entropy and clock.
    fn player(&self, side: usize) -> Result<Player, Failure> {
        let mut player = Player::new(self.guests[0].clone(), Cli::Dropping).secret(SECRET);
        player.switch(&self.guests[side]).map(|()| player)
    }

    fn play(
        &self,
        side: usize,
        earlier: Option<&Expr>,
        input: &Expr,
    ) -> Result<(Player, Applied), Failure> {
        let mut player = self.player(side)?;
        if let Some(earlier) = earlier {
            self.old.run(&mut player, earlier, false)?;
        }
        let applied = self.old.play(&mut player, input, false)?;
        Ok((player, applied))
    }

    /// Applies the same configuration with that side's release.
    fn hand_over(
        &self,
        mut player: Player,
        side: usize,
        config: &Value,
    ) -> Result<Applied, Failure> {
        player.switch(&self.guests[side])?;
        self.old.play(&mut player, &config.into(), false)
    }

    /// What has become of a stored resource, unless it stays as it is.
    fn effect(&self, stored: &Value, applied: &Result<Applied, Failure>) -> Option<String> {
        let applied = match applied {
            Ok(applied) => applied,
            Err(failure) => return Some(refusal(failure)),
        };
        let changed = self
            .changed(stored, &applied.state)
            .map(|[old, new]| format!("{old} becomes {new}"));
        match (applied.action, changed) {
            (Action::NoOp, None) => None,
            (Action::NoOp, Some(changed)) => Some(format!("no changes are planned, yet {changed}")),
            (action, None) => Some(format!("the plan is to {action} it")),
            (action, Some(changed)) => Some(format!("the plan is to {action} it, and {changed}")),
        }
    }

    /// A stored attribute may gain a value that it lacked.
    fn changed(&self, old: &Value, new: &Value) -> Option<[String; 2]> {
        let changed = self.attributes().filter(|(name, was, is)| {
            !old.get(name).is_null() && is_other(was, is, [old.get(name), new.get(name)])
        });
        listed(&Vec::from_iter(changed.map(|(name, ..)| name)), [old, new])
    }

    /// The results that have no place of the same name and type, and whose values are in no other.
    fn lost(&self, stored: &Value, upgraded: &Value) -> Vec<Difference> {
        let (Some(old), Some(new)) = (self.old.managed(), self.new.and_then(Target::managed))
        else {
            return Vec::new();
        };
        let mut kept = BTreeSet::new();
        leaves(upgraded, &mut kept);
        let is_lost = |(name, was): &(&String, &Attribute)| {
            let mut held = BTreeSet::new();
            leaves(stored.get(name), &mut held);
            let has_place =
                (new.opened().block.attributes.get(*name)).is_some_and(|is| is.ty == was.ty);
            was.any(&Attribute::is_result) && !has_place && !held.is_subset(&kept)
        };
        let lost = old.opened().block.attributes.iter().filter(is_lost);
        let outcomes = |name: &str| {
            [
                format!("{name} = {}", brief(stored.get(name))),
                "no attribute holds it".to_owned(),
            ]
        };
        lost.map(|(name, _)| differ(Aspect::Lost(name.clone()), outcomes(name)))
            .collect()
    }

    /// Those that both releases have.
    fn attributes(&self) -> impl Iterator<Item = (&str, &Attribute, &Attribute)> {
        let both = match (self.old, self.new) {
            (Target::Type(was), Some(Target::Type(is))) => {
                Some([was, is].map(|it| &it.opened().block.attributes))
            }
            _ => None,
        };
        both.into_iter().flat_map(|[was, is]| {
            was.iter()
                .filter_map(|(name, was)| Some((&**name, was, is.get(name)?)))
        })
    }

    fn is_seeded(&self, config: &Value) -> bool {
        matches!(self.old, Target::Type(it) if it.kind == Kind::DataSource || !it.seed_in(config).is_null())
    }
}

/// The schemas tell of another type.
fn is_other(was: &Attribute, is: &Attribute, [old, new]: [&Value; 2]) -> bool {
    (was.ty == is.ty || was.nested.is_some()) && !agree(old, new, was.nested.is_some())
}

fn listed(names: &[&str], objects: [&Value; 2]) -> Option<[String; 2]> {
    let list = |object: &Value| {
        Vec::from_iter(
            names
                .iter()
                .map(|name| format!("{name} = {}", brief(object.get(name)))),
        )
    };
    (!names.is_empty()).then(|| objects.map(|object| list(object).join(", ")))
}

/// As text, since an upgrade may turn a number into a string.
fn leaves(value: &Value, all: &mut BTreeSet<String>) {
    match value.bare() {
        Value::Null => {}
        Value::String(text) => drop(all.insert(text.into())),
        Value::Map(fields) => fields.values().for_each(|it| leaves(it, all)),
        Value::List(items) | Value::Set(items) => items.iter().for_each(|it| leaves(it, all)),
        other => drop(all.insert(show(other))),
    }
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

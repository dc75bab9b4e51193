//! Changes one element of a valid input at a time, to each awkward value.
//!
//! A guest that checks its arguments refuses most random inputs before it reaches the one element
//! that would crash it. Nothing here depends on the seed, so every run finds such a crash.

use std::collections::BTreeSet;

use tfwasm_value::Value;
use tfwasm_value::schema::Bounds;

use super::choices::Choices;
use super::pools::{AWKWARD_TEXT, awkward_numbers};
use super::scenario::Scenario;
use super::values::{Generator, Odds, written};
use super::{Exploration, Target};
use crate::Problem;
use crate::hcl::Expr;

pub(super) const BASES: usize = 8;
/// Of a list, since its further elements are seldom read in another way.
const ELEMENTS: usize = 3;

impl Exploration<'_> {
    /// Says whether the guest accepted any input.
    pub(super) fn sweep(&self) -> Result<bool, String> {
        let (mut swept, mut accepts) = (BTreeSet::new(), false);
        for base in (0..BASES).map(|number| self.base(number)) {
            let mut new = variants(&base, "");
            new.retain(|(place, _)| !swept.contains(place) && !self.target.is_exempt(place));
            if (accepts && new.is_empty()) || !self.is_accepted(base)? {
                continue;
            }
            accepts = true;
            for (place, variant) in new {
                (self.tick)(&format!("awkward values for {}", &place[1..]));
                swept.insert(place);
                self.is_accepted(variant)?;
            }
        }
        Ok(accepts)
    }

    /// An input in which each argument that has examples is one of them.
    pub(super) fn base(&self, number: usize) -> Expr {
        let mut input = self.target.input(&mut Generator {
            choices: &mut Choices::random(format!("sweep/{number}")),
            odds: Odds {
                set: [100, 30, 0, 60][number % 4],
                awkward: 0,
                unknown: 0,
            },
            step: 0,
        });
        let pick = |examples: &[Value]| examples.get((number / 2) % examples.len().max(1)).cloned();
        match (self.target, &mut input) {
            (Target::Type(schema), Expr::Object(arguments)) => {
                for (name, attribute) in &schema.block.attributes {
                    if let Some((argument, example)) =
                        arguments.get_mut(name).zip(pick(&attribute.examples))
                    {
                        *argument = written(attribute, &example);
                    }
                }
            }
            (Target::Function(function, _), Expr::List(arguments)) => {
                for (argument, parameter) in arguments.iter_mut().zip(&function.parameters) {
                    if let Some(example) = pick(&parameter.examples) {
                        *argument = Expr::from(&example);
                    }
                }
            }
            _ => {}
        }
        input
    }

    fn is_accepted(&self, input: Expr) -> Result<bool, String> {
        match Scenario::once(input).play(self.guest, self.target, &self.label("sweep")) {
            Ok(tally) => Ok(tally.accepted > 0),
            // No configuration can hold a null in the place of a block.
            Err(caught) if caught.failure.problem == Problem::Mistake => Ok(false),
            Err(caught) => Err(self.describe(&caught)),
        }
    }
}

/// What to put in the place of a part.
pub(crate) fn awkward(part: &Expr) -> Vec<Expr> {
    let values = match part {
        Expr::Plain(Value::String(_)) => AWKWARD_TEXT.map(Value::from).into(),
        Expr::Plain(Value::Number(_)) => awkward_numbers(&Bounds::default()),
        Expr::List(_) => vec![Value::list([])],
        Expr::Object(_) => vec![Value::Map(Default::default())],
        _ => Vec::new(),
    };
    [Value::Null]
        .iter()
        .chain(&values)
        .map(Expr::from)
        .collect()
}

/// Each input that differs from this one in a single part, with the place of that part.
fn variants(expr: &Expr, place: &str) -> Vec<(String, Expr)> {
    let own = awkward(expr).into_iter().filter(|_| !place.is_empty());
    let mut all = Vec::from_iter(own.map(|value| (place.to_owned(), value)));
    let mut within = |name: &str, part: &Expr, rebuild: &dyn Fn(Expr) -> Expr| {
        let parts = variants(part, &format!("{place}/{name}")).into_iter();
        all.extend(parts.map(|(place, part)| (place, rebuild(part))));
    };
    let most = if place.is_empty() {
        usize::MAX
    } else {
        ELEMENTS
    };
    match expr {
        Expr::List(items) => {
            for (index, item) in items.iter().enumerate().take(most) {
                within(&index.to_string(), item, &|part| {
                    Expr::List([&items[..index], &[part], &items[index + 1..]].concat())
                });
            }
        }
        Expr::Object(fields) => {
            for (name, field) in fields {
                within(name, field, &|part| {
                    Expr::Object(
                        fields
                            .clone()
                            .into_iter()
                            .chain([(name.clone(), part)])
                            .collect(),
                    )
                });
            }
        }
        Expr::Blocks(nesting, inner) => {
            within("", inner, &|part| Expr::Blocks(*nesting, Box::new(part)))
        }
        _ => {}
    }
    all
}

//! Turns a guest's answer into a state that Terraform will accept, or names the rule it breaks.

use std::collections::BTreeMap;

use tfwasm_value::schema::{Attribute, Nested, Nesting};
use tfwasm_value::{
    Attributes, Step, Value, ValueError, check_consistent, check_storable, conform,
};

use super::draft::{Item, Slot};
use super::walk::{assemble, elements, with_inner_defaults};
use super::{Draft, SemanticEquality};

/// How much of what is open may be known.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Knowledge {
    /// An argument is unknown.
    Nothing,
    /// There is no seed yet.
    Seedless,
    AllButCostly,
    /// Nothing may stay unknown.
    Everything,
}

#[derive(Clone, Copy)]
struct Checker<'s> {
    knowledge: Knowledge,
    equality: &'s SemanticEquality<'s>,
}

impl Draft<'_> {
    /// `answer` holds the top-level attributes that the guest sets, not yet conformed.
    pub fn accept(
        &self,
        answer: Value,
        knowledge: Knowledge,
        equality: &SemanticEquality<'_>,
    ) -> Result<Value, ValueError> {
        let mut fields = match answer {
            Value::Null => Attributes::default(),
            other => mapping(other)?,
        };
        let checker = Checker {
            knowledge,
            equality,
        };
        let mut state = Vec::new();
        for (name, attribute, slot) in &self.slots {
            let value = fields
                .remove(name)
                .map_or_else(|| Ok(slot.proposed()), |v| conform(v, &attribute.ty));
            let value = value.and_then(|value| checker.slot(attribute, slot, &value));
            state.push((*name, value.map_err(|error| error.in_attribute(name))?));
        }
        match fields.keys().next() {
            Some(name) => Err(ValueError::new("is not in the schema").in_attribute(name)),
            None => Ok(Value::object(state)),
        }
    }
}

impl Checker<'_> {
    fn slot(
        self,
        attribute: &Attribute,
        slot: &Slot<'_>,
        answer: &Value,
    ) -> Result<Value, ValueError> {
        let broken = |rule: &str| Err(ValueError::new(rule));
        match *slot {
            Slot::Kept(kept) => Ok(kept.clone()),
            Slot::Open => self.result(attribute, answer),
            Slot::Keyed(ref elements) => match self.result(attribute, answer) {
                _ if elements.is_known() && answer.is_unknown() => Ok(elements.clone()),
                _ if !answer.is_unknown() && check_consistent(elements, answer).is_err() => broken(
                    "must have the keys of the argument that it is keyed by, and keep each element \
                     whose inputs have not changed",
                ),
                Ok(Value::Unknown) => Ok(elements.clone()),
                shown => shown,
            },
            Slot::WriteOnly(written) if answer.is_null() || answer == written => Ok(Value::Null),
            Slot::WriteOnly(_) => broken("is write-only, so it must be null"),
            Slot::Given { value, written, .. } if same(answer, value) || same(answer, written) => {
                Ok(value.clone())
            }
            Slot::Given { written, .. } if written.is_null() => {
                broken("is not configured and not computed, so it must be null")
            }
            Slot::Given { written, .. } if !written.is_known() => {
                broken("is not yet known in the configuration, so it must be left as it is")
            }
            Slot::Given { prior, .. } if same(answer, prior) && !prior.is_null() => {
                Ok(prior.clone())
            }
            Slot::Given { .. } => broken(
                "must be the configured value, or the prior one. To accept other spellings, \
                 declare `normalize` on a primitive attribute",
            ),
            Slot::Nested {
                nested,
                ref items,
                prior,
            } => match self.nested(nested, items, answer) {
                // Terraform lets a whole attribute keep its prior value, but not a block.
                Err(_) if answer == prior && !prior.is_null() && !nested.is_block => {
                    Ok(prior.clone())
                }
                accepted => accepted,
            },
        }
    }

    fn result(self, attribute: &Attribute, answer: &Value) -> Result<Value, ValueError> {
        let costly = attribute.is_costly();
        let shown = match self.knowledge {
            Knowledge::Nothing => false,
            Knowledge::Seedless => !attribute.is_random() && !costly,
            Knowledge::AllButCostly => !costly,
            Knowledge::Everything => true,
        };
        if self.knowledge == Knowledge::Everything && !answer.is_known() {
            return Err(ValueError::new(
                "must be known at apply, but the guest did not compute it",
            ));
        }
        check_storable(answer)?;
        Ok(if shown {
            with_inner_defaults(attribute, answer)
        } else {
            Value::Unknown
        })
    }

    fn nested(
        self,
        nested: &Nested,
        items: &[(Option<Step>, Item<'_>)],
        answer: &Value,
    ) -> Result<Value, ValueError> {
        if answer.is_null() && items.is_empty() && nested.is_block {
            return Err(ValueError::new(
                "must be empty where there are no blocks, not null",
            ));
        }
        if answer.is_null() || answer.is_unknown() {
            return Err(ValueError::new(format!(
                "is configured, so it cannot be {}",
                answer.kind()
            )));
        }
        if nested.nesting == Nesting::Set {
            return self.set(nested, items, answer.elements());
        }
        let answers = elements(nested, answer);
        if !answers
            .iter()
            .map(|(step, _)| step)
            .eq(items.iter().map(|(step, _)| step))
        {
            return Err(ValueError::new(match nested.nesting {
                Nesting::Map => "must have the configured keys".to_owned(),
                _ => format!(
                    "must have the {} configured elements, not {}",
                    items.len(),
                    answers.len()
                ),
            }));
        }
        let accepted = items
            .iter()
            .zip(answers)
            .map(
                |((_, item), (step, answer))| match self.item(item, answer) {
                    Ok(value) => Ok((step, value)),
                    Err(error) => Err(step.into_iter().fold(error, ValueError::under)),
                },
            );
        Ok(assemble(
            nested.nesting,
            accepted.collect::<Result<Vec<_>, _>>()?.into_iter(),
        ))
    }

    fn item(self, item: &Item<'_>, answer: &Value) -> Result<Value, ValueError> {
        match (item, answer) {
            (Item::Object(draft), Value::Map(_)) => {
                let fields = draft.slots.iter().map(|(name, attribute, slot)| {
                    let value = self.slot(attribute, slot, answer.get(name));
                    Ok((
                        (*name).to_owned(),
                        value.map_err(|error| error.in_attribute(name))?,
                    ))
                });
                let fields = fields.collect::<Result<_, _>>();
                fields.map(|fields| answer.or_changed(Value::Map(fields)))
            }
            (Item::Other(written), _) if *written == answer => Ok(answer.clone()),
            _ => Err(ValueError::new(
                "must be null or unknown exactly when it is in the configuration",
            )),
        }
    }

    /// Elements match by their arguments, both ways, never by position.
    fn set(
        self,
        nested: &Nested,
        items: &[(Option<Step>, Item<'_>)],
        answers: &[Value],
    ) -> Result<Value, ValueError> {
        let identity = |element: &Value| self.equality.identity(&nested.block, element);
        let mut unclaimed = BTreeMap::<Value, Vec<&Value>>::new();
        answers
            .iter()
            .for_each(|answer| unclaimed.entry(identity(answer)).or_default().push(answer));
        let mut accepted = Vec::new();
        // Where elements share an identity, the one that leaves the guest least to say goes first.
        let mut items: Vec<_> = items
            .iter()
            .map(|(_, item)| (item, item.proposed()))
            .collect();
        items.sort_by_cached_key(|(_, proposed)| count_unknowns(proposed));
        for (item, proposed) in items {
            let candidates = unclaimed.entry(identity(&proposed)).or_default();
            candidates.sort_by_cached_key(|answer| check_consistent(&proposed, answer).is_err());
            let mut outcome = Err(ValueError::new(
                "must hold each configured element as it is written, but one is rewritten or \
                 missing. To accept other spellings, declare `normalize` on a primitive attribute",
            ));
            for index in 0..candidates.len() {
                outcome = self.item(item, candidates[index]);
                if outcome.is_ok() {
                    candidates.remove(index);
                    break;
                }
            }
            accepted.push(outcome?);
        }
        if unclaimed.values().any(|candidates| !candidates.is_empty()) {
            return Err(ValueError::new("has an element that is not configured"));
        }
        Ok(Value::set(accepted))
    }
}

pub(crate) fn mapping(answer: Value) -> Result<Attributes, ValueError> {
    match answer {
        Value::Map(fields) => Ok(fields),
        other => Err(ValueError::new(format!(
            "must be a mapping, but is {}",
            other.kind()
        ))),
    }
}

fn count_unknowns(value: &Value) -> usize {
    match value {
        Value::List(items) | Value::Set(items) => items.iter().map(count_unknowns).sum(),
        Value::Map(fields) => fields.values().map(count_unknowns).sum(),
        other => usize::from(other.is_unknown()),
    }
}

/// A guest that echoes a dynamic argument need not repeat its type.
fn same(answer: &Value, expected: &Value) -> bool {
    answer.bare() == expected.bare()
}

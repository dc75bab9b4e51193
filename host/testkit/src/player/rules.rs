//! The checks that Terraform's core makes of a provider's answers.
//!
//! The host means to let no answer through that fails them. They are made again here, from core's
//! side, so that a test also holds the host to account.

use tfwasm_lifecycle::Planned;
use tfwasm_value::schema::{Attribute, Block, Nested, Nesting, Resource};
use tfwasm_value::walk::elements;
use tfwasm_value::{Step, Value, ValueError, conform, json};

use super::Action;

type Checked = Result<(), ValueError>;

fn demand(holds: bool, rule: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| ValueError::new(rule))
}

pub(super) fn check_plan(
    schema: &Resource,
    prior: &Value,
    config: &Value,
    planned: &Value,
) -> Checked {
    check_object(schema, planned)?;
    check_block(&schema.block, prior, config, planned)
}

pub(super) fn check_state(schema: &Resource, state: &Value) -> Checked {
    check_object(schema, state)?;
    json::encode(state).map(drop)
}

pub(super) fn check_kept(schema: &Resource, planned: &Value, actual: &Value) -> Checked {
    check_compatible(planned, actual).map_err(|error| ValueError {
        path: error.path.within(&schema.ty).0,
        ..error
    })
}

/// Core's rule for a later value: it may only fill in unknowns.
fn check_compatible(planned: &Value, actual: &Value) -> Checked {
    let fits = |planned, actual| check_compatible(planned, actual).is_ok();
    let within = |step: Step, planned: &Value| {
        let actual = actual.at(std::slice::from_ref(&step));
        let actual = actual.ok_or_else(|| ValueError::new("was in the plan, and is gone"));
        actual
            .and_then(|actual| check_compatible(planned, actual))
            .map_err(|error| error.under(step))
    };
    let is_kept = match (planned, actual) {
        (Value::Dynamic(planned), Value::Dynamic(actual)) => {
            return {
                demand(
                    planned.0.admits(&actual.0),
                    "has another type than in the plan",
                )?;
                check_compatible(&planned.1, &actual.1)
            };
        }
        _ if planned.is_unknown() || planned.bare() == actual.bare() => true,
        (Value::List(before), Value::List(after)) => {
            (0..)
                .zip(before)
                .try_for_each(|(index, item)| within(Step::Index(index), item))?;
            before.len() == after.len()
        }
        (Value::Map(before), Value::Map(after)) => {
            before
                .iter()
                .try_for_each(|(key, item)| within(Step::Key(key.to_owned()), item))?;
            before.len() == after.len()
        }
        // Elements match by value, both ways, and may merge.
        (Value::Set(before), Value::Set(after)) => {
            after.len() <= before.len()
                && before
                    .iter()
                    .all(|old| after.iter().any(|new| fits(old, new)))
                && after
                    .iter()
                    .all(|new| before.iter().any(|old| fits(old, new)))
        }
        _ => false,
    };
    demand(is_kept, "was known in the plan, and has changed")
}

fn check_object(schema: &Resource, object: &Value) -> Checked {
    let conformed = conform(object.clone(), &schema.ty)?;
    demand(
        object.as_map().is_some() && conformed == *object,
        "is not an object of the schema's type",
    )?;
    demand(
        !sets_write_only(&schema.block, object),
        "holds a write-only attribute that is not null",
    )
}

fn check_block(block: &Block, prior: &Value, config: &Value, planned: &Value) -> Checked {
    block.attributes.iter().try_for_each(|(name, attribute)| {
        check_attribute(
            attribute,
            prior.get(name),
            config.get(name),
            planned.get(name),
        )
        .map_err(|error| error.in_attribute(name))
    })
}

fn check_attribute(
    attribute: &Attribute,
    prior: &Value,
    config: &Value,
    planned: &Value,
) -> Checked {
    let keeps_prior = planned == prior && !prior.is_null() && !config.is_null();
    if planned == config
        || (keeps_prior && !attribute.is_block())
        || attribute.is_write_only()
        || (attribute.is_computed() && config.is_null())
    {
        return Ok(());
    }
    demand(
        !config.is_null(),
        "is not configured and not computed, but has a planned value",
    )?;
    match &attribute.nested {
        Some(nested) if !config.is_unknown() => check_nested(nested, prior, config, planned),
        _ => demand(
            false,
            "is planned as neither its configured nor its prior value",
        ),
    }
}

fn check_nested(nested: &Nested, prior: &Value, config: &Value, planned: &Value) -> Checked {
    demand(
        !planned.is_null() && !planned.is_unknown(),
        "is configured, but is planned as null or unknown",
    )?;
    let (wanted, given) = (elements(nested, config), elements(nested, planned));
    if nested.nesting == Nesting::Set {
        // Elements cannot be paired up. Those with unknowns may yet merge, but none can appear.
        let fits =
            given.len() == wanted.len() || (given.len() > wanted.len() && !planned.is_known());
        return demand(
            fits || nested.is_block || !config.is_known(),
            "has another count in the plan than in the configuration",
        );
    }
    demand(
        (wanted.iter().map(|(step, _)| step)).eq(given.iter().map(|(step, _)| step)),
        "has other elements in the plan than in the configuration",
    )?;
    let mut pairs = wanted.into_iter().zip(given);
    pairs.try_for_each(|((step, config), (_, planned))| {
        let prior = prior.at(step.as_slice()).unwrap_or(&Value::Null);
        check_block(&nested.block, prior, config, planned)
            .map_err(|error| step.into_iter().fold(error, ValueError::under))
    })
}

pub(super) fn sets_write_only(block: &Block, object: &Value) -> bool {
    block.attributes.iter().any(|(name, attribute)| {
        let value = object.get(name);
        let within = |nested: &Nested| {
            (elements(nested, value).iter()).any(|(_, item)| sets_write_only(&nested.block, item))
        };
        (attribute.is_write_only() && !value.is_null())
            || attribute.nested.as_ref().is_some_and(within)
    })
}

/// A replace path counts only if the value there changes, or is write-only.
pub(super) fn action(
    schema: &Resource,
    prior: &Value,
    planned: &Planned,
    forced: bool,
) -> Result<Action, ValueError> {
    if prior.is_null() {
        return Ok(Action::Create);
    }
    let mut replaces = forced;
    for path in &planned.replace {
        let (old, new) = (prior.at(&path.0), planned.state.at(&path.0));
        if old.is_none() && new.is_none() {
            return Err(ValueError {
                path: path.clone(),
                problem: "is a replace path, but does not exist".to_owned(),
            });
        }
        replaces |= old.unwrap_or(&Value::Null) != new.unwrap_or(&Value::Null)
            || schema.block.is_write_only(&path.0);
    }
    Ok(if replaces {
        Action::Replace
    } else if planned.state == *prior {
        Action::NoOp
    } else {
        Action::Update
    })
}

/// Names the attributes in which two objects differ, if there are any.
pub(super) fn differences(before: &Value, after: &Value) -> Option<String> {
    let names: Vec<String> = (before.as_map()?.iter())
        .filter(|(name, value)| after.get(name) != *value)
        .map(|(name, _)| format!("`{name}`"))
        .collect();
    (!names.is_empty()).then(|| names.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_value_may_only_fill_in_unknowns() {
        let [a, b, open] = ["a".into(), "b".into(), Value::Unknown];
        let list = |items: &[&Value]| Value::List(items.iter().copied().cloned().collect());
        let set = |items: &[&Value]| Value::set(list(items).elements().to_vec());
        let map = |key: &str, item: &Value| Value::object([(key, item.clone())]);
        for (planned, actual, fits) in [
            (open.clone(), Value::Null, true),
            (Value::Null, a.clone(), false),
            (a.clone(), open.clone(), false),
            (list(&[&a, &open]), list(&[&a, &b]), true),
            (list(&[&a, &open]), list(&[&b, &a]), false),
            (list(&[&open]), list(&[&a, &b]), false),
            (map("k", &open), map("k", &a), true),
            (map("k", &open), map("l", &a), false),
            (set(&[&a, &open]), set(&[&a]), true),
            (set(&[&a, &open]), set(&[&b]), false),
            (set(&[&open]), set(&[&a, &b]), false),
        ] {
            assert_eq!(
                check_compatible(&planned, &actual).is_ok(),
                fits,
                "{planned:?} {actual:?}"
            );
        }
    }
}

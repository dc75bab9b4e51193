//! Plans a change to an existing object. The guest has the last word on whether it is a replace.

use tfwasm_value::schema::{OnChange, Resource};
use tfwasm_value::{Path, Step, Value, ValueError};

use super::plan_create::{derived_results, warn_of_new_object};
use super::{Computation, Operation};
use crate::Seed;
use crate::decide::{Facts, missing_secret};
use crate::diagnostic::Outcome;
use crate::rotation::{self, Parting};
use crate::seed::Derivation;
use crate::state::{Draft, Follows, SemanticEquality, is_unknown_at};

/// The configuration and the prior state, with their defaults.
pub(super) struct Update<'a> {
    pub filled: &'a Value,
    pub prior: &'a Value,
    pub equality: &'a SemanticEquality<'a>,
}

/// Gives the planned state and the replace paths. `seed` becomes the one to store.
pub(super) fn update(
    op: &mut Operation<'_>,
    facts: &Facts<'_>,
    update: &Update<'_>,
    seed: &mut Option<Seed>,
    mut replace: Vec<Path>,
) -> Outcome<(Value, Vec<Path>)> {
    let (schema, config) = (op.schema, facts.config);
    let Update {
        filled,
        prior,
        equality,
    } = *update;
    let expiry = schema
        .expiry()
        .filter(|_| facts.stored.expired_ms.is_some());
    let expired_ms = facts
        .stored
        .expired_ms
        .filter(|_| matches!(expiry, Some((_, OnChange::Update))));
    let follows = expired_ms.map_or(Follows::Reopen, |_| Follows::ReopenAll);
    let (mut state, asked) = op.compute(&Computation {
        config,
        prior,
        draft: &Draft::new(&schema.block, filled, prior, equality, follows),
        equality,
        seed: seed.as_ref(),
        applying: false,
        replace: &replace,
        expired_ms,
    })?;

    // A guest cannot know what it would say of an unknown, and the action must hold at apply.
    replace.retain(|path| is_unknown_at(config, path));
    replace.extend(asked);
    if let Some((moment, OnChange::Replace)) = expiry {
        // Terraform heeds only a path whose value changes.
        state.put(moment, Value::Unknown);
        replace.push(Path::attribute(moment));
    }
    let replace = op.enforce(changed_paths(schema, replace, facts.prior, &state))?;
    if replace.is_empty() && expired_ms.is_some() {
        op.refuse_if_expired(&state, expired_ms)?;
    }
    if !replace.is_empty() {
        op.report.extend(rotation::uncertain_replace(
            schema,
            facts.stored,
            &replace,
            config,
        ));
        warn_of_new_object(op, facts, facts.stored.seed.as_ref());
    } else if let Some(parting) = Parting::of_update(schema, prior, config) {
        match (op.derivation(config), parting) {
            (Derivation::MissingSecret, Parting::SeedAdded) => {
                return Err(op.fail(missing_secret(schema)));
            }
            (Derivation::MissingSecret | Derivation::Pending, Parting::SecretKept) => {}
            // It gives the very same value, as after a lost state was imported again.
            (Derivation::Ready(derived), _)
                if seed.as_ref() == Some(&derived) || reproduces(op, config, &derived, &state) =>
            {
                *seed = Some(derived);
            }
            _ => op.report.add(parting.warning(schema)),
        }
    }
    Ok((state, replace))
}

fn reproduces(op: &Operation<'_>, config: &Value, seed: &Seed, planned: &Value) -> bool {
    let kept = rotation::results_digest(op.schema, planned);
    kept.is_some() && kept == derived_results(op, config, seed)
}

/// Checks that replace paths exist, and keeps those that changed or are write-only, as Terraform does.
fn changed_paths(
    schema: &Resource,
    asked: Vec<Path>,
    prior: &Value,
    planned: &Value,
) -> Result<Vec<Path>, ValueError> {
    let mut paths = Vec::new();
    for path in asked {
        let (typed, _) = path.within(&schema.ty);
        let (old, new) = (prior.at(&path.0), planned.at(&path.0));
        if typed.0.is_empty() || (old.is_none() && new.is_none()) {
            let shown = path
                .0
                .get(typed.0.len())
                .map_or(typed.clone(), |step| match step {
                    Step::Attribute(name) | Step::Key(name) => typed.join_attribute(name),
                    index => typed.join(index.clone()),
                });
            return Err(ValueError {
                path: shown,
                problem: "is a replace path, but does not exist".to_owned(),
            });
        }
        if old != new || schema.block.is_write_only(&typed.0) {
            paths.push(typed);
        }
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

//! Plans a new object, alone or as the further call of a replace.

use tfwasm_value::Value;

use super::Operation;
use crate::decide::{Facts, late_refusal};
use crate::diagnostic::Outcome;
use crate::seed::Derivation;
use crate::{Private, Seed, rotation};

/// In a replace, `old` is what the first call returned.
pub(super) fn create(
    op: &mut Operation<'_>,
    facts: &Facts<'_>,
    old: &Private,
    seed: Option<&Seed>,
) -> Outcome<Value> {
    let (schema, config) = (op.schema, facts.config);
    op.check_limits(config, &Value::Null)?;
    let state = op.create(config, seed, false)?;
    check_as_if_known(op, config)?;
    check_expiry(op, config, &state, seed)?;
    if old.replaced.old_secret.is_none() {
        warn_of_new_object(op, facts, None);
        return Ok(state);
    }
    let derivation = op.derivation(config);
    let new_secret = match &derivation {
        Derivation::Ready(derived) => derived_results(op, config, derived),
        _ => None,
    };
    op.heed(rotation::of_replace(old, &derivation, new_secret.as_deref()).error(schema, config))?;
    Ok(state)
}

/// `own` is the seed of the object that this one replaces.
pub(super) fn warn_of_new_object(op: &mut Operation<'_>, facts: &Facts<'_>, own: Option<&Seed>) {
    op.report.extend(late_refusal(facts));
    if op.schema.secret
        && let Derivation::Ready(derived) = op.derivation(facts.config)
        && own != Some(&derived)
    {
        op.report
            .extend(op.phase.seeds.meet(op.schema, &derived, true));
    }
}

/// The digest of what a create would give. A live value may be one that can no longer be created, so
/// a refusal is no error here.
pub(super) fn derived_results(op: &Operation<'_>, config: &Value, seed: &Seed) -> Option<String> {
    let (mut trial, schema) = (op.trial(), op.schema);
    let in_full = schema.secret
        && config.is_known()
        && op.settings.is_known()
        && !rotation::has_cheap_result(schema);
    trial.check_limits(config, &Value::Null).ok()?;
    rotation::results_digest(schema, &trial.create(config, Some(seed), in_full).ok()?)
}

/// A result that waits for apply is tried with the present time, so that the refusal is in the plan.
fn check_expiry(
    op: &mut Operation<'_>,
    config: &Value,
    planned: &Value,
    seed: Option<&Seed>,
) -> Outcome<()> {
    if seed.is_some() || op.schema.expiry().is_none() {
        return op.refuse_if_expired(planned, seed.and_then(|seed| seed.unix_ms));
    }
    let stand_in = match op.derivation(config) {
        Derivation::Ready(derived) => derived,
        _ => Seed {
            bytes: [0; 32],
            unix_ms: Some(op.unix_ms()?),
        },
    };
    let tried = op.trial().create(config, Some(&stand_in), false);
    op.refuse_if_expired(&tried.unwrap_or_default(), stand_in.unix_ms)
}

/// A guest computes nothing while an argument is unknown, so it would refuse only at apply, when the
/// old object is gone. But a keeper or the seed puts no rule on a result, and any value will do.
fn check_as_if_known(op: &mut Operation<'_>, config: &Value) -> Outcome<()> {
    let schema = op.schema;
    if config.is_known() {
        return Ok(());
    }
    let as_if = schema.block.build(|name, _| match config.get(name) {
        value if value.is_known() || !schema.is_trigger(name) => value.clone(),
        _ if schema.seed_attribute() == Some(name) => "seed".into(),
        keepers => {
            let keepers = keepers.as_map().into_iter().flatten();
            Value::object(keepers.map(|(key, keeper)| (key, keeper.as_str().unwrap_or("0").into())))
        }
    });
    let mut trial = op.trial();
    if !as_if.is_known() || trial.create(&as_if, None, false).is_ok() {
        return Ok(());
    }
    let errors = trial.report.into_errors();
    op.heed(errors.filter(|error| {
        !error
            .path
            .root()
            .is_some_and(|name| schema.is_trigger(name))
    }))
}

//! Calls that are only tried, so that a plan can tell what would fail, repeat or hold at apply.

use tfwasm_value::Value;
use tfwasm_value::schema::Attribute;

use super::{Computation, Operation};
use crate::diagnostic::Outcome;
use crate::seed::{Derivation, ObjectSeed};
use crate::state::{Draft, Follows, with_defaults};
use crate::{Diagnostic, secrets};

pub(super) fn check_create(
    op: &mut Operation<'_>,
    config: &Value,
    planned: &Value,
    seed: Option<ObjectSeed>,
) -> Outcome<()> {
    check_as_if_known(op, config)?;
    check_expiry(op, config, planned, seed)
}

/// The digest of what a create would give. A live value may be one that can no longer be created, so
/// a refusal is no error here.
pub(super) fn derived_results(
    op: &Operation<'_>,
    config: &Value,
    seed: ObjectSeed,
) -> Option<String> {
    let (mut trial, schema) = (op.trial(), op.schema);
    let in_full =
        schema.secret && config.is_known() && op.settings.is_known() && !schema.has_cheap_result();
    trial.check_limits(config, &Value::Null).ok()?;
    secrets::results_digest(schema, &trial.create(config, Some(seed), in_full).ok()?)
}

/// A result that waits for apply is tried with the present time, so that the refusal is in the plan.
fn check_expiry(
    op: &mut Operation<'_>,
    config: &Value,
    planned: &Value,
    seed: Option<ObjectSeed>,
) -> Outcome<()> {
    if op.schema.expiry().is_none() {
        return Ok(());
    }
    if let Some(seed) = seed {
        return op.refuse_if_expired(planned, seed.unix_ms());
    }
    let stand_in = match op.derivation(config) {
        Derivation::Ready(derived) => derived,
        _ => ObjectSeed::Fresh {
            bytes: [0; 32],
            unix_ms: op.unix_ms()?,
        },
    };
    let tried = op.trial().create(config, Some(stand_in), false);
    op.refuse_if_expired(&tried.unwrap_or_default(), stand_in.unix_ms())
}

/// The plan hook of a type that expires may judge by the time, which only a seed tells it.
pub(super) fn check_with_clock(
    op: &mut Operation<'_>,
    computation: &Computation<'_>,
) -> Outcome<()> {
    if !op.schema.plan || op.schema.expiry().is_none() || op.is_trial {
        return Ok(());
    }
    let seed = Some(ObjectSeed::Fresh {
        bytes: [0; 32],
        unix_ms: op.unix_ms()?,
    });
    let mut trial = op.trial();
    match trial.compute(&Computation {
        seed,
        compute: false,
        ..*computation
    }) {
        Ok(_) => Ok(()),
        Err(_) => op.heed(trial.report.into_iter().filter(Diagnostic::is_error)),
    }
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
    let errors = trial.report.into_iter().filter(Diagnostic::is_error);
    op.heed(errors.filter(|error| {
        !error
            .path
            .root()
            .is_some_and(|name| schema.is_trigger(name))
    }))
}

/// Fills in each result that follows only arguments that are known. Any valid value will do for the others.
pub(super) fn foresee(op: &Operation<'_>, computation: &Computation<'_>, planned: &mut Value) {
    let (block, Computation { config, prior, .. }) = (&op.schema.block, *computation);
    let is_foreseeable = |name: &&String| {
        let attribute = &block.attributes[*name];
        let inputs = attribute.follows().and_then(|inputs| inputs.names());
        inputs.is_some_and(|names| names.iter().all(|name| config.get(name).is_known()))
            && attribute.keyed_by().is_none()
            && planned.get(name).is_unknown()
    };
    let names = Vec::from_iter(block.attributes.keys().filter(is_foreseeable));
    // Any argument may call an expiry off, but a plan never knows a write-only one.
    let is_open =
        |(name, a): (&String, &Attribute)| !a.is_write_only() && !config.get(name).is_known();
    if names.is_empty() || computation.expired_ms.is_some() && block.attributes.iter().any(is_open)
    {
        return;
    }
    let config = &block.build(|name, a| match (config.get(name), prior.get(name)) {
        (known, _) if known.is_known() => known.clone(),
        (_, Value::Null) if !a.is_required() => a.absent(),
        (unknown, Value::Null) => a.first_example().unwrap_or(unknown).clone(),
        (_, stored) => stored.clone(),
    });
    let filled = &with_defaults(block, config);
    let draft = &Draft::new(block, filled, prior, computation.equality, Follows::All);
    if config.is_known()
        && let Ok((tried, _)) = op.trial().compute(&Computation {
            config,
            draft,
            ..*computation
        })
    {
        names
            .iter()
            .for_each(|name| planned.put(name, tried.get(name).clone()));
    }
}

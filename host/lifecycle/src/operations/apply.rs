//! Apply: the plan's own computation with everything known, checked against the plan.

use std::borrow::Cow;

use tfwasm_sealing::{Envelope, Secrets};
use tfwasm_value::schema::SEALED;
use tfwasm_value::{Value, ValueError, check_consistent};

use super::sealing::{self, Opened};
use super::{Computation, Handle, Object, Operation, validate};
use crate::action::Action;
use crate::diagnostic::Outcome;
use crate::inventory::Inventory;
use crate::private::{Custody, Pending, Stored};
use crate::seed::ObjectSeed;
use crate::state::{Draft, SemanticEquality};
use crate::{Private, Reply, second_plan};

#[derive(Clone, Copy)]
pub struct ApplyRequest<'a> {
    pub prior: &'a Value,
    /// Null on destroy.
    pub planned: &'a Value,
    pub config: &'a Value,
    pub planned_private: &'a [u8],
}

impl Handle<'_> {
    /// After an error, the prior object stands.
    pub fn apply(&self, request: ApplyRequest<'_>) -> Reply<Object> {
        self.run(|op| apply(op, request))
    }
}

fn apply(op: &mut Operation<'_>, request: ApplyRequest<'_>) -> Outcome<Object> {
    if request.planned.is_null() {
        return destroy(op, request.planned_private);
    }
    let Private {
        stored, pending, ..
    } = op.private(request.planned_private)?;
    let (is_sealed, mut envelope) = (op.outer.is_sealed(), Envelope::of(request.planned));
    let [mut prior, mut planned, mut config] =
        [request.prior, request.planned, request.config].map(|it| op.inside(it));
    // An update with nothing to compute or to seal needs no identity.
    let opens =
        is_sealed && !request.planned.is_known() && !matches!(pending.action, Action::Touch(_));
    let mut old = Opened {
        seed: stored.seed(),
        ..Opened::default()
    };
    if opens {
        old = op.open(request.prior.get(SEALED), &stored.custody)?;
        [prior, planned] = [prior, planned].map(|it| Cow::Owned(old.secrets.within(&it)));
        (pending.reopened.iter()).for_each(|name| planned.to_mut().put(name, Value::Unknown));
    }
    if matches!(pending.action, Action::Create | Action::Update) && !planned.is_known() {
        op.open_arguments(config.to_mut())?;
    }
    let (inner, mut seed) = (
        ApplyRequest {
            prior: &prior,
            planned: &planned,
            config: &config,
            ..request
        },
        old.seed,
    );
    let mut state = compute(op, inner, &pending, &stored, &mut seed)?;
    let updates = stored.updates;
    let mut stored = Stored::holding(match is_sealed {
        true if opens => {
            let secrets = Secrets::of(op.schema, &state);
            sealing::finish(
                op,
                request,
                &mut envelope,
                [&old, &Opened { secrets, seed }],
            )?
        }
        true => stored.custody,
        false => Custody::Clear(seed),
    });
    if is_sealed {
        state = envelope.around(op.outer, &state);
    }
    (stored.inventory, stored.updates) = (Some(Inventory::of(op.outer, &state)), updates);
    Ok(Object {
        state,
        private: Private::from(stored).encode(),
    })
}

/// The new state, as the guest knows it.
fn compute(
    op: &mut Operation<'_>,
    request: ApplyRequest<'_>,
    pending: &Pending,
    stored: &Stored,
    seed: &mut Option<ObjectSeed>,
) -> Outcome<Value> {
    let ApplyRequest {
        prior,
        planned,
        config,
        ..
    } = request;
    let expired_ms = stored
        .expired_ms
        .or(pending.renews.then(|| op.unix_ms()).transpose()?);
    let state = match pending.action {
        Action::Create => {
            validate::finish(op, config)?;
            if seed.is_none() {
                *seed = op.late_seed(config)?;
            }
            op.create(config, *seed, true)?
        }
        Action::Update if planned.is_known() => planned.clone(),
        Action::Update => finish_update(op, request, seed, stored.updates, expired_ms)?,
        _ => prior.clone(),
    };
    op.enforce(
        check_consistent(planned, &state).map_err(|error| ValueError {
            path: error.path.within(&op.schema.ty).0,
            ..error
        }),
    )?;
    if let Some(ObjectSeed::Fresh { unix_ms: fresh, .. }) = seed {
        // A later update then reads the time of this renewal, and not that of the create.
        *fresh = expired_ms.unwrap_or(*fresh);
    }
    let is_new = prior.is_null() || expired_ms.is_some();
    if is_new
        && op
            .schema
            .expiry()
            .is_some_and(|(moment, _)| planned.get(moment).is_unknown())
    {
        op.refuse_if_expired(&state, expired_ms.or(seed.and_then(ObjectSeed::unix_ms)))?;
    }
    Ok(state)
}

/// In a replace this is the last moment to refuse, and on most CLIs the only call that gets the first
/// plan's private data. Data that cannot be read must not keep an object from being destroyed.
fn destroy(op: &mut Operation<'_>, planned_private: &[u8]) -> Outcome<Object> {
    if let Ok(Private {
        first_plan: Some(first),
        ..
    }) = Private::decode(planned_private)
    {
        op.refuse_changed_settings(&first)?;
        let now = op.unix_ms()?;
        op.heed(second_plan::doomed(
            &first,
            op.schema,
            &op.phase.settings,
            now,
        ))?;
    }
    Ok(Object::default())
}

/// The arguments come from the plan, since the configuration that Terraform sends with an
/// apply does not have `ignore_changes` applied to it.
fn finish_update(
    op: &mut Operation<'_>,
    request: ApplyRequest<'_>,
    seed: &mut Option<ObjectSeed>,
    number: Option<u64>,
    expired_ms: Option<u64>,
) -> Outcome<Value> {
    let draft = &Draft::of_plan(&op.schema.block, request.planned, request.config);
    let config = &draft.arguments();
    if seed.is_none() && draft.needs_seed() {
        *seed = op.late_seed(config)?;
    }
    let entropy = match op.outer.is_sealed() {
        // Its plan has computed nothing, and whoever could once open the seed must not foresee this.
        true => Some(op.nonce()?),
        false => seed
            .zip(number)
            .map(|(seed, number)| seed.of_update(number)),
    };
    let (state, _) = op.compute(&Computation {
        config,
        prior: request.prior,
        draft,
        equality: &SemanticEquality::default(),
        seed: *seed,
        entropy,
        applying: true,
        compute: true,
        replace: &[],
        expired: expired_ms.is_some(),
        expired_ms,
    })?;
    Ok(state)
}

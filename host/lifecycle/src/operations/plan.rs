//! A plan: gathers the facts, lets [`decide`] choose, and has the guest carry that out.

use std::sync::atomic::Ordering;

use tfwasm_value::{Path, Value, ValueError};

use super::plan_update::Update;
use super::{Handle, Operation, adopt, plan_create, plan_update};
use crate::decide::{Action, Decision, Facts, SeedOrigin, decide};
use crate::diagnostic::Outcome;
use crate::guest::Request;
use crate::private::{FirstPlan, Replaced, Stored};
use crate::state::{
    Draft, Fingerprint, Follows, SemanticEquality, as_stored, hide_write_only, with_defaults,
    without_sensitive,
};
use crate::{Private, Reply, Seed, rotation, second_plan, secret};

#[derive(Clone, Copy)]
pub struct PlanRequest<'a> {
    /// Null on create, and in the further call of a replace.
    pub prior: &'a Value,
    /// Null on destroy.
    pub config: &'a Value,
    pub prior_private: &'a [u8],
    /// In the second plan, what the first one returned, if the CLI carries it.
    pub planned_private: &'a [u8],
    pub cli_carries: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planned {
    pub state: Value,
    pub replace: Vec<Path>,
    pub private: Vec<u8>,
}

impl Handle<'_> {
    pub fn plan(&self, request: PlanRequest<'_>) -> Reply<Planned> {
        self.run(|op| plan(op, request))
    }
}

fn plan(op: &mut Operation<'_>, request: PlanRequest<'_>) -> Outcome<Planned> {
    if request.config.is_null() {
        return Ok(Planned {
            private: request.prior_private.to_vec(),
            ..Planned::default()
        });
    }
    let (schema, settings) = (op.schema, &op.phase.settings);
    let block = &schema.block;
    let config = &hide_write_only(block, request.config);
    let plain_settings = &without_sensitive(&op.caller.guest.schema().settings, op.settings);
    let mut old = op.private(request.prior_private)?;
    let carried = op.private(request.planned_private)?;
    if let Some(first) = &carried.first_plan {
        op.heed(second_plan::changed_request(
            first,
            schema,
            request.prior,
            config,
            plain_settings,
        ))?;
        op.heed(second_plan::changed_secret(first, &settings.secret))?;
        old.replaced = Replaced {
            replacing: true,
            old_secret: first.old_secret.clone(),
        };
    }

    let filled = &with_defaults(block, config);
    let prior = &with_defaults(block, request.prior);
    let equality = &semantic_equality(op, filled, prior)?;
    let draft = |follows| Draft::new(block, filled, prior, equality, follows);
    let facts = Facts {
        schema,
        settings,
        config,
        prior: request.prior,
        proposed: &as_stored(block, &draft(Follows::Keep).proposed()),
        update_needs_seed: draft(Follows::ReopenAll).needs_seed(),
        stored: &old.stored,
        carried: carried.seed(),
        cli_carries: request.cli_carries,
        has_destroyed: op.phase.has_destroyed.load(Ordering::Relaxed),
        adoption_refused: false,
    };
    let mut decision = decide(&facts).map_err(|error| op.fail(error))?;
    let mut adopted = None;
    if let Action::Adopt(changes) = &decision.action {
        adopted = adopt::judge(op, prior, facts.proposed, changes)?;
        let adoption_refused = adopted.is_none();
        decision = decide(&Facts {
            adoption_refused,
            ..facts
        })
        .map_err(|error| op.fail(error))?;
    }

    let Decision { action, seed } = decision;
    let mut seed = obtain(op, seed)?;
    let update = Update {
        filled,
        prior: adopted.as_ref().unwrap_or(prior),
        equality,
    };
    let (state, replace) = match &action {
        Action::NoOp => (request.prior.clone(), Vec::new()),
        Action::Create => (
            plan_create::create(op, &facts, &old, seed.as_ref())?,
            Vec::new(),
        ),
        Action::Adopt(_) => plan_update::update(op, &facts, &update, &mut seed, Vec::new())?,
        Action::Update => {
            op.check_limits(config, prior)?;
            plan_update::update(op, &facts, &update, &mut seed, Vec::new())?
        }
        Action::Replace(paths) => {
            op.check_limits(config, prior)?;
            plan_update::update(op, &facts, &update, &mut seed, paths.clone())?
        }
    };

    let expired_ms = old.stored.expired_ms;
    let applies = action != Action::NoOp && replace.is_empty();
    let mut private = Private::from(if applies {
        Stored::holding(seed)
    } else {
        old.stored
    });
    if action != Action::Create {
        private.stored.expired_ms = expired_ms;
        private.replaced = Replaced {
            replacing: !replace.is_empty(),
            old_secret: rotation::old_secret(schema, request.prior),
        };
    }
    let derives_from_secret = schema.secret && !schema.seed_in(config).is_null();
    let secret_check = settings
        .secret
        .as_str()
        .filter(|_| derives_from_secret)
        .map(secret::check_of);
    match &carried.first_plan {
        Some(first) => op.enforce(second_plan::check_answer(first, schema, &state, &replace))?,
        None if applies && (request.cli_carries || secret_check.is_some()) => {
            private.first_plan = Some(FirstPlan {
                config: Fingerprint::of(config),
                planned: Fingerprint::of(&state),
                creates: action == Action::Create,
                settings: Some(Fingerprint::of(plain_settings)),
                secret_check,
                old_secret: old.replaced.old_secret,
            });
        }
        None => {}
    }
    Ok(Planned {
        state,
        replace,
        private: private.encode(),
    })
}

fn obtain(op: &mut Operation<'_>, origin: SeedOrigin) -> Outcome<Option<Seed>> {
    match origin {
        SeedOrigin::Derived(seed) | SeedOrigin::Carried(Some(seed)) | SeedOrigin::Stored(seed) => {
            Ok(Some(seed))
        }
        SeedOrigin::Carried(None) => op.fresh_seed().map(Some),
        SeedOrigin::Late => Ok(None),
    }
}

/// Calls the guest only for an argument that declares `normalize`, and that has changed.
fn semantic_equality<'p: 'a, 'a>(
    op: &mut Operation<'p>,
    config: &'a Value,
    prior: &'a Value,
) -> Outcome<SemanticEquality<'a>> {
    let (schema, as_written) = (op.schema, SemanticEquality::default());
    let block = &schema.block;
    let is_unchanged = || {
        as_stored(
            block,
            &Draft::new(block, config, prior, &as_written, Follows::Keep).proposed(),
        ) == *prior
    };
    if !block.any(&|a| a.normalize) || is_unchanged() {
        return Ok(as_written);
    }
    SemanticEquality::learn(block, config, prior, |attribute, values| {
        let count = values.len();
        let answer = op.ask(&Request::Normalize {
            type_name: &schema.name,
            attribute,
            values: &Value::List(values),
        })?;
        let is_form = |form: &Value| form.is_known() && !form.is_null();
        op.enforce(match answer.value {
            Value::List(forms) if forms.len() == count && forms.iter().all(is_form) => Ok(forms),
            _ => Err(ValueError::new(format!(
                "must be a sequence with a canonical form for each of {count} spellings of `{attribute}`"
            ))),
        })
    })
}

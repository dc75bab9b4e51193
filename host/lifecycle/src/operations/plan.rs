//! A plan: reads the change, hears the guest, lets [`decide`] choose, and has the guest carry that out.

use tfwasm_sealing::Envelope;
use tfwasm_value::schema::Attribute;
use tfwasm_value::{Path, Value, ValueError};

use super::consult::Consultation;
use super::{Handle, Operation, dry_run, sealing, validate};
use crate::action::Action;
use crate::census::Census;
use crate::change::Change;
use crate::decide::decide;
use crate::diagnostic::Outcome;
use crate::expiry::Due;
use crate::guest::Request;
use crate::private::{Custody, Replaced, Stored};
use crate::requires_replace::requires_replace;
use crate::seed::{ObjectSeed, SeedOrigin, late_refusal};
use crate::state::{SemanticEquality, hide_write_only};
use crate::{Diagnostic, Private, Reply, adoption, expiry, irreplaceable, second_plan, secrets};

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
        self.run(|op| {
            if request.config.is_null() {
                return Ok(Planned {
                    private: request.prior_private.to_vec(),
                    ..Planned::default()
                });
            }
            plan_request(op, request)
        })
    }
}

fn plan_request(op: &mut Operation<'_>, request: PlanRequest<'_>) -> Outcome<Planned> {
    let (prior, config) = (op.inside(request.prior), op.inside(request.config));
    let mut change = read(op, request, &prior, &config)?;
    if matches!(change.due, Some(Due::Replace(_) | Due::Update(_))) {
        let mut trial = op.trial();
        if try_renewal(&mut trial, &change, request).is_err() {
            let errors = trial.report.into_iter().filter(Diagnostic::is_error);
            op.report
                .extend(errors.map(|error| expiry::not_renewed(op.schema, &error)));
            change.expired_ms = None;
            change.due = expiry::asked(op.schema, &change.diff).map(|_| Due::Asked);
        }
    }
    let planned = plan(op, &change)?;
    if planned.state != *request.prior && (!change.creates() || change.old.replaced.is_some()) {
        validate::finish(op, &config)?;
    }
    Ok(planned)
}

/// Makes the calls that Terraform would, the further one too.
fn try_renewal(
    op: &mut Operation<'_>,
    change: &Change<'_>,
    request: PlanRequest<'_>,
) -> Outcome<()> {
    let first = plan(op, change)?;
    if first.replace.is_empty() {
        return Ok(());
    }
    let further = PlanRequest {
        prior: &Value::Null,
        prior_private: &first.private,
        planned_private: &[],
        ..request
    };
    plan_request(op, further).map(drop)
}

fn plan(op: &mut Operation<'_>, change: &Change<'_>) -> Outcome<Planned> {
    let paths = &requires_replace(change);
    let seed = match SeedOrigin::of(change, paths).map_err(|error| op.fail(error))? {
        SeedOrigin::Derived(seed) | SeedOrigin::Carried(Some(seed)) | SeedOrigin::Stored(seed) => {
            Some(seed)
        }
        SeedOrigin::Carried(None) => Some(op.fresh_seed()?),
        SeedOrigin::Late => None,
    };
    let mut consulted = Consultation::hold(op, change, paths, seed)?;
    let action = &decide(change, paths, &consulted.opinion);
    let mut state = match action {
        Action::NoOp | Action::Reseal => change.state.clone(),
        Action::Touch(name) => {
            let mut state = change.state.clone();
            op.report.extend(
                change
                    .expired_ms
                    .and_then(|now| expiry::still_due(op.schema, &state, now)),
            );
            state.put(name, Value::Unknown);
            state
        }
        Action::Create => {
            op.check_limits(&change.config, &Value::Null)?;
            let state = op.create(&change.config, seed, false)?;
            dry_run::check_create(op, &change.config, &state, seed)?;
            state
        }
        Action::Update | Action::Replace(_) => consulted.compute(op, action)?,
    };
    if matches!(action, Action::Create | Action::Replace(_)) {
        op.report.extend(late_refusal(change));
    }
    let derive = |seed| dry_run::derived_results(op, &change.config, seed);
    let census = if op.is_trial {
        &Census::default()
    } else {
        &op.phase.census
    };
    let review = secrets::review(change, action, &state, census, derive);
    op.heed(
        review
            .findings
            .into_iter()
            .chain(irreplaceable::review(change, census)),
    )?;

    let mut private = private_for(change, action, review.seed.or(seed));
    if change.sealed.is_some() {
        private.pending.reopened = sealing::hide(op, action, &mut state);
    }
    match &change.carried.first_plan {
        Some(first) => op.enforce(second_plan::check_answer(first, op.schema, &state, action))?,
        None => {
            private.first_plan =
                second_plan::note(change, action, (&state, seed), &op.plain_settings())
        }
    }
    if let Some(sealed) = &change.sealed {
        let envelope = sealing::plan(op, change, sealed, action, &mut private.pending)?;
        state = envelope.around(op.outer, &state);
        consulted.rehearse(op, action, &state)?;
    }
    Ok(Planned {
        state,
        replace: action.paths().to_vec(),
        private: private.encode(),
    })
}

/// `prior` and `config` are those of the request, as the guest knows them.
fn read<'p: 'a, 'a>(
    op: &mut Operation<'p>,
    request: PlanRequest<'_>,
    prior: &'a Value,
    config: &Value,
) -> Outcome<Change<'a>> {
    let (schema, settings) = (op.schema, &op.phase.settings);
    let to = op.outer.is_sealed().then(|| op.seal_to(request.config));
    let mut change = Change {
        cli_carries: request.cli_carries,
        sealed: to.transpose()?.map(|to| (Envelope::of(request.prior), to)),
        old: op.private(request.prior_private)?,
        carried: op.private(request.planned_private)?,
        ..Change::new(
            schema,
            settings,
            hide_write_only(&schema.block, config),
            prior,
        )
    };
    if !change.creates() {
        op.keep_results(&mut change.old.stored, |command| command.destroys)?;
    }
    if change.proposed != change.prior && schema.block.any(&Attribute::normalizes) {
        let equality = semantic_equality(op, &change)?;
        change = change.with_equality(equality);
    }
    if let Some(first) = &change.carried.first_plan {
        op.refuse_changed_settings(first)?;
        op.heed(second_plan::changed_request(first, &change))?;
        change.old.replaced = first.replaced.clone().map(|it| Replaced {
            replacing: true,
            ..it
        });
        change.expired_ms = first.expired_ms;
        if let Action::Touch(name) = &change.carried.pending.action {
            change.touch = Some(name.clone());
        }
    } else if change.cli_carries {
        let now = op.unix_ms()?;
        change.expired_ms =
            expiry::note(schema, change.state, now).map_err(|error| op.fail(error))?;
        let key = adoption::key(&change.old.stored).filter(|_| !change.creates());
        if key.is_some_and(|key| !op.phase.refreshed.lock().contains(&key)) {
            let idle = adoption::idle_attribute(op.outer, request.config, request.prior);
            let is_settled = change.is_settled();
            change.touch = idle
                .map_err(|warning| op.report.extend(is_settled.then_some(warning)))
                .ok();
        }
    } else if !change.creates() {
        change.expired_ms = change.old.stored.expired_ms;
    }
    let asked = expiry::asked(schema, &change.diff);
    match expiry::held_back(schema, &change.old.stored) {
        Some(moment) => {
            op.report
                .extend(asked.map(|argument| expiry::adopted(schema, argument)));
            change.touch = change
                .expired_ms
                .map(|_| moment.to_owned())
                .or(change.touch);
        }
        None => change.due = Due::of(schema, change.expired_ms).or(asked.map(|_| Due::Asked)),
    }
    Ok(change)
}

fn private_for(change: &Change<'_>, action: &Action, seed: Option<ObjectSeed>) -> Private {
    let old = &change.old.stored;
    let mut private = Private::from(match action {
        Action::NoOp | Action::Replace(_) => old.clone(),
        _ if change.sealed.is_some() && !change.creates() => Stored::holding(old.custody.clone()),
        _ => Stored::holding(Custody::Clear(seed)),
    });
    private.stored.updates = match action {
        Action::Create => None,
        Action::Update => Some(old.next_update()),
        _ => old.updates,
    };
    private.stored.expired_ms = change.due.and_then(Due::renews_at);
    private.pending.renews = matches!(change.due, Some(Due::Asked));
    if action.applies() {
        private.pending.action = action.clone();
    }
    private.replaced = (!change.creates()).then(|| Replaced {
        replacing: !action.paths().is_empty(),
        old_secret: secrets::old_secret(change.schema, change.state),
        old_seed: old.derived_id(),
    });
    private
}

fn semantic_equality<'a>(
    op: &mut Operation<'_>,
    change: &Change<'a>,
) -> Outcome<SemanticEquality<'a>> {
    let schema = change.schema;
    let normalize = |attribute: &str, values: Vec<Value>| {
        let count = values.len();
        let answer = op.ask(&Request::Normalize {
            type_name: &schema.declared_as,
            attribute,
            values: &Value::list(values),
        })?;
        let is_form = |form: &Value| form.is_known() && !form.is_null();
        op.enforce(match answer.value {
            Value::List(forms) if forms.len() == count && forms.iter().all(is_form) => Ok(forms.to_vec()),
            _ => Err(ValueError::new(format!(
                "must be a sequence with a canonical form for each of {count} spellings of `{attribute}`"
            ))),
        })
    };
    SemanticEquality::learn(&schema.block, &change.filled, &change.prior, normalize)
}

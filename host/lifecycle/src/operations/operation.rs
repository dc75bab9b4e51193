//! One operation on one type, and the steps that all operations share.

use std::io;
use std::sync::atomic::Ordering;

use tfwasm_value::schema::{Kind, Resource};
use tfwasm_value::{Path, Type, Value, ValueError};

use super::caller::Caller;
use crate::decide::missing_secret;
use crate::diagnostic::{Failed, Outcome, Report};
use crate::expiry::{born_expired, expires_at};
use crate::guest::{Answer, Plan, Request};
use crate::provider::Phase;
use crate::seed::Derivation;
use crate::state::{
    Draft, Follows, Knowledge, SemanticEquality, as_stored, check_comparable, check_storable,
    mapping, with_defaults,
};
use crate::{Diagnostic, Guest, Private, Provider, Reply, Seed, arguments};

/// The operations on one type. Values that go in must conform to [`Handle::schema`].
#[derive(Clone, Copy)]
pub struct Handle<'p> {
    provider: &'p Provider,
    guest: &'p dyn Guest,
    schema: &'p Resource,
}

impl Provider {
    /// The operations on one type.
    pub fn handle(&self, kind: Kind, type_name: &str) -> Result<Handle<'_>, Diagnostic> {
        let (guest, schema) = self.type_of_guest(kind, type_name)?;
        Ok(Handle {
            provider: self,
            guest,
            schema,
        })
    }
}

impl<'p> Handle<'p> {
    pub fn schema(&self) -> &'p Resource {
        self.schema
    }

    pub(super) fn run<T>(&self, work: impl FnOnce(&mut Operation<'_>) -> Outcome<T>) -> Reply<T> {
        let phase = &*self.provider.phase();
        let mut operation = Operation {
            provider: self.provider,
            phase,
            settings: &phase.settings.of_guest(self.guest.schema()),
            schema: self.schema,
            caller: Caller {
                guest: self.guest,
                subject: &self.schema.name,
                ty: Some(&self.schema.ty),
            },
            report: Report::default(),
        };
        let outcome = work(&mut operation);
        operation.report.reply(outcome)
    }
}

pub(super) struct Operation<'p> {
    pub provider: &'p Provider,
    pub phase: &'p Phase,
    /// The guest's own.
    pub settings: &'p Value,
    pub schema: &'p Resource,
    pub caller: Caller<'p>,
    pub report: Report,
}

/// The one guest call behind plan, apply, data sources and ephemeral resources.
pub(super) struct Computation<'a> {
    pub config: &'a Value,
    pub prior: &'a Value,
    pub draft: &'a Draft<'a>,
    pub equality: &'a SemanticEquality<'a>,
    pub seed: Option<&'a Seed>,
    pub applying: bool,
    pub replace: &'a [Path],
    /// For an update that is due to an expiry, the time that the refresh noted.
    pub expired_ms: Option<u64>,
}

impl Operation<'_> {
    /// The same operation, with a report of its own.
    pub fn trial(&self) -> Self {
        Self {
            report: Report::default(),
            ..*self
        }
    }

    pub fn ask(&mut self, request: &Request<'_>) -> Outcome<Answer> {
        self.caller.ask(request, &mut self.report)
    }

    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.report.fail(error)
    }

    /// Reports what a rule has found, and fails if that is an error.
    pub fn heed(&mut self, found: impl IntoIterator<Item = Diagnostic>) -> Outcome<()> {
        self.report.extend(found);
        self.report.check()
    }

    /// Holds the guest to account for a check of its answer.
    pub fn enforce<T>(&mut self, checked: Result<T, ValueError>) -> Outcome<T> {
        checked.map_err(|error| self.report.fail(self.caller.violation(&error)))
    }

    pub fn check_limits(&mut self, config: &Value, prior: &Value) -> Outcome<()> {
        arguments::check_limits(&self.schema.block, config, prior, &mut self.report)
    }

    pub fn private(&mut self, bytes: &[u8]) -> Outcome<Private> {
        Private::decode(bytes)
            .map_err(|error| self.report.fail(error.diagnostic(&self.schema.name)))
    }

    pub fn fresh_seed(&mut self) -> Outcome<Seed> {
        self.accept_from_system(self.provider.environment.fresh_seed())
    }

    pub fn unix_ms(&mut self) -> Outcome<u64> {
        self.accept_from_system(self.provider.environment.unix_ms())
    }

    fn accept_from_system<T>(&mut self, given: io::Result<T>) -> Outcome<T> {
        let summary = "The operating system gave no entropy or no time";
        given.map_err(|error| self.fail(Diagnostic::error(summary, format!("It said: {error}."))))
    }

    pub fn derivation(&self, config: &Value) -> Derivation {
        Derivation::of(self.schema, config, &self.phase.settings.secret)
    }

    /// The seed for a result that was not planned: at apply, or for an ephemeral resource.
    pub fn late_seed(&mut self, config: &Value) -> Outcome<Option<Seed>> {
        match self.derivation(config) {
            Derivation::Ready(derived) => Ok(Some(derived)),
            Derivation::Unseeded => self.fresh_seed().map(Some),
            Derivation::Pending => Ok(None),
            Derivation::MissingSecret => Err(self.fail(missing_secret(self.schema))),
        }
    }

    /// The state of an object that has no prior one.
    pub fn create(
        &mut self,
        config: &Value,
        seed: Option<&Seed>,
        applying: bool,
    ) -> Outcome<Value> {
        let (block, prior) = (&self.schema.block, &Value::Null);
        let (filled, equality) = (&with_defaults(block, config), &SemanticEquality::default());
        let draft = &Draft::new(block, filled, prior, equality, Follows::Reopen);
        let computation = Computation {
            config,
            prior,
            draft,
            equality,
            seed,
            applying,
            replace: &[],
            expired_ms: None,
        };
        Ok(self.compute(&computation)?.0)
    }

    /// Gives the new state and the guest's replace paths.
    pub fn compute(&mut self, computation: &Computation<'_>) -> Outcome<(Value, Vec<Path>)> {
        let Computation {
            config,
            prior,
            draft,
            equality,
            seed,
            applying,
            replace,
            expired_ms,
        } = *computation;
        let known = config.is_known() && self.settings.is_known();
        let knowledge = match seed {
            _ if applying => Knowledge::Everything,
            _ if !known => Knowledge::Nothing,
            None => Knowledge::Seedless,
            Some(_) => Knowledge::AllButCostly,
        };
        let seed = seed.map(|seed| Seed {
            unix_ms: expired_ms.or(seed.unix_ms),
            ..seed.clone()
        });
        let proposed = &draft.proposed();
        let ask = |op: &mut Self, compute| {
            op.ask(&Request::Plan(Plan {
                kind: op.schema.kind,
                type_name: &op.schema.name,
                seed: seed.as_ref(),
                expired: expired_ms.is_some(),
                settings: op.settings,
                config,
                prior,
                proposed,
                applying,
                replace,
                known,
                compute,
            }))
        };

        let wanted = known && draft.has_open(&|a| applying || !a.any(&|a| a.costly));
        // Revision 1 works out by itself whether an update is really a replace.
        let answer =
            if wanted && !applying && !prior.is_null() && self.caller.guest.schema().revision > 1 {
                self.ask_about_update(replace.is_empty(), ask)?
            } else {
                ask(self, wanted)?
            };
        let state = self.enforce(draft.accept(answer.value, knowledge, equality))?;
        self.enforce(expires_at(self.schema, &state))?;
        if self.schema.kind == Kind::Managed && !applying {
            self.enforce(check_comparable(&state, [config, prior]))?;
        }
        Ok((state, answer.replace))
    }

    /// Only an update in place is computed, since Terraform plans the new object of a replace in a call
    /// of its own. But the guest may turn either into the other, and is then asked again.
    fn ask_about_update(
        &mut self,
        is_in_place: bool,
        ask: impl Fn(&mut Self, bool) -> Outcome<Answer>,
    ) -> Outcome<Answer> {
        let before = self.report.clone();
        let first = ask(self, is_in_place);
        let replaces =
            |answer: &Outcome<Answer>| answer.as_ref().is_ok_and(|it| !it.replace.is_empty());
        let compute = match is_in_place {
            true if first.is_ok() && !replaces(&first) => true,
            true => !replaces(&ask(&mut self.trial(), false)),
            false => !replaces(&first),
        };
        if compute == is_in_place {
            return first;
        }
        self.report = before;
        ask(self, compute)
    }

    /// `clock` is the time that the guest had, if any. Once the old object of a replace is gone, an
    /// expired one is better than none, and the next plan gives this error.
    pub fn refuse_if_expired(&mut self, state: &Value, clock: Option<u64>) -> Outcome<()> {
        let Ok(Some(moment)) = expires_at(self.schema, state) else {
            return Ok(());
        };
        let now = clock.map_or_else(|| self.unix_ms(), Ok)?;
        let is_refused = moment <= now && !self.phase.has_destroyed.load(Ordering::Relaxed);
        self.heed(is_refused.then(|| born_expired(self.schema)))
    }

    /// Checks a whole state that the guest made, and gives it its constants.
    pub fn accept_state(
        &mut self,
        answer: Value,
        fit: fn(Value, &Type) -> Result<Value, ValueError>,
    ) -> Outcome<Value> {
        let Resource { block, ty, .. } = self.schema;
        let mut state =
            self.enforce(mapping(answer).and_then(|fields| fit(Value::Map(fields), ty)))?;
        for (name, attribute) in &block.attributes {
            let checked = match state.get(name) {
                value if value.is_known() => check_storable(value),
                _ => Err(ValueError::new("must be known in a state")),
            };
            self.enforce(checked.map_err(|error| error.in_attribute(name)))?;
            if let Some(constant) = &attribute.default
                && !attribute.optional
                && state.get(name).is_null()
            {
                state.put(name, constant.clone());
            }
        }
        self.enforce(expires_at(self.schema, &state))?;
        Ok(as_stored(block, &state))
    }
}

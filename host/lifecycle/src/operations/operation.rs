//! One operation on one type, and the steps that all operations share.

use std::borrow::Cow;
use std::io;

use tfwasm_sealing::Envelope;
use tfwasm_value::schema::{Kind, Resource, Role, SEAL_TO};
use tfwasm_value::{Path, Type, Value, ValueError, check_comparable, check_storable};

use super::caller::Caller;
use super::{dry_run, moved};
use crate::diagnostic::{Failed, Outcome, Report};
use crate::expiry::{born_expired, expires_at, seed_at};
use crate::guest::{Answer, Plan, Request};
use crate::private::{Custody, FirstPlan, Stored};
use crate::provider::Phase;
use crate::second_plan::changed_settings;
use crate::seed::{Derivation, ObjectSeed, missing_secret};
use crate::state::{
    Draft, Follows, Knowledge, SemanticEquality, as_stored, mapping, with_defaults,
    without_sensitive,
};
use crate::{Command, Diagnostic, Guest, Private, Provider, Reply, arguments};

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
            schema: self.schema.opened(),
            outer: self.schema,
            caller: Caller {
                guest: self.guest,
                subject: &self.schema.name,
                ty: Some(&self.schema.ty),
            },
            report: Report::default(),
            is_trial: false,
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
    /// As the guest knows it, and as Terraform does. They differ for a sealed type.
    pub schema: &'p Resource,
    pub outer: &'p Resource,
    pub caller: Caller<'p>,
    pub report: Report,
    /// It must leave no trace: it draws no seed, and counts in no census.
    pub is_trial: bool,
}

/// The one guest call behind plan, apply, data sources and ephemeral resources.
#[derive(Clone, Copy)]
pub(super) struct Computation<'a> {
    pub config: &'a Value,
    pub prior: &'a Value,
    pub draft: &'a Draft<'a>,
    pub equality: &'a SemanticEquality<'a>,
    pub seed: Option<ObjectSeed>,
    pub entropy: Option<[u8; 32]>,
    pub applying: bool,
    /// False to leave open results alone.
    pub compute: bool,
    pub replace: &'a [Path],
    /// It is an update that renews the object, and at what time, if that is known.
    pub expired: bool,
    pub expired_ms: Option<u64>,
}

impl Operation<'_> {
    /// The same operation, with a report of its own.
    pub fn trial(&self) -> Self {
        Self {
            report: Report::default(),
            is_trial: true,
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

    /// An object with the attributes of `schema`. Sealed results are null in it.
    pub fn inside<'v>(&self, object: &'v Value) -> Cow<'v, Value> {
        match self.outer.is_sealed() {
            true => Cow::Owned(Envelope::inside(self.outer, object)),
            false => Cow::Borrowed(object),
        }
    }

    pub fn private(&mut self, bytes: &[u8]) -> Outcome<Private> {
        let private = self.any_private(bytes)?;
        if !self.outer.is_sealed() && !matches!(private.stored.custody, Custody::Clear(_)) {
            return Err(self.fail(moved::still_sealed(self.schema)));
        }
        Ok(private)
    }

    /// Whether or not it suits this type.
    pub fn any_private(&mut self, bytes: &[u8]) -> Outcome<Private> {
        if bytes.starts_with(moved::PARKED.as_bytes()) {
            return Err(self.fail(moved::needs_refresh(self.schema)));
        }
        Private::decode(bytes).map_err(|error| self.fail(error.diagnostic(&self.schema.name)))
    }

    /// Refuses to lose a stored result, unless the command is one that `spares` it for a later call or a destroy.
    pub fn keep_results(
        &mut self,
        stored: &mut Stored,
        spares: fn(Command) -> bool,
    ) -> Outcome<()> {
        let environment = &*self.provider.environment;
        let mut found = (stored.inventory.as_mut())
            .map_or(Vec::new(), |it| it.review(self.schema, environment));
        found.retain(|it| !it.is_error() || !environment.command().is_some_and(spares));
        self.heed(found)
    }

    pub fn fresh_seed(&mut self) -> Outcome<ObjectSeed> {
        if self.is_trial {
            return Ok(ObjectSeed::Fresh {
                bytes: [0; 32],
                unix_ms: self.unix_ms()?,
            });
        }
        self.accept_from_system(self.provider.environment.fresh_seed().map(ObjectSeed::from))
    }

    pub fn unix_ms(&mut self) -> Outcome<u64> {
        self.accept_from_system(self.provider.environment.unix_ms())
    }

    pub fn nonce(&mut self) -> Outcome<[u8; 32]> {
        self.accept_from_system(self.provider.environment.nonce())
    }

    fn accept_from_system<T>(&mut self, given: io::Result<T>) -> Outcome<T> {
        let summary = "The operating system gave no entropy or no time";
        given.map_err(|error| self.fail(Diagnostic::error(summary, format!("It said: {error}."))))
    }

    pub fn refuse_changed_settings(&mut self, first: &FirstPlan) -> Outcome<()> {
        let secret = &self.phase.settings.secret;
        self.heed(changed_settings(
            first,
            self.schema,
            secret,
            &self.plain_settings(),
        ))
    }

    /// The settings that decide a result, as far as a plan file may record them.
    pub fn plain_settings(&self) -> Value {
        let mut settings = without_sensitive(&self.caller.guest.schema().settings, self.settings);
        if self.outer.is_sealed() {
            settings.put(SEAL_TO, self.phase.settings.seal_to.clone());
        }
        settings
    }

    pub fn derivation(&self, config: &Value) -> Derivation {
        Derivation::of(self.schema, config, &self.phase.settings.secret)
    }

    /// The seed for a result that was not planned: at apply, or for an ephemeral resource.
    pub fn late_seed(&mut self, config: &Value) -> Outcome<Option<ObjectSeed>> {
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
        seed: Option<ObjectSeed>,
        applying: bool,
    ) -> Outcome<Value> {
        let (block, prior) = (&self.schema.block, &Value::Null);
        let (filled, equality) = (&with_defaults(block, config), &SemanticEquality::default());
        let draft = &Draft::new(block, filled, prior, equality, Follows::All);
        let computation = Computation {
            config,
            prior,
            draft,
            equality,
            seed,
            entropy: None,
            applying,
            compute: true,
            replace: &[],
            expired: false,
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
            entropy,
            applying,
            compute,
            replace,
            expired,
            expired_ms,
        } = *computation;
        let known = config.is_known() && self.settings.is_known();
        let knowledge = match seed {
            _ if applying => Knowledge::Everything,
            _ if !known => Knowledge::Nothing,
            None => Knowledge::Seedless,
            Some(_) => Knowledge::AllButCostly,
        };
        let seed = seed.map(|seed| seed_at(seed, expired_ms));
        let foresees = compute && !applying && !config.is_known();
        let compute = compute && known && draft.has_open(&|a| applying || !a.is_costly());
        let answer = if compute || self.schema.plan {
            self.ask(&Request::Plan(Plan {
                kind: self.schema.kind,
                type_name: &self.schema.declared_as,
                seed: seed.as_ref(),
                entropy,
                expired,
                settings: self.settings,
                proposed: &draft.proposed(),
                config,
                prior,
                applying,
                replace,
                known,
                compute,
            }))?
        } else {
            Answer::default()
        };
        let mut state = self.enforce(draft.accept(answer.value, knowledge, equality))?;
        if seed.is_none() && !applying && (expired || prior.is_null()) {
            dry_run::check_with_clock(self, computation)?;
        }
        if foresees {
            dry_run::foresee(self, computation, &mut state);
        }
        self.enforce(expires_at(self.schema, &state))?;
        if self.schema.kind == Kind::Managed && !applying {
            self.enforce(check_comparable(&state, [config, prior]))?;
        }
        Ok((state, answer.replace))
    }

    /// `clock` is the time that the guest had, if any.
    pub fn refuse_if_expired(&mut self, state: &Value, clock: Option<u64>) -> Outcome<()> {
        let now = clock.map_or_else(|| self.unix_ms(), Ok)?;
        self.heed(born_expired(self.schema, state, now))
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
            if let Role::Constant(constant) = &attribute.role
                && state.get(name).is_null()
            {
                state.put(name, constant.clone());
            }
        }
        self.enforce(expires_at(self.schema, &state))?;
        Ok(as_stored(block, &state))
    }
}

//! The commands on a managed resource.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tfwasm_lifecycle::{
    ApplyRequest, Guest, Handle, MoveRequest, Object, PlanRequest, Planned, Provider,
};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Value, ValueError, json};

use super::{Action, Applied, Cli, Player, Refresh, Stored, handle, rules};
use crate::{Config, Failure, Phase, Problem};

struct Plan {
    action: Action,
    planned: Planned,
}

/// One resource, during one command.
struct Instance<'a> {
    player: &'a mut Player,
    provider: &'a Provider,
    handle: Handle<'a>,
}

impl Player {
    /// Plays `terraform apply`, and then checks that the next plan is empty.
    pub fn apply(&mut self, type_name: &str, config: &Config) -> Result<Applied, Failure> {
        self.instance(type_name, |instance| instance.converge(config, false))
    }

    /// Like [`Player::apply`], with `-replace`.
    pub fn replace(&mut self, type_name: &str, config: &Config) -> Result<Applied, Failure> {
        self.instance(type_name, |instance| instance.converge(config, true))
    }

    /// Plays `terraform import`, in place of any resource of that type, and gives the state.
    pub fn import(&mut self, type_name: &str, id: &str) -> Result<Value, Failure> {
        self.instance(type_name, |instance| {
            let imported = instance.handle.import(id);
            let object = instance.player.accept(Phase::Import, imported)?;
            instance.take_in(Phase::Import, object)
        })
    }

    /// Starts from the JSON attributes that an earlier schema version stored, and gives the state.
    pub fn upgrade(&mut self, type_name: &str, version: u32, json: &str) -> Result<Value, Failure> {
        self.instance(type_name, |instance| {
            let upgraded = instance.handle.upgrade(version.into(), json.as_bytes());
            let object = Object {
                state: instance.player.accept(Phase::Upgrade, upgraded)?,
                private: Vec::new(),
            };
            instance.take_in(Phase::Upgrade, object)
        })
    }

    /// Plays a `moved` block from another type, whose JSON attributes those are, and gives the state.
    pub fn move_from(
        &mut self,
        type_name: &str,
        (source_type_name, version): (&str, u32),
        json: &str,
    ) -> Result<Value, Failure> {
        self.instance(type_name, |instance| {
            instance.move_in(MoveRequest {
                source_type_name,
                source_version: version.into(),
                source_json: json.as_bytes(),
                source_private: &[],
            })
        })
    }

    /// Plays a `moved` block for the stored resource of one type, which seals or unseals it, and gives the state.
    pub fn move_to(&mut self, source_type_name: &str, type_name: &str) -> Result<Value, Failure> {
        self.instance(type_name, |instance| {
            let source = handle(instance.provider, Kind::Managed, source_type_name)?;
            let stored = instance.player.objects.remove(source_type_name);
            let missing = || Failure::mistake(format!("the state has no {source_type_name}"));
            let Object { state, private } = stored.ok_or_else(missing)?.object;
            let json = json::encode(&state).map_err(broken(Phase::Upgrade))?;
            instance.move_in(MoveRequest {
                source_type_name,
                source_version: source.schema().version.into(),
                source_json: json.as_bytes(),
                source_private: &private,
            })
        })
    }

    /// Plays an apply after the resource has been taken out of the configuration.
    pub fn destroy(&mut self, type_name: &str) -> Result<(), Failure> {
        self.instance(type_name, |instance| instance.destroy(None))
    }

    /// Plays `terraform destroy`, which first plans the configuration, and stops at any error in that.
    pub fn destroy_all(&mut self, type_name: &str, config: &Config) -> Result<(), Failure> {
        self.entropy.is_destroying.store(true, Ordering::Relaxed);
        let destroyed = self.instance(type_name, |instance| instance.destroy(Some(config)));
        self.entropy.is_destroying.store(false, Ordering::Relaxed);
        destroyed
    }

    /// Plays a switch to another release of the guest, which reads what is stored.
    pub(crate) fn switch(&mut self, guest: &Arc<dyn Guest>) -> Result<(), Failure> {
        let old = std::mem::replace(&mut self.guest, guest.clone());
        let settings = std::mem::replace(
            &mut self.settings,
            Self::new(guest.clone(), self.cli).settings,
        );
        for (name, value) in settings.as_map().into_iter().flatten() {
            if !value.is_null()
                && self
                    .settings
                    .as_map()
                    .is_some_and(|it| it.contains_key(name))
            {
                self.settings.put(name, value.clone());
            }
        }
        for (name, Stored { object, .. }) in std::mem::take(&mut self.objects) {
            let json = json::encode(&object.state).map_err(broken(Phase::Upgrade))?;
            let version = old.schema().resources[&name].version;
            self.instance(&name, |instance| {
                let upgraded = (instance.handle).upgrade(version.into(), json.as_bytes());
                let state = instance.player.accept(Phase::Upgrade, upgraded)?;
                instance.take_in(Phase::Upgrade, Object { state, ..object })
            })?;
        }
        Ok(())
    }

    /// What a create would give, with nothing stored. Unless `in_full`, the `costly` results stay unknown.
    pub(crate) fn preview(
        &mut self,
        type_name: &str,
        config: &Config,
        in_full: bool,
    ) -> Result<Value, Failure> {
        self.set("generate_at", if in_full { "auto" } else { "plan" });
        self.instance(type_name, |instance| {
            let (config, nothing) = (
                config.decode(instance.handle.schema())?.at_apply,
                Object::default(),
            );
            let plan = instance.plan(Phase::Plan, &nothing, &config, &[], false)?;
            match in_full {
                true => {
                    let object = instance.carry_out(&plan, nothing, &config)?;
                    instance.player.unseal(&object.state)
                }
                false => Ok(plan.planned.state),
            }
        })
    }

    fn instance<T>(
        &mut self,
        type_name: &str,
        work: impl FnOnce(&mut Instance<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.command(|player, provider| {
            let handle = handle(provider, Kind::Managed, type_name)?;
            work(&mut Instance {
                player,
                provider,
                handle,
            })
        })
    }
}

impl Instance<'_> {
    fn converge(&mut self, config: &Config, forced: bool) -> Result<Applied, Failure> {
        let schema = self.handle.schema();
        let config = config.decode(schema)?;
        self.validate_unconfigured(&config.at_plan)?;
        let is_due = self.player.sees_expiry(schema);
        let is_blind = schema.is_sealed() && self.player.plans_without_identity;
        if is_blind {
            let mut settings = self.player.typed_settings(self.provider)?;
            settings.put("age_identity", Value::Null);
            (self.player).accept_quietly(Phase::Validate, self.provider.configure(&settings))?;
        }
        let (prior, first) = self.first_plan(&config.at_plan, forced)?;

        // A guest cannot judge an unknown, a write-only argument or a shut file before apply.
        let foreseeable = config.at_plan.is_known()
            && !is_blind
            && !rules::sets_write_only(&schema.block, &config.at_apply);
        let object = match self.carry_out(&first, prior.clone(), &config.at_apply) {
            Err(failure) if foreseeable => return Err(failure.late()),
            outcome => outcome?,
        };
        let planned = Object {
            state: first.planned.state.clone(),
            private: first.planned.private.clone(),
        };
        let is_new = matches!(first.action, Action::Create | Action::Replace);
        self.player
            .check_sealed(schema, &prior, &planned, &object, is_new)?;
        match first.action {
            Action::Replace => self.player.check_rotated(schema, &prior, &object)?,
            _ if is_due => self.player.check_renewed(schema, &prior, &object)?,
            _ => {}
        }
        let state = self.store(object);
        self.check_at_rest(&config.at_apply)?;
        Ok(Applied {
            action: first.action,
            planned: first.planned.state,
            state,
        })
    }

    /// Terraform moves on a provider with no settings, and then upgrades. OpenTofu does neither.
    fn move_in(&mut self, request: MoveRequest<'_>) -> Result<Value, Failure> {
        let (schema, phase) = (self.handle.schema(), Phase::Upgrade);
        if self.player.cli == Cli::Dropping {
            let object = self.player.accept(phase, self.handle.move_here(request))?;
            return self.take_in(phase, object);
        }
        let provider = self.player.start()?;
        let moved = handle(&provider, Kind::Managed, &schema.name)?.move_here(request);
        let object = self.player.accept(phase, moved)?;
        let json = json::encode(&object.state).map_err(broken(phase))?;
        let upgraded = (self.handle).upgrade(schema.version.into(), json.as_bytes());
        let state = self.player.accept(phase, upgraded)?;
        self.take_in(phase, Object { state, ..object })
    }

    /// Refreshes and stores an object that no apply made.
    fn take_in(&mut self, phase: Phase, object: Object) -> Result<Value, Failure> {
        let schema = self.handle.schema();
        let object = self.player.accept(phase, self.handle.refresh(object))?;
        rules::check_state(schema, &object.state).map_err(broken(phase))?;
        Ok(self.store(object))
    }

    fn store(&mut self, object: Object) -> Value {
        let (name, state) = (self.handle.schema().name.clone(), object.state.clone());
        self.player.objects.insert(
            name,
            Stored {
                object,
                tainted: false,
            },
        );
        state
    }

    fn destroy(&mut self, config: Option<&Config>) -> Result<(), Failure> {
        let prior = match config.filter(|_| self.player.refresh != Refresh::Never) {
            Some(config) => {
                let config = config.decode(self.handle.schema())?.at_plan;
                self.validate_unconfigured(&config)?;
                let planned = self.first_plan(&config, false);
                planned
                    .map_err(|failure| failure.in_phase(Phase::Destroy))?
                    .0
            }
            None => {
                let stored = self.read()?;
                self.refresh(stored)?
            }
        };
        let request = self.request(&prior.state, &Value::Null, &prior.private);
        let planned = (self.player).accept(Phase::Destroy, self.handle.plan(request))?;
        self.delete(&prior, &planned.private)
    }

    /// Each command begins so.
    fn validate_unconfigured(&mut self, config: &Value) -> Result<(), Failure> {
        let provider = self.player.start()?;
        let handle = handle(&provider, Kind::Managed, &self.handle.schema().name)?;
        (self.player).accept(Phase::Validate, handle.validate(config, true))
    }

    /// Gives the object that the plan starts from, too.
    fn first_plan(&mut self, config: &Value, forced: bool) -> Result<(Object, Plan), Failure> {
        let stored = self.player.objects.get(&self.handle.schema().name);
        let tainted = stored.is_some_and(|stored| stored.tainted);
        let plan = |this: &mut Self, prior: Object| {
            // A provider is not shown a tainted object.
            let shown = if tainted { &Object::default() } else { &prior };
            let mut plan = this.plan(Phase::Plan, shown, config, &[], forced)?;
            if tainted {
                plan.action = Action::Replace;
            }
            Ok((prior, plan))
        };
        let prior = self.read()?;
        if self.player.refresh != Refresh::Always {
            let first = plan(self, prior.clone())?;
            let is_settled = matches!(first.1.action, Action::NoOp | Action::Create);
            if self.player.refresh == Refresh::Never || is_settled {
                return Ok(first);
            }
        }
        let prior = self.refresh(prior)?;
        plan(self, prior)
    }

    /// Reads the stored object back from its JSON. It is null if there is none.
    fn read(&mut self) -> Result<Object, Failure> {
        let (schema, phase) = (self.handle.schema(), Phase::Refresh);
        let Some(Stored { object: stored, .. }) = self.player.objects.get(&schema.name).cloned()
        else {
            return Ok(Object::default());
        };
        let json = json::encode(&stored.state).map_err(broken(phase))?;
        let upgraded = (self.handle).upgrade(schema.version.into(), json.as_bytes());
        let state = self.player.accept(phase, upgraded).map_err(Failure::late)?;
        check_unchanged(&stored.state, &state)?;
        Ok(Object { state, ..stored })
    }

    fn refresh(&mut self, object: Object) -> Result<Object, Failure> {
        if object.state.is_null() {
            return Ok(object);
        }
        let refreshed = (self.player).accept(Phase::Refresh, self.handle.refresh(object.clone()));
        let refreshed = refreshed.map_err(Failure::late)?;
        check_unchanged(&object.state, &refreshed.state).map(|()| refreshed)
    }

    fn request<'r>(
        &self,
        prior: &'r Value,
        config: &'r Value,
        prior_private: &'r [u8],
    ) -> PlanRequest<'r> {
        PlanRequest {
            prior,
            config,
            prior_private,
            planned_private: &[],
            cli_carries: self.player.cli == Cli::Carrying,
        }
    }

    /// Core's planning of one instance, which serves the first plan and the second.
    fn plan(
        &mut self,
        phase: Phase,
        prior: &Object,
        config: &Value,
        planned_private: &[u8],
        forced: bool,
    ) -> Result<Plan, Failure> {
        let schema = self.handle.schema();
        let validation = match phase {
            Phase::Plan => Phase::Validate,
            later => later,
        };
        (self.player).accept(validation, self.handle.validate(config, true))?;
        let request = PlanRequest {
            planned_private,
            ..self.request(&prior.state, config, &prior.private)
        };
        let planned = self.player.accept(phase, self.handle.plan(request))?;
        rules::check_plan(schema, &prior.state, config, &planned.state).map_err(broken(phase))?;
        let action =
            rules::action(schema, &prior.state, &planned, forced).map_err(broken(phase))?;
        if action != Action::Replace {
            return Ok(Plan { action, planned });
        }

        let further = self.request(&Value::Null, config, &planned.private);
        let planned = (self.player).accept_quietly(phase, self.handle.plan(further))?;
        rules::check_plan(schema, &Value::Null, config, &planned.state).map_err(broken(phase))?;
        Ok(Plan { action, planned })
    }

    fn carry_out(
        &mut self,
        first: &Plan,
        mut prior: Object,
        config: &Value,
    ) -> Result<Object, Failure> {
        self.player.configure(self.provider)?;
        let mut expected = first.action;
        match first.action {
            Action::NoOp => return Ok(prior),
            Action::Replace => {
                self.read()?;
                self.delete(&std::mem::take(&mut prior), &first.planned.private)?;
                expected = Action::Create;
            }
            Action::Create | Action::Update => {}
        }
        let carried: &[u8] = match self.player.cli {
            Cli::Carrying => &first.planned.private,
            Cli::Dropping => &[],
        };
        let phase = Phase::SecondPlan;
        let second = self.plan(phase, &prior, config, carried, false)?;
        let came_to_nothing = (expected, second.action) == (Action::Update, Action::NoOp);
        if second.action != expected && !came_to_nothing {
            let finding = format!("the action changed from {expected} to {}", second.action);
            return Err(Failure::found(Problem::BrokenRule, phase, finding));
        }
        let (schema, planned) = (self.handle.schema(), &second.planned.state);
        rules::check_kept(schema, &first.planned.state, planned).map_err(broken(phase))?;
        if came_to_nothing {
            return Ok(prior);
        }

        let applied = self.handle.apply(ApplyRequest {
            prior: &prior.state,
            planned,
            config,
            planned_private: &second.planned.private,
        });
        let object = self.player.accept(Phase::Apply, applied)?;
        rules::check_state(schema, &object.state)
            .and_then(|()| rules::check_kept(schema, planned, &object.state))
            .map_err(broken(Phase::Apply))?;
        Ok(object)
    }

    fn delete(&mut self, prior: &Object, planned_private: &[u8]) -> Result<(), Failure> {
        let deleted = self.handle.apply(ApplyRequest {
            prior: &prior.state,
            planned: &Value::Null,
            config: &Value::Null,
            planned_private,
        });
        if !self.player.accept(Phase::Apply, deleted)?.state.is_null() {
            let finding = "the object is still there after its delete";
            return Err(Failure::found(Problem::BrokenRule, Phase::Apply, finding));
        }
        self.player.objects.remove(&self.handle.schema().name);
        Ok(())
    }

    /// This plan is the kit's and not the user's, so its warnings are not kept.
    fn check_at_rest(&mut self, config: &Value) -> Result<(), Failure> {
        if self.player.time_left(self.handle.schema()) == Some(Duration::ZERO) {
            return Ok(());
        }
        self.player.configure(self.provider)?;
        let seen = self.player.warnings.len();
        let prior = self.read()?;
        let prior = self.refresh(prior)?;
        let next = self.plan(Phase::NextPlan, &prior, config, &[], false);
        let next = next.map_err(Failure::late)?;
        self.player.warnings.truncate(seen);
        if next.action == Action::NoOp {
            return Ok(());
        }
        let changed = rules::differences(&prior.state, &next.planned.state);
        let changed = changed.as_deref().unwrap_or("nothing");
        let finding = format!("it would {} the resource, changing {changed}", next.action);
        Err(Failure::found(
            Problem::PerpetualDiff,
            Phase::NextPlan,
            finding,
        ))
    }
}

fn check_unchanged(stored: &Value, read: &Value) -> Result<(), Failure> {
    rules::differences(stored, read).map_or(Ok(()), |names| {
        let finding = format!("reading the state back changed {names}");
        Err(Failure::found(
            Problem::PerpetualDiff,
            Phase::Refresh,
            finding,
        ))
    })
}

pub(super) fn broken(phase: Phase) -> impl Fn(ValueError) -> Failure {
    move |error| Failure::found(Problem::BrokenRule, phase, error)
}

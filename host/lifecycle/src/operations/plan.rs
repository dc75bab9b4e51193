//! Plans a create, an update or a replace.

use tfwasm_value::{Path, Step, Type, Value, ValueError};

use super::compute::Computation;
use crate::diagnostic::Outcome;
use crate::handle::Operation;
use crate::seed::Situation;
use crate::state::{
    Draft, Follows, Spellings, as_stored, hide_write_only, replace_paths, with_defaults,
};
use crate::{Handle, Private, Reply};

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
        self.run(|operation| operation.plan(request))
    }
}

/// A planned change, before its private data is encoded.
struct Change {
    state: Value,
    replace: Vec<Path>,
    private: Private,
}

impl Operation<'_> {
    fn plan(&mut self, request: PlanRequest<'_>) -> Outcome<Planned> {
        if request.config.is_null() {
            return Ok(Planned {
                private: request.prior_private.to_vec(),
                ..Planned::default()
            });
        }
        let stored = self.private(request.prior_private)?;
        let Private {
            seed: carried,
            first_plan,
            ..
        } = self.private(request.planned_private)?;
        let config = &hide_write_only(&self.schema.block, request.config);
        if let Some(first_plan) = &first_plan {
            self.blame_changed_input(first_plan, config)?;
        }
        let situation = Situation {
            config,
            creating: request.prior.is_null(),
            cli_carries: request.cli_carries,
            carried,
            replaced: &stored,
        };
        let change = if situation.creating {
            Some(self.plan_create(situation)?)
        } else {
            self.plan_update(
                request.prior,
                &stored,
                Situation {
                    replaced: &Private::default(),
                    ..situation
                },
            )?
        };
        let Some(Change {
            state,
            replace,
            mut private,
        }) = change
        else {
            let private = request.prior_private.to_vec();
            return Ok(Planned {
                state: request.prior.clone(),
                replace: Vec::new(),
                private,
            });
        };
        match &first_plan {
            Some(first_plan) => self.hold_to_first_plan(first_plan, &state, &replace)?,
            None if request.cli_carries && replace.is_empty() => {
                private.record_first_plan(config, &state)
            }
            None => {}
        }
        Ok(Planned {
            state,
            replace,
            private: private.encode(),
        })
    }

    /// Never reads a seed from the prior private data: in a replace, that is the old object's.
    fn plan_create(&mut self, situation: Situation<'_>) -> Outcome<Change> {
        let config = situation.config;
        self.check_limits(config, &Value::Null)?;
        let seed = self.seed_for_plan(situation)?;
        let state = self.compute_new(config, seed.as_ref(), false)?;
        Ok(Change {
            state,
            replace: Vec::new(),
            private: Private::holding(seed),
        })
    }

    /// Gives no change where there is none, without calling the guest.
    fn plan_update(
        &mut self,
        raw_prior: &Value,
        stored: &Private,
        situation: Situation<'_>,
    ) -> Outcome<Option<Change>> {
        let (schema, config) = (self.schema, situation.config);
        let block = &schema.block;
        let filled = with_defaults(block, config);
        let prior = with_defaults(block, raw_prior);
        let keeping = |spellings| {
            as_stored(
                block,
                &Draft::new(block, &filled, &prior, spellings, Follows::Keep).proposed(),
            )
        };
        let as_written = Spellings::default();
        let mut kept = keeping(&as_written);
        if kept == *raw_prior {
            return Ok(None);
        }
        let spellings = &self.spellings(&filled, &prior)?;
        if !spellings.is_empty() {
            kept = keeping(spellings);
        }
        if kept == *raw_prior {
            return Ok(None);
        }

        let mut implied = replace_paths(schema, &prior, &kept);
        let adopted = self.try_adoption(raw_prior, stored, &kept, &implied)?;
        if adopted.is_some() {
            implied.clear();
        } else {
            self.check_limits(config, &prior)?;
        }
        let prior = adopted.as_ref().unwrap_or(&prior);
        let draft = &Draft::new(block, &filled, prior, spellings, Follows::Reopen);
        let seed = match stored.seed() {
            None if implied.is_empty() && draft.needs_seed() => self.seed_for_plan(situation)?,
            seed => seed.cloned(),
        };
        let (state, asked) = self.compute(Computation {
            config,
            prior,
            draft,
            spellings,
            seed: seed.as_ref(),
            applying: false,
            replace: &implied,
        })?;

        // A guest cannot know what it would say of an unknown, and the action must hold at apply.
        implied.retain(|path| config.at(&path.0).is_some_and(|value| !value.is_known()));
        implied.extend(asked);
        let replace = self.enforce(changed_paths(&schema.ty, implied, raw_prior, &state))?;
        let private = if replace.is_empty() {
            Private::holding(self.note_seed_argument(prior, config, &state)?.or(seed))
        } else {
            self.note_uncertain_rotation(stored, &replace, config);
            Private {
                replacing: true,
                ..stored.clone()
            }
        };
        Ok(Some(Change {
            state,
            replace,
            private,
        }))
    }
}

/// Checks that replace paths exist, and keeps those that changed, as Terraform does.
fn changed_paths(
    ty: &Type,
    asked: Vec<Path>,
    prior: &Value,
    planned: &Value,
) -> Result<Vec<Path>, ValueError> {
    let mut paths = Vec::new();
    for path in asked {
        let (typed, _) = path.within(ty);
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
        if old != new {
            paths.push(typed);
        }
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

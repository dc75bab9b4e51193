//! Apply: the plan's own computation with everything known, checked against the plan.

use tfwasm_value::{Value, ValueError};

use super::Object;
use super::compute::Computation;
use crate::diagnostic::Outcome;
use crate::handle::Operation;
use crate::state::{Draft, Spellings, check_consistent};
use crate::{Handle, Private, Reply, Seed};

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
        self.run(|operation| operation.apply(request))
    }
}

impl Operation<'_> {
    fn apply(&mut self, request: ApplyRequest<'_>) -> Outcome<Object> {
        let ApplyRequest {
            prior,
            planned,
            config,
            planned_private,
        } = request;
        if planned.is_null() {
            return Ok(Object::default());
        }
        let mut seed = self.private(planned_private)?.seed;
        let state = if prior.is_null() {
            if seed.is_none() {
                seed = self.seed_for_now(config)?;
            }
            self.compute_new(config, seed.as_ref(), true)?
        } else if planned.is_known() {
            planned.clone()
        } else {
            self.finish_update(request, &mut seed)?
        };
        self.enforce(
            check_consistent(planned, &state).map_err(|error| ValueError {
                path: error.path.within(&self.schema.ty).0,
                ..error
            }),
        )?;
        Ok(Object {
            state,
            private: Private::holding(seed).encode(),
        })
    }

    /// The arguments come from the plan, since the configuration that Terraform sends with an
    /// apply does not have `ignore_changes` applied to it.
    fn finish_update(
        &mut self,
        request: ApplyRequest<'_>,
        seed: &mut Option<Seed>,
    ) -> Outcome<Value> {
        let draft = &Draft::of_plan(&self.schema.block, request.planned, request.config);
        let config = &draft.arguments();
        if seed.is_none() && draft.needs_seed() {
            *seed = self.seed_for_now(config)?;
        }
        let (state, _) = self.compute(Computation {
            config,
            prior: request.prior,
            draft,
            spellings: &Spellings::default(),
            seed: seed.as_ref(),
            applying: true,
            replace: &[],
        })?;
        Ok(state)
    }
}

//! Apply: the plan's own computation with everything known, checked against the plan.

use tfwasm_value::{Value, ValueError};

use super::Object;
use super::compute::Computation;
use crate::diagnostic::Outcome;
use crate::handle::Operation;
use crate::state::{Draft, Follows, check_consistent, with_defaults};
use crate::{Handle, Private, Reply};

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
            planned, config, ..
        } = request;
        if planned.is_null() {
            return Ok(Object::default());
        }
        let block = &self.schema.block;
        let mut seed = self.private(request.planned_private)?.seed;
        if planned == request.prior {
            return Ok(Object {
                state: planned.clone(),
                private: Private::holding(seed).encode(),
            });
        }

        let filled = with_defaults(block, config);
        let mut prior = with_defaults(block, request.prior);
        // Adoption may have restated a result, and the plan is the record of that.
        for (name, attribute) in &block.attributes {
            if attribute.is_result()
                && !attribute.follows
                && config.get(name).is_null()
                && planned.get(name).is_known()
            {
                prior.put(name, planned.get(name).clone());
            }
        }
        let spellings = &self.spellings(&filled, &prior)?;
        let draft = &Draft::new(block, &filled, &prior, spellings, Follows::Reopen);
        if seed.is_none() && (prior.is_null() || draft.needs_seed()) {
            seed = self.seed_for_now(config)?;
        }
        let (state, _) = self.compute(Computation {
            config,
            prior: &prior,
            draft,
            spellings,
            seed: seed.as_ref(),
            applying: true,
            replace: &[],
        })?;
        let consistent = check_consistent(planned, &state);
        self.enforce(consistent.map_err(|error| ValueError {
            path: error.path.within(&self.schema.ty).0,
            ..error
        }))?;
        Ok(Object {
            state,
            private: Private::holding(seed).encode(),
        })
    }
}

//! The one guest call behind plan, apply, data sources and ephemeral resources.

use tfwasm_value::{Path, Value, ValueError};

use crate::Seed;
use crate::diagnostic::Outcome;
use crate::guest::{Plan, Request};
use crate::handle::Operation;
use crate::state::{Draft, Follows, Knowledge, Spellings, with_defaults};

pub(super) struct Computation<'a> {
    pub config: &'a Value,
    pub prior: &'a Value,
    pub draft: &'a Draft<'a>,
    pub spellings: &'a Spellings<'a>,
    pub seed: Option<&'a Seed>,
    pub applying: bool,
    pub replace: &'a [Path],
}

impl Operation<'_> {
    /// The state of an object that has no prior one.
    pub(super) fn compute_new(
        &mut self,
        config: &Value,
        seed: Option<&Seed>,
        applying: bool,
    ) -> Outcome<Value> {
        let (block, prior) = (&self.schema.block, &Value::Null);
        let filled = with_defaults(block, config);
        let spellings = &Spellings::default();
        let draft = &Draft::new(block, &filled, prior, spellings, Follows::Reopen);
        Ok(self
            .compute(Computation {
                config,
                prior,
                draft,
                spellings,
                seed,
                applying,
                replace: &[],
            })?
            .0)
    }

    /// Gives the new state and the guest's replace paths.
    pub(super) fn compute(&mut self, computation: Computation<'_>) -> Outcome<(Value, Vec<Path>)> {
        let Computation {
            config,
            prior,
            draft,
            spellings,
            seed,
            applying,
            replace,
        } = computation;
        let knowledge = match seed {
            _ if applying => Knowledge::Everything,
            _ if !config.is_known() => Knowledge::Nothing,
            None => Knowledge::Seedless,
            Some(_) => Knowledge::AllButCostly,
        };
        let answer = self.ask(&Request::Plan(Plan {
            kind: self.schema.kind,
            type_name: &self.schema.name,
            proposed: &draft.proposed(),
            config,
            prior,
            seed,
            applying,
            replace,
        }))?;
        let state = self.enforce(draft.settle(answer.value, knowledge, spellings))?;
        Ok((state, answer.replace))
    }
}

impl<'p> Operation<'p> {
    pub(super) fn spellings<'a>(
        &mut self,
        config: &'a Value,
        prior: &'a Value,
    ) -> Outcome<Spellings<'a>>
    where
        'p: 'a,
    {
        let schema = self.schema;
        Spellings::learn(&schema.block, config, prior, |attribute, values| {
            let count = values.len();
            let values = &Value::List(values);
            let answer = self.ask(&Request::Normalize {
                type_name: &schema.name,
                attribute,
                values,
            })?;
            self.enforce(match answer.value {
                Value::List(forms) if forms.len() == count && forms.iter().all(|f| f.is_known() && !f.is_null()) => Ok(forms),
                _ => Err(ValueError::new(format!(
                    "must be a sequence with a canonical form for each of {count} spellings of `{attribute}`"
                ))),
            })
        })
    }
}

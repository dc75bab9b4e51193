//! Compares the second plan with the first, where the CLI carries it, to say whose fault a
//! difference is.

use tfwasm_value::{Path, Value, ValueError};

use crate::diagnostic::Outcome;
use crate::handle::Operation;
use crate::private::FirstPlan;
use crate::state::Fingerprint;
use crate::{Diagnostic, Private};

impl Private {
    /// In `config`, write-only arguments are hidden, so they may differ.
    pub(super) fn record_first_plan(&mut self, config: &Value, planned: &Value) {
        self.first_plan = Some(FirstPlan {
            config: Fingerprint::of(config),
            planned: Fingerprint::of(planned),
        });
    }
}

impl Operation<'_> {
    pub(super) fn blame_changed_input(&mut self, first: &FirstPlan, config: &Value) -> Outcome<()> {
        let Some(path) = first.config.change_in(config) else {
            return Ok(());
        };
        let path = path.within(&self.schema.ty).0;
        let summary = format!("{path} changed between plan and apply");
        let detail = format!(
            "This argument of {} was known in the plan, and now has another value. The fault is \
             with whatever produced it, such as another provider or a file that changed, and not \
             with this provider. Plan again once it is stable.",
            self.schema.name
        );
        Err(self.fail(Diagnostic::error(summary, detail).at(path)))
    }

    /// The second plan of a replace is a create, so any replace path here is a new action.
    pub(super) fn hold_to_first_plan(
        &mut self,
        first: &FirstPlan,
        planned: &Value,
        replace: &[Path],
    ) -> Outcome<()> {
        let (path, problem) = match (replace.first(), first.planned.change_in(planned)) {
            (Some(path), _) => (
                path.clone(),
                "forces a replace, but the first plan was an update",
            ),
            (None, Some(path)) => (
                path.within(&self.schema.ty).0,
                "was known in the first plan, and has changed",
            ),
            (None, None) => return Ok(()),
        };
        self.enforce(Err(ValueError {
            path,
            problem: problem.to_owned(),
        }))
    }
}

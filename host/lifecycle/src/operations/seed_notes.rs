//! What a plan must say, or remember, when the inputs of a derived seed change on a live value.

use tfwasm_value::{Path, Value};

use crate::diagnostic::{Outcome, Report};
use crate::handle::Operation;
use crate::seed::{Derivation, label};
use crate::{Diagnostic, Private, Seed};

impl Operation<'_> {
    /// A live value is kept when `seed` comes or goes, though a create would now give another.
    ///
    /// If the new seed gives the very same value, as after a lost state was imported again, this
    /// returns it for storing. Only then can a later replace see that it would rotate nothing.
    pub(super) fn note_seed_argument(
        &mut self,
        prior: &Value,
        config: &Value,
        planned: &Value,
    ) -> Outcome<Option<Seed>> {
        let Some(argument) = self.schema.seed.as_ref().filter(|seed| !seed.verbatim) else {
            return Ok(None);
        };
        let (name, seed) = (&self.schema.name, &argument.attribute);
        let (verb, next) = match (label(self.schema, prior), label(self.schema, config)) {
            (Value::Null, Value::String(_)) => match self.derivation(config)? {
                Derivation::Ready(derived) if self.reproduces(&derived, config, planned) => {
                    return Ok(Some(derived));
                }
                _ => ("Adding", "derive the result from the seed"),
            },
            (Value::String(_), Value::Null) => ("Removing", "draw a new result"),
            _ => return Ok(None),
        };
        let summary = format!("{verb} `{seed}` keeps the current value of this {name}");
        let detail = format!("The next replace will {next}. To do that now, apply with -replace.");
        self.report
            .add(Diagnostic::warning(summary, detail).at(Path::attribute(seed)));
        Ok(None)
    }

    /// A live value may be one that can no longer be created, so a refusal here is no error.
    fn reproduces(&self, seed: &Seed, config: &Value, planned: &Value) -> bool {
        let mut trial = Operation {
            report: Report::default(),
            ..*self
        };
        let created = trial
            .check_limits(config, &Value::Null)
            .and_then(|()| trial.compute_new(config, Some(seed), false));
        let Ok(created) = created else { return false };
        let results = self
            .schema
            .block
            .attributes
            .iter()
            .filter(|(_, a)| a.is_result() && !a.costly);
        let mut results = results
            .map(|(name, _)| (created.get(name), planned.get(name)))
            .peekable();
        results.peek().is_some()
            && results.all(|(created, planned)| created.is_known() && created == planned)
    }

    /// Warnings from the further call of a replace are dropped, so this one is given here.
    pub(super) fn note_uncertain_rotation(
        &mut self,
        stored: &Private,
        replace: &[Path],
        config: &Value,
    ) {
        let is_open = |path: &Path| config.at(&path.0).is_some_and(|value| !value.is_known());
        if self.schema.secret
            && stored.seed().is_some_and(|seed| seed.is_derived())
            && replace.iter().all(is_open)
        {
            let summary = format!("Replacing this {} might not change it", self.schema.name);
            let detail = format!(
                "Its result is derived from {}, which is not known until apply. If that turns out \
                 the same as before, so does the result.",
                replace[0]
            );
            self.report
                .add(Diagnostic::warning(summary, detail).at(replace[0].clone()));
        }
    }
}

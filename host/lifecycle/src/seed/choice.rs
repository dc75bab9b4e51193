//! Which seed an operation gets: the table in `docs/architecture.md`.

use tfwasm_value::{Path, Value};

use super::{Derivation, Seed};
use crate::diagnostic::{Failed, Outcome};
use crate::handle::Operation;
use crate::settings::GenerateAt;
use crate::{Diagnostic, Private};

/// A plan that needs a seed and has no stored one.
pub(crate) struct Situation<'a> {
    pub config: &'a Value,
    pub creating: bool,
    pub cli_carries: bool,
    /// In the second plan, the seed that the first one showed.
    pub carried: Option<Seed>,
    /// In the further call of a replace, the private state of the object that goes.
    pub replaced: &'a Private,
}

impl Operation<'_> {
    pub fn derivation(&mut self, config: &Value) -> Outcome<Derivation> {
        match Derivation::of(self.schema, config, &self.provider.settings().secret) {
            Derivation::MissingSecret => {
                let seed = self.schema.seed_attribute().unwrap_or_default();
                Err(self.fail_at_seed(
                    format!("{} with a seed needs the provider's secret", self.schema.name),
                    format!(
                        "A seed is visible in your configuration, so alone it would make the result \
                         guessable. Set `secret` in the provider block, or remove `{seed}`."
                    ),
                ))
            }
            derivation => Ok(derivation),
        }
    }

    /// The seed that a plan may show. Without one, the result waits for apply.
    pub fn seed_for_plan(&mut self, situation: Situation<'_>) -> Outcome<Option<Seed>> {
        let derivation = self.derivation(situation.config)?;
        self.check_rotation(&derivation, situation.replaced)?;
        let generate_at = self.provider.settings().generate_at;
        let shown = match generate_at {
            GenerateAt::Auto => !self.schema.secret,
            GenerateAt::Plan => true,
            GenerateAt::Apply => false,
        };
        let demanded =
            generate_at == GenerateAt::Plan && situation.creating && self.schema.is_random();
        match (derivation, situation.carried) {
            (Derivation::Ready(derived), Some(carried)) if derived != carried => {
                Err(self.fail(Diagnostic::error(
                    "The provider's secret changed between plan and apply",
                    "The plan shows a result that was derived from another `secret`. Apply with \
                     the secret that the plan was made with, or plan again.",
                )))
            }
            (_, Some(carried)) => Ok(Some(carried)),
            (Derivation::Ready(derived), None) if shown => Ok(Some(derived)),
            (Derivation::Unseeded, None) if shown && situation.cli_carries => {
                self.fresh_seed().map(Some)
            }
            (Derivation::Unseeded, None) if demanded => Err(self.cannot_show()),
            (_, None) => Ok(None),
        }
    }

    /// The seed for a result that was not planned: at apply, or for an ephemeral resource.
    pub fn seed_for_now(&mut self, config: &Value) -> Outcome<Option<Seed>> {
        match self.derivation(config)? {
            Derivation::Ready(derived) => Ok(Some(derived)),
            Derivation::Unseeded => self.fresh_seed().map(Some),
            Derivation::Pending | Derivation::MissingSecret => Ok(None),
        }
    }

    /// Nobody should believe that a secret was rotated when it was not.
    fn check_rotation(&mut self, derivation: &Derivation, replaced: &Private) -> Outcome<()> {
        let Some(old) = replaced
            .seed()
            .filter(|old| old.is_derived() && self.schema.secret)
        else {
            return Ok(());
        };
        let name = &self.schema.name;
        let seed = self.schema.seed_attribute().unwrap_or_default();
        let way_out = match self.schema.keepers {
            Some(_) => format!("To rotate it, change `{seed}` or a keeper."),
            None => format!("To rotate it, change `{seed}`."),
        };
        match derivation {
            Derivation::Ready(new) if new == old => Err(self.fail_at_seed(
                format!("Replacing this {name} would not change it"),
                format!("Its result is derived from inputs that are the same as before. {way_out}"),
            )),
            // The second plan of a replace no longer sees the old object, so it cannot check this.
            Derivation::Pending if !replaced.replacing => Err(self.fail_at_seed(
                format!("Replacing this {name} might not change it"),
                format!(
                    "Its arguments are the same as before, and the provider's `secret` is not known \
                     until apply. {way_out}"
                ),
            )),
            _ => Ok(()),
        }
    }

    fn cannot_show(&mut self) -> Failed {
        let set_seed = self
            .schema
            .seed_attribute()
            .map(|seed| format!("set `{seed}`, "));
        self.fail(Diagnostic::error(
            format!("Cannot generate this {} in the plan", self.schema.name),
            format!(
                "The provider sets generate_at = \"plan\", but this CLI cannot carry a fresh seed \
                 from plan to apply. Use Terraform 1.16 or later, {}or remove `generate_at`.",
                set_seed.unwrap_or_default()
            ),
        ))
    }

    pub fn fail_at_seed(&mut self, summary: String, detail: String) -> Failed {
        let path = self
            .schema
            .seed_attribute()
            .map(Path::attribute)
            .unwrap_or_default();
        self.fail(Diagnostic::error(summary, detail).at(path))
    }
}

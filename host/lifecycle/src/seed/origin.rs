//! Where a plan gets its seed.

use tfwasm_value::Path;
use tfwasm_value::schema::{Attribute, Resource};

use super::{Derivation, ObjectSeed};
use crate::Diagnostic;
use crate::change::Change;
use crate::settings::GenerateAt;
use crate::state::Follows;

pub(crate) enum SeedOrigin {
    /// From the configuration.
    Derived(ObjectSeed),
    /// Drawn in the first plan, where this is `None`, and handed to the second by the CLI.
    Carried(Option<ObjectSeed>),
    /// None in the plan. The apply derives or draws one.
    Late,
    /// The one that the object already has.
    Stored(ObjectSeed),
}

impl SeedOrigin {
    /// A plan hook needs the seed, so this goes by the `paths` that the schema gives.
    pub fn of(change: &Change<'_>, paths: &[Path]) -> Result<Self, Diagnostic> {
        let is_in_place = || !change.is_settled() && (paths.is_empty() || change.may_adopt(paths));
        match change.old.stored.seed() {
            // In a replace, the stored seed is the old object's.
            _ if change.creates() => Self::new(change),
            Some(stored) => Ok(Self::Stored(stored)),
            None if is_in_place() && change.draft(&change.prior, Follows::All).needs_seed() => {
                Self::new(change)
            }
            None => Ok(Self::Late),
        }
    }

    fn new(change: &Change<'_>) -> Result<Self, Diagnostic> {
        let (schema, generate_at) = (change.schema, change.generate_at());
        let shown = match generate_at {
            GenerateAt::Auto => !schema.secret,
            GenerateAt::Plan => true,
            GenerateAt::Apply | GenerateAt::Unknown => false,
        };
        let demanded = generate_at == GenerateAt::Plan && change.creates() && can_demand(schema);
        Ok(match (change.derivation(), change.carried.stored.seed()) {
            (Derivation::MissingSecret, _) => return Err(missing_secret(schema)),
            (_, Some(carried)) => Self::Carried(Some(carried)),
            (Derivation::Ready(derived), None) if shown => Self::Derived(derived),
            (Derivation::Unseeded, None) if shown && change.cli_carries => Self::Carried(None),
            (Derivation::Unseeded, None) if demanded => return Err(cannot_show(schema)),
            (_, None) => Self::Late,
        })
    }
}

/// Whether `generate_at = "plan"` has anything to ask for. A costly result always waits for apply. A type
/// that takes no seed, and shows a result without one, has shown what it can.
fn can_demand(schema: &Resource) -> bool {
    let is_seedless = |a: &Attribute| a.is_result() && !a.is_random();
    schema.has_cheap_result() && (schema.seed.is_some() || !schema.block.any(&is_seedless))
}

/// Whether a create may be refused at apply, though not now, for want of a CLI that carries seeds.
pub(crate) fn is_late(change: &Change<'_>) -> bool {
    let seed = change.schema.seed_in(&change.config);
    let may_be_demanded = match change.generate_at() {
        GenerateAt::Unknown => seed.as_str().is_none(),
        GenerateAt::Plan => seed.is_unknown(),
        _ => false,
    };
    may_be_demanded && !change.cli_carries && can_demand(change.schema)
}

/// An unknown may come to a value that makes the apply refuse a create.
pub(crate) fn late_refusal(change: &Change<'_>) -> Option<Diagnostic> {
    let (schema, seed) = (change.schema, change.schema.seed_in(&change.config));
    let detail = if schema.secret && seed.is_unknown() && change.settings.secret.is_null() {
        "Its seed is not known until apply, and the provider has no `secret`, which a seed needs."
    } else if is_late(change) {
        "Its seed, or the provider's `generate_at`, is not known until apply. This CLI cannot give a \
         resource with no seed what \"plan\" demands."
    } else {
        return None;
    };
    let summary = format!("Creating this {} may fail at apply", schema.name);
    Some(Diagnostic::warning(summary, detail).at_seed(schema))
}

pub(crate) fn missing_secret(schema: &Resource) -> Diagnostic {
    let seed = schema.seed_attribute().unwrap_or_default();
    Diagnostic::error(
        format!("{} with a seed needs the provider's secret", schema.name),
        format!(
            "A seed is visible in your configuration, so alone it would make the result guessable. \
             Set `secret` in the provider block, or remove `{seed}`."
        ),
    )
    .at_seed(schema)
}

pub(crate) fn cannot_show(schema: &Resource) -> Diagnostic {
    let set_seed = schema
        .seed_attribute()
        .map(|seed| format!("set `{seed}`, "));
    Diagnostic::error(
        format!("Cannot generate this {} in the plan", schema.name),
        format!(
            "The provider sets generate_at = \"plan\", but this CLI cannot carry a fresh seed from \
             plan to apply. Use Terraform 1.16 or later, {}or remove `generate_at`.",
            set_seed.unwrap_or_default()
        ),
    )
}

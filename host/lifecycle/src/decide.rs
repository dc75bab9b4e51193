//! What a plan does, and where its seed comes from. Nothing here calls a guest, or reads a clock.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use tfwasm_value::schema::{OnChange, Resource};
use tfwasm_value::{Path, Value};

use crate::private::Stored;
use crate::requires_replace::requires_replace;
use crate::seed::Derivation;
use crate::settings::{GenerateAt, Settings};
use crate::state::with_defaults;
use crate::{Diagnostic, Seed};

#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub schema: &'a Resource,
    pub settings: &'a Settings,
    /// As written, with write-only arguments unknown.
    pub config: &'a Value,
    /// Null on create, and in the further call of a replace.
    pub prior: &'a Value,
    /// The arguments in canonical form, with every stored result kept.
    pub proposed: &'a Value,
    /// An update would compute a result that depends on the seed.
    pub update_needs_seed: bool,
    pub stored: &'a Stored,
    /// In the second plan, the seed that the first one showed.
    pub carried: Option<&'a Seed>,
    pub cli_carries: bool,
    pub has_destroyed: bool,
    /// The guest has found that the imported value breaks the configuration.
    pub adoption_refused: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Action {
    NoOp,
    Create,
    /// An update, if the guest finds that the imported value satisfies these changes.
    Adopt(Vec<Path>),
    Update,
    /// Terraform follows this with a further call, which is a `Create`.
    Replace(Vec<Path>),
}

#[derive(Debug, PartialEq)]
pub(crate) enum SeedOrigin {
    /// From the configuration.
    Derived(Seed),
    /// Drawn in the first plan, where this is `None`, and handed to the second by the CLI.
    Carried(Option<Seed>),
    /// None in the plan. The apply derives or draws one.
    Late,
    /// The one that the object already has.
    Stored(Seed),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Decision {
    pub action: Action,
    pub seed: SeedOrigin,
}

pub(crate) fn decide(facts: &Facts<'_>) -> Result<Decision, Diagnostic> {
    let action = action(facts);
    let seed = match (&action, &facts.stored.seed) {
        // In a replace, the stored seed is the old object's.
        (Action::Create, _) => new_seed(facts)?,
        (_, Some(stored)) => SeedOrigin::Stored(stored.clone()),
        (Action::Adopt(_) | Action::Update, None) if facts.update_needs_seed => new_seed(facts)?,
        (_, None) => SeedOrigin::Late,
    };
    Ok(Decision { action, seed })
}

fn action(facts: &Facts<'_>) -> Action {
    let Facts {
        schema,
        prior,
        proposed,
        stored,
        ..
    } = *facts;
    if prior.is_null() {
        return Action::Create;
    }
    let expiry = schema.expiry().filter(|_| stored.expired_ms.is_some());
    if prior == proposed && expiry.is_none() {
        return Action::NoOp;
    }
    let filled = with_defaults(&schema.block, prior);
    // Without a refresh, a state may lack defaults. It can stay so unless one is written out.
    let is_as_written =
        |name: &String| facts.config.get(name).is_null() || prior.get(name) == filled.get(name);
    if expiry.is_none() && filled == *proposed && schema.block.attributes.keys().all(is_as_written)
    {
        return Action::NoOp;
    }
    let changes = requires_replace(schema, &filled, proposed);
    if let Some((moment, OnChange::Replace)) = expiry {
        return Action::Replace([changes, vec![Path::attribute(moment)]].concat());
    }
    let guessed = &unrecorded(schema, prior) | &stored.unrecorded;
    let is_guess = |path: &Path| path.root().is_some_and(|name| guessed.contains(name));
    if changes.is_empty() {
        Action::Update
    } else if (stored.imported || changes.iter().all(is_guess)) && !facts.adoption_refused {
        Action::Adopt(changes)
    } else {
        Action::Replace(changes)
    }
}

/// Arguments that cannot be null in a state that this host wrote. Old imports left them so.
pub(crate) fn unrecorded(schema: &Resource, state: &Value) -> BTreeSet<String> {
    if !schema.import.as_ref().is_some_and(|import| import.adopt) {
        return BTreeSet::new();
    }
    let attributes = schema.block.attributes.iter().filter(|(name, a)| {
        (a.required || (a.optional && a.default.is_some()))
            && !a.write_only
            && state.get(name).is_null()
    });
    attributes.map(|(name, _)| name.clone()).collect()
}

fn new_seed(facts: &Facts<'_>) -> Result<SeedOrigin, Diagnostic> {
    let Facts {
        schema, settings, ..
    } = *facts;
    let shown = match settings.generate_at {
        GenerateAt::Auto => !schema.secret,
        GenerateAt::Plan => true,
        GenerateAt::Apply | GenerateAt::Unknown => false,
    };
    let demanded = settings.generate_at == GenerateAt::Plan
        && facts.prior.is_null()
        && schema.is_random()
        && !facts.has_destroyed;
    Ok(
        match (
            Derivation::of(schema, facts.config, &settings.secret),
            facts.carried,
        ) {
            (Derivation::MissingSecret, _) => return Err(missing_secret(schema)),
            (_, Some(carried)) => SeedOrigin::Carried(Some(carried.clone())),
            (Derivation::Ready(derived), None) if shown => SeedOrigin::Derived(derived),
            (Derivation::Unseeded, None) if shown && facts.cli_carries => SeedOrigin::Carried(None),
            (Derivation::Unseeded, None) if demanded => return Err(cannot_show(schema)),
            (_, None) => SeedOrigin::Late,
        },
    )
}

/// An unknown may come to a value that makes the second plan refuse a create, when it is too late.
pub(crate) fn late_refusal(facts: &Facts<'_>) -> Option<Diagnostic> {
    let Facts {
        schema, settings, ..
    } = *facts;
    let (name, seed) = (&schema.name, schema.seed_in(facts.config));
    let detail = if schema.secret && seed.is_unknown() && settings.secret.is_null() {
        "Its seed is not known until apply, and the provider has no `secret`, which a seed needs."
    } else if settings.generate_at == GenerateAt::Unknown
        && seed.as_str().is_none()
        && schema.is_random()
        && !facts.cli_carries
    {
        "The provider's `generate_at` is not known until apply. This CLI cannot give a resource \
         with no seed what \"plan\" demands."
    } else {
        return None;
    };
    Some(
        Diagnostic::warning(format!("Creating this {name} may fail at apply"), detail)
            .at_seed(schema),
    )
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

fn cannot_show(schema: &Resource) -> Diagnostic {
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

//! How long an imported value can adopt a configuration, which would otherwise replace it.

use std::collections::BTreeSet;

use tfwasm_value::schema::{Attribute, Resource};
use tfwasm_value::{Path, Value};

use crate::Diagnostic;
use crate::private::{Adoption, Stored};

const LONGEST_MS: u64 = 30 * 24 * 60 * 60 * 1000;

pub(crate) fn is_open(schema: &Resource, state: &Value, stored: &Stored, paths: &[Path]) -> bool {
    let guessed = &unrecorded(schema, state) | &stored.unrecorded;
    let is_guess = |path: &Path| path.root().is_some_and(|name| guessed.contains(name));
    stored.is_imported() || paths.iter().all(is_guess)
}

/// Arguments that cannot be null in a state that this host wrote. Old imports left them so.
pub(crate) fn unrecorded(schema: &Resource, state: &Value) -> BTreeSet<String> {
    let adopts = schema.import.as_ref().is_some_and(|import| import.adopt);
    let attributes = schema.block.attributes.iter().filter(|(name, a)| {
        (a.is_required() || (a.is_argument() && a.default().is_some()))
            && adopts
            && !a.is_write_only()
            && state.get(name).is_null()
    });
    attributes.map(|(name, _)| name.clone()).collect()
}

/// Ends adoption with the first apply after the import, which may never call the provider's apply.
///
/// So this counts refreshes, of which only an apply stores one. The run that imports has the first,
/// and the apply after `terraform import` the second. After an `import` block the second may come
/// months later, so time ends adoption too.
pub(crate) fn count_refresh(stored: &mut Stored, unix_ms: u64) {
    let imported_at = stored.seed_facts().and_then(|(_, drawn)| drawn);
    let is_old = imported_at.is_some_and(|then| unix_ms.saturating_sub(then) > LONGEST_MS);
    stored.adoption = match stored.adoption {
        Adoption::Open(Some(0)) => Adoption::Open(Some(1)),
        Adoption::Open(Some(1)) if !is_old => Adoption::Open(Some(2)),
        // Format 1 does not say whether an apply has followed, so it gets one more.
        Adoption::Open(None) => Adoption::Open(Some(2)),
        _ => Adoption::Over,
    };
}

/// What a refresh notes of an object that can still adopt, so that a plan can tell whether it had one.
pub(crate) fn key(stored: &Stored) -> Option<String> {
    let facts = stored.is_imported().then(|| stored.seed_facts())?;
    facts.map(|(id, _)| id)
}

/// `-minimal-refresh` refreshes only what has a change. So a plan with no refresh leaves an attribute
/// unknown, which must be one that nothing is likely to read, since with `-refresh=false` that plan stands.
pub(crate) fn idle_attribute(
    schema: &Resource,
    config: &Value,
    state: &Value,
) -> Result<String, Diagnostic> {
    let is_idle = |(name, a): &(&String, &Attribute)| {
        a.is_computed()
            && config.get(name).is_null()
            && state.get(name) == a.default().unwrap_or(&Value::Null)
    };
    let idle = schema.block.attributes.iter().filter(is_idle);
    let (name, _) = idle.min_by_key(|(_, a)| (a.is_argument(), a.default().is_some())).ok_or_else(|| {
        Diagnostic::warning(
            format!("The imported {} can still adopt a change", schema.name),
            "This plan did not refresh it, so it cannot record that the import is over, and a new \
             keeper would keep its value. Apply once with a full refresh.",
        )
    })?;
    Ok(name.clone())
}

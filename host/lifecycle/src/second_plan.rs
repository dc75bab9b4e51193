//! Compares an apply with the plan that it comes from, to say whose fault a difference is.

use tfwasm_value::schema::Resource;
use tfwasm_value::{Value, ValueError};

use crate::action::Action;
use crate::change::Change;
use crate::private::FirstPlan;
use crate::seed::{ObjectSeed, cannot_show, is_late};
use crate::settings::{GenerateAt, Settings};
use crate::state::Fingerprint;
use crate::{Diagnostic, expires_at, expiry, secret_check};

/// What a first plan leaves for the apply, if it needs anything. `guest_settings` lack the sensitive ones.
pub(crate) fn note(
    change: &Change<'_>,
    action: &Action,
    (planned, seed): (&Value, Option<ObjectSeed>),
    guest_settings: &Value,
) -> Option<FirstPlan> {
    let schema = change.schema;
    let derives = schema.secret && !schema.seed_in(&change.config).is_null();
    let secret = change.settings.secret.as_str().filter(|_| derives);
    let is_timeless = change.creates() && seed.and_then(ObjectSeed::unix_ms).is_none();
    let expires_ms = expires_at(schema, planned)
        .ok()
        .flatten()
        .filter(|_| is_timeless);
    let has_settings = guest_settings.as_map().is_some_and(|it| !it.is_empty());
    let is_needed = match action.applies() {
        true => {
            change.cli_carries
                || secret.is_some()
                || has_settings
                || expires_ms.is_some()
                || is_late(change)
        }
        // Terraform may make an update of it for a sensitive mark, and that must not read the clock.
        false => {
            change.cli_carries && (schema.expiry().is_some() || change.old.stored.is_imported())
        }
    };
    is_needed.then(|| FirstPlan {
        config: Fingerprint::of(&change.config),
        planned: Fingerprint::of(planned),
        creates: change.creates(),
        settings: Fingerprint::of(guest_settings),
        secret_check: secret.map(secret_check::check_of),
        replaced: change.old.replaced.clone(),
        expired_ms: change.expired_ms,
        expires_ms,
        is_late: is_late(change) && schema.seed_in(&change.config).is_null(),
    })
}

/// What would make the create of a replace fail, as far as its destroy can tell.
pub(crate) fn doomed(
    first: &FirstPlan,
    schema: &Resource,
    settings: &Settings,
    now: u64,
) -> Option<Diagnostic> {
    if first.is_late && settings.generate_at == GenerateAt::Plan {
        return Some(cannot_show(schema));
    }
    first
        .expires_ms
        .filter(|moment| *moment <= now)
        .map(|_| expiry::too_late(schema))
}

pub(crate) fn changed_settings(
    first: &FirstPlan,
    schema: &Resource,
    secret: &Value,
    guest_settings: &Value,
) -> Option<Diagnostic> {
    changed_secret(first, secret).or_else(|| {
        let path = first.settings.change_in(guest_settings)?;
        Some(Diagnostic::error(
            format!(
                "The provider's `{}` changed between plan and apply",
                path.root()?
            ),
            format!(
                "The plan of this {} was made with another value. Apply with that, or plan again.",
                schema.name
            ),
        ))
    })
}

fn changed_secret(first: &FirstPlan, secret: &Value) -> Option<Diagnostic> {
    let planned = first
        .secret_check
        .as_ref()
        .filter(|_| !secret.is_unknown())?;
    let now = secret
        .as_str()
        .map_or("none".to_owned(), secret_check::check_of);
    (now != *planned).then(|| {
        Diagnostic::error(
            "The provider's secret changed between plan and apply",
            format!(
                "The plan was made with a `secret` whose check is {planned}, and now it is {now}. \
                 Apply with the secret that the plan was made with, or plan again."
            ),
        )
    })
}

/// A difference in what Terraform asks, for which no guest is to blame.
pub(crate) fn changed_request(first: &FirstPlan, change: &Change<'_>) -> Option<Diagnostic> {
    let (schema, name) = (change.schema, &change.schema.name);
    if first.creates && !change.creates() {
        return Some(Diagnostic::error(
            format!("Terraform did not destroy the old {name}"),
            "The plan was to create this object, but Terraform now asks to change the old one. The \
             fault is Terraform's, and not this provider's. The old value stays; plan again.",
        ));
    }
    let path = first.config.change_in(&change.config)?.within(&schema.ty).0;
    let detail = format!(
        "This argument of {name} was known in the plan, and now has another value. The fault is with \
         whatever produced it, such as another provider or a file that changed, and not with this \
         provider. Plan again once it is stable."
    );
    Some(Diagnostic::error(format!("{path} changed between plan and apply"), detail).at(path))
}

/// The second plan of a replace is a create, so any replace path here is a new action.
pub(crate) fn check_answer(
    first: &FirstPlan,
    schema: &Resource,
    planned: &Value,
    action: &Action,
) -> Result<(), ValueError> {
    let (path, problem) = match (action.paths().first(), first.planned.change_in(planned)) {
        (Some(path), _) => (
            path.clone(),
            "forces a replace, but the first plan was an update",
        ),
        (None, Some(path)) => (
            path.within(&schema.ty).0,
            "was known in the first plan, and has changed",
        ),
        (None, None) => return Ok(()),
    };
    Err(ValueError {
        path,
        ..ValueError::new(problem)
    })
}

//! When an object is due, and what a plan says about that.
//!
//! The two plans of a change must agree, so only one call reads the clock, and notes that the moment has
//! passed. Where the CLI carries planned private data, that is the first plan. Elsewhere it is the refresh.

use tfwasm_value::schema::{Expires, Resource};
use tfwasm_value::{Path, Value, ValueError};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::private::Stored;
use crate::seed::ObjectSeed;
use crate::state::Diff;
use crate::{Diagnostic, Seed, Severity};

/// What a plan does about an object whose moment has passed, or is brought forward.
#[derive(Clone, Copy)]
pub(crate) enum Due<'s> {
    /// That result is the moment.
    Replace(&'s str),
    /// At the time that was noted.
    Update(u64),
    /// An argument asks for the same, at a time that only the apply knows.
    Asked,
}

impl<'s> Due<'s> {
    pub fn of(schema: &'s Resource, noted_ms: Option<u64>) -> Option<Self> {
        Some(match schema.expiry().zip(noted_ms)? {
            ((moment, Expires::Replace), _) => Self::Replace(moment),
            (_, noted_ms) => Self::Update(noted_ms),
        })
    }

    pub fn replaces(self) -> Option<Path> {
        match self {
            Self::Replace(moment) => Some(Path::attribute(moment)),
            _ => None,
        }
    }

    pub fn renews_at(self) -> Option<u64> {
        match self {
            Self::Update(noted_ms) => Some(noted_ms),
            _ => None,
        }
    }
}

/// The changed argument that renews the object, if there is one.
pub(crate) fn asked<'d>(schema: &Resource, diff: &'d Diff) -> Option<&'d str> {
    let mut changed = diff.iter().map(|(name, ..)| name);
    changed.find(|name| schema.block.attributes[*name].renews())
}

/// Whatever is imported along with an object adopts its results, and would adopt renewed ones just as
/// well, and so never rotate. So the first apply after an import renews nothing in place.
///
/// Gives the moment, which a plan can leave unknown so that the apply records that it was the first.
pub(crate) fn held_back<'s>(schema: &'s Resource, stored: &Stored) -> Option<&'s str> {
    let (moment, by) = schema.expiry()?;
    (stored.is_imported() && by == Expires::Update).then_some(moment)
}

pub(crate) fn adopted(schema: &Resource, argument: &str) -> Diagnostic {
    Diagnostic::warning(
        format!("The imported {} is not renewed", schema.name),
        format!("It adopts `{argument}` in place. This happens once: to renew it, apply, and change `{argument}` again."),
    )
    .at(Path::attribute(argument))
}

/// A renewal keeps the seed, and gives it the present time.
pub(crate) fn seed_at(seed: ObjectSeed, renewed_ms: Option<u64>) -> Seed {
    Seed {
        unix_ms: renewed_ms.or(seed.unix_ms()),
        ..seed.into()
    }
}

/// In milliseconds since 1970. There is none if the result is null, which means never, or unknown.
pub fn expires_at(schema: &Resource, object: &Value) -> Result<Option<u64>, ValueError> {
    let Some((name, text)) = moment(schema, object) else {
        return Ok(None);
    };
    let moment = OffsetDateTime::parse(text, &Rfc3339).map_err(|_| {
        ValueError::new("must be a time in RFC 3339, such as 2030-01-31T12:00:00Z")
            .in_attribute(name)
    })?;
    Ok(Some(
        (moment.unix_timestamp_nanos() / 1_000_000).max(0) as u64
    ))
}

fn moment<'a>(schema: &'a Resource, object: &'a Value) -> Option<(&'a str, &'a str)> {
    let (name, _) = schema.expiry()?;
    Some((name, object.get(name).as_str()?))
}

/// The time to note, if the stored object has expired by then.
pub(crate) fn note(schema: &Resource, state: &Value, now: u64) -> Result<Option<u64>, Diagnostic> {
    let moment = expires_at(schema, state).map_err(|error| {
        let summary = format!("Cannot tell when this {} expires", schema.name);
        Diagnostic::error(summary, format!("In its state, {error}."))
    })?;
    Ok(moment.filter(|moment| *moment <= now).map(|_| now))
}

fn has_expired(schema: &Resource, object: &Value, now: u64) -> bool {
    note(schema, object, now).is_ok_and(|noted| noted.is_some())
}

/// `detail` reads on from the name of the moment.
fn warning(schema: &Resource, what: &str, detail: &str) -> Diagnostic {
    let path = Path::attribute(schema.expiry().map_or("", |(name, _)| name));
    Diagnostic::warning(
        format!("This {} {what}", schema.name),
        format!("Its {path} {detail}"),
    )
    .at(path)
}

/// Terraform counts a refresh's note as drift, and does not say what drifted.
pub(crate) fn noted(schema: &Resource) -> Diagnostic {
    let detail = "has passed, so the next apply renews or replaces it. A plan with -refresh-only counts \
                  that as a change, but does not show it.";
    warning(schema, "is due", detail)
}

/// For the planned state of an update.
pub(crate) fn still_due(schema: &Resource, planned: &Value, now: u64) -> Option<Diagnostic> {
    let detail = "will be in the past after this apply, so the next apply renews it.";
    has_expired(schema, planned, now).then(|| warning(schema, "is overdue", detail))
}

/// For a new or renewed object, which every apply would renew again.
pub(crate) fn born_expired(schema: &Resource, state: &Value, now: u64) -> Option<Diagnostic> {
    has_expired(schema, state, now).then(|| too_late(schema))
}

pub(crate) fn too_late(schema: &Resource) -> Diagnostic {
    let detail = "would be in the past, so every apply would renew it again. Change the arguments \
                  that decide when it expires.";
    Diagnostic {
        severity: Severity::Error,
        ..warning(schema, "would be born expired", detail)
    }
}

/// A destroy begins with an ordinary plan, so time alone must never make a plan fail.
pub(crate) fn not_renewed(schema: &Resource, error: &Diagnostic) -> Diagnostic {
    let detail = format!("has passed, and it stays as it is until this is mended:\n\n{error}");
    Diagnostic {
        cause: error.cause,
        ..warning(schema, "has expired, and cannot be renewed", &detail)
    }
}

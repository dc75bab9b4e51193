//! Every rule that keeps a value from repeating, or from staying, where a user would think it new.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use tfwasm_value::schema::{Attribute, Kind, Resource};
use tfwasm_value::{Path, Value};

use crate::private::{Private, Stored};
use crate::seed::Derivation;
use crate::state::{digest, is_unknown_at};
use crate::{Diagnostic, Seed};

const ADOPTION_MS: u64 = 30 * 24 * 60 * 60 * 1000;

/// Whether a plan can compute a result that tells one value from another.
pub(crate) fn has_cheap_result(schema: &Resource) -> bool {
    let mut attributes = schema.block.attributes.values();
    attributes.any(|a| a.any(&Attribute::is_random) && !a.any(&|a| a.costly))
}

/// Of the results that depend on the seed, if those are known.
pub(crate) fn results_digest(schema: &Resource, object: &Value) -> Option<String> {
    let only_cheap = has_cheap_result(schema);
    let counts =
        |a: &Attribute| a.any(&Attribute::is_random) && !(only_cheap && a.any(&|a| a.costly));
    let results = schema.block.attributes.iter().filter(|(_, a)| counts(a));
    let results = Value::List(results.map(|(name, _)| object.get(name).clone()).collect());
    results.is_known().then(|| digest(&results))
}

/// Under `-replace`, the first call looks like any other. So each one notes the secret, in case a
/// further call follows.
pub(crate) fn old_secret(schema: &Resource, prior: &Value) -> Option<String> {
    let can_repeat = schema.secret && schema.seed.is_some() && schema.is_random();
    can_repeat.then(|| results_digest(schema, prior)).flatten()
}

/// What a replace would do to a secret.
#[derive(Debug, PartialEq)]
pub(crate) enum Rotation {
    Changes,
    Repeats,
    /// The seed's inputs are not all known, and nothing in the configuration has changed.
    Uncertain,
}

/// `old` is from the first call. `new_secret` is the digest of what a derived seed gives.
pub(crate) fn of_replace(
    old: &Private,
    derivation: &Derivation,
    new_secret: Option<&str>,
) -> Rotation {
    let repeats = match (derivation, new_secret) {
        (Derivation::Ready(_), Some(new)) => old.replaced.old_secret.as_deref() == Some(new),
        // A write-only argument hides the results until apply.
        (Derivation::Ready(seed), None) => old.seed() == Some(seed),
        // The second plan no longer sees the old object, so it is now or never.
        (Derivation::Pending, _)
            if !old.replaced.replacing && old.seed().is_none_or(Seed::is_derived) =>
        {
            return Rotation::Uncertain;
        }
        _ => false,
    };
    if repeats {
        Rotation::Repeats
    } else {
        Rotation::Changes
    }
}

impl Rotation {
    /// Nobody should believe that a secret was rotated when it was not.
    pub fn error(&self, schema: &Resource, config: &Value) -> Option<Diagnostic> {
        let (verb, cause) = match self {
            Self::Changes => return None,
            Self::Repeats => (
                "would",
                "Its seed and arguments derive the value that it has now".to_owned(),
            ),
            Self::Uncertain => {
                let mut arguments = schema.block.attributes.iter();
                let unknown =
                    arguments.find(|(name, a)| !a.write_only && !config.get(name).is_known());
                let input = unknown.map_or("the provider's `secret`".to_owned(), |(name, _)| {
                    format!("`{name}`")
                });
                (
                    "might",
                    format!(
                        "Its result is derived from {input}, which is not known until apply and may be as before"
                    ),
                )
            }
        };
        let summary = format!("Replacing this {} {verb} not change it", schema.name);
        Some(Diagnostic::error(summary, format!("{cause}. {}", way_out(schema))).at_seed(schema))
    }
}

fn way_out(schema: &Resource) -> String {
    let or_keeper = schema.keepers.as_ref().map_or("", |_| " or a keeper");
    format!(
        "To rotate it, change `{}`{or_keeper}.",
        schema.seed_attribute().unwrap_or_default()
    )
}

/// Warnings from the further call of a replace are dropped, so the first call gives this one.
pub(crate) fn uncertain_replace(
    schema: &Resource,
    stored: &Stored,
    replace: &[Path],
    config: &Value,
) -> Option<Diagnostic> {
    let path = replace.first()?;
    let is_derived =
        stored.seed.as_ref().is_none_or(Seed::is_derived) && !schema.seed_in(config).is_null();
    (schema.secret && is_derived && replace.iter().all(|path| is_unknown_at(config, path))).then(|| {
        let summary = format!("Replacing this {} might not change it", schema.name);
        let detail = format!(
            "Its result is derived from {path}, which is not known until apply. If that turns out \
             the same as before, so does the result."
        );
        Diagnostic::warning(summary, detail).at(path.clone())
    })
}

/// How an update in place can part a live value from what its configuration derives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parting {
    SeedAdded,
    SeedRemoved,
    /// Any argument enters the seed of a secret.
    SecretKept,
}

impl Parting {
    pub fn of_update(schema: &Resource, prior: &Value, config: &Value) -> Option<Self> {
        schema.seed.as_ref().filter(|seed| !seed.verbatim)?;
        match (schema.seed_in(prior), schema.seed_in(config)) {
            (Value::Null, Value::String(_)) => Some(Self::SeedAdded),
            (Value::String(_), Value::Null) => Some(Self::SeedRemoved),
            (_, Value::String(_)) if schema.secret => Some(Self::SecretKept),
            _ => None,
        }
    }

    pub fn warning(self, schema: &Resource) -> Diagnostic {
        let (name, seed) = (&schema.name, schema.seed_attribute().unwrap_or_default());
        let kept = |verb: &str, next: &str| {
            Diagnostic::warning(
                format!("{verb} `{seed}` keeps the current value of this {name}"),
                format!("The next replace will {next}. To do that now, apply with -replace."),
            )
        };
        match self {
            Self::SeedAdded => kept("Adding", "derive the result from the seed"),
            Self::SeedRemoved => kept("Removing", "draw a new result"),
            Self::SecretKept => Diagnostic::warning(
                format!("This {name} keeps a value that its arguments no longer derive"),
                "An ephemeral resource or a new one with the same seed and arguments has another \
                 value. To make them agree, undo this change, or apply with -replace.",
            ),
        }
        .at_seed(schema)
    }
}

/// An unset variable often gives the empty string.
pub(crate) fn empty_seed(schema: &Resource, config: &Value) -> Option<Diagnostic> {
    let seed = schema
        .seed_attribute()
        .filter(|seed| config.get(seed).as_str() == Some(""))?;
    let effect = match schema.kind {
        _ if !schema.secret => return None,
        Kind::Managed => "its value is drawn at random, and no ephemeral resource can derive it",
        Kind::Ephemeral => "it has a new value in every plan and every apply",
        Kind::DataSource => return None,
    };
    let detail = format!(
        "That counts as no seed, so {effect}. Set a label, or use null if that is what you mean."
    );
    Some(
        Diagnostic::warning(format!("`{seed}` is empty on this {}", schema.name), detail)
            .at_seed(schema),
    )
}

/// The derived seeds of the managed secrets that one plan has met, and whether one is new.
#[derive(Default)]
pub(crate) struct SeedsInUse(Mutex<HashMap<[u8; 32], bool>>);

impl SeedsInUse {
    /// Warns if a new secret shares its seed with another, in whichever order they come. That other
    /// may be a tainted object, of which a plan shows the provider nothing but its refresh.
    pub fn meet(&self, schema: &Resource, seed: &Seed, is_new: bool) -> Option<Diagnostic> {
        if !schema.secret || !seed.is_derived() {
            return None;
        }
        let mut seeds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let other_is_new = seeds.get(&seed.bytes).copied();
        *seeds.entry(seed.bytes).or_default() |= is_new;
        let detail = match (is_new, other_is_new?) {
            (false, false) => return None,
            (true, true) => {
                "Both are being created with the same seed, keepers and arguments, so they get the \
                 same value. Give each its own seed, as with each.key or count.index."
                    .to_owned()
            }
            _ => format!(
                "One is in the state, and one is being created with the same seed, keepers and \
                 arguments, so it gets the same value. That holds too if it takes the place of a \
                 tainted or removed one. {}",
                way_out(schema)
            ),
        };
        Some(
            Diagnostic::warning(format!("Two of {} share a seed", schema.name), detail)
                .at_seed(schema),
        )
    }
}

/// Ends adoption with the first apply after the import, which may never call the provider's apply.
///
/// So this counts refreshes, of which only an apply stores one. The run that imports has the first,
/// and the apply after `terraform import` the second. After an `import` block the second may come
/// months later, so time ends adoption too.
pub(crate) fn count_refresh(stored: &mut Stored, unix_ms: u64) {
    let imported_at = stored.seed.as_ref().and_then(|seed| seed.unix_ms);
    let is_old = imported_at.is_some_and(|then| unix_ms.saturating_sub(then) > ADOPTION_MS);
    stored.refreshes = match stored.refreshes {
        _ if !stored.imported => None,
        Some(0) => Some(1),
        Some(1) if !is_old => Some(2),
        // Format 1 does not say whether an apply has followed, so it gets one more.
        None => Some(2),
        Some(_) => None,
    };
    stored.imported = stored.refreshes.is_some();
}

//! Every rule that keeps a value from repeating, or from staying, where a user would think it new.

use tfwasm_value::schema::{Attribute, Kind, Resource};
use tfwasm_value::{Path, Value};

use crate::Diagnostic;
use crate::action::Action;
use crate::census::{Census, Entry, Meeting};
use crate::change::Change;
use crate::private::Replaced;
use crate::seed::{Derivation, ObjectSeed, missing_secret};
use crate::state::{digest, is_unknown_at};

#[derive(Default)]
pub(crate) struct Review {
    pub findings: Vec<Diagnostic>,
    /// A derived seed that gives the very value that an update keeps, and so becomes the stored one.
    pub seed: Option<ObjectSeed>,
}

/// `derive` gives the [`results_digest`] of what a create would make of a seed.
pub(crate) fn review(
    change: &Change<'_>,
    action: &Action,
    planned: &Value,
    census: &Census,
    derive: impl Fn(ObjectSeed) -> Option<String>,
) -> Review {
    let schema = change.schema;
    let meet_new = |replaces: Option<String>| match schema.secret.then(|| change.derivation())? {
        Derivation::Ready(seed) if change.old.stored.derived_id() != Some(seed.id()) => {
            let entry = Entry {
                is_new: true,
                value: derive(seed),
                replaces,
            };
            Some(twins(schema, census.meet(seed.id(), entry)?))
        }
        _ => None,
    };
    let findings = match (action, &change.old.replaced) {
        (Action::NoOp | Action::Reseal | Action::Touch(_), _) => [None, None],
        (Action::Update, _) => return review_update(change, planned, derive),
        (Action::Create, Some(replaced)) => [repeat(change, replaced, derive), None],
        (Action::Create, None) => [meet_new(None), None],
        (Action::Replace(paths), _) => [
            uncertain_replace(change, paths),
            meet_new(Some(digest(change.state))),
        ],
    };
    Review {
        findings: findings.into_iter().flatten().collect(),
        seed: None,
    }
}

/// Of the results that depend on the seed, if those are known.
pub(crate) fn results_digest(schema: &Resource, object: &Value) -> Option<String> {
    let only_cheap = schema.has_cheap_result();
    let counts = |a: &Attribute| a.any(&Attribute::is_random) && !(only_cheap && a.is_costly());
    let results = schema.block.attributes.iter().filter(|(_, a)| counts(a));
    let results = Value::List(results.map(|(name, _)| object.get(name).clone()).collect());
    results.is_known().then(|| digest(&results))
}

/// Under `-replace`, the first call looks like any other. So each one notes the secret, in case a
/// further call follows.
pub(crate) fn old_secret(schema: &Resource, prior: &Value) -> Option<String> {
    can_repeat(schema).then(|| results_digest(schema, prior))?
}

fn can_repeat(schema: &Resource) -> bool {
    schema.secret && schema.seed.is_some() && schema.is_random()
}

fn may_be_derived(change: &Change<'_>) -> bool {
    !matches!(change.old.stored.seed(), Some(ObjectSeed::Fresh { .. }))
}

/// In the further call of a replace. Nobody should believe that a secret was rotated when it was not.
fn repeat(
    change: &Change<'_>,
    replaced: &Replaced,
    derive: impl Fn(ObjectSeed) -> Option<String>,
) -> Option<Diagnostic> {
    let schema = change.schema;
    let (verb, cause) = match can_repeat(schema).then(|| change.derivation())? {
        Derivation::Ready(seed) => {
            let repeats = match replaced
                .old_secret
                .as_ref()
                .and_then(|old| Some(derive(seed)? == *old))
            {
                Some(repeats) => repeats,
                // A write-only argument hides the new one until apply.
                None => replaced.old_seed == Some(seed.id()),
            };
            let cause = "Its seed and arguments derive the value that it has now";
            repeats.then(|| ("would", cause.to_owned()))?
        }
        // The second plan no longer sees the old object, so it is now or never.
        Derivation::Pending if !replaced.replacing && may_be_derived(change) => {
            let mut arguments = schema.block.attributes.iter();
            let unknown = arguments
                .find(|(name, a)| !a.is_write_only() && !change.config.get(name).is_known());
            let input = unknown.map_or("the provider's `secret`".to_owned(), |(name, _)| {
                format!("`{name}`")
            });
            let cause = format!(
                "Its result is derived from {input}, which is not known until apply and may be as before"
            );
            ("might", cause)
        }
        _ => return None,
    };
    let summary = format!("Replacing this {} {verb} not change it", schema.name);
    Some(Diagnostic::error(summary, format!("{cause}. {}", way_out(schema))).at_seed(schema))
}

/// A result that follows its arguments has a history, which a replace would throw away.
pub(crate) fn replace_advice(schema: &Resource) -> &'static str {
    if schema.refuse_replace.is_some() || schema.block.any(&|a| a.follows().is_some()) {
        return "";
    }
    " To get a new value now, apply with -replace."
}

fn way_out(schema: &Resource) -> String {
    let or_keeper = schema.keepers.as_ref().map_or("", |_| " or a keeper");
    format!(
        "To rotate it, change `{}`{or_keeper}.",
        schema.seed_attribute().unwrap_or_default()
    )
}

/// Warnings from the further call of a replace are dropped, so the first call gives this one.
fn uncertain_replace(change: &Change<'_>, replace: &[Path]) -> Option<Diagnostic> {
    let (schema, config, path) = (change.schema, &change.config, replace.first()?);
    let is_derived = may_be_derived(change) && !schema.seed_in(config).is_null();
    (schema.secret && is_derived && replace.iter().all(|path| is_unknown_at(config, path))).then(|| {
        let summary = format!("Replacing this {} might not change it", schema.name);
        let detail = format!(
            "Its result is derived from {path}, which is not known until apply. If that turns out \
             the same as before, so does the result."
        );
        Diagnostic::warning(summary, detail).at(path.clone())
    })
}

/// An update in place can part a live value from what its configuration derives.
fn review_update(
    change: &Change<'_>,
    planned: &Value,
    derive: impl Fn(ObjectSeed) -> Option<String>,
) -> Review {
    let (schema, mut review) = (change.schema, Review::default());
    let Some(seed) = schema.seed.as_ref().filter(|seed| !seed.verbatim) else {
        return review;
    };
    let kept = |verb: &str, next: &str| {
        Diagnostic::warning(
            format!(
                "{verb} `{}` keeps the current value of this {}",
                seed.attribute, schema.name
            ),
            format!("The next replace will {next}.{}", replace_advice(schema)),
        )
    };
    let (old, new) = (
        schema.seed_in(&change.prior),
        schema.seed_in(&change.config),
    );
    let finding = match (old, new, change.derivation()) {
        (Value::Null, Value::String(_), Derivation::MissingSecret) => missing_secret(schema),
        (Value::String(_), Value::Null, _) => kept("Removing", "draw a new result"),
        // Any argument enters the seed of a secret.
        (old, ..) if new.as_str().is_none() || !(old.is_null() || schema.secret) => return review,
        // It gives the very same value, as after a lost state was imported again.
        (.., Derivation::Ready(derived))
            if change.old.stored.seed() == Some(derived)
                || results_digest(schema, planned)
                    .is_some_and(|kept| derive(derived) == Some(kept)) =>
        {
            review.seed = Some(derived);
            return review;
        }
        (Value::Null, ..) => kept("Adding", "derive the result from the seed"),
        (.., Derivation::Ready(_)) => Diagnostic::warning(
            format!(
                "This {} keeps a value that its arguments no longer derive",
                schema.name
            ),
            "An ephemeral resource or a new one with the same seed and arguments has another \
             value. To make them agree, undo this change, or apply with -replace.",
        ),
        _ => return review,
    };
    review.findings.push(finding.at_seed(schema));
    review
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

/// Counts a stored object by the id of its derived seed.
pub(crate) fn meet_stored(
    schema: &Resource,
    state: &Value,
    id: String,
    census: &Census,
) -> Option<Diagnostic> {
    let entry = schema.secret.then(|| Entry {
        value: results_digest(schema, state),
        ..Entry::default()
    })?;
    Some(twins(schema, census.meet(id, entry)?))
}

fn twins(schema: &Resource, meeting: Meeting) -> Diagnostic {
    let detail = match meeting {
        Meeting::BothNew => {
            "Both are being created with the same seed, keepers and arguments, so they get the \
             same value. Give each its own seed, as with each.key or count.index."
                .to_owned()
        }
        Meeting::OneStored => format!(
            "One is in the state, and one is being created with the same seed, keepers and \
             arguments, so it gets the same value. That holds too if it takes the place of a \
             tainted or removed one. {}",
            way_out(schema)
        ),
    };
    Diagnostic::warning(format!("Two of {} share a seed", schema.name), detail).at_seed(schema)
}

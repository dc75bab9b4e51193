//! How long something lasts, and when it is renewed.

use std::collections::BTreeMap;

use tfwasm_calendar::{Period, now, write_time};
use tfwasm_sdk::{Context, Diagnostic, Result, Value};
use time::{Duration, OffsetDateTime};

use super::chain::Chain;

pub type Triggers = Option<BTreeMap<String, Option<String>>>;

/// For clients whose clocks are slow.
const BACKDATED: Duration = Duration::minutes(5);

pub struct Schedule {
    pub validity: Period,
    renew_before: Option<Period>,
}

impl Schedule {
    pub fn of(arguments: &Value, default_validity: &str) -> Result<Self> {
        let [validity, renew_before] =
            ["validity", "renew_before"].map(|it| arguments.get::<Option<String>>(it));
        let validity = Period::parse("validity", validity?.as_deref().unwrap_or(default_validity))?;
        let renew_before = renew_before?
            .map(|it| Period::parse("renew_before", &it))
            .transpose()?;
        let end = |period: Period| period.times(1, OffsetDateTime::UNIX_EPOCH);
        if renew_before.is_some_and(|it| end(it) >= end(validity)) {
            let detail =
                "Every apply would renew it. Leave it out to renew with a third of the time left.";
            return Err(
                Diagnostic::new("`renew_before` is not shorter than `validity`", detail)
                    .at("renew_before"),
            );
        }
        Ok(Self {
            validity,
            renew_before,
        })
    }

    /// What ends with its issuer gains nothing by a renewal, so it is not due before that end.
    pub fn renew_at(
        &self,
        [start, end]: [OffsetDateTime; 2],
        issuer: Option<&Chain>,
    ) -> OffsetDateTime {
        match self.renew_before {
            _ if issuer.is_some_and(|it| it.not_after() <= end) => end,
            Some(period) => period.times(-1, end).unwrap_or(start),
            None => {
                let signed = self
                    .validity
                    .times(-1, end)
                    .map_or(start, |it| it.max(start));
                end - Duration::seconds((end - signed).whole_seconds() / 3)
            }
        }
    }
}

/// Whether the old one stays. A new `renew_before` can put off what is due, and then no key is needed.
/// `renew_at` is the old one's date under these arguments.
pub fn stays(
    context: &Context,
    arguments: &Value,
    renew_at: &str,
    has_same_terms: impl FnOnce() -> Result<bool>,
) -> Result<bool> {
    let prior = context.prior();
    let date = match prior.field("renew_before") == arguments.field("renew_before") {
        true => prior.get("renew_at")?,
        false => renew_at.to_owned(),
    };
    let is_due = now(context).is_none_or(|now| date <= write_time(now));
    Ok(!context.expired() || !is_due && has_same_terms()?)
}

/// The start and the end of what is signed now. They lie within its issuer's.
pub fn span(validity: Period, now: OffsetDateTime, issuer: Option<&Chain>) -> [OffsetDateTime; 2] {
    let (start, end) = (now - BACKDATED, validity.times(1, now).unwrap_or(now));
    issuer.map_or([start, end], |it| {
        [
            start.max(it.0[0].not_before().min(now)),
            end.min(it.not_after()),
        ]
    })
}

/// What `renew_at` follows. `N` is one more than there are terms.
pub fn with_renew_before<const N: usize>(terms: &[&'static str]) -> [&'static str; N] {
    let all = [terms, &["renew_before"]].concat();
    all.try_into().expect("one more than the terms")
}

pub fn set_entries(triggers: &Triggers) -> Vec<(String, String)> {
    let entries = triggers.clone().into_iter().flatten();
    entries
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

/// The host calls in a plan only to see what stays, and with a placeholder for the key.
pub fn signing_time(context: &Context) -> Result<OffsetDateTime> {
    let now = now(context).filter(|_| context.applying());
    now.ok_or_else(|| Diagnostic::new("Only an apply signs", "A plan has no key."))
}

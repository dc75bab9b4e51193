//! `random_rotation`

mod arrival;

use std::collections::BTreeMap;

use tfwasm_calendar::{Period, now, read_time, write_time};
use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Value, object};
use time::OffsetDateTime;

type Triggers = Option<BTreeMap<String, Option<String>>>;

object! {
    /// A counter that time advances. Put `generation` in a keeper, and that value rotates on a
    /// schedule. For a seeded secret, use `last_rotation`, which never repeats.
    ///
    /// Once `next_rotation` has passed, the next plan updates this resource in place and raises
    /// `generation` by exactly one, however late it comes. The new value is in that plan. Nothing
    /// happens between runs, and only Terraform 1.16 or later sees the date with `-refresh=false`.
    /// To rotate now, as after a leak, change `triggers`.
    ///
    /// A new resource counts from 1 again, and a seeded value that follows `generation` would repeat.
    /// So it refuses to be replaced, though it cannot refuse a taint. To carry on from a lost one, import it.
    ///
    /// A `moved` block can bring a `time_rotating` of hashicorp/time here, as generation 1, with its
    /// period, its `triggers` and its date. Its `id` becomes `last_rotation`, in UTC.
    pub struct Rotation {
        /// The time between rotations, in `s`, `m` (minutes), `h`, `d`, `mo` and `y`, such as `"90d"`,
        /// `"3mo"` or `"1h30m"`. A day is 24 hours. Months and years go by the calendar, in UTC, and a
        /// month that is too short gives its last day. A change moves `next_rotation`, and cancels a
        /// rotation that was due if the new date is still ahead.
        every: String = update_in_place().examples(["90d", "36h", "1mo"]),
        /// A time in RFC 3339 that fixes the schedule: the dates are this time plus 0, 1, 2 or more
        /// periods. Without it each period starts at the last rotation, so a late run delays all
        /// later ones. A change works as one of `every` does.
        anchor: Option<String> = update_in_place().examples(["2024-01-31T03:00:00Z"]),
        /// Any keys and values. Adding, changing or removing one rotates now, in place. If a rotation
        /// is due as well, that is still one. Entries that are null are ignored.
        triggers: Triggers = renew_on_change(),
    }

    pub struct Rotated {
        /// 1 at first, and one more after each rotation. It is known in the plan.
        generation: i64 = follows_only(["triggers"]).seedless(),
        /// When the resource was created, or the last rotation was planned, in RFC 3339.
        last_rotation: String = follows_only(["triggers"]),
        /// `every` after `last_rotation`. With `anchor`, the first of its dates after `last_rotation`.
        next_rotation: String = expires_by_update(),
    }
}

pub const RESOURCE: Resource<Rotation, Rotated> = Resource::new("random_rotation", generate)
    .validate(validate)
    .refuse_replace(
        "A new one would count from 1 again, which brings retired values back. To rotate now, add \
         or change an entry of `triggers`.",
    )
    .import(
        arrival::import,
        "The id is the generation, a comma, and the time of the last rotation in RFC 3339, which \
         cannot be in the future. A further comma and `every` may follow.",
        &["7,2024-12-31T18:00:00Z,90d", "7,2024-12-31T18:00:00Z"],
    )
    .moves_from(&["time_rotating"])
    .upgrade(0, arrival::from_time_rotating)
    .example(
        r#"resource "random_rotation" "quarterly" {
  every    = "3mo"
  anchor   = "2025-01-01T03:00:00Z"
  triggers = { leak = "none" } # change this to rotate now
}

resource "random_password" "database" {
  length  = 24
  keepers = { generation = random_rotation.quarterly.generation }
}
"#,
    );

fn generate(rotation: Rotation, context: &mut Context) -> Result<Rotated> {
    let (prior, now) = (context.prior(), now(context));
    let generation = prior.get::<Option<i64>>("generation")?;
    let kept = match prior.get::<Option<String>>("last_rotation")? {
        Some(_) if context.expired() && rotation.is_due(prior, now)? => None,
        Some(last) => Some(read_time(&last).ok_or_else(unusable)?),
        None => None,
    };
    let generation = generation.map_or(1, |old| old.saturating_add(kept.is_none().into()));
    // With no clock, the host shows only `generation`.
    let last = kept.or(now).unwrap_or(OffsetDateTime::UNIX_EPOCH);
    if let Some(last) = kept.or(now) {
        rotation.warn_of_distant_anchor(last, context)?;
    }
    Ok(Rotated {
        generation,
        last_rotation: write_time(last),
        next_rotation: write_time(rotation.next_after(last)?),
    })
}

impl Rotation {
    /// Whether an expiry rotates. A new schedule is judged by its own date.
    fn is_due(&self, prior: &Value, now: Option<OffsetDateTime>) -> Result<bool> {
        if !set_entries(&self.triggers).eq(set_entries(&prior.get("triggers")?)) {
            return Ok(true);
        }
        let stored = |name| read_time(&prior.get::<String>(name).ok()?);
        let is_same_schedule = prior.get::<Option<String>>("every")?.as_ref() == Some(&self.every)
            && prior.get::<Option<String>>("anchor")? == self.anchor;
        let date = match stored("next_rotation") {
            Some(date) if is_same_schedule => date,
            _ => self.next_after(stored("last_rotation").ok_or_else(unusable)?)?,
        };
        Ok(now.is_none_or(|now| date <= now))
    }

    fn next_after(&self, last: OffsetDateTime) -> Result<OffsetDateTime> {
        let start = read_anchor(&self.anchor)?.unwrap_or(last);
        let next = Period::parse("every", &self.every)?.first_after(last, start);
        next.ok_or_else(unusable)
    }

    fn warn_of_distant_anchor(&self, last: OffsetDateTime, context: &mut Context) -> Result<()> {
        if let Some(anchor) = read_anchor(&self.anchor)?
            && Period::parse("every", &self.every)?.times(-1, anchor) > Some(last)
        {
            let detail = format!(
                "Nothing rotates until {}, which is more than `every` after the last rotation. To \
                 keep the schedule from the start, choose one of its dates that is in the past.",
                write_time(anchor)
            );
            let summary = "`anchor` is more than one period away";
            context.warn(Diagnostic::new(summary, detail).at("anchor"));
        }
        Ok(())
    }
}

fn set_entries(triggers: &Triggers) -> impl Iterator<Item = (&String, &Option<String>)> {
    let entries = triggers.iter().flatten();
    entries.filter(|(_, value)| value.is_some())
}

/// An unknown in one argument does not put off the check of the other.
fn validate(config: &Value, _: &mut Context) -> Result<()> {
    if let Ok(anchor) = config.get("anchor") {
        read_anchor(&anchor)?;
    }
    Period::parse("every", &config.get::<String>("every")?).map(drop)
}

fn read_anchor(anchor: &Option<String>) -> Result<Option<OffsetDateTime>> {
    let detail = r#"It must be in RFC 3339, with a zone, such as "2025-01-31T03:00:00Z"."#;
    let refusal = || Diagnostic::new("`anchor` is not a time", detail).at("anchor");
    let time = anchor.as_deref().map(read_time);
    time.map(|time| time.ok_or_else(refusal)).transpose()
}

fn unusable() -> Diagnostic {
    Diagnostic::new(
        "`last_rotation` is no usable time",
        "Import the resource again, with the right one.",
    )
}

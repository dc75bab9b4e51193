//! `random_rotation`

use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Value, object};
use time::format_description::well_known::Rfc3339;
use time::{Duration, OffsetDateTime, UtcOffset};

use crate::parts::adoption::bad_id;

const UNITS: [(char, i64); 4] = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];
const LONGEST: Duration = Duration::days(36_500);

object! {
    /// A counter that time advances. Put `generation` in a keeper or a seed, and that value rotates
    /// on a schedule.
    ///
    /// Once `next_rotation` has passed, the next plan updates this resource in place and raises
    /// `generation` by exactly one, however late it comes. The new value is in that plan. Nothing
    /// happens between runs, or in a plan with `-refresh=false`.
    ///
    /// A new resource counts from 1 again, so a seed that holds `generation` would repeat. To carry
    /// on from a lost one, import it.
    pub struct Rotation {
        /// The time between rotations, in `s`, `m`, `h` and `d`, such as `"90d"` or `"1h30m"`. A day
        /// is 24 hours. Changing it moves only `next_rotation`.
        every: String = update_in_place().examples(["90d", "36h"]),
    }

    pub struct Rotated {
        /// 1 at first, and one more after each rotation. It is known in every plan.
        generation: i64 = follows().seedless(),
        /// When the resource was created, or the last rotation was planned, in RFC 3339.
        last_rotation: String = follows(),
        /// `every` after `last_rotation`.
        next_rotation: String = expires_by_update(),
    }
}

pub const RESOURCE: Resource<Rotation, Rotated> = Resource::new("random_rotation", generate)
    .validate(|config, _| duration(&config.get::<String>("every")?).map(drop))
    .import(
        import,
        "The id is the generation, a comma, and the time of the last rotation in RFC 3339. A further \
         comma and `every` may follow.",
        &["7,2025-01-31T12:00:00Z,90d", "7,2025-01-31T12:00:00Z"],
    )
    .example(
        r#"resource "random_rotation" "quarterly" {
  every = "90d"
}

resource "random_password" "database" {
  length  = 24
  keepers = { generation = random_rotation.quarterly.generation }
}
"#,
    );

fn generate(Rotation { every }: Rotation, context: &mut Context) -> Result<Rotated> {
    let prior = context.prior();
    let generation = prior.get::<Option<i64>>("generation")?;
    let last = match prior.get::<Option<String>>("last_rotation")? {
        Some(last) if !context.expired() => OffsetDateTime::parse(&last, &Rfc3339).ok(),
        _ => {
            OffsetDateTime::from_unix_timestamp((context.unix_ms().unwrap_or(0) / 1000) as i64).ok()
        }
    };
    let generation = generation.map_or(1, |old| old.saturating_add(context.expired().into()));
    let every = duration(&every)?;
    last.and_then(|last| rotated(generation, last, every))
        .ok_or_else(|| {
            Diagnostic::new(
                "`last_rotation` is no usable time",
                "Import the resource again, with the right one.",
            )
        })
}

fn rotated(generation: i64, last: OffsetDateTime, every: Duration) -> Option<Rotated> {
    let text = |time: OffsetDateTime| {
        let (year, month, day) = time.to_calendar_date();
        let (hour, minute, second) = time.to_hms();
        format!(
            "{year:04}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z",
            u8::from(month)
        )
    };
    let last = last
        .checked_to_offset(UtcOffset::UTC)
        .filter(|last| last.year() >= 0)?;
    Some(Rotated {
        generation,
        last_rotation: text(last),
        next_rotation: text(last.checked_add(every)?),
    })
}

fn duration(text: &str) -> Result<Duration> {
    let seconds = text
        .split_inclusive(|c: char| !c.is_ascii_digit())
        .try_fold(0_i64, |sum, part| {
            let (digits, unit) = UNITS
                .iter()
                .find_map(|(name, unit)| Some((part.strip_suffix(*name)?, unit)))?;
            sum.checked_add(digits.parse::<i64>().ok()?.checked_mul(*unit)?)
        });
    let duration = seconds
        .map(Duration::seconds)
        .filter(|it| it.is_positive() && *it <= LONGEST);
    duration.ok_or_else(|| {
        let detail = r#"It must be whole numbers with the units s, m, h or d, such as "90d" or "1h30m", and come to between 1s and 36500d."#;
        Diagnostic::new("`every` is not a duration", detail).at("every")
    })
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    let parts = Vec::from_iter(id.splitn(3, ',').map(str::trim));
    let every = parts.get(2).copied();
    let read = || {
        let generation = parts[0]
            .parse()
            .ok()
            .filter(|generation| *generation >= 0)?;
        let last = OffsetDateTime::parse(parts.get(1)?, &Rfc3339).ok()?;
        rotated(
            generation,
            last,
            every.map_or(Ok(Duration::ZERO), duration).ok()?,
        )
    };
    let state = Value::from(read().ok_or_else(|| {
        bad_id("random_rotation", "It must be `GENERATION,TIME` or `GENERATION,TIME,EVERY`, such as `7,2025-01-31T12:00:00Z`.")
    })?);
    // With no `every`, nothing is due until the first apply brings one.
    Ok(match every {
        Some(every) => state.with("every", every),
        None => state.with("next_rotation", Value::Null),
    })
}

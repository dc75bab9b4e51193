//! A rotation that began elsewhere: an import, or a `time_rotating` of hashicorp/time.

use tfwasm_sdk::{Context, Diagnostic, Result, Stored, Value};
use time::Duration;

use super::now;
use crate::parts::adoption::bad_id;
use tfwasm_calendar::{Period, read_time, write_time};

/// By how much the clock of another machine may be ahead.
const SKEW: Duration = Duration::minutes(5);

/// `time_rotating` does not add up its periods. Of those that are set, the first here counts.
const PERIODS: [(&str, &str); 5] = [
    ("rotation_years", "y"),
    ("rotation_months", "mo"),
    ("rotation_minutes", "m"),
    ("rotation_hours", "h"),
    ("rotation_days", "d"),
];

pub fn import(id: &str, context: &mut Context) -> Result<Value> {
    let parts = Vec::from_iter(id.splitn(3, ',').map(str::trim));
    let every = parts.get(2).copied();
    let read = || {
        let generation = parts[0].parse::<i64>().ok().filter(|it| *it >= 0)?;
        let last = read_time(parts.get(1)?)?;
        // With no `every`, nothing is due until the first apply brings one.
        let next = match every {
            Some(every) => Some(Period::parse("every", every).ok()?.times(1, last)?),
            None => None,
        };
        Some((generation, last, next))
    };
    let refuse = |detail: &str| bad_id("random_rotation", detail);
    let (generation, last, next) = read().ok_or_else(|| {
        refuse("It must be `GENERATION,TIME` or `GENERATION,TIME,EVERY`, such as `7,2025-01-31T12:00:00Z`.")
    })?;
    if let Some(now) = now(context).filter(|now| last - *now > SKEW) {
        return Err(refuse(&format!(
            "Its last rotation, {}, is in the future, so nothing would rotate until after then. It \
             is now {}. Give the time at which the present value was made.",
            write_time(last),
            write_time(now)
        )));
    }
    Ok(Value::mapping()
        .with("every", every)
        .with("generation", generation)
        .with("last_rotation", write_time(last))
        .with("next_rotation", next.map(write_time)))
}

pub fn from_time_rotating(stored: Stored, _: &mut Context) -> Result<Value> {
    let Stored { state, version, .. } = stored;
    let time = |name| read_time(&state.get::<String>(name).ok()?).map(write_time);
    let (0, Some(last), Some(next)) = (version, time("rfc3339"), time("rotation_rfc3339")) else {
        return Err(Diagnostic::new(
            "Cannot read the state of this time_rotating",
            "It must have schema version 0, with times in `rfc3339` and `rotation_rfc3339`. Remove \
             the `moved` block, and import the random_rotation with the id `1,TIME`, where TIME is \
             its last rotation.",
        ));
    };
    let every = PERIODS.iter().find_map(|(name, unit)| {
        let count = state.get::<i64>(name).ok().filter(|count| *count > 0)?;
        Some(format!("{count}{unit}"))
    });
    Ok(Value::mapping()
        .with("every", every)
        .with("triggers", state.field("triggers").clone())
        .with("generation", 1)
        .with("last_rotation", last)
        .with("next_rotation", next))
}

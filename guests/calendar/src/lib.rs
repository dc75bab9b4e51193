//! The dates of a rotation or a renewal. Every time is in UTC, and in whole seconds.

use tfwasm_sdk::{Context, Diagnostic, Result};
use time::format_description::well_known::Rfc3339;
use time::{Date, Duration, Month, OffsetDateTime, UtcOffset};

const DAY: i64 = 86_400;
/// Each with its months and its seconds.
const UNITS: [(&str, i64, i64); 6] = [
    ("s", 0, 1),
    ("m", 0, 60),
    ("h", 0, 3600),
    ("d", 0, DAY),
    ("mo", 1, 0),
    ("y", 12, 0),
];
const LONGEST: i64 = 36_500 * DAY;
/// Only for comparing with `LONGEST`, so that `100y` just fits.
const MONTH: i64 = 365 * DAY / 12;

/// Its months are added first, and then its seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    months: i64,
    seconds: i64,
}

impl Period {
    pub fn parse(argument: &str, text: &str) -> Result<Self> {
        Self::read(text).ok_or_else(|| {
            let detail = r#"It must be whole numbers with the units s, m (minutes), h, d, mo (months) or y, such as "90d", "3mo" or "1h30m", and come to between 1s and 36500d."#;
            Diagnostic::new(format!("`{argument}` is not a duration"), detail).at(argument)
        })
    }

    fn read(mut text: &str) -> Option<Self> {
        let mut sum = Self::default();
        while !text.is_empty() {
            let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
            let end = rest.find(|c: char| c.is_ascii_digit());
            let (unit, rest) = rest.split_at(end.unwrap_or(rest.len()));
            let (_, months, seconds) = UNITS.iter().find(|(name, ..)| *name == unit)?;
            let count: i64 = digits.parse().ok()?;
            sum.months = sum.months.checked_add(count.checked_mul(*months)?)?;
            sum.seconds = sum.seconds.checked_add(count.checked_mul(*seconds)?)?;
            text = rest;
        }
        let length = sum.months.checked_mul(MONTH)?.checked_add(sum.seconds)?;
        (1..=LONGEST).contains(&length).then_some(sum)
    }

    /// `count` periods from `start`. They are added at once, so a short month cuts no later date short.
    pub fn times(self, count: i64, start: OffsetDateTime) -> Option<OffsetDateTime> {
        let months = i64::from(start.year()) * 12 + i64::from(u8::from(start.month())) - 1;
        let months = months.checked_add(self.months.checked_mul(count)?)?;
        let year = i32::try_from(months.div_euclid(12)).ok()?;
        let month = Month::January.nth_next(months.rem_euclid(12) as u8);
        let date = Date::from_calendar_date(year, month, start.day().min(month.length(year)));
        let seconds = Duration::seconds(self.seconds.checked_mul(count)?);
        start.replace_date(date.ok()?).checked_add(seconds)
    }

    /// The first of `start` plus 0, 1, 2... periods that is after `moment`, found by halving.
    pub fn first_after(
        self,
        moment: OffsetDateTime,
        start: OffsetDateTime,
    ) -> Option<OffsetDateTime> {
        // No period is shorter than a second.
        let (mut low, mut high) = (0, (moment - start).whole_seconds() + 1);
        while low < high {
            let middle = low.midpoint(high);
            match self.times(middle, start) {
                Some(date) if date <= moment => low = middle + 1,
                _ => high = middle,
            }
        }
        self.times(low, start)
    }
}

/// When the seed was drawn, which is a guest's only clock.
pub fn now(context: &Context) -> Option<OffsetDateTime> {
    OffsetDateTime::from_unix_timestamp((context.unix_ms()? / 1000) as i64).ok()
}

/// Reads RFC 3339.
pub fn read_time(text: &str) -> Option<OffsetDateTime> {
    let time = OffsetDateTime::parse(text, &Rfc3339).ok()?;
    let time = time.checked_to_offset(UtcOffset::UTC)?;
    time.replace_nanosecond(0).ok().filter(|it| it.year() >= 0)
}

/// Writes RFC 3339.
pub fn write_time(time: OffsetDateTime) -> String {
    let (year, month, day) = time.to_calendar_date();
    let (hour, minute, second) = time.to_hms();
    format!(
        "{year:04}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z",
        u8::from(month)
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    #[rustfmt::skip]
    fn the_next_date_is_the_first_after_the_moment() {
        for (every, start, moment, expected) in [
            ("1h30m", "2025-01-01T00:00:00Z", "2025-01-01T00:00:00Z", "2025-01-01T01:30:00Z"),
            ("1m", "2025-01-31T00:00:00Z", "2025-01-31T00:00:00Z", "2025-01-31T00:01:00Z"),
            ("1mo", "2025-01-31T09:00:00Z", "2025-01-31T09:00:00Z", "2025-02-28T09:00:00Z"),
            ("1mo", "2025-01-31T09:00:00Z", "2025-02-28T09:00:00Z", "2025-03-31T09:00:00Z"),
            ("1mo", "2025-01-31T23:00:00-02:00", "2025-02-02T00:00:00Z", "2025-03-01T01:00:00Z"),
            ("1y", "2024-02-29T00:00:00Z", "2024-03-01T00:00:00Z", "2025-02-28T00:00:00Z"),
            ("1y", "2024-02-29T00:00:00Z", "2027-03-01T00:00:00Z", "2028-02-29T00:00:00Z"),
            ("1m1d1mo1y", "2024-01-31T00:00:00Z", "2024-01-31T00:00:00Z", "2025-03-01T00:01:00Z"),
            ("1d", "2020-01-01T03:00:00Z", "2025-06-01T03:10:00Z", "2025-06-02T03:00:00Z"),
            ("1d", "2030-01-01T03:00:00Z", "2025-06-01T03:10:00Z", "2030-01-01T03:00:00Z"),
            ("1s", "0000-01-01T00:00:00Z", "9999-01-01T00:00:00Z", "9999-01-01T00:00:01Z"),
            ("100y", "0000-01-01T00:00:00Z", "2025-01-01T00:00:00Z", "2100-01-01T00:00:00Z"),
        ] {
            let [start, moment] = [start, moment].map(|text| read_time(text).unwrap());
            let next = Period::parse("every", every).unwrap().first_after(moment, start);
            assert_eq!(next.map(write_time).as_deref(), Some(expected), "{every} from {start}");
        }
    }

    #[test]
    #[rustfmt::skip]
    fn a_period_is_whole_units_from_a_second_to_a_century() {
        for text in ["1s", "36500d", "100y", "1200mo", "0y1s", "007d", "1d1d"] {
            assert!(Period::parse("every", text).is_ok(), "{text}");
        }
        for text in [
            "", "0s", "0mo", "d", "1", "1d1", "1w", "1M", "1mon", "1ms", "1.5h", "-1d", "+1d", "1d ", "1é",
            "36501d", "100y1s", "9223372036854775807y", "9223372036854775807mo",
        ] {
            assert!(Period::parse("every", text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn halving_finds_what_counting_does(
            months in 0..14_i64,
            hours in 1..2000_i64,
            start in 0..4000 * DAY,
            moment in 0..4000 * DAY,
        ) {
            let period = Period { months, seconds: hours * 3600 };
            let [start, moment] = [start, moment].map(|it| OffsetDateTime::from_unix_timestamp(it).unwrap());
            let counted = (0..).filter_map(|count| period.times(count, start)).find(|date| *date > moment);
            prop_assert_eq!(period.first_after(moment, start), counted);
        }
    }
}

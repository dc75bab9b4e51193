//! Whether a result is the expected one, and if not, where the two part.

use tfwasm_value::Value;

use crate::hcl::{quote, show};

/// If either value is written in no more bytes, as a placeholder is, both are shown whole.
const SHORT: usize = 100;
/// Characters shown on each side of a difference.
const CONTEXT: usize = 30;

/// Literals cannot say which type a dynamic value has, so only contents count.
pub(super) fn agree(expected: &Value, actual: &Value) -> bool {
    match (expected.bare(), actual.bare()) {
        (Value::List(wanted), Value::List(given)) => {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(a, b)| agree(a, b))
        }
        (Value::List(wanted) | Value::Set(wanted), Value::Set(given)) => {
            wanted.iter().all(|a| given.iter().any(|b| agree(a, b)))
                && given.iter().all(|b| wanted.iter().any(|a| agree(a, b)))
        }
        (Value::Map(wanted), Value::Map(given)) => {
            wanted.keys().eq(given.keys())
                && wanted
                    .values()
                    .zip(given.values())
                    .all(|(a, b)| agree(a, b))
        }
        (wanted, given) => wanted == given,
    }
}

/// `written` is `expected` before it met its type.
pub(super) fn describe(what: &str, written: &Value, expected: &Value, actual: &Value) -> String {
    let (wanted, given) = (show(written), show(actual));
    if wanted.len().min(given.len()) <= SHORT {
        return format!("Expected {what} to be {wanted}, but it is {given}.");
    }
    let (mut place, mut pair) = (String::new(), (expected, actual));
    while let Some((step, inner)) = differing_part(pair) {
        (place, pair) = (place + &step, inner);
    }
    let (place, [wanted, given]) = match (pair.0.as_str(), pair.1.as_str()) {
        (Some(wanted), Some(given)) => {
            let start = common_start(wanted, given);
            let line = start.matches('\n').count() + 1;
            let column = start.chars().rev().take_while(|c| *c != '\n').count() + 1;
            let place = format!("{place} line {line}, column {column}");
            (place, around(wanted, given, quote))
        }
        _ => (place, around(&show(pair.0), &show(pair.1), str::to_owned)),
    };
    let place = match place.trim_start() {
        "" => String::new(),
        place => format!(" at {place}"),
    };
    format!(
        "Expected {what} to be another value. They first differ{place}:\n  expected: {wanted}\n  actual:   {given}"
    )
}

/// The first element that both have, and that differs.
fn differing_part<'v>(pair: (&'v Value, &'v Value)) -> Option<(String, (&'v Value, &'v Value))> {
    let differs = |(_, (wanted, given)): &(String, (&Value, &Value))| !agree(wanted, given);
    match (pair.0.bare(), pair.1.bare()) {
        (Value::List(wanted), Value::List(given)) => (wanted.iter().zip(given).enumerate())
            .map(|(index, pair)| (format!("[{index}]"), pair))
            .find(differs),
        (Value::Map(wanted), Value::Map(given)) => (wanted.iter())
            .filter_map(|(key, item)| Some((format!("[{}]", quote(key)), (item, given.get(key)?))))
            .find(differs),
        _ => None,
    }
}

fn common_start<'t>(one: &'t str, other: &str) -> &'t str {
    let same = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    &one[..same.map(|(c, _)| c.len_utf8()).sum()]
}

fn around(wanted: &str, given: &str, write: fn(&str) -> String) -> [String; 2] {
    let skipped = (common_start(wanted, given).chars().count()).saturating_sub(CONTEXT);
    [wanted, given].map(|text| {
        let mut rest = text.chars().skip(skipped);
        let shown = write(&String::from_iter(rest.by_ref().take(2 * CONTEXT)));
        let dots = |is_cut| if is_cut { "..." } else { "" };
        format!(
            "{}{shown}{}",
            dots(skipped > 0),
            dots(rest.next().is_some())
        )
    })
}

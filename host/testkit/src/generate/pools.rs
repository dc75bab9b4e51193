//! The primitive values that configurations are made from, simplest first.

use tfwasm_value::schema::Bounds;
use tfwasm_value::{Number, Value};

pub(super) const PLAIN_TEXT: [&str; 8] = ["a", "b", "c", "A", "abc", "ABC", "web-1", "x_y"];

pub(super) const AWKWARD_TEXT: [&str; 16] = [
    "",
    " ",
    "0",
    "-1",
    "null",
    "for",
    "a,b",
    "größe",
    "🎲",
    "\"\\",
    "${a}%{b}",
    "a\nb\t",
    "\0\u{1b}",
    "\u{202e}<&>",
    "__proto__",
    "a rather long text, which goes on until it is past seventy-two bytes in length",
];

/// The most that is generated to meet a minimum length.
pub(super) const LONGEST: usize = 1_000;

/// The range of lengths that the bounds allow.
pub(super) fn lengths(bounds: &Bounds) -> (usize, usize) {
    let limit = bounds.limit.as_ref().and_then(Number::to_i64);
    let limit = limit.and_then(|limit| usize::try_from(limit).ok());
    let max = bounds.max_length.into_iter().chain(limit).min();
    let min = bounds.min_length.unwrap_or(0).min(LONGEST);
    (min, max.unwrap_or(usize::MAX).max(min))
}

/// Cuts or pads text to a length within the bounds.
pub(super) fn fit_text(text: &str, bounds: &Bounds) -> Value {
    let (min, max) = lengths(bounds);
    let length = text.chars().count().clamp(min, max);
    let padded = text.chars().chain(std::iter::repeat('a'));
    Value::String(padded.take(length).collect())
}

/// Whole numbers near the one in bounds that is closest to zero. Any number may be a size.
pub(super) fn plain_numbers(bounds: &Bounds) -> Vec<Value> {
    let (anchor, direction) = match (&bounds.min, &bounds.max) {
        (Some(min), _) if !min.is_negative() => (whole_part(min), 1),
        (_, Some(max)) if max.is_negative() => (whole_part(max), -1),
        _ => (0, 1),
    };
    let offsets = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32];
    let near = offsets.map(|offset| Number::from(anchor.saturating_add(direction * offset)));
    let plain = within(bounds, near);
    if plain.is_empty() {
        return awkward_numbers(bounds);
    }
    plain
}

/// Never empty: if nothing fits the bounds, the host will say so of what is tried.
pub(super) fn awkward_numbers(bounds: &Bounds) -> Vec<Value> {
    let odd = [
        "0",
        "-1",
        "0.5",
        "-2.25",
        "100",
        "0.1234567890123456789012345",
    ];
    let odd = odd.iter().filter_map(|text| text.parse().ok());
    let edges = bounds.min.iter().chain(&bounds.max).cloned();
    let awkward = within(bounds, odd.chain(edges));
    if awkward.is_empty() {
        return vec![Value::from(0)];
    }
    awkward
}

fn within(bounds: &Bounds, numbers: impl IntoIterator<Item = Number>) -> Vec<Value> {
    (numbers.into_iter())
        .filter(|number| !number.is_infinite())
        .map(Value::Number)
        .filter(|value| bounds.broken_by(value).is_none() && bounds.exceeded_by(value).is_none())
        .collect()
}

fn whole_part(number: &Number) -> i128 {
    let text = number.to_string();
    let whole = text.split('.').next().and_then(|whole| whole.parse().ok());
    whole.unwrap_or(0)
}

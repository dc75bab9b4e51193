//! The simple bounds that the host checks for a guest.

use regex_lite::{Regex, RegexBuilder};

use super::document::{Object, SchemaError};
use crate::{Number, Type, Value, json, printable};

/// Matching takes time in proportion to this, and no guest's limit counts it.
const MAX_PATTERN_SIZE: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Bounds {
    pub whole: bool,
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub one_of: Vec<Value>,
    pub limit: Option<Number>,
    pub pattern: Option<Regex>,
    /// The bounds of each element of a list, set or map.
    pub elements: Option<Box<Bounds>>,
}

impl Bounds {
    pub(super) fn parse(object: &mut Object, ty: &Type) -> Result<Self, SchemaError> {
        let pattern = object.optional::<String>("pattern")?;
        let pattern = pattern.map(|text| {
            RegexBuilder::new(&text)
                .size_limit(MAX_PATTERN_SIZE)
                .build()
        });
        let pattern = pattern
            .transpose()
            .map_err(|error| object.error(format!("`pattern`: {error}")))?;
        let elements = object.child("elements", |elements| match ty {
            Type::List(ty) | Type::Set(ty) | Type::Map(ty) => {
                Self::parse(elements, ty).map(Box::new)
            }
            _ => Err(elements.error("is for lists, sets and maps")),
        })?;
        object.demand(
            pattern.is_none() || *ty == Type::String,
            "`pattern` is for strings",
        )?;
        object.demand(
            elements
                .as_ref()
                .is_none_or(|elements| elements.limit.is_none()),
            "`limit` is not for `elements`",
        )?;
        let bounds = Self {
            pattern,
            elements,
            whole: object.or_default("whole")?,
            min: object.number("min")?,
            max: object.number("max")?,
            min_length: object.optional("min_length")?,
            max_length: object.optional("max_length")?,
            one_of: object.values("one_of", ty)?,
            limit: object.number("limit")?,
        };
        let has_length = *ty == Type::String || ty.is_collection();
        let is_number = *ty == Type::Number;
        object.demand(
            is_number || !(bounds.whole || bounds.min.is_some() || bounds.max.is_some()),
            "`whole`, `min` and `max` are for numbers",
        )?;
        object.demand(
            has_length || (bounds.min_length.is_none() && bounds.max_length.is_none()),
            "`min_length` and `max_length` are for strings and collections",
        )?;
        object.demand(
            is_number || has_length || bounds.limit.is_none(),
            "`limit` is for numbers, strings and collections",
        )?;
        object.demand(
            ordered(&bounds.min, &bounds.max) && ordered(&bounds.min_length, &bounds.max_length),
            "the minimum is above the maximum",
        )?;
        Ok(bounds)
    }

    /// The bound that a value breaks, worded to follow its path. Unknowns break none.
    pub fn broken_by(&self, value: &Value) -> Option<String> {
        if let Value::Number(number) = value {
            let fits = (!self.whole || number.is_whole())
                && self.min.as_ref().is_none_or(|min| number >= min)
                && self.max.as_ref().is_none_or(|max| number <= max);
            if !fits {
                return Some(format!("must be {}", self.describe_number(number)));
            }
        }
        if (self.min_length.is_some() || self.max_length.is_some())
            && let Some((length, unit)) = length(value)
        {
            if let Some(min) = self.min_length.filter(|min| length < *min) {
                return Some(format!("must have at least {min} {unit}{}", plural(min)));
            }
            if let Some(max) = self.max_length.filter(|max| length > *max) {
                return Some(format!("must have at most {max} {unit}{}", plural(max)));
            }
        }
        if let (Some(pattern), Value::String(text)) = (&self.pattern, value)
            && !pattern.is_match(text)
        {
            return Some(format!(
                "must match the pattern `{}`",
                printable(pattern.as_str())
            ));
        }
        if let Some(bounds) = &self.elements {
            let mut elements = value
                .elements()
                .iter()
                .chain(value.as_map().into_iter().flat_map(|map| map.values()));
            if let Some(bound) = elements.find_map(|element| bounds.broken_by(element)) {
                return Some(format!("has an element that {bound}"));
            }
        }
        let listed = self.one_of.is_empty() || self.one_of.contains(value);
        if !listed && value.is_known() && !value.is_null() {
            let choices = self
                .one_of
                .iter()
                .filter_map(|choice| json::encode(choice).ok());
            let choices: Vec<String> = choices.collect();
            return Some(format!("must be one of {}", printable(&choices.join(", "))));
        }
        None
    }

    /// Like [`Bounds::broken_by`], for the limit.
    pub fn exceeded_by(&self, value: &Value) -> Option<String> {
        let limit = self.limit.as_ref()?;
        match value {
            Value::Number(number) => {
                (number > limit).then(|| format!("must be at most {limit}, the upper limit"))
            }
            _ => length(value)
                .filter(|(length, _)| Number::from(*length) > *limit)
                .map(|(_, unit)| format!("must have at most {limit} {unit}s, the upper limit")),
        }
    }

    fn describe_number(&self, number: &Number) -> String {
        let noun = if self.whole {
            "a whole number"
        } else {
            "a number"
        };
        // The end of the 64-bit range is of no help to a number that is too small.
        let is_moot = |max: &&Number| {
            **max == i64::MAX.into() && self.min > Some(i64::MIN.into()) && number <= *max
        };
        match (&self.min, self.max.as_ref().filter(|max| !is_moot(max))) {
            (Some(min), Some(max))
                if self.whole && (min, max) == (&i64::MIN.into(), &i64::MAX.into()) =>
            {
                format!("a whole 64-bit number, from {min} to {max}")
            }
            (Some(min), Some(max)) => format!("{noun}, at least {min} and at most {max}"),
            (Some(min), None) => format!("{noun}, at least {min}"),
            (None, Some(max)) => format!("{noun}, at most {max}"),
            (None, None) => noun.to_owned(),
        }
    }
}

fn ordered<T: Ord>(low: &Option<T>, high: &Option<T>) -> bool {
    high.is_none() || low <= high
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn length(value: &Value) -> Option<(usize, &'static str)> {
    match value {
        Value::String(text) => Some((text.chars().count(), "character")),
        Value::List(items) => Some((items.len(), "element")),
        // Unknown elements of a set may yet merge.
        Value::Set(items) if value.is_known() => Some((items.len(), "element")),
        Value::Map(entries) => Some((entries.len(), "element")),
        _ => None,
    }
}

//! The simple bounds that the host checks for a guest.

use super::document::{Object, SchemaError};
use crate::{Number, Type, Value, json, printable};

#[derive(Clone, Debug, Default)]
pub struct Bounds {
    pub whole: bool,
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub one_of: Vec<Value>,
    pub limit: Option<Number>,
}

impl Bounds {
    pub(super) fn parse(object: &mut Object, ty: &Type) -> Result<Self, SchemaError> {
        let bounds = Self {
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
                return Some(format!("must be {}", self.describe_number()));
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
        let listed = self.one_of.is_empty() || self.one_of.contains(value);
        if !listed && value.is_known() && !value.is_null() {
            let choices = self
                .one_of
                .iter()
                .filter_map(|choice| json::encode(choice).ok());
            let choices: Vec<String> = choices.map(|json| json.to_string()).collect();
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

    fn describe_number(&self) -> String {
        let noun = if self.whole {
            "a whole number"
        } else {
            "a number"
        };
        let widest = (Some(i64::MIN.into()), Some(i64::MAX.into()));
        match (&self.min, &self.max) {
            (min, max) if self.whole && (min, max) == (&widest.0, &widest.1) => {
                format!("a whole 64-bit number, from {} to {}", i64::MIN, i64::MAX)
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

//! Terraform's numbers, which have any precision.

use std::fmt;
use std::str::FromStr;

use crate::{Attribute, Diagnostic, Result, Typed, Value};

/// A number as exact decimal text, or `inf` or `-inf`. Two are equal if they are spelt alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number(pub(crate) String);

impl Number {
    /// The decimal text. Numbers from the host have no exponent.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl FromStr for Number {
    type Err = Diagnostic;

    /// Takes JSON's syntax for numbers, and the infinities.
    fn from_str(text: &str) -> Result<Self> {
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|c| c.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let finite = digits(whole)
            && (whole == "0" || !whole.starts_with('0'))
            && digits(fraction)
            && digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent));
        if finite || unsigned == "inf" {
            Ok(Self(text.to_owned()))
        } else {
            Err(Diagnostic::invalid("a decimal number"))
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl Typed for Number {
    fn attribute() -> Attribute {
        Attribute::of_type("number".into())
    }

    fn from_value(value: &Value) -> Result<Self> {
        digits(value).map(|text| Self(text.to_owned()))
    }
}

impl From<f64> for Value {
    /// Terraform has no NaN, so the host refuses one.
    fn from(number: f64) -> Self {
        Self::Number(Number(number.to_string()))
    }
}

/// Rounds to the nearest float. [`Number`] does not.
impl Typed for f64 {
    fn attribute() -> Attribute {
        Number::attribute()
    }

    fn from_value(value: &Value) -> Result<Self> {
        Ok(digits(value)?.parse()?)
    }
}

fn digits(value: &Value) -> Result<&str> {
    match value.bare() {
        Value::Number(number) => Ok(number.as_str()),
        other => Err(other.is_not("a number")),
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(number: $integer) -> Self {
                Self::Number(Number(number.to_string()))
            }
        }

        impl Typed for $integer {
            fn attribute() -> Attribute {
                Number::attribute().whole().min(Self::MIN).max(Self::MAX)
            }

            fn from_value(value: &Value) -> Result<Self> {
                digits(value)?.parse().map_err(|_| {
                    let (min, max) = (Self::MIN, Self::MAX);
                    Diagnostic::invalid(&format!("a whole number from {min} to {max}"))
                })
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128);

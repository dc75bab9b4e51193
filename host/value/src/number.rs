//! Numbers of any precision. The host compares and carries them, and does no arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::Text;

/// Keeps a few bytes of text from standing for gigabytes of zeros.
const MAX_EXPONENT: i32 = 10_000;

/// An exact decimal, or an infinity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    negative: bool,
    /// Without leading or trailing zeros, so that equal numbers are equal structs.
    digits: Text,
    /// The number is `0.digits` times ten to this power. `i32::MAX` is infinity, `i32::MIN` zero.
    magnitude: i32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("it is not a decimal number")]
    Syntax,
    #[error("its exponent is beyond {MAX_EXPONENT}")]
    Exponent,
}

impl Number {
    fn special(negative: bool, magnitude: i32) -> Self {
        Self {
            negative,
            digits: "".into(),
            magnitude,
        }
    }

    /// Takes the shortest decimal that names the float, which is how Terraform compares it.
    pub fn from_f64(float: f64) -> Result<Self, NumberError> {
        format!("{float:e}").parse()
    }

    /// Terraform carries a fraction that a float holds exactly as that float, which then reads as
    /// its shortest decimal. Doing so first keeps the number the same from one call to the next.
    pub(crate) fn into_carried(self) -> Self {
        const MOST_DIGITS_OF_A_FLOAT: usize = 767;
        let may_shorten = (16..=MOST_DIGITS_OF_A_FLOAT).contains(&self.digits.len())
            && self.digits.ends_with('5')
            && !self.is_whole();
        let shortest = || {
            let float: f64 = format!("0.{}e{}", self.digits, self.magnitude)
                .parse()
                .ok()?;
            let float = if self.negative { -float } else { float };
            let exact: Self = format!("{float:.MOST_DIGITS_OF_A_FLOAT$e}").parse().ok()?;
            Self::from_f64(float).ok().filter(|_| exact == self)
        };
        may_shorten.then(shortest).flatten().unwrap_or(self)
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    pub fn is_infinite(&self) -> bool {
        self.magnitude == i32::MAX
    }

    pub fn is_whole(&self) -> bool {
        match self.digits.len() {
            0 => !self.is_infinite(),
            count => self.magnitude >= count as i32,
        }
    }

    pub fn significant_digits(&self) -> usize {
        self.digits.len()
    }

    /// At least the length of the decimal text, found without writing it.
    pub fn text_size(&self) -> usize {
        match self.digits.len() {
            0 => 4,
            count => count + self.magnitude.unsigned_abs() as usize + 3,
        }
    }

    /// How many digits follow the point.
    pub fn decimals(&self) -> u64 {
        (self.digits.len() as i32)
            .saturating_sub(self.magnitude)
            .max(0) as u64
            * u64::from(!self.digits.is_empty())
    }

    /// Cut to about the ten digits by which Terraform hashes the elements of a set.
    pub fn as_hashed(&self) -> Self {
        Self {
            digits: self.digits[..self.digits.len().min(10)]
                .trim_end_matches('0')
                .into(),
            ..self.clone()
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        if self.is_whole() && self.magnitude <= 19 {
            self.to_string().parse().ok()
        } else {
            None
        }
    }
}

impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let negative = text.starts_with('-');
        let text = text.strip_prefix(['-', '+']).unwrap_or(text);
        if text.eq_ignore_ascii_case("inf") {
            return Ok(Self::special(negative, i32::MAX));
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i64 = exponent.parse().map_err(|_| NumberError::Syntax)?;
        let exponent = i32::try_from(exponent)
            .ok()
            .filter(|it| (-MAX_EXPONENT..=MAX_EXPONENT).contains(it));
        let exponent = exponent.ok_or(NumberError::Exponent)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|b| b.is_ascii_digit()) {
            return Err(NumberError::Syntax);
        }
        let digits = all.trim_start_matches('0');
        if digits.is_empty() {
            return Ok(Self::special(false, i32::MIN));
        }
        Ok(Self {
            negative,
            magnitude: digits.len() as i32 - fraction.len() as i32 + exponent,
            digits: digits.trim_end_matches('0').into(),
        })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.negative {
            f.write_str("-")?;
        }
        let (digits, point) = (&*self.digits, self.magnitude);
        let zeros = |count: i32| "0".repeat(count as usize);
        match point {
            i32::MAX => f.write_str("inf"),
            i32::MIN => f.write_str("0"),
            _ if point <= 0 => write!(f, "0.{}{digits}", zeros(-point)),
            _ if self.is_whole() => write!(f, "{digits}{}", zeros(point - digits.len() as i32)),
            _ => {
                let (whole, fraction) = digits.split_at(point as usize);
                write!(f, "{whole}.{fraction}")
            }
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = (self.magnitude, &self.digits).cmp(&(other.magnitude, &other.digits));
        match (self.negative, other.negative) {
            (false, false) => by_size,
            (true, true) => by_size.reverse(),
            (mine, theirs) => theirs.cmp(&mine),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i128> for Number {
    fn from(integer: i128) -> Self {
        if integer == 0 {
            return Self::special(false, i32::MIN);
        }
        let digits = integer.unsigned_abs().to_string();
        Self {
            negative: integer < 0,
            magnitude: digits.len() as i32,
            digits: digits.trim_end_matches('0').into(),
        }
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        i128::from(integer).into()
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        (count as i128).into()
    }
}

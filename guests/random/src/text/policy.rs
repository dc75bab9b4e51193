//! The arguments of a string or a password, and why they may be refused.

/// The special characters, unless `override_special` gives others.
pub const DEFAULT_SPECIAL: &str = "!@#$%&*()-_=+[]{}<>:?";

/// The arguments of a string or a password.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    /// In code points.
    pub length: usize,
    pub upper: bool,
    pub lower: bool,
    pub numeric: bool,
    pub special: bool,
    /// Like each minimum, drawn even if its class is disabled.
    pub min_upper: usize,
    pub min_lower: usize,
    pub min_numeric: usize,
    pub min_special: usize,
    /// Replaces the special characters, unless it is empty. A repeated character weighs more.
    pub override_special: Option<String>,
    /// Removed from every class.
    pub exclude_characters: String,
    pub first_character: Option<First>,
    pub last_character: Option<First>,
    /// The longest run of one character. `a` and `A` are different characters.
    pub max_repeat: Option<usize>,
    /// Matched in any case.
    pub forbidden_substrings: Vec<String>,
}

/// What a string may start or end with. Only ASCII characters qualify, as in the classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum First {
    Letter,
    Lower,
    Upper,
    Alphanumeric,
}

/// Why a policy is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The argument to point at.
    pub attribute: &'static str,
    pub summary: String,
    pub detail: String,
}

/// A character class, as a policy configures it.
pub(super) struct Class<'a> {
    pub flag_name: &'static str,
    pub minimum_name: &'static str,
    pub enabled: bool,
    pub minimum: usize,
    /// Before exclusions.
    pub characters: &'a str,
}

impl Conflict {
    pub(super) fn new(attribute: &'static str, summary: &str, detail: &str) -> Self {
        Self {
            attribute,
            summary: summary.to_owned(),
            detail: detail.to_owned(),
        }
    }
}

impl First {
    pub(super) fn allows(self, character: char) -> bool {
        match self {
            Self::Letter => character.is_ascii_alphabetic(),
            Self::Lower => character.is_ascii_lowercase(),
            Self::Upper => character.is_ascii_uppercase(),
            Self::Alphanumeric => character.is_ascii_alphanumeric(),
        }
    }
}

impl Policy {
    /// The policy with every other argument at its default.
    pub fn new(length: usize) -> Self {
        Self {
            length,
            upper: true,
            lower: true,
            numeric: true,
            special: true,
            min_upper: 0,
            min_lower: 0,
            min_numeric: 0,
            min_special: 0,
            override_special: None,
            exclude_characters: String::new(),
            first_character: None,
            last_character: None,
            max_repeat: None,
            forbidden_substrings: Vec::new(),
        }
    }

    pub(super) fn restricts_order(&self) -> bool {
        self.first_character.is_some()
            || self.last_character.is_some()
            || self.max_repeat.is_some()
            || !self.forbidden_substrings.is_empty()
    }

    pub(super) fn classes(&self) -> [Class<'_>; 4] {
        let class = |flag_name, minimum_name, enabled, minimum, characters| Class {
            flag_name,
            minimum_name,
            enabled,
            minimum,
            characters,
        };
        let upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let lower = "abcdefghijklmnopqrstuvwxyz";
        let numeric = "0123456789";
        let special = self.overridden_special().unwrap_or(DEFAULT_SPECIAL);
        [
            class("upper", "min_upper", self.upper, self.min_upper, upper),
            class("lower", "min_lower", self.lower, self.min_lower, lower),
            class(
                "numeric",
                "min_numeric",
                self.numeric,
                self.min_numeric,
                numeric,
            ),
            class(
                "special",
                "min_special",
                self.special,
                self.min_special,
                special,
            ),
        ]
    }

    pub(super) fn overridden_special(&self) -> Option<&str> {
        self.override_special
            .as_deref()
            .filter(|text| !text.is_empty())
    }

    /// Wide enough never to overflow.
    pub(super) fn sum_of_minimums(&self) -> u128 {
        self.classes()
            .iter()
            .map(|class| class.minimum as u128)
            .sum()
    }
}

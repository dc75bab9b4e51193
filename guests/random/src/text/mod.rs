//! Random strings and passwords that obey a policy.
//!
//! A string is a row of *slots*: one for each character that a minimum demands, and the rest for
//! the pool. The plain algorithm fills each slot from its class and shuffles them. Rules on the
//! order of characters only discard outcomes of that, so the remaining ones keep their odds.
//! [`Policy::generate`] takes the first of these that works:
//!
//! 1. the plain algorithm, so that a rule which does not bite changes nothing;
//! 2. [`rejection`]: more tries, for a bounded effort;
//! 3. [`counting`]: weighs every valid string, where the table for that is small enough;
//! 4. [`search`]: keeps to a shuffled order of slots as far as the rules allow.
//!
//! The first three have the same distribution; the last approximates it, in linear time.
//!
//! Which one runs decides the result of a seed. So every effort limit in this module is frozen,
//! like the order of the draws, and none depends on the target's word size.

mod bounds;
mod conflict;
mod counting;
mod graph;
mod imported;
mod normalization;
mod patterns;
mod rejection;
mod rules;
mod search;
mod slots;
#[cfg(test)]
mod tests;

use tfwasm_sdk::Stream;

use bounds::Bounds;
use graph::Graph;
use rules::Rules;
use search::Outcome;
use slots::Slots;

/// The special characters, unless `override_special` gives others.
pub const DEFAULT_SPECIAL: &str = "!@#$%&*()-_=+[]{}<>:?";

const GRAPH_EFFORT: u64 = 600_000;
const BOUNDS_EFFORT: u64 = 6_000_000;
const SEARCH_EFFORT: u64 = 40_000_000;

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
    /// The longest run of one character. `a` and `A` are different characters.
    pub max_repeat: Option<usize>,
    /// Matched in any case.
    pub forbidden_substrings: Vec<String>,
}

/// What a string may start with. Only ASCII characters qualify, as in the classes.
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

impl First {
    fn allows(self, character: char) -> bool {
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
            max_repeat: None,
            forbidden_substrings: Vec::new(),
        }
    }

    /// Refuses a policy that no string satisfies. The effort is bounded at any length.
    ///
    /// Where forbidden substrings make that too hard to decide, the policy passes, and
    /// [`generate`](Self::generate) has the last word.
    pub fn check(&self) -> Result<(), Conflict> {
        conflict::check(self)
    }

    /// Refuses what an existing resource may keep but a new one must not use: characters that
    /// Terraform's Unicode normalisation could change once they are side by side.
    pub fn check_creatable(&self) -> Result<(), Conflict> {
        normalization::check(self)
    }

    /// Draws a string, after both checks. The caller limits `length`.
    pub fn generate(&self, stream: &mut Stream) -> Result<String, Conflict> {
        self.check()?;
        self.check_creatable()?;
        let slots = Slots::new(self);
        let plain = slots.fill(stream);
        if !self.restricts_order() {
            return Ok(plain.into_iter().collect());
        }
        let rules = Rules::new(self, &slots)?;
        if rules.accepts(&plain) {
            return Ok(plain.into_iter().collect());
        }
        match arrange(&rules, stream) {
            Outcome::Found(moves) => Ok(rules.spell(&moves, stream)),
            Outcome::Impossible => Err(conflict::impossible(self)),
            Outcome::GaveUp => Err(conflict::undecided(self)),
        }
    }

    /// The first rule that an imported value breaks, as a clause that never quotes the value.
    pub fn broken_rule(&self, value: &str) -> Option<String> {
        imported::broken_rule(self, value)
    }

    fn restricts_order(&self) -> bool {
        self.first_character.is_some()
            || self.max_repeat.is_some()
            || !self.forbidden_substrings.is_empty()
    }
}

fn arrange(rules: &Rules, stream: &mut Stream) -> Outcome {
    if let Some(moves) = rejection::draw(rules, stream) {
        return Outcome::Found(moves);
    }
    let graph = Graph::explore(rules, GRAPH_EFFORT);
    if let Some(table) = graph
        .as_ref()
        .and_then(|graph| counting::Table::new(rules, graph))
    {
        return table
            .draw(stream)
            .map_or(Outcome::Impossible, Outcome::Found);
    }
    let bounds = Bounds::new(rules, graph, BOUNDS_EFFORT);
    search::run(rules, &bounds, SEARCH_EFFORT, stream)
}

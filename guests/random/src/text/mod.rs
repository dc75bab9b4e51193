//! Random strings and passwords that obey a policy.
//!
//! Take `length = 4` and `min_numeric = 1`. That is four *slots*: one for a digit, and three for any
//! allowed character. The plain way to draw a string is to fill each slot, say with `7`, `k`, `!` and
//! `Q`, and to shuffle them: `!7Qk`.
//!
//! A rule on the order of characters, such as `first_character = "letter"`, only throws some of those
//! strings away, so the rest keep their odds. Throwing away can take too long, so
//! [`Policy::generate`] takes the first of these ways that works:
//!
//! 1. the plain algorithm, so that a rule which does not bite changes nothing;
//! 2. [`rejection`]: more tries, for a bounded effort;
//! 3. [`counting`]: weighs every valid string, where the table for that is small enough;
//! 4. [`search`]: keeps to a shuffled order of slots as far as the rules allow.
//!
//! The first three have the same distribution; the last approximates it, in linear time.
//!
//! Each file uses only those before it here: `policy`, `slots` and `patterns`, `rules`, `graph`, `bounds`,
//! the three ways to draw, and `conflict`.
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
mod policy;
mod rejection;
mod rules;
mod search;
mod slots;
#[cfg(test)]
mod tests;

use tfwasm_sdk::Stream;

use bounds::Bounds;
use graph::Graph;
pub use patterns::folded;
pub use policy::{Conflict, DEFAULT_SPECIAL, First, Policy};
use rules::Rules;
use search::Outcome;
use slots::Slots;

const GRAPH_EFFORT: u64 = 600_000;
const BOUNDS_EFFORT: u64 = 6_000_000;
const SEARCH_EFFORT: u64 = 40_000_000;

impl Policy {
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
        let rules = Rules::new(self, &slots).ok_or_else(conflict::too_many_substrings)?;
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

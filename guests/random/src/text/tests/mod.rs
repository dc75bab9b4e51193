mod conflicts;
mod fairness;
mod golden;
mod imported;
mod properties;
mod tight;

use std::collections::BTreeMap;

use tfwasm_sdk::Stream;

use super::{DEFAULT_SPECIAL, First, Policy};

/// `base` with some fields changed.
macro_rules! policy {
    ($base:expr $(, $field:ident = $value:expr)* $(,)?) => {
        crate::text::Policy { $($field: $value.into(),)* ..$base }
    };
}
use policy;

fn stream(name: impl ToString) -> Stream {
    Stream::new(&[7; 32], &name.to_string())
}

/// Draws from `alphabet` alone.
fn over(alphabet: &str, length: usize) -> Policy {
    Policy {
        upper: false,
        lower: false,
        numeric: false,
        override_special: Some(alphabet.to_owned()),
        ..Policy::new(length)
    }
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}

/// The upper, lower, numeric and special classes, then the pool, each with its number of slots.
/// Like all below, this shares no code with the generator.
fn slots(policy: &Policy) -> Vec<(Vec<char>, usize)> {
    let special = match policy.override_special.as_deref() {
        None | Some("") => DEFAULT_SPECIAL,
        Some(own) => own,
    };
    let mut slots = Vec::new();
    let (mut pool, mut rest) = (Vec::new(), policy.length);
    for (mut class, enabled, minimum) in [
        (Vec::from_iter('A'..='Z'), policy.upper, policy.min_upper),
        (Vec::from_iter('a'..='z'), policy.lower, policy.min_lower),
        (
            Vec::from_iter('0'..='9'),
            policy.numeric,
            policy.min_numeric,
        ),
        (
            special.chars().collect(),
            policy.special,
            policy.min_special,
        ),
    ] {
        class.retain(|&c| !policy.exclude_characters.contains(c));
        if enabled {
            pool.extend(&class);
        }
        rest -= minimum;
        slots.push((class, minimum));
    }
    slots.push((pool, rest));
    slots
}

fn obeys_order(policy: &Policy, text: &str) -> bool {
    let characters: Vec<char> = text.chars().collect();
    let lower = text.to_lowercase();
    let suits = |rule, character| match (rule, character) {
        (None, _) => true,
        (Some(first), 'a'..='z') => first != First::Upper,
        (Some(first), 'A'..='Z') => first != First::Lower,
        (Some(first), '0'..='9') => first == First::Alphanumeric,
        _ => false,
    };
    let is_whole = characters.len() == policy.length;
    let longest_run = characters.chunk_by(|a, b| a == b).map(<[char]>::len).max();
    suits(policy.first_character, characters[0])
        && (!is_whole || suits(policy.last_character, characters[policy.length - 1]))
        && (policy.max_repeat.is_none() || longest_run <= policy.max_repeat)
        && !policy
            .forbidden_substrings
            .iter()
            .any(|word| lower.contains(&word.to_lowercase()))
}

/// Whether `text` obeys the rules and has a character for each slot, by Hall's theorem.
fn obeys(policy: &Policy, text: &str) -> bool {
    let slots = slots(policy);
    let mut tally: BTreeMap<char, usize> = BTreeMap::new();
    text.chars().for_each(|c| *tally.entry(c).or_default() += 1);
    let fills = |set: usize| {
        let chosen = || {
            (0..5)
                .filter(move |kind| set >> kind & 1 == 1)
                .map(|kind| &slots[kind])
        };
        let fitting = tally
            .iter()
            .filter(|(c, _)| chosen().any(|(class, _)| class.contains(c)));
        fitting.map(|(_, count)| count).sum::<usize>() >= chosen().map(|(_, count)| count).sum()
    };
    text.chars().count() == policy.length && (1..32).all(fills) && obeys_order(policy, text)
}

/// Every valid string, with the number of outcomes of the plain algorithm that spell it.
fn enumerate(policy: &Policy) -> BTreeMap<String, u64> {
    let slots = slots(policy);
    let counts: Vec<usize> = slots.iter().map(|(_, count)| *count).collect();
    let mut partial = BTreeMap::from([((String::new(), counts), 1)]);
    for _ in 0..policy.length {
        let mut longer = BTreeMap::new();
        for ((text, left), ways) in partial {
            for (kind, (class, _)) in slots.iter().enumerate().filter(|&(kind, _)| left[kind] > 0) {
                let mut left = left.clone();
                left[kind] -= 1;
                for text in class.iter().map(|c| format!("{text}{c}")) {
                    if obeys_order(policy, &text) {
                        *longer.entry((text, left.clone())).or_default() += ways;
                    }
                }
            }
        }
        partial = longer;
    }
    partial
        .into_iter()
        .map(|((text, _), ways)| (text, ways))
        .collect()
}

/// All of the built-in classes but `kept`.
fn all_but(kept: &str) -> String {
    ('!'..='~').filter(|&c| !kept.contains(c)).collect()
}

/// The later stages on their own, since short strings seldom get past the first.
#[derive(Clone, Copy, Debug)]
enum Stage {
    All,
    Rejection,
    Counting,
    Search,
}

impl Stage {
    fn generate(self, policy: &Policy, stream: &mut Stream) -> Option<String> {
        use super::*;

        let slots = Slots::new(policy);
        let rules = Rules::new(policy, &slots).unwrap();
        let graph = || Graph::explore(&rules, GRAPH_EFFORT);
        let moves = match self {
            Self::All => return policy.generate(stream).ok(),
            Self::Rejection => rejection::draw(&rules, stream)?,
            Self::Counting => counting::Table::new(&rules, &graph().unwrap())
                .unwrap()
                .draw(stream)?,
            Self::Search => {
                let bounds = Bounds::new(&rules, graph(), BOUNDS_EFFORT);
                match search::run(&rules, &bounds, SEARCH_EFFORT, stream) {
                    Outcome::Found(moves) => moves,
                    Outcome::Impossible => return None,
                    Outcome::GaveUp => panic!("the search gave up on {policy:?}"),
                }
            }
        };
        Some(rules.spell(&moves, stream))
    }
}

//! The character classes, the slots that a policy makes of them, and the plain algorithm.

use std::collections::BTreeSet;

use tfwasm_sdk::Stream;

use super::policy::Policy;

/// The kinds of slot: one for the minimum of each class, and last the pool.
pub(super) const KINDS: usize = 5;
const POOL: usize = KINDS - 1;

/// A number of slots of each kind.
pub(super) type Counts = [u64; KINDS];

pub(super) struct Slots {
    pub counts: Counts,
    /// What each kind draws from, with repeats. Empty for a kind that has no slots.
    pub characters: [Vec<char>; KINDS],
}

impl Slots {
    pub fn new(policy: &Policy) -> Self {
        let excluded: BTreeSet<char> = policy.exclude_characters.chars().collect();
        let mut counts = [0; KINDS];
        let mut characters: [Vec<char>; KINDS] = Default::default();
        let rest = (policy.length as u128).saturating_sub(policy.sum_of_minimums());
        counts[POOL] = rest as u64;
        for (kind, class) in policy.classes().iter().enumerate() {
            let kept = class.characters.chars().filter(|c| !excluded.contains(c));
            counts[kind] = class.minimum as u64;
            if class.minimum > 0 {
                characters[kind].extend(kept.clone());
            }
            if class.enabled && rest > 0 {
                characters[POOL].extend(kept);
            }
        }
        Self { counts, characters }
    }

    /// Whether each slot has a character to draw.
    pub fn can_be_filled(&self) -> bool {
        (0..KINDS).all(|kind| self.counts[kind] == 0 || !self.characters[kind].is_empty())
    }

    /// Every character that can occur.
    pub fn alphabet(&self) -> BTreeSet<char> {
        self.characters.iter().flatten().copied().collect()
    }

    /// The plain algorithm: the minimums, the rest from the pool, and a shuffle.
    pub fn fill(&self, stream: &mut Stream) -> Vec<char> {
        let mut text = Vec::new();
        for (&count, characters) in self.counts.iter().zip(&self.characters) {
            text.extend((0..count).map(|_| *stream.choice(characters)));
        }
        stream.shuffle(&mut text);
        text
    }
}

/// One of `items`, with odds in proportion to its weight. `None` if they weigh nothing.
pub(super) fn weighted<T>(
    mut items: impl Iterator<Item = (T, u64)> + Clone,
    stream: &mut Stream,
) -> Option<T> {
    let total: u64 = items.clone().map(|(_, weight)| weight).sum();
    if total == 0 {
        return None;
    }
    let drawn = stream.below(total);
    let mut passed = 0;
    items.find_map(|(item, weight)| {
        passed += weight;
        (drawn < passed).then_some(item)
    })
}

//! Numbers the pet names that fit a length, so that they can be drawn evenly and without repeats.

use std::collections::BTreeSet;

use tfwasm_sdk::Stream;

use super::words::{PetList, SPREAD};

/// Names of up to this many words can be counted in 128 bits.
pub const MAX_WORDS: usize = 10;

pub struct Names<'a> {
    lists: &'a [&'static PetList],
    slack: usize,
    /// By position and slack: in how many ways the words from that position on can be chosen.
    endings: Vec<Vec<u128>>,
}

impl<'a> Names<'a> {
    /// The names with at most `slack` more letters than the shortest.
    pub fn new(lists: &'a [&'static PetList], slack: usize) -> Self {
        let slack = slack.min(SPREAD * lists.len());
        let mut endings = vec![vec![1; slack + 1]; lists.len() + 1];
        for (position, list) in lists.iter().enumerate().rev() {
            for left in 0..=slack {
                endings[position][left] = (0..=left.min(SPREAD))
                    .map(|extra| {
                        list.longer_by(extra).len() as u128 * endings[position + 1][left - extra]
                    })
                    .sum();
            }
        }
        Self {
            lists,
            slack,
            endings,
        }
    }

    /// The number of every name once, in a random order.
    pub fn shuffled(&self, stream: &mut Stream) -> impl Iterator<Item = u128> {
        let count = self.endings[0][self.slack];
        let mut drawn = BTreeSet::new();
        std::iter::from_fn(move || {
            while (drawn.len() as u128) < count {
                let number = wide_below(stream, count);
                if drawn.insert(number) {
                    return Some(number);
                }
            }
            None
        })
    }

    pub fn name(&self, mut number: u128) -> Vec<&'static str> {
        let mut left = self.slack;
        let mut words = Vec::with_capacity(self.lists.len());
        for (list, endings) in self.lists.iter().zip(&self.endings[1..]) {
            for extra in 0..=left.min(SPREAD) {
                let (indices, each) = (list.longer_by(extra), endings[left - extra]);
                if let Some(beyond) = number.checked_sub(indices.len() as u128 * each) {
                    number = beyond;
                    continue;
                }
                words.push(list.words.get(indices.start + (number / each) as usize));
                number %= each;
                left -= extra;
                break;
            }
        }
        words
    }
}

/// The generator's `below`, for bounds past 64 bits.
pub fn wide_below(stream: &mut Stream, bound: u128) -> u128 {
    let spare_bits = (bound - 1).leading_zeros();
    let mask = u128::MAX.checked_shr(spare_bits).unwrap_or(0);
    loop {
        let mut bytes = [0; 16];
        stream.fill(&mut bytes[spare_bits as usize / 8..]);
        let drawn = u128::from_be_bytes(bytes) & mask;
        if drawn < bound {
            return drawn;
        }
    }
}

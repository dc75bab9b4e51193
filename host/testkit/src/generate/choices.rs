//! Every decision of the generator has a name, and 0 is always its simplest outcome.
//!
//! So a scenario shrinks by lowering or forgetting decisions, none of which shifts another, and
//! whatever comes of that still fits the schema.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

/// The decisions that were not 0. A name is a path, whose first part is an argument's name.
pub(super) type Record = BTreeMap<String, usize>;

enum Source {
    Random(String),
    Replay(Record),
}

pub(super) struct Choices {
    source: Source,
    pub record: Record,
}

impl Choices {
    pub fn random(seed: String) -> Self {
        Self {
            source: Source::Random(seed),
            record: Record::new(),
        }
    }

    pub fn replay(record: Record) -> Self {
        Self {
            source: Source::Replay(record),
            record: Record::new(),
        }
    }

    /// A number below `count`, which must not be 0.
    pub fn below(&mut self, name: &str, count: usize) -> usize {
        self.decide(name, count, |roll| roll % count)
    }

    pub fn chance(&mut self, name: &str, percent: usize) -> bool {
        percent > 0 && self.decide(name, 2, |roll| usize::from(roll % 100 < percent)) == 1
    }

    /// The simplest of the items is the one at `start`, so that the elements of a set differ.
    pub fn pick<'t, T>(&mut self, name: &str, items: &'t [T], start: usize) -> &'t T {
        &items[(start + self.below(name, items.len())) % items.len()]
    }

    /// Like [`Choices::pick`], from the awkward items so many times in a hundred. It is a single
    /// choice, so that an awkward item can shrink to any plain one.
    pub fn pick_either<T: Clone>(
        &mut self,
        name: &str,
        [plain, awkward]: [&[T]; 2],
        percent: usize,
        start: usize,
    ) -> T {
        let chosen = self.decide(name, plain.len() + awkward.len(), |roll| {
            if roll % 100 < percent {
                plain.len() + roll / 100 % awkward.len()
            } else {
                roll / 100 % plain.len()
            }
        });
        match chosen.checked_sub(plain.len()) {
            Some(index) => awkward[index].clone(),
            None => plain[(start + chosen) % plain.len()].clone(),
        }
    }

    fn decide(&mut self, name: &str, count: usize, outcome: impl Fn(usize) -> usize) -> usize {
        let chosen = match &self.source {
            Source::Replay(record) => record.get(name).map_or(0, |chosen| chosen % count),
            Source::Random(seed) => {
                let [a, b, c, d, ..]: [u8; 32] = Sha256::digest(format!("{seed}/{name}")).into();
                outcome(u32::from_be_bytes([a, b, c, d]) as usize)
            }
        };
        if chosen > 0 {
            self.record.insert(name.to_owned(), chosen);
        }
        chosen
    }
}

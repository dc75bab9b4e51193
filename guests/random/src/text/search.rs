//! A randomised depth-first search, for strings too long to count.
//!
//! The slots are shuffled first, as in the plain algorithm, and each is filled at its turn or as
//! soon after as the rules allow. Drawing the next kind afresh at each position would instead push
//! the awkward kinds to the end.

use std::collections::BTreeSet;

use tfwasm_sdk::Stream;

use super::bounds::Bounds;
use super::rules::{Move, Rules, State};
use super::slots::{Counts, KINDS, weighted};

/// How many positions a slot may wait before the other characters are chosen to make way for it.
const PATIENCE: usize = 8;

// Effort is counted in moves looked at.
const TEST_COST: u64 = 12;
const LOOKUP_COST: u64 = 3;
const BOUND_COST: u64 = 3;
const RECALL_COST: u64 = 24;
const RETREAT_COST: u64 = 128;

pub(super) enum Outcome {
    Found(Vec<Move>),
    /// Every string was ruled out.
    Impossible,
    /// The effort ran out first.
    GaveUp,
}

pub(super) fn run(rules: &Rules, bounds: &Bounds, effort: u64, stream: &mut Stream) -> Outcome {
    let mut search = Search {
        rules,
        bounds,
        turns: turns(&rules.counts, stream),
        dead_ends: BTreeSet::new(),
        spent: 0,
    };
    let mut path: Vec<(State, Move)> = Vec::new();
    let (mut state, mut left) = (State::START, rules.counts);
    while (path.len() as u64) < rules.length {
        if search.spent > effort {
            return Outcome::GaveUp;
        }
        if let Some((next, after)) = search.choose(path.len(), state, &left, stream) {
            path.push((state, next));
            state = after;
            left[next.kind] -= 1;
        } else if let Some((before, undone)) = path.pop() {
            search.dead_ends.insert((state, left));
            search.spent += RETREAT_COST;
            state = before;
            left[undone.kind] += 1;
        } else {
            return Outcome::Impossible;
        }
    }
    Outcome::Found(path.into_iter().map(|(_, next)| next).collect())
}

/// Whether some first character is not at once known to be a dead end.
pub(super) fn can_start(rules: &Rules, bounds: &Bounds) -> bool {
    let mut found = false;
    for kind in rules.kinds() {
        let left = without(&rules.counts, kind);
        rules.each_move(State::START, kind, |_, _, after| {
            found = found || rules.may_finish(after, &left) && bounds.allow(after, &left);
        });
    }
    found
}

fn without(counts: &Counts, kind: usize) -> Counts {
    let mut counts = *counts;
    counts[kind] -= 1;
    counts
}

/// For each kind, the positions of its slots in a shuffle, last first.
fn turns(counts: &Counts, stream: &mut Stream) -> [Vec<usize>; KINDS] {
    let mut order: Vec<usize> = (0..KINDS)
        .flat_map(|kind| std::iter::repeat_n(kind, counts[kind] as usize))
        .collect();
    stream.shuffle(&mut order);
    let mut turns: [Vec<usize>; KINDS] = Default::default();
    for (position, &kind) in order.iter().enumerate().rev() {
        turns[kind].push(position);
    }
    turns
}

struct Search<'a> {
    rules: &'a Rules,
    bounds: &'a Bounds,
    turns: [Vec<usize>; KINDS],
    dead_ends: BTreeSet<(State, Counts)>,
    spent: u64,
}

impl Search<'_> {
    /// The next move: for the slot that has waited longest, of those that can be filled.
    fn choose(
        &mut self,
        position: usize,
        state: State,
        left: &Counts,
        stream: &mut Stream,
    ) -> Option<(Move, State)> {
        let mut queue: Vec<(usize, usize)> = (0..KINDS)
            .filter(|&kind| left[kind] > 0)
            .map(|kind| (self.turns[kind][left[kind] as usize - 1], kind))
            .collect();
        queue.sort_unstable();
        let &(turn, first) = queue.first()?;
        let overdue = (position > turn + PATIENCE).then_some(first);
        queue
            .into_iter()
            .find_map(|(_, kind)| self.fill(state, kind, &without(left, kind), overdue, stream))
    }

    /// A move that fills a slot of `kind`, after which the slots `left` may still fit.
    fn fill(
        &mut self,
        state: State,
        kind: usize,
        left: &Counts,
        overdue: Option<usize>,
        stream: &mut Stream,
    ) -> Option<(Move, State)> {
        let (rules, bounds) = (self.rules, self.bounds);
        // One blind draw usually does, and leaves the odds of the open moves as they are.
        if overdue.is_none() {
            let next = rules.draw(state, kind, stream);
            if let Some(after) = rules.step(state, next)
                && self.is_open(after, left)
            {
                return Some((next, after));
            }
        }
        self.spent += BOUND_COST * bounds.count();
        if !bounds.allow_anywhere(left) {
            return None;
        }
        let mut untried = Vec::new();
        self.spent += rules.each_move(state, kind, |next, weight, after| {
            let prospect = overdue.and_then(|kind| bounds.prospect(after, kind));
            untried.push((prospect, weight, next, after));
        });
        self.spent += LOOKUP_COST * untried.len() as u64;
        loop {
            self.spent += TEST_COST + untried.len() as u64;
            let best = untried.iter().map(|&(prospect, ..)| prospect).max()?;
            let weights = (untried.iter())
                .map(|&(prospect, weight, ..)| if prospect == best { weight } else { 0 });
            let (.., next, after) = untried.swap_remove(weighted(weights.enumerate(), stream)?);
            if self.is_open(after, left) {
                return Some((next, after));
            }
        }
    }

    fn is_open(&mut self, state: State, left: &Counts) -> bool {
        self.spent += TEST_COST + BOUND_COST * self.bounds.count();
        if !self.dead_ends.is_empty() {
            self.spent += RECALL_COST;
        }
        self.rules.may_finish(state, left)
            && self.bounds.allow(state, left)
            && !self.dead_ends.contains(&(state, *left))
    }
}

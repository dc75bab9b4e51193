//! Upper bounds on how many slots of some kinds the rest of a string can hold.
//!
//! A bound is never too low, so slots that exceed one are proof of a dead end, at any length.

use std::collections::BTreeMap;

use super::graph::Graph;
use super::rules::{Rules, State};
use super::slots::{Counts, KINDS};

/// How many characters ahead [`Bounds::prospect`] looks.
const HORIZON: u64 = 16;

/// A set of kinds, one bit each.
type Kinds = u8;

/// For each node, the nodes that follow it and the kinds of slot that lead there.
type Successors = Vec<Vec<(usize, Kinds)>>;

/// For each node, the most slots that fit. `None` where no text of that length follows at all.
type Row = Vec<Option<u32>>;

/// The default knows nothing, and so allows everything.
#[derive(Default)]
pub(super) struct Bounds {
    graph: Option<Graph>,
    bounds: Vec<Bound>,
}

impl Bounds {
    pub fn new(rules: &Rules, graph: Option<Graph>, effort: u64) -> Self {
        let Some(graph) = graph else {
            return Self::default();
        };
        let successors = successors(&graph);
        let present: Kinds = rules.kinds().map(|kind| 1 << kind).sum();
        // Kinds that can fill the next slot after every state can fill them all.
        let is_scarce = |kinds: Kinds| {
            (successors.iter()).any(|next| next.iter().all(|&(_, by)| by & kinds == 0))
        };
        let scarce: Vec<Kinds> = (1..=present)
            .filter(|&kinds| kinds & !present == 0 && is_scarce(kinds))
            .collect();
        let row_cost: u64 = successors.iter().map(|next| next.len() as u64 + 2).sum();
        let rows = (effort / row_cost / scarce.len().max(1) as u64).min(rules.length);
        let bounds = scarce
            .into_iter()
            .map(|kinds| Bound::new(&successors, kinds, rows as usize));
        Self {
            bounds: bounds.collect(),
            graph: Some(graph),
        }
    }

    /// How many bounds there are to check.
    pub fn count(&self) -> u64 {
        self.bounds.len() as u64
    }

    /// False only if no valid text with the slots `left` follows `state`.
    pub fn allow(&self, state: State, left: &Counts) -> bool {
        let Some(graph) = self.graph.as_ref().filter(|_| !self.bounds.is_empty()) else {
            return true;
        };
        let node = graph.node(state);
        let length = left.iter().sum();
        self.bounds.iter().all(|bound| {
            let kinds = (0..KINDS).filter(|kind| bound.kinds >> kind & 1 == 1);
            bound.most(node, length) >= Some(kinds.map(|kind| left[kind]).sum())
        })
    }

    /// Higher for a state after which more slots of `kind` fit soon.
    pub fn prospect(&self, state: State, kind: usize) -> Option<u64> {
        let bound = self.bounds.iter().find(|bound| bound.kinds == 1 << kind)?;
        bound.most(self.graph.as_ref()?.node(state), HORIZON)
    }
}

fn successors(graph: &Graph) -> Successors {
    let merged = graph.edges.iter().map(|edges| {
        let mut targets: BTreeMap<usize, Kinds> = BTreeMap::new();
        for edge in edges {
            *targets.entry(edge.target).or_default() |= 1 << edge.next.kind;
        }
        targets.into_iter().collect()
    });
    merged.collect()
}

struct Bound {
    kinds: Kinds,
    /// By the length of the text that follows.
    rows: Vec<Row>,
    /// Past the last row, each node gains at most this in each `period` of characters.
    gains: Vec<u32>,
    period: usize,
}

impl Bound {
    fn new(successors: &Successors, kinds: Kinds, most_rows: usize) -> Self {
        let mut rows: Vec<Row> = vec![vec![Some(0); successors.len()]];
        // If no pattern shows, it still holds that a character fills at most one slot.
        let mut cycle = None;
        while cycle.is_none() && rows.len() <= most_rows {
            let shorter = &rows[rows.len() - 1];
            let best = |next: &Vec<(usize, Kinds)>| {
                let fits = |&(target, by): &(usize, Kinds)| {
                    shorter[target].map(|rest| rest + u32::from(by & kinds != 0))
                };
                next.iter().filter_map(fits).max()
            };
            rows.push(successors.iter().map(best).collect());
            if rows.len() >= 64 && rows.len().is_power_of_two() || rows.len() > most_rows {
                cycle = (1..rows.len().div_ceil(3))
                    .find_map(|period| Some((period, steady_gains(successors, &rows, period)?)));
            }
        }
        let (period, gains) = cycle.unwrap_or_else(|| (1, vec![1; successors.len()]));
        Self {
            kinds,
            rows,
            gains,
            period,
        }
    }

    fn most(&self, node: usize, length: u64) -> Option<u64> {
        let period = self.period as u64;
        let periods = length
            .saturating_sub(self.rows.len() as u64 - 1)
            .div_ceil(period);
        let known = self.rows[(length - periods * period) as usize][node]?;
        Some(
            periods
                .saturating_mul(self.gains[node].into())
                .saturating_add(known.into()),
        )
    }
}

/// What each node gained in the last `period` rows, if it can never gain more in a later period.
///
/// That follows by induction when no edge leads to a node that gains more. Asking for the same
/// gains three times running is not needed for that, but keeps the bound tight.
fn steady_gains(successors: &Successors, rows: &[Row], period: usize) -> Option<Vec<u32>> {
    let [now, a, b, c] = [0, 1, 2, 3].map(|back| &rows[rows.len() - 1 - back * period]);
    let gain = |node: usize| match (now[node], a[node], b[node], c[node]) {
        (Some(now), Some(a), Some(b), Some(c)) => {
            let gain = now.checked_sub(a)?;
            (a == b + gain && b == c + gain).then_some(gain)
        }
        (None, None, None, None) => Some(0),
        _ => None,
    };
    let gains: Vec<u32> = (0..successors.len()).map(gain).collect::<Option<_>>()?;
    let never_rises = (successors.iter().zip(&gains))
        .all(|(next, &gain)| next.iter().all(|&(target, _)| gains[target] <= gain));
    never_rises.then_some(gains)
}

//! Upper bounds on the slots that the rest of a string can hold.
//!
//! A bound gives each kind of slot a price, and knows the most that any valid text of a given
//! length is worth. It is never too low, so slots that are worth more are proof of a dead end, at
//! any length. Prices of 0 and 1 count the slots of some kinds. Others express a ratio, such as
//! two digits after each special character.

use std::collections::BTreeMap;

use super::graph::{Edge, Graph, START};
use super::rules::{Rules, State};
use super::slots::{Counts, KINDS};

/// How many characters ahead [`Bounds::prospect`] looks.
const HORIZON: u64 = 16;
const HIGHEST_PRICE: u32 = 8;
/// How many of the ratios are kept, tightest first.
const RATIOS: usize = 8;
/// The rows after which a bound first looks for a cycle.
const FIRST_ROWS: usize = 64;

/// A set of kinds, one bit each.
type Kinds = u8;

type Prices = [u32; KINDS];

/// For each node, the nodes that follow it and the kinds of slot that lead there. One more
/// node, the last, has the edges of all the others, and so stands for the best of them.
type Successors = Vec<Vec<(usize, Kinds)>>;

/// For each node, the most that a text is worth. `None` where none of that length follows at all.
type Row = Vec<Option<u32>>;

/// The default knows nothing, and so allows everything.
#[derive(Default)]
pub(super) struct Bounds {
    graph: Option<Graph>,
    bounds: Vec<Bound>,
    /// By kind, then by node. `None` for a kind that always fits.
    prospects: [Option<Vec<u64>>; KINDS],
}

impl Bounds {
    pub fn new(rules: &Rules, graph: Option<Graph>, effort: u64) -> Self {
        let Some(graph) = graph else {
            return Self::default();
        };
        let successors = successors(&graph);
        let row_cost: u64 = successors.iter().map(|next| next.len() as u64 + 2).sum();
        let mut spare_rows = (effort / row_cost) as usize;
        let at_most = |rows: usize| rules.length.min(rows as u64) as usize;

        let sets: Vec<Prices> = price_lists(rules, &successors, 1).collect();
        let rows = at_most(spare_rows / sets.len().max(1));
        let mut bounds: Vec<Bound> = (sets.into_iter())
            .map(|prices| Bound::new(&successors, prices, rows))
            .collect();
        spare_rows -= bounds
            .iter()
            .map(|bound| bound.rows.len() - 1)
            .sum::<usize>();

        // `Rules::runs_fit` already covers every ratio that runs alone can force.
        if rules.forbids_substrings() {
            let mut lists =
                (2..=HIGHEST_PRICE).flat_map(|top| price_lists(rules, &successors, top));
            let mut ratios: Vec<Bound> = Vec::new();
            while spare_rows >= FIRST_ROWS
                && let Some(prices) = lists.next()
            {
                let bound = Bound::new(&successors, prices, at_most(spare_rows));
                spare_rows -= bound.rows.len() - 1;
                ratios.push(bound);
                ratios.sort_by_key(|bound| bound.slack(START, &rules.counts) / bound.top_price());
                ratios.truncate(RATIOS);
            }
            bounds.append(&mut ratios);
        }
        let prospects = std::array::from_fn(|kind| {
            let alone: Prices = std::array::from_fn(|other| u32::from(other == kind));
            let bound = bounds.iter().find(|bound| bound.prices == alone)?;
            let prospect = |node| {
                (1..=HORIZON)
                    .filter_map(|ahead| bound.most(node, ahead))
                    .sum()
            };
            Some((0..successors.len()).map(prospect).collect())
        });
        Self {
            bounds,
            prospects,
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
        self.bounds.iter().all(|bound| bound.slack(node, left) >= 0)
    }

    /// False only if no valid text with the slots `left` follows any state.
    pub fn allow_anywhere(&self, left: &Counts) -> bool {
        (self.bounds.iter()).all(|bound| bound.slack(bound.gains.len() - 1, left) >= 0)
    }

    /// Higher for a state after which more slots of `kind` fit sooner.
    pub fn prospect(&self, state: State, kind: usize) -> Option<u64> {
        let by_node = self.prospects[kind].as_ref()?;
        Some(by_node[self.graph.as_ref()?.node(state)])
    }
}

fn successors(graph: &Graph) -> Successors {
    fn merge<'a>(edges: impl IntoIterator<Item = &'a Edge>) -> Vec<(usize, Kinds)> {
        let mut targets: BTreeMap<usize, Kinds> = BTreeMap::new();
        for edge in edges {
            *targets.entry(edge.target).or_default() |= 1 << edge.next.kind;
        }
        targets.into_iter().collect()
    }
    let anywhere = merge(graph.edges.iter().flatten());
    graph.edges.iter().map(merge).chain([anywhere]).collect()
}

/// Every way to price the kinds, up to exactly `top`, that could rule something out.
fn price_lists(rules: &Rules, successors: &Successors, top: u32) -> impl Iterator<Item = Prices> {
    let kinds: Vec<usize> = rules.kinds().collect();
    // Kinds that can fill the next slot after every state can fill them all.
    let is_scarce =
        |kinds: Kinds| (successors.iter()).any(|next| next.iter().all(|&(_, by)| by & kinds == 0));
    let scarce: Vec<bool> = (0..1 << KINDS).map(is_scarce).collect();
    (0..(top + 1).pow(kinds.len() as u32)).filter_map(move |mut digits| {
        let mut prices = [0; KINDS];
        let (mut dearest, mut has_free) = (0, false);
        for &kind in &kinds {
            prices[kind] = digits % (top + 1);
            digits /= top + 1;
            dearest |= usize::from(prices[kind] == top) << kind;
            has_free |= prices[kind] == 0;
        }
        // Raising or multiplying all prices alike says nothing new.
        let is_multiple = (2..=top).any(|factor| prices.iter().all(|price| price % factor == 0));
        (dearest != 0 && scarce[dearest] && (has_free || top == 1) && !is_multiple)
            .then_some(prices)
    })
}

struct Bound {
    prices: Prices,
    /// By the length of the text that follows.
    rows: Vec<Row>,
    /// Past the last row, each node gains at most this in each `period` of characters.
    gains: Vec<u32>,
    period: usize,
}

impl Bound {
    fn new(successors: &Successors, prices: Prices, most_rows: usize) -> Self {
        let dearest_of = |kinds: usize| {
            let members = (0..KINDS).filter(|kind| kinds >> kind & 1 == 1);
            members.map(|kind| prices[kind]).max().unwrap_or(0)
        };
        let worth: [u32; 1 << KINDS] = std::array::from_fn(dearest_of);
        let mut rows: Vec<Row> = vec![vec![Some(0); successors.len()]];
        let mut cycle = None;
        while cycle.is_none() && rows.len() <= most_rows {
            let shorter = &rows[rows.len() - 1];
            let best = |next: &Vec<(usize, Kinds)>| {
                let through = |&(target, by): &(usize, Kinds)| {
                    shorter[target].map(|rest| rest + worth[usize::from(by)])
                };
                next.iter().filter_map(through).max()
            };
            rows.push(successors.iter().map(best).collect());
            if rows.len() >= FIRST_ROWS && rows.len().is_power_of_two() || rows.len() > most_rows {
                cycle = (1..rows.len().div_ceil(3))
                    .find_map(|period| Some((period, steady_gains(successors, &rows, period)?)));
            }
        }
        // If no cycle shows, it still holds that no character is worth more than the top price.
        let top = worth[worth.len() - 1];
        let (period, gains) = cycle.unwrap_or_else(|| (1, vec![top; successors.len()]));
        Self {
            prices,
            rows,
            gains,
            period,
        }
    }

    fn top_price(&self) -> i64 {
        self.prices.into_iter().fold(1, u32::max).into()
    }

    /// By how much the slots `left` stay under the bound. Negative if they cannot follow `node`.
    fn slack(&self, node: usize, left: &Counts) -> i64 {
        let Some(most) = self.most(node, left.iter().sum()) else {
            return i64::MIN;
        };
        let worth = (left.iter().zip(self.prices)).map(|(count, price)| count * u64::from(price));
        most as i64 - worth.sum::<u64>() as i64
    }

    fn most(&self, node: usize, length: u64) -> Option<u64> {
        let period = self.period as u64;
        let periods = length
            .saturating_sub(self.rows.len() as u64 - 1)
            .div_ceil(period);
        let known = self.rows[(length - periods * period) as usize][node]?;
        Some(periods * u64::from(self.gains[node]) + u64::from(known))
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

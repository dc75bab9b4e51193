//! Exact sampling, from the total weight of the valid endings after each state.

use tfwasm_sdk::Stream;

use super::graph::{Edge, Graph, START};
use super::rules::{Move, Rules};
use super::slots::{Counts, KINDS, weighted};

/// The most cells of a table, at eight bytes each.
const MAX_CELLS: u64 = 3_000_000;
/// The most terms that filling a table may add up.
const MAX_TERMS: u64 = 10_000_000;

/// `mantissa` × 2^`exponent`. The weights of long strings are far beyond an `f64`.
#[derive(Clone, Copy)]
struct Weight {
    mantissa: u32,
    exponent: i32,
}

impl Weight {
    /// The exponent is below any other, so that it never sets the scale of a sum.
    const ZERO: Self = Self {
        mantissa: 0,
        exponent: i32::MIN,
    };

    fn new(value: u64, exponent: i32) -> Self {
        if value == 0 {
            return Self::ZERO;
        }
        let spare = value.leading_zeros();
        Self {
            mantissa: (value << spare >> 32) as u32,
            exponent: exponent + 32 - spare as i32,
        }
    }

    /// This times `factor`, in units of 2^`scale`, which is at least its exponent.
    fn times(self, factor: u64, scale: i32) -> u64 {
        (u64::from(self.mantissa) * factor)
            .checked_shr(scale.abs_diff(self.exponent))
            .unwrap_or(0)
    }
}

pub(super) struct Table<'a> {
    graph: &'a Graph,
    counts: Counts,
    /// How far apart the cells are for one more slot of each kind.
    strides: [usize; KINDS],
    /// By the slots that are left, then by node.
    cells: Vec<Weight>,
}

impl<'a> Table<'a> {
    /// `None` if the table would be too large.
    pub fn new(rules: &Rules, graph: &'a Graph) -> Option<Self> {
        let counts = rules.counts;
        let nodes = graph.edges.len();
        let edges: u64 = graph.edges.iter().map(|edges| edges.len() as u64).sum();
        let rows = counts
            .iter()
            .fold(1, |rows: u64, count| rows.saturating_mul(count + 1));
        if graph.ignores_runs
            || rows.saturating_mul(nodes as u64) > MAX_CELLS
            || rows.saturating_mul(edges) > MAX_TERMS
        {
            return None;
        }

        let mut strides = [nodes; KINDS];
        for kind in 1..KINDS {
            strides[kind] = strides[kind - 1] * (counts[kind - 1] as usize + 1);
        }
        let mut cells = Vec::with_capacity(rows as usize * nodes);
        cells.extend(
            graph
                .ends()
                .into_iter()
                .map(|ends| Weight::new(ends.into(), 0)),
        );
        let mut table = Self {
            graph,
            counts,
            strides,
            cells,
        };
        let mut left = [0; KINDS];
        while let Some(kind) = (0..KINDS).find(|&kind| left[kind] < counts[kind]) {
            left[..kind].fill(0);
            left[kind] += 1;
            let row = table.cells.len();
            for node in 0..nodes {
                let (terms, scale) = table.terms(row, &left, node);
                let total = terms.map(|(_, term)| term).sum();
                table.cells.push(Weight::new(total, scale));
            }
        }
        Some(table)
    }

    /// `None` if no string is valid.
    pub fn draw(&self, stream: &mut Stream) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        let (mut node, mut left) = (START, self.counts);
        let mut row = self.cells.len() - self.graph.edges.len();
        while row > 0 {
            let edge = weighted(self.terms(row, &left, node).0, stream)?;
            node = edge.target;
            row -= self.strides[edge.next.kind];
            left[edge.next.kind] -= 1;
            moves.push(edge.next);
        }
        Some(moves)
    }

    /// The weight of the endings that start with each edge, and the power of two that is its unit.
    fn terms(
        &self,
        row: usize,
        left: &Counts,
        node: usize,
    ) -> (impl Iterator<Item = (&'a Edge, u64)> + Clone, i32) {
        let endings = self.graph.edges[node]
            .iter()
            .filter(move |edge| left[edge.next.kind] > 0)
            .map(move |edge| {
                (
                    edge,
                    self.cells[row - self.strides[edge.next.kind] + edge.target],
                )
            });
        let scale = endings
            .clone()
            .map(|(_, rest)| rest.exponent)
            .max()
            .unwrap_or(0);
        let terms = endings.map(move |(edge, rest)| (edge, rest.times(edge.weight, scale)));
        (terms, scale)
    }
}

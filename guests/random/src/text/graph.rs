//! The state machine of the rules, written out.

use std::collections::BTreeMap;

use super::rules::{Move, Rules, State};

/// The node of [`State::START`].
pub(super) const START: usize = 0;

pub(super) struct Edge {
    pub next: Move,
    pub weight: u64,
    pub target: usize,
}

pub(super) struct Graph {
    /// The edges that leave each node.
    pub edges: Vec<Vec<Edge>>,
    /// Whether `max_repeat` was left out to save room, so that some paths are not valid strings.
    pub ignores_runs: bool,
    nodes: BTreeMap<State, usize>,
}

impl Graph {
    /// Every state that can be reached, or failing that every state but for `max_repeat`.
    pub fn explore(rules: &Rules, effort: u64) -> Option<Self> {
        match Self::build(rules, effort, false) {
            None if rules.limits_runs() => Self::build(rules, effort, true),
            graph => graph,
        }
    }

    /// The node of a state that can be reached.
    pub fn node(&self, state: State) -> usize {
        self.nodes[&self.key(state)]
    }

    /// For each node, whether a string may stop there.
    pub fn ends(&self) -> Vec<bool> {
        let mut ends = vec![false; self.edges.len()];
        self.nodes
            .iter()
            .for_each(|(state, &node)| ends[node] = state.may_end);
        ends
    }

    fn key(&self, state: State) -> State {
        if self.ignores_runs {
            state.without_run()
        } else {
            state
        }
    }

    fn build(rules: &Rules, mut effort: u64, ignores_runs: bool) -> Option<Self> {
        /// What a node costs, in moves looked at.
        const NODE_COST: u64 = 4;

        let mut graph = Self {
            edges: Vec::new(),
            ignores_runs,
            nodes: BTreeMap::from([(State::START, START)]),
        };
        let mut states = vec![State::START];
        while let Some(&state) = states.get(graph.edges.len()) {
            let mut edges = Vec::new();
            effort = effort.checked_sub(NODE_COST)?;
            for kind in rules.kinds() {
                let seen = rules.each_move(state, kind, |next, weight, after| {
                    let after = graph.key(after);
                    let target = *graph.nodes.entry(after).or_insert_with(|| {
                        states.push(after);
                        states.len() - 1
                    });
                    edges.push(Edge {
                        next,
                        weight,
                        target,
                    });
                });
                effort = effort.checked_sub(seen)?;
            }
            graph.edges.push(edges);
        }
        Some(graph)
    }
}

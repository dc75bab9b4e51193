//! Rejection sampling: the plain algorithm, tried again until a string obeys the rules.

use tfwasm_sdk::Stream;

use super::rules::{Move, Rules, State};
use super::slots::weighted;

/// No new try starts after this many characters. Cutting one short would favour none either, but
/// would rule out every long string.
const EFFORT: usize = 20_000;

pub(super) fn draw(rules: &Rules, stream: &mut Stream) -> Option<Vec<Move>> {
    let mut spent = 0;
    while spent < EFFORT {
        let (moves, state) = until_broken(rules, stream);
        let is_whole = moves.len() as u64 == rules.length;
        if is_whole && state.may_end {
            return Some(moves);
        }
        // A wrong last character shows only at the end, and would leave a long string a single try.
        spent += 1 + if is_whole {
            moves.len() / 50
        } else {
            moves.len()
        };
    }
    None
}

/// Drawing each slot from those that are left is a shuffle that can stop at the first fault.
fn until_broken(rules: &Rules, stream: &mut Stream) -> (Vec<Move>, State) {
    let mut moves = Vec::new();
    let (mut state, mut left) = (State::START, rules.counts);
    while let Some(kind) = weighted(left.into_iter().enumerate(), stream) {
        let next = rules.draw(state, kind, stream);
        let Some(after) = rules.step(state, next) else {
            break;
        };
        state = after;
        left[kind] -= 1;
        moves.push(next);
    }
    (moves, state)
}

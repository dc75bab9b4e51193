//! The rules on the order of characters, as a state machine.
//!
//! Characters that no rule tells apart form a *group*. Strings are first drawn as moves over
//! groups and spelt afterwards, which keeps the machine small however large the alphabet is.

use std::collections::BTreeMap;

use tfwasm_sdk::Stream;

use super::patterns::{Patterns, ROOT};
use super::policy::Policy;
use super::slots::{Counts, KINDS, Slots};

const NO_GROUP: u32 = u32::MAX;

/// All that the rules need to know of the text so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct State {
    pattern: u32,
    /// The group of the last character, where runs are limited.
    last: u32,
    /// How many times in a row that character stands at the end. 0 only at the start.
    run: u32,
    /// Whether the string could stop here.
    pub may_end: bool,
}

impl State {
    pub const START: Self = Self {
        pattern: ROOT,
        last: NO_GROUP,
        run: 0,
        may_end: true,
    };

    /// This state for a machine that ignores `max_repeat`, and so allows more.
    pub fn without_run(self) -> Self {
        Self {
            last: NO_GROUP,
            run: self.run.min(1),
            ..self
        }
    }
}

/// One more character.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// The kind of slot that it fills.
    pub kind: usize,
    group: u32,
    /// Whether it is the last character again, where runs are limited.
    repeats: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Traits {
    symbol: u32,
    may_lead: bool,
    may_end: bool,
    /// How often each kind of slot lists the character.
    weights: [u64; KINDS],
}

struct Group {
    traits: Traits,
    members: Vec<char>,
}

pub(super) struct Rules {
    pub counts: Counts,
    pub length: u64,
    patterns: Patterns,
    max_repeat: Option<u64>,
    groups: Vec<Group>,
    group_of: BTreeMap<char, u32>,
    /// For each kind, the group of each character that it lists.
    listed: [Vec<u32>; KINDS],
    /// The same without repeats.
    distinct: [Vec<u32>; KINDS],
    /// Each group of one character that is all that some kinds have, and those kinds.
    forced: Vec<(u32, Vec<usize>)>,
    /// For each kind, whether it has a character that may come last.
    can_end: [bool; KINDS],
}

impl Rules {
    /// `None` if there are too many forbidden substrings.
    pub fn new(policy: &Policy, slots: &Slots) -> Option<Self> {
        let length = policy.length as u64;
        let patterns = Patterns::new(&policy.forbidden_substrings, &slots.alphabet(), length)?;
        let groups = groups(policy, slots, &patterns);
        let group_of: BTreeMap<char, u32> = (0..)
            .zip(&groups)
            .flat_map(|(index, group)| group.members.iter().map(move |&c| (c, index)))
            .collect();
        let listed: [Vec<u32>; KINDS] = (slots.characters.each_ref())
            .map(|characters| characters.iter().map(|c| group_of[c]).collect());
        let distinct = listed.clone().map(|mut groups| {
            groups.sort_unstable();
            groups.dedup();
            groups
        });
        let mut forced: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (kind, choices) in distinct.iter().enumerate() {
            if let [group] = choices[..]
                && groups[group as usize].members.len() == 1
            {
                forced.entry(group).or_default().push(kind);
            }
        }
        Some(Self {
            can_end: distinct.each_ref().map(|choices| {
                choices
                    .iter()
                    .any(|&group| groups[group as usize].traits.may_end)
            }),
            counts: slots.counts,
            length,
            patterns,
            max_repeat: policy
                .max_repeat
                .map(|most| most as u64)
                .filter(|&most| most < length),
            groups,
            group_of,
            listed,
            distinct,
            forced: forced.into_iter().collect(),
        })
    }

    pub fn forbids_substrings(&self) -> bool {
        !self.patterns.is_empty()
    }

    pub fn limits_runs(&self) -> bool {
        self.max_repeat.is_some()
    }

    /// The kinds of which there are slots.
    pub fn kinds(&self) -> impl Iterator<Item = usize> {
        (0..KINDS).filter(|&kind| self.counts[kind] > 0)
    }

    /// The state after `next`, if the rules allow it.
    pub fn step(&self, state: State, next: Move) -> Option<State> {
        let traits = &self.groups[next.group as usize].traits;
        if state.run == 0 && !traits.may_lead {
            return None;
        }
        let pattern = self.patterns.next(state.pattern, traits.symbol)?;
        let run = if next.repeats { state.run + 1 } else { 1 };
        let last = match self.max_repeat {
            Some(most) if u64::from(run) > most => return None,
            Some(_) => next.group,
            None => NO_GROUP,
        };
        Some(State {
            pattern,
            last,
            run,
            may_end: traits.may_end,
        })
    }

    /// Calls `visit` with each allowed move that fills a slot of `kind`, its weight and the state
    /// after it. Returns how many groups it looked at.
    pub fn each_move(
        &self,
        state: State,
        kind: usize,
        mut visit: impl FnMut(Move, u64, State),
    ) -> u64 {
        for &group in &self.distinct[kind] {
            let Group { traits, members } = &self.groups[group as usize];
            let same = u64::from(state.last == group);
            for (repeats, characters) in [(false, members.len() as u64 - same), (true, same)] {
                let next = Move {
                    kind,
                    group,
                    repeats,
                };
                if characters > 0
                    && let Some(after) = self.step(state, next)
                {
                    visit(next, characters * traits.weights[kind], after);
                }
            }
        }
        self.distinct[kind].len() as u64
    }

    /// Fills a slot of `kind` as the plain algorithm does, without regard to the rules.
    pub fn draw(&self, state: State, kind: usize, stream: &mut Stream) -> Move {
        let group = *stream.choice(&self.listed[kind]);
        let size = self.groups[group as usize].members.len() as u64;
        let repeats = state.last == group && stream.below(size) == 0;
        Move {
            kind,
            group,
            repeats,
        }
    }

    /// False only if the slots `left` cannot finish the string after `state`.
    pub fn may_finish(&self, state: State, left: &Counts) -> bool {
        let ends = match left {
            [0, 0, 0, 0, 0] => state.may_end,
            _ => (0..KINDS).any(|kind| left[kind] > 0 && self.can_end[kind]),
        };
        ends && self.runs_fit(state, left)
    }

    /// Whether the slots `left` can keep within `max_repeat` after `state`.
    ///
    /// Only a character that some slots cannot avoid can make that fail, by leaving too few others
    /// to part its runs. So with no rule on substrings or the last character, this says exactly
    /// whether a string that has begun can be finished.
    fn runs_fit(&self, state: State, left: &Counts) -> bool {
        let Some(most) = self.max_repeat else {
            return true;
        };
        self.forced.iter().all(|(group, kinds)| {
            let may_end = self.groups[*group as usize].traits.may_end;
            let room = left.iter().sum::<u64>().saturating_sub(u64::from(!may_end));
            let needed: u64 = kinds.iter().map(|&kind| left[kind]).sum();
            let run = if state.last == *group { state.run } else { 0 };
            let separators = (room + u64::from(run)) / (most + 1);
            needed <= room - separators
        })
    }

    /// Whether the rules allow `text`, which must come from the slots.
    pub fn accepts(&self, text: &[char]) -> bool {
        let mut previous = None;
        let end = text.iter().try_fold(State::START, |state, character| {
            let group = self.group_of[character];
            let repeats = previous.replace(character) == Some(character) && self.limits_runs();
            // The kind of slot plays no part in a step.
            self.step(
                state,
                Move {
                    kind: 0,
                    group,
                    repeats,
                },
            )
        });
        end.is_some_and(|end| end.may_end)
    }

    /// Picks a member of each move's group.
    pub fn spell(&self, moves: &[Move], stream: &mut Stream) -> String {
        let mut text = String::new();
        let (mut last, mut member) = (NO_GROUP, 0);
        for next in moves {
            let members = &self.groups[next.group as usize].members;
            let size = members.len() as u64;
            member = if next.repeats {
                member
            } else if next.group == last && self.limits_runs() {
                (member + 1 + stream.below(size - 1)) % size
            } else {
                stream.below(size)
            };
            last = next.group;
            text.push(members[member as usize]);
        }
        text
    }
}

fn groups(policy: &Policy, slots: &Slots, patterns: &Patterns) -> Vec<Group> {
    let mut weights: BTreeMap<char, [u64; KINDS]> = BTreeMap::new();
    for (kind, characters) in slots.characters.iter().enumerate() {
        for &character in characters {
            weights.entry(character).or_default()[kind] += 1;
        }
    }
    let mut groups: BTreeMap<Traits, Vec<char>> = BTreeMap::new();
    for (character, weights) in weights {
        let traits = Traits {
            symbol: patterns.symbol(character),
            may_lead: policy
                .first_character
                .is_none_or(|first| first.allows(character)),
            may_end: policy
                .last_character
                .is_none_or(|last| last.allows(character)),
            weights,
        };
        groups.entry(traits).or_default().push(character);
    }
    groups
        .into_iter()
        .map(|(traits, members)| Group { traits, members })
        .collect()
}

//! An Aho-Corasick automaton that spots forbidden substrings one character at a time.
//!
//! The `aho-corasick` crate steps over bytes and ignores case for ASCII only, and the number of
//! its states, on which the result of a seed depends here, may change with any release.

use std::collections::{BTreeSet, VecDeque};

/// The most transitions that an automaton may have, at four bytes each.
const MAX_TRANSITIONS: usize = 8_000_000;

/// The state before any text, and whenever no forbidden substring has begun.
pub(super) const ROOT: u32 = 0;

/// The one character that stands for all cases of `character`.
fn fold(character: char) -> char {
    fn only(mut characters: impl Iterator<Item = char>) -> Option<char> {
        characters.next().filter(|_| characters.next().is_none())
    }
    // By way of upper case, since some letters have two lower cases, such as σ and ς.
    let upper = only(character.to_uppercase()).unwrap_or(character);
    only(upper.to_lowercase()).unwrap_or(upper)
}

/// The text in the one case in which substrings are compared.
pub fn folded(text: &str) -> String {
    text.chars().map(fold).collect()
}

pub(super) struct Patterns {
    /// The folded characters of the patterns, sorted. A symbol is an index into them, and the
    /// index past their end stands for every other character.
    letters: Vec<char>,
    /// For each state, the next state by symbol.
    transitions: Vec<u32>,
    /// For each state, whether a pattern ends there.
    matched: Vec<bool>,
}

impl Patterns {
    /// Keeps the substrings that can occur in `length` characters of `alphabet`. `None` if there
    /// are too many.
    pub fn new(substrings: &[String], alphabet: &BTreeSet<char>, length: u64) -> Option<Self> {
        let available: BTreeSet<char> = alphabet.iter().copied().map(fold).collect();
        let patterns: Vec<Vec<char>> = substrings
            .iter()
            .map(|substring| substring.chars().map(fold).collect::<Vec<char>>())
            .filter(|pattern| pattern.len() as u64 <= length)
            .filter(|pattern| pattern.iter().all(|c| available.contains(c)))
            .collect();
        let mut letters = BTreeSet::new();
        letters.extend(patterns.iter().flatten().copied());
        let mut automaton = Self {
            letters: letters.into_iter().collect(),
            transitions: Vec::new(),
            matched: Vec::new(),
        };
        automaton.add_state()?;
        for pattern in &patterns {
            automaton.insert(pattern)?;
        }
        automaton.link();
        Some(automaton)
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn symbol(&self, character: char) -> u32 {
        self.folded_symbol(fold(character))
    }

    /// The state after `symbol`, unless that completes a pattern.
    pub fn next(&self, state: u32, symbol: u32) -> Option<u32> {
        let next = self.transitions[self.index(state, symbol)];
        (!self.matched[next as usize]).then_some(next)
    }

    fn folded_symbol(&self, letter: char) -> u32 {
        self.letters
            .binary_search(&letter)
            .unwrap_or(self.letters.len()) as u32
    }

    fn width(&self) -> usize {
        self.letters.len() + 1
    }

    fn index(&self, state: u32, symbol: u32) -> usize {
        state as usize * self.width() + symbol as usize
    }

    fn add_state(&mut self) -> Option<u32> {
        let size = self.transitions.len() + self.width();
        if size > MAX_TRANSITIONS {
            return None;
        }
        self.transitions.resize(size, ROOT);
        self.matched.push(false);
        Some(self.matched.len() as u32 - 1)
    }

    fn insert(&mut self, pattern: &[char]) -> Option<()> {
        let mut state = ROOT;
        for &letter in pattern {
            let index = self.index(state, self.folded_symbol(letter));
            if self.transitions[index] == ROOT {
                self.transitions[index] = self.add_state()?;
            }
            state = self.transitions[index];
        }
        self.matched[state as usize] = true;
        Some(())
    }

    /// Completes the trie: a missing transition is that of the state's longest proper suffix.
    fn link(&mut self) {
        let width = self.width();
        let children = self.transitions[..width]
            .iter()
            .filter(|&&child| child != ROOT);
        let mut queue: VecDeque<(u32, u32)> = children.map(|&child| (child, ROOT)).collect();
        while let Some((state, suffix)) = queue.pop_front() {
            self.matched[state as usize] |= self.matched[suffix as usize];
            let (row, suffix_row) = (self.index(state, 0), self.index(suffix, 0));
            for symbol in 0..width {
                let inherited = self.transitions[suffix_row + symbol];
                match self.transitions[row + symbol] {
                    ROOT => self.transitions[row + symbol] = inherited,
                    child => queue.push_back((child, inherited)),
                }
            }
        }
    }
}

//! The word lists. Their contents and order decide what a seed gives, so they never change.

use std::ops::Range;

/// The longest and the shortest word of each pet list differ by this many letters.
pub const SPREAD: usize = 6;

/// Indexed while compiling, since every call starts afresh.
pub struct WordList {
    text: &'static str,
    /// Where each word starts, and where one more would.
    starts: &'static [u16],
}

/// A list that is sorted by length.
pub struct PetList {
    pub words: WordList,
    pub shortest: usize,
    /// The index of the first word that has 0, 1, 2 and so on more letters than the shortest.
    firsts: [usize; SPREAD + 2],
}

macro_rules! word_list {
    ($file:literal, $count:literal) => {{
        const TEXT: &str = include_str!(concat!("../../data/", $file));
        WordList {
            text: TEXT,
            starts: &const { line_starts::<{ $count + 1 }>(TEXT) },
        }
    }};
}

pub static ADVERBS: PetList = PetList::new(word_list!("pet-adverbs.txt", 261));
pub static ADJECTIVES: PetList = PetList::new(word_list!("pet-adjectives.txt", 449));
pub static ANIMALS: PetList = PetList::new(word_list!("pet-animals.txt", 449));
/// No word starts with another, so a passphrase has one reading whatever its separator.
pub static EFF_LARGE: WordList = word_list!("eff-large.txt", 7776);

/// The list for each word of a pet name.
pub fn pet_lists(words: usize) -> Vec<&'static PetList> {
    let lists = (1..=words).rev().map(|from_end| match from_end {
        1 => &ANIMALS,
        2 => &ADJECTIVES,
        _ => &ADVERBS,
    });
    lists.collect()
}

impl WordList {
    pub const fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, index: usize) -> &'static str {
        &self.text[usize::from(self.starts[index])..usize::from(self.starts[index + 1]) - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl PetList {
    const fn new(words: WordList) -> Self {
        let shortest = words.starts[1] as usize - 1;
        let mut firsts = [0; SPREAD + 2];
        let mut index = 0;
        while index < words.len() {
            let letters = (words.starts[index + 1] - words.starts[index]) as usize - 1;
            firsts[letters - shortest + 1] = index + 1;
            index += 1;
        }
        Self {
            words,
            shortest,
            firsts,
        }
    }

    /// The indices of the words that have `extra` more letters than the shortest.
    pub fn longer_by(&self, extra: usize) -> Range<usize> {
        self.firsts[extra]..self.firsts[extra + 1]
    }
}

const fn line_starts<const N: usize>(text: &str) -> [u16; N] {
    let bytes = text.as_bytes();
    assert!(bytes.len() <= u16::MAX as usize);
    let mut starts = [0; N];
    let (mut position, mut line) = (0, 1);
    while position < bytes.len() {
        if bytes[position] == b'\n' {
            starts[line] = position as u16 + 1;
            line += 1;
        }
        position += 1;
    }
    assert!(line == N);
    starts
}

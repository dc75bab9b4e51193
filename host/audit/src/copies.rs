//! Finds any of many texts in another, in one pass.
//!
//! An automaton would take dozens of bytes for each of theirs. Here each is filed under eight of its bytes.

use rustc_hash::{FxHashMap, FxHashSet};

/// A shorter text occurs by chance.
const WINDOW: usize = 8;
const FILTER_BITS: u32 = 22;

pub(crate) struct Index<T> {
    texts: Vec<(String, T)>,
    /// Which texts have that window, and where.
    windows: FxHashMap<[u8; WINDOW], Vec<(usize, usize)>>,
    /// A bit for each of those, which spares nearly every lookup.
    filter: Vec<u64>,
}

fn bit(window: [u8; WINDOW]) -> (usize, u64) {
    let hash = u64::from_le_bytes(window).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}

impl<T> Index<T> {
    /// Of equal texts, the first counts.
    pub fn new(texts: Vec<(String, T)>) -> Self {
        let (mut windows, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for (number, (text, _)) in texts
            .iter()
            .enumerate()
            .filter(|(_, it)| seen.insert(&it.0))
        {
            // One of its own if there is one, so that texts with a common part do not crowd under it.
            let all = || text.as_bytes().array_windows::<WINDOW>().enumerate();
            let free = all().find(|(_, it)| !windows.contains_key(*it));
            if let Some((at, window)) =
                free.or_else(|| all().min_by_key(|(_, it)| windows[*it].len()))
            {
                windows.entry(*window).or_default().push((number, at));
            }
        }
        let mut filter = vec![0; 1 << (FILTER_BITS - 6)];
        windows
            .keys()
            .map(|it| bit(*it))
            .for_each(|(word, mask)| filter[word] |= mask);
        Self {
            texts,
            windows,
            filter,
        }
    }

    pub fn within<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a (String, T)> {
        let bytes = text.as_bytes();
        let windows = bytes.array_windows::<WINDOW>().enumerate();
        let windows = windows.filter(|(_, window)| {
            let (word, mask) = bit(**window);
            self.filter[word] & mask != 0
        });
        let hits = windows.filter_map(|(at, window)| Some((at, self.windows.get(window)?)));
        hits.flat_map(move |(at, filed)| {
            filed.iter().filter_map(move |&(number, offset)| {
                let entry = &self.texts[number];
                bytes[at.checked_sub(offset)?..]
                    .starts_with(entry.0.as_bytes())
                    .then_some(entry)
            })
        })
    }
}

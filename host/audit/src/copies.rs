//! Finds any of many texts in another, in one pass.
//!
//! An automaton would take dozens of bytes for each of theirs. Here each is filed under eight of its bytes.

use rustc_hash::{FxHashMap, FxHashSet};

/// A shorter text occurs by chance.
const WINDOW: usize = 8;

pub(crate) struct Index<T> {
    texts: Vec<(String, T)>,
    /// Which texts have that window, and where.
    windows: FxHashMap<[u8; WINDOW], Vec<(usize, usize)>>,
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
        Self { texts, windows }
    }

    pub fn within<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a (String, T)> {
        let bytes = text.as_bytes();
        let windows = bytes.array_windows::<WINDOW>().enumerate();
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

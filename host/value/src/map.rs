//! A map for the many small objects of a large value. A `BTreeMap` takes over 600 bytes for one entry.

use std::fmt;

use ecow::EcoVec;
use serde::{Serialize, Serializer};

use crate::Text;

/// Sorted by key, in one allocation that its clones share. To add many entries, collect them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map<V>(EcoVec<(Text, V)>);

impl<V: Clone> Map<V> {
    fn find(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(it, _)| it.as_str().cmp(key))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.find(key).ok().map(|index| &self.0[index].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        let index = self.find(key).ok()?;
        Some(&mut self.0.make_mut()[index].1)
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.find(key).is_ok()
    }

    pub fn insert(&mut self, key: &str, value: V) {
        match self.find(key) {
            Ok(index) => self.0.make_mut()[index].1 = value,
            Err(index) => self.0.insert(index, (key.into(), value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<V> {
        self.find(key).ok().map(|index| self.0.remove(index).1)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&str, &V) -> bool) {
        self.0.retain(|(key, value)| keeps(key, value));
    }

    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut V)> {
        let entries = self.0.make_mut().iter_mut();
        entries.map(|(key, value)| (key.as_str(), value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.0.iter().map(|(_, value)| value)
    }

    /// Gives the key that is there twice, if one is.
    pub fn distinct(mut entries: Vec<(Text, V)>) -> Result<Self, Text> {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        match entries.array_windows().find(|[a, b]| a.0 == b.0) {
            Some([(key, _), _]) => Err(key.clone()),
            None => Ok(Self(entries.into())),
        }
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self(EcoVec::new())
    }
}

/// The last entry of a key stands.
impl<K: Into<Text>, V: Clone> FromIterator<(K, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries.into_iter().map(|(key, it)| (key.into(), it)));
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self(entries.into())
    }
}

impl<V: Clone> IntoIterator for Map<V> {
    type Item = (Text, V);
    type IntoIter = ecow::vec::IntoIter<(Text, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'m, V> IntoIterator for &'m Map<V> {
    type Item = (&'m str, &'m V);
    type IntoIter = std::iter::Map<std::slice::Iter<'m, (Text, V)>, fn(&(Text, V)) -> (&str, &V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

impl<V: fmt::Debug> fmt::Debug for Map<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<V: Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self)
    }
}

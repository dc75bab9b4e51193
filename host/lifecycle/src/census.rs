//! What one run has met. A census is for the warnings that no single object can give.
//!
//! A plan shows the provider a tainted object only as a stored one and a new one. No census decides
//! an action, and each warning comes in whichever order its two objects do.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What one call leaves for a later one of the same run.
#[derive(Default)]
pub(crate) struct Shared<T>(Mutex<T>);

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) type Census = Shared<HashMap<String, HashSet<Entry>>>;

#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub is_new: bool,
    /// A digest of its value, if that can be told.
    pub value: Option<String>,
    /// A digest of the object that it replaces, since `-minimal-refresh` plans that twice.
    pub replaces: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Meeting {
    BothNew,
    OneStored,
}

impl Census {
    /// Says whether a new object is the twin of another under the same key.
    pub fn meet(&self, key: String, entry: Entry) -> Option<Meeting> {
        let mut all = self.lock();
        let others = all.entry(key).or_default();
        let twins = others.iter().filter(|other| {
            (entry.replaces.is_none() || entry.replaces != other.replaces)
                && (entry.value == other.value || entry.value.is_none() || other.value.is_none())
        });
        let meetings = twins.filter_map(|other| match (entry.is_new, other.is_new) {
            (true, true) => Some(Meeting::BothNew),
            (false, false) => None,
            _ => Some(Meeting::OneStored),
        });
        let meeting = meetings.max();
        others.insert(entry);
        meeting
    }
}

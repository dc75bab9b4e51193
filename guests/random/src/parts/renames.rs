//! The argument `renamed`. A rename hands the value of a key that leaves to a key that arrives. It
//! never moves a key that stays, so an entry does nothing once it has been applied.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tfwasm_sdk::{Diagnostic, Result};

use crate::parts::naming::{name, names};

/// The new name of each old key.
pub type Renamed = Option<BTreeMap<String, Option<String>>>;

pub const DESCRIPTION: &str = "The new name of each old key, which takes over its place in `result`. \
    As with a `moved` block, an entry does nothing where the state lacks the old key or has the new \
    one, so it can stay for other workspaces. Entries may form a chain, but no cycle. The old key \
    must leave `keys` in the same edit, and can come back as a new key in a later one.";

#[derive(Default)]
pub struct Renames<'a> {
    /// The old key of each new name.
    heirs: BTreeMap<&'a str, &'a str>,
    /// Old keys that leave, and whose new name cannot take their value.
    pub lost: Vec<&'a str>,
}

/// Refuses a cycle, in which no name is the newest.
pub fn check(renamed: &Renamed) -> Result<()> {
    newest_names(renamed, |_| false).map(drop)
}

/// A stored result, with each key under the name that it has in `keys`.
pub fn apply<T>(
    renamed: &Renamed,
    keys: &[String],
    mut result: BTreeMap<String, T>,
) -> Result<BTreeMap<String, T>> {
    let held = result.keys().map(String::as_str).collect();
    for (new, old) in follow(renamed, keys, &held)?.heirs {
        let value = result.remove(old);
        result.extend(value.map(|value| (new.to_owned(), value)));
    }
    Ok(result)
}

/// What becomes of the keys that are `held` in the state.
pub fn follow<'a>(
    renamed: &'a Renamed,
    keys: &[String],
    held: &HashSet<&str>,
) -> Result<Renames<'a>> {
    let keys: HashSet<&str> = keys.iter().map(String::as_str).collect();
    let mut renames = Renames::default();
    for (old, new) in newest_names(renamed, |it| keys.contains(it) || held.contains(it))? {
        let arrives = keys.contains(new) && !held.contains(new);
        match (held.contains(old), keys.contains(old), arrives) {
            (false, ..) | (true, true, false) => {}
            (true, false, false) => renames.lost.push(old),
            (true, true, true) => return Err(still_a_key(old, new)),
            (true, false, true) => {
                if let Some(other) = renames.heirs.insert(new, old) {
                    return Err(two_to_one([other, old], new));
                }
            }
        }
    }
    Ok(renames)
}

/// Follows each old key's chain to its end, or to the first name that `is_in_use`. Names are hashed, since
/// comparing two costs fuel for each byte of their common prefix.
fn newest_names(renamed: &Renamed, is_in_use: impl Fn(&str) -> bool) -> Result<Vec<(&str, &str)>> {
    let entries = renamed.iter().flatten();
    let entries = entries.filter_map(|(old, new)| Some((old.as_str(), new.as_deref()?)));
    let mut entries = Vec::from_iter(entries.filter(|(old, new)| old != new));
    let index: HashMap<&str, usize> = entries.iter().map(|it| it.0).zip(0..).collect();
    let follower = |(_, new): &(&str, &str)| index.get(new).copied().filter(|_| !is_in_use(new));
    let mut next = Vec::from_iter(entries.iter().map(follower));
    for first in 0..entries.len() {
        let (mut chain, mut last) = (Vec::new(), first);
        // Each link is taken, so none is walked twice.
        while let Some(further) = next[last].take() {
            chain.push(last);
            last = further;
        }
        if chain.contains(&last) {
            return Err(cycle(&chain.iter().map(|at| entries[*at].0).collect()));
        }
        for at in chain {
            entries[at].1 = entries[last].1;
        }
    }
    Ok(entries)
}

fn cycle(chain: &BTreeSet<&str>) -> Diagnostic {
    let detail = format!(
        "The entries of {} lead in a circle, so no name is the newest. To undo a rename, reverse its \
         entry. To swap two keys, go through a third name, with an apply for each step.",
        names(chain)
    );
    Diagnostic::new("`renamed` has a cycle", detail).at("renamed")
}

fn still_a_key(old: &str, new: &str) -> Diagnostic {
    let (old, new) = (name(old), name(new));
    let detail = format!(
        "{old} is renamed to {new}, and only one of them can have its value. Remove {old} from \
         `keys`, at least for this apply. If {new} is simply a new key, remove the entry."
    );
    Diagnostic::new("A renamed key is still in `keys`", detail).at("renamed")
}

fn two_to_one(old: [&str; 2], new: &str) -> Diagnostic {
    let detail = format!(
        "{} each have a value, and {} can take only one. Remove the entry of the other.",
        names(old),
        name(new)
    );
    Diagnostic::new("Two keys are renamed to one", detail).at("renamed")
}

//! Finds simpler choices that fail in the same way.

use std::collections::BTreeSet;

use super::choices::Record;
use super::scenario::PLOT;

pub(super) enum Trial {
    /// It failed in the same way, and made these choices.
    Same(Record),
    Different,
    /// No more trials can be afforded.
    Spent,
}

/// The caller keeps the last trial that failed, which is the simplest.
pub(super) fn shrink(record: Record, trial: impl FnMut(Record) -> Trial) {
    Shrinker { record, trial }.run();
}

struct Shrinker<F> {
    record: Record,
    trial: F,
}

impl<F: FnMut(Record) -> Trial> Shrinker<F> {
    /// Each method gives nothing once the trials are spent.
    fn run(&mut self) -> Option<()> {
        self.isolate()?;
        loop {
            let before = self.record.clone();
            self.forget()?;
            self.lower()?;
            if self.record == before {
                return Some(());
            }
        }
    }

    fn attempt(&mut self, edit: impl FnOnce(&mut Record)) -> Option<bool> {
        let mut candidate = self.record.clone();
        edit(&mut candidate);
        if candidate == self.record {
            return Some(false);
        }
        match (self.trial)(candidate) {
            Trial::Same(record) => self.record = record,
            Trial::Different => return Some(false),
            Trial::Spent => return None,
        }
        Some(true)
    }

    /// Most failures need one argument or none. Trying that first gets far on few failing trials,
    /// which are the slow ones when a limit is the cause.
    fn isolate(&mut self) -> Option<()> {
        if self.attempt(Record::clear)? {
            return Some(());
        }
        let roots = self
            .branches()
            .into_iter()
            .filter(|name| !name.contains('/'));
        let roots: Vec<String> = roots.collect();
        for with_plot in [false, true] {
            for root in &roots {
                let keep = |name: &str| is_under(name, root) || (with_plot && is_under(name, PLOT));
                if self.attempt(|record| record.retain(|name, _| keep(name)))? {
                    return Some(());
                }
            }
        }
        Some(())
    }

    fn forget(&mut self) -> Option<()> {
        for branch in self.branches() {
            self.attempt(|record| record.retain(|name, _| !is_under(name, &branch)))?;
            self.attempt(|record| record.retain(|name, _| *name != branch))?;
        }
        Some(())
    }

    /// There are few outcomes to a choice, so they are tried in order.
    fn lower(&mut self) -> Option<()> {
        for (name, chosen) in self.record.clone() {
            for lower in 1..chosen {
                let edit = |record: &mut Record| {
                    record
                        .entry(name.clone())
                        .and_modify(|chosen| *chosen = lower);
                };
                if self.attempt(edit)? {
                    break;
                }
            }
        }
        Some(())
    }

    /// Each name and each start of one, parents before children.
    fn branches(&self) -> BTreeSet<String> {
        let starts = self.record.keys().flat_map(|name| {
            let ends = name.match_indices('/').map(|(end, _)| end);
            ends.chain([name.len()]).map(|end| name[..end].to_owned())
        });
        starts.collect()
    }
}

fn is_under(name: &str, branch: &str) -> bool {
    (name.strip_prefix(branch)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

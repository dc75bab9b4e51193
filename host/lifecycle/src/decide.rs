//! The action that Terraform gets. Nothing here calls a guest, and nothing later changes the answer.

#[cfg(test)]
mod tests;

use tfwasm_value::{Path, Value};

use crate::action::Action;
use crate::change::Change;
use crate::expiry::Due;
use crate::state::is_unknown_at;

/// What the guest has said of a change.
#[derive(Default)]
pub(crate) struct Opinion {
    /// The prior state with any results restated, if the imported value satisfies the configuration.
    pub adopted: Option<Value>,
    /// The state that its plan hook gave, and the paths.
    pub hook: Option<(Value, Vec<Path>)>,
}

/// `paths` are those that replace the resource according to the schema.
pub(crate) fn decide(change: &Change<'_>, paths: &[Path], opinion: &Opinion) -> Action {
    if change.creates() {
        return Action::Create;
    }
    if change.is_settled() {
        return match &change.touch {
            _ if change.reseals() => Action::Reseal,
            Some(name) => Action::Touch(name.clone()),
            None => Action::NoOp,
        };
    }
    let mut paths = opinion.remaining(paths).to_vec();
    if let Some((planned, asked)) = &opinion.hook {
        // A guest cannot know what it would say of an unknown, and the action must hold at apply.
        paths.retain(|path| is_unknown_at(&change.config, path));
        // Terraform heeds no other path.
        let counts = |path: &&Path| {
            planned.at(&path.0) != change.state.at(&path.0)
                || change.schema.block.is_write_only(&path.0)
        };
        paths.extend(asked.iter().filter(counts).cloned());
    }
    paths.extend(change.due.and_then(Due::replaces));
    paths.sort();
    paths.dedup();
    if paths.is_empty() {
        Action::Update
    } else {
        Action::Replace(paths)
    }
}

impl Opinion {
    /// The schema's paths that adoption leaves.
    pub fn remaining<'p>(&self, paths: &'p [Path]) -> &'p [Path] {
        self.adopted.as_ref().map_or(paths, |_| &[])
    }
}

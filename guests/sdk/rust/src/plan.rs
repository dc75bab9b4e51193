//! One plan or apply of one resource.

use crate::{AnyResource, Context, Result, Step, Value};

/// The three ways in which a configuration can use a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `resource` block.
    Managed,
    /// A `data` block.
    DataSource,
    /// An `ephemeral` block.
    Ephemeral,
}

/// The host's request, unknowns and all, for [`Resource::plan`](crate::Resource::plan).
/// The prior state and the seed are in the [`Context`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    /// How the configuration uses the type.
    pub kind: Kind,
    /// The configuration as written.
    pub config: Value,
    /// The configuration with defaults and kept results. What is left to compute is unknown.
    pub proposed: Value,
    /// Whether `config` and the settings are free of unknowns.
    pub known: bool,
    /// The changes that replace the resource. Paths may be added and removed.
    pub replace: Vec<Vec<Step>>,
    /// A mapping of top-level attributes to lay over `proposed` and over the results.
    pub answer: Value,
}

impl Plan {
    /// Lets a change of that top-level attribute update the resource in place.
    pub fn withdraw(&mut self, attribute: &str) {
        let first = Step::from(attribute);
        self.replace.retain(|path| path.first() != Some(&first));
    }

    /// Answers with the attributes that the guest sets, and the paths that replace the resource.
    pub(crate) fn run(
        mut self,
        resource: &dyn AnyResource,
        compute: bool,
        context: &mut Context,
    ) -> Result<(Value, Vec<Vec<Step>>)> {
        if let Some(hook) = resource.definition().plan {
            hook(&mut self, context)?;
            self.proposed.merge(self.answer.clone());
        }
        drop(self.config);
        // The hook may have answered for every result.
        if !compute || self.proposed.is_known() {
            return Ok((self.answer, self.replace));
        }
        self.proposed.clear_unknowns();
        let mut results = resource.generate(self.proposed, context)?;
        results.merge(self.answer);
        Ok((results, self.replace))
    }
}

//! All that one plan knows before a guest has its say.

use tfwasm_sealing::{Envelope, Recipients};
use tfwasm_value::schema::Resource;
use tfwasm_value::{Path, Value};

use crate::expiry::Due;
use crate::private::Custody;
use crate::seed::Derivation;
use crate::settings::{GenerateAt, Settings};
use crate::state::{Diff, Draft, Follows, SemanticEquality, as_stored, with_defaults};
use crate::{Private, adoption};

pub(crate) struct Change<'a> {
    pub schema: &'a Resource,
    pub settings: &'a Settings,
    pub cli_carries: bool,
    /// Of a sealed type: what the state has, and the recipients that the configuration names.
    pub sealed: Option<(Envelope, Value)>,
    /// As written, with write-only arguments unknown.
    pub config: Value,
    /// Null on create, and in the further call of a replace.
    pub state: &'a Value,
    /// `config` and `state`, with their defaults.
    pub filled: Value,
    pub prior: Value,
    pub equality: SemanticEquality<'a>,
    /// The arguments in their kept spellings, with every stored result.
    pub proposed: Value,
    pub diff: Diff,
    /// The object's private data, or in a further call, what the first call returned.
    pub old: Private,
    /// In the second plan, what the first one returned, if the CLI carries it.
    pub carried: Private,
    /// When the object was found expired, and what this plan does about it.
    pub expired_ms: Option<u64>,
    pub due: Option<Due<'a>>,
    /// An attribute to leave unknown if nothing else changes, since only an update stores private data.
    pub touch: Option<String>,
}

impl<'a> Change<'a> {
    /// With no private data, and with every spelling taken as it is written.
    pub fn new(
        schema: &'a Resource,
        settings: &'a Settings,
        config: Value,
        state: &'a Value,
    ) -> Self {
        let change = Self {
            schema,
            settings,
            cli_carries: false,
            sealed: None,
            filled: with_defaults(&schema.block, &config),
            prior: with_defaults(&schema.block, state),
            config,
            state,
            equality: SemanticEquality::default(),
            proposed: Value::Null,
            diff: Diff::default(),
            old: Private::default(),
            carried: Private::default(),
            expired_ms: None,
            due: None,
            touch: None,
        };
        change.with_equality(SemanticEquality::default())
    }

    pub fn with_equality(mut self, equality: SemanticEquality<'a>) -> Self {
        self.equality = equality;
        let proposed = self.draft(&self.prior, Follows::Keep).proposed();
        self.proposed = as_stored(&self.schema.block, &proposed);
        self.diff = Diff::new(self.schema, &self.prior, &self.proposed);
        self
    }

    pub fn draft<'d>(&'d self, prior: &'d Value, follows: Follows<'d>) -> Draft<'d> {
        Draft::new(
            &self.schema.block,
            &self.filled,
            prior,
            &self.equality,
            follows,
        )
    }

    pub fn creates(&self) -> bool {
        self.state.is_null()
    }

    /// Whether there is nothing to do.
    pub fn is_settled(&self) -> bool {
        // Without a refresh, a state may lack defaults. It can stay so unless one is written out.
        let is_as_written = |name: &String| {
            self.config.get(name).is_null() || self.state.get(name) == self.prior.get(name)
        };
        self.due.is_none()
            && (*self.state == self.proposed
                || (self.prior == self.proposed
                    && self.schema.block.attributes.keys().all(is_as_written)))
    }

    /// Whether the value stays if it satisfies these changes, which would otherwise replace it.
    pub fn may_adopt(&self, paths: &[Path]) -> bool {
        !paths.is_empty()
            && self.due.and_then(Due::replaces).is_none()
            && adoption::is_open(self.schema, self.state, &self.old.stored, paths)
    }

    /// Whether the files or the seed may not be sealed as the configuration says.
    pub fn reseals(&self) -> bool {
        self.sealed.as_ref().is_some_and(|(old, to)| {
            !(matches!(self.old.stored.custody, Custody::Sealed(_))
                && to.is_known()
                && Recipients::names(to) == Recipients::names(&old.to))
        })
    }

    /// No plan may hold the seed of a sealed object.
    pub fn generate_at(&self) -> GenerateAt {
        (self.sealed.as_ref()).map_or(self.settings.generate_at, |_| GenerateAt::Apply)
    }

    pub fn derivation(&self) -> Derivation {
        Derivation::of(self.schema, &self.config, &self.settings.secret)
    }
}

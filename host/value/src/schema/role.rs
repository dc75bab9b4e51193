//! Who gives an attribute its value, and what a change does. The schema document says this with flags.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::Nesting;
use super::document::{Object, SchemaError};
use crate::{Type, Value};

#[derive(Clone, Debug)]
pub enum Role {
    Argument(Argument),
    Result(Computed),
    Constant(Value),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub presence: Presence,
    pub on_change: OnChange,
    pub empty_is_null: bool,
    pub normalize: bool,
}

/// What stands for an argument that is left out.
#[derive(Clone, Debug)]
pub enum Presence {
    Required,
    Optional,
    Default(Value),
    /// Another name for that argument, with its default.
    Alias(String, Value),
    Computed(Computed),
    /// Nothing is stored, so nothing can be kept or filled in.
    WriteOnly {
        required: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnChange {
    Replace,
    Update,
    /// An update, as on an expiry.
    Renew,
}

/// What an expiry does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expires {
    Replace,
    Update,
}

#[derive(Clone, Debug)]
pub struct Computed {
    pub on_update: OnUpdate,
    pub known: Known,
    /// A state in which it is null is upgraded, whatever its version.
    pub backfill: bool,
    /// If it is the moment of expiry, what then happens.
    pub expires: Option<Expires>,
}

/// What an update in place does to a result.
#[derive(Clone, Debug)]
pub enum OnUpdate {
    Keep,
    Follow(Inputs),
    /// It is a map with the keys of that argument, and is kept element by element.
    KeyedBy(String, Inputs),
}

/// The arguments that a result follows.
#[derive(Clone, Debug)]
pub enum Inputs {
    All,
    Only(BTreeSet<String>),
}

/// When a result can be known, if its arguments are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Always,
    WithSeed,
    AtApply { seedless: bool },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a bool, or a list of names")]
enum Follows {
    Flag(bool),
    Names(BTreeSet<String>),
}

impl Role {
    pub(super) fn parse(
        object: &mut Object,
        ty: &Type,
        on_change: OnChange,
    ) -> Result<Self, SchemaError> {
        let [
            required,
            optional,
            computed,
            write_only,
            empty_is_null,
            normalize,
        ] = object.flags([
            "required",
            "optional",
            "computed",
            "write_only",
            "empty_is_null",
            "normalize",
        ])?;
        let (default, alias) = (object.value("default", ty)?, object.optional("alias_of")?);
        let is_result = computed && default.is_none() && alias.is_none();
        let is_filled = computed || default.is_some() || alias.is_some();
        let is_argument = required || optional || !computed || alias.is_some();
        let result = Computed::parse(object, ty, is_result, is_argument)?;
        object.demand(
            !empty_is_null || *ty == Type::String,
            "`empty_is_null` is for strings",
        )?;
        object.demand(
            !normalize || (ty.is_primitive() && is_argument && !write_only),
            "`normalize` is for stored arguments of type string, number or bool",
        )?;
        let refuse = |problem| Err(object.error(problem));
        let presence = match (alias, default) {
            _ if required && (optional || is_filled) => {
                return refuse(
                    "a required attribute cannot be optional or computed, or have a default",
                );
            }
            _ if !(required || optional || is_filled) => {
                return refuse("must be required, optional or computed");
            }
            _ if write_only && is_filled => return refuse(COMPUTED_WRITE_ONLY),
            _ if write_only => Presence::WriteOnly { required },
            (Some(target), _) => Presence::Alias(target, Value::Null),
            (None, Some(default)) if is_argument => Presence::Default(default),
            (None, Some(constant)) => return Ok(Self::Constant(constant)),
            (None, None) if !is_argument => return Ok(Self::Result(result)),
            (None, None) if computed => Presence::Computed(result),
            (None, None) if required => Presence::Required,
            (None, None) => Presence::Optional,
        };
        Ok(Self::Argument(Argument {
            presence,
            on_change,
            empty_is_null,
            normalize,
        }))
    }

    pub fn optional(on_change: OnChange) -> Self {
        Self::Argument(Argument {
            presence: Presence::Optional,
            on_change,
            empty_is_null: false,
            normalize: false,
        })
    }
}

pub(super) const COMPUTED_WRITE_ONLY: &str =
    "a write-only attribute cannot be computed, have a default, or lie in a computed one";

impl Computed {
    fn parse(
        object: &mut Object,
        ty: &Type,
        is_result: bool,
        is_argument: bool,
    ) -> Result<Self, SchemaError> {
        let [seedless, costly, backfill] = object.flags(["seedless", "costly", "backfill"])?;
        let (expires, keyed_by) = (object.optional("expires")?, object.optional("keyed_by")?);
        let inputs = match object.optional("follows")? {
            None | Some(Follows::Flag(false)) => None,
            Some(Follows::Flag(true)) => Some(Inputs::All),
            Some(Follows::Names(names)) => Some(Inputs::Only(names)),
        };
        let is_only_result = is_result && !is_argument;
        object.demand(
            expires.is_none() || (is_only_result && *ty == Type::String),
            "`expires` is for a result of type string",
        )?;
        object.demand(
            keyed_by.is_none() || (is_only_result && matches!(ty, Type::Map(_))),
            KEYED_MAP,
        )?;
        object.demand(
            is_result || !(inputs.is_some() || seedless || costly || backfill),
            "`backfill`, `follows`, `seedless` and `costly` are for computed attributes with no default",
        )?;
        Ok(Self {
            on_update: match (keyed_by, expires, inputs) {
                (Some(by), _, inputs) => OnUpdate::KeyedBy(by, inputs.unwrap_or(Inputs::All)),
                (_, Some(Expires::Update), None) => OnUpdate::Follow(Inputs::All),
                (_, _, inputs) => inputs.map_or(OnUpdate::Keep, OnUpdate::Follow),
            },
            known: match (costly, seedless) {
                (true, _) => Known::AtApply { seedless },
                (false, true) => Known::Always,
                (false, false) => Known::WithSeed,
            },
            backfill,
            expires,
        })
    }
}

pub(super) const KEYED_MAP: &str = "`keyed_by` is for a result whose `type` is a map";

impl Inputs {
    pub fn has(&self, argument: &str) -> bool {
        self.names().is_none_or(|names| names.contains(argument))
    }

    pub fn names(&self) -> Option<&BTreeSet<String>> {
        match self {
            Self::All => None,
            Self::Only(names) => Some(names),
        }
    }
}

/// The flags again, as questions.
impl super::Attribute {
    pub fn argument(&self) -> Option<&Argument> {
        match &self.role {
            Role::Argument(argument) => Some(argument),
            _ => None,
        }
    }

    fn presence(&self) -> Option<&Presence> {
        self.argument().map(|argument| &argument.presence)
    }

    /// How the guest computes it, if it does when it is not configured.
    pub fn result(&self) -> Option<&Computed> {
        match (&self.role, self.presence()) {
            (Role::Result(result), _) | (_, Some(Presence::Computed(result))) => Some(result),
            _ => None,
        }
    }

    /// The value when none is configured, which for a constant is always.
    pub fn default(&self) -> Option<&Value> {
        match (&self.role, self.presence()) {
            (Role::Constant(value), _)
            | (_, Some(Presence::Default(value) | Presence::Alias(_, value))) => Some(value),
            _ => None,
        }
    }

    pub fn alias_of(&self) -> Option<&str> {
        match self.presence()? {
            Presence::Alias(target, _) => Some(target),
            _ => None,
        }
    }

    /// The arguments after whose change an update computes it again.
    pub fn follows(&self) -> Option<&Inputs> {
        match &self.result()?.on_update {
            OnUpdate::Keep => None,
            OnUpdate::Follow(inputs) | OnUpdate::KeyedBy(_, inputs) => Some(inputs),
        }
    }

    pub fn keyed_by(&self) -> Option<&str> {
        match &self.result()?.on_update {
            OnUpdate::KeyedBy(argument, _) => Some(argument),
            _ => None,
        }
    }

    pub fn expires(&self) -> Option<Expires> {
        self.result()?.expires
    }

    pub fn is_argument(&self) -> bool {
        self.argument().is_some()
    }

    pub fn is_result(&self) -> bool {
        self.result().is_some()
    }

    /// Whether it is sensitive, and is or holds a result.
    pub fn is_sensitive_result(&self) -> bool {
        self.sensitive && self.any(&Self::is_result)
    }

    /// Whether every configuration must have it. Terraform calls no block required.
    pub fn is_needed(&self) -> bool {
        self.is_required()
            || self.nested.as_ref().is_some_and(|nested| {
                nested.min_items > 0
                    || (nested.nesting == Nesting::Group
                        && nested.block.attributes.values().any(Self::is_needed))
            })
    }

    pub fn is_required(&self) -> bool {
        matches!(
            self.presence(),
            Some(Presence::Required | Presence::WriteOnly { required: true })
        )
    }

    pub fn is_computed(&self) -> bool {
        self.is_result() || self.default().is_some()
    }

    pub fn is_write_only(&self) -> bool {
        matches!(self.presence(), Some(Presence::WriteOnly { .. }))
    }

    /// Whether it is a stored argument whose change replaces the resource.
    pub fn replaces(&self) -> bool {
        !self.is_write_only()
            && self
                .argument()
                .is_some_and(|it| it.on_change == OnChange::Replace)
    }

    pub fn renews(&self) -> bool {
        self.argument()
            .is_some_and(|it| it.on_change == OnChange::Renew)
    }

    pub fn normalizes(&self) -> bool {
        self.argument().is_some_and(|it| it.normalize)
    }

    pub fn empty_is_null(&self) -> bool {
        self.argument().is_some_and(|it| it.empty_is_null)
    }

    pub fn backfills(&self) -> bool {
        self.result().is_some_and(|it| it.backfill)
    }

    /// Whether it is a result that depends on the seed.
    pub fn is_random(&self) -> bool {
        let known = self.result().map(|it| it.known);
        matches!(
            known,
            Some(Known::WithSeed | Known::AtApply { seedless: false })
        )
    }

    /// Whether it, or a result in it, waits for apply.
    pub fn is_costly(&self) -> bool {
        self.any(&|a| {
            a.result()
                .is_some_and(|it| matches!(it.known, Known::AtApply { .. }))
        })
    }
}

//! Attributes and blocks. A nested block is held as an attribute, since nearly every rule is shared.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::bounds::Bounds;
use super::document::{Name, Object, SchemaError};
use super::role::{COMPUTED_WRITE_ONLY, KEYED_MAP, OnChange, Role};
use crate::{Attributes, Step, Type, Value};

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub attributes: BTreeMap<String, Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    List,
    Set,
    Map,
    Group,
}

#[derive(Clone, Debug)]
pub struct Nested {
    pub nesting: Nesting,
    pub block: Block,
    /// Written as blocks in a configuration, and not with `=`.
    pub is_block: bool,
    pub min_items: u32,
    /// Zero for no maximum.
    pub max_items: u32,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// For a nested attribute or block, the type that it implies.
    pub ty: Type,
    pub nested: Option<Nested>,
    pub description: String,
    pub deprecated: Option<String>,
    pub sensitive: bool,
    pub bounds: Bounds,
    pub examples: Vec<Value>,
    pub role: Role,
}

fn on_change(object: &mut Object, inherited: OnChange) -> Result<OnChange, SchemaError> {
    // An argument renews as a whole.
    let inherited = if inherited == OnChange::Renew {
        OnChange::Update
    } else {
        inherited
    };
    Ok(object.optional("on_change")?.unwrap_or(inherited))
}

impl Block {
    pub(super) fn parse(object: &mut Object, on_change: OnChange) -> Result<Self, SchemaError> {
        let mut attributes = object.map("attributes", Name::Attribute, |_, attribute| {
            Attribute::parse(attribute, on_change)
        })?;
        let blocks = object.map("blocks", Name::Attribute, |_, block| {
            Attribute::parse_block(block, on_change)
        })?;
        for (name, block) in blocks {
            if attributes.insert(name.clone(), block).is_some() {
                return Err(object.error(format!("`{name}` is both an attribute and a block")));
            }
        }
        Ok(Self { attributes })
    }

    pub fn ty(&self) -> Type {
        Type::Object(
            self.attributes
                .iter()
                .map(|(name, a)| (name.clone(), a.ty.clone()))
                .collect(),
        )
    }

    /// Whether an attribute at any depth passes the test.
    pub fn any(&self, test: &impl Fn(&Attribute) -> bool) -> bool {
        self.attributes
            .values()
            .any(|attribute| attribute.any(test))
    }

    /// Whether the path leads to a write-only attribute.
    pub fn is_write_only(&self, steps: &[Step]) -> bool {
        let Some((step, rest)) = steps.split_first() else {
            return false;
        };
        let Step::Attribute(name) = step else {
            return self.is_write_only(rest);
        };
        self.attributes
            .get(name)
            .is_some_and(|attribute| match &attribute.nested {
                Some(nested) if !rest.is_empty() => nested.block.is_write_only(rest),
                _ => attribute.is_write_only() && rest.is_empty(),
            })
    }

    /// Builds an object, attribute by attribute.
    pub fn build(&self, mut each: impl FnMut(&str, &Attribute) -> Value) -> Value {
        let fields = self
            .attributes
            .iter()
            .map(|(name, a)| (name.clone(), each(name, a)));
        Value::Map(fields.collect())
    }

    /// The configuration in which nothing is written.
    pub fn empty(&self) -> Value {
        self.build(|_, attribute| attribute.absent())
    }
}

impl Nested {
    fn ty(&self) -> Type {
        let object = self.block.ty();
        match self.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::List(Box::new(object)),
            Nesting::Set => Type::Set(Box::new(object)),
            Nesting::Map => Type::Map(Box::new(object)),
        }
    }

    fn parse(
        object: &mut Object,
        on_change: OnChange,
        is_block: bool,
    ) -> Result<Self, SchemaError> {
        let mut items = |key| {
            if is_block {
                object.or_default(key)
            } else {
                Ok(0)
            }
        };
        let nested = Self {
            min_items: items("min_items")?,
            max_items: items("max_items")?,
            nesting: object.required("nesting")?,
            block: Block::parse(object, on_change)?,
            is_block,
        };
        let (min, max) = (nested.min_items, nested.max_items);
        let counts_fit = match nested.nesting {
            Nesting::List | Nesting::Set => max == 0 || min <= max,
            Nesting::Single => min == max && max <= 1,
            Nesting::Map | Nesting::Group => min == 0 && max == 0,
        };
        object.demand(
            counts_fit,
            "`min_items` and `max_items` do not suit each other or the nesting",
        )?;
        object.demand(
            is_block
                || !(nested.nesting == Nesting::Group || nested.block.any(&Attribute::is_block)),
            "a nested attribute cannot be a group or hold blocks",
        )?;
        object.demand(
            matches!(nested.nesting, Nesting::Single | Nesting::Group)
                || !nested.block.ty().has_dynamic(),
            "a nested list, set or map cannot hold dynamic attributes",
        )?;
        object.demand(
            nested.nesting != Nesting::Set || !nested.block.any(&|a| a.is_write_only()),
            "a set cannot hold write-only attributes",
        )?;
        Ok(nested)
    }
}

impl Attribute {
    /// A value that the schema says is valid.
    pub fn first_example(&self) -> Option<&Value> {
        self.examples.first().or(self.bounds.one_of.first())
    }

    /// An optional argument with nothing else declared.
    pub fn new(ty: Type) -> Self {
        Self {
            ty,
            nested: None,
            description: String::new(),
            deprecated: None,
            sensitive: false,
            bounds: Bounds::default(),
            examples: Vec::new(),
            role: Role::optional(OnChange::Replace),
        }
    }

    fn parse_block(object: &mut Object, inherited: OnChange) -> Result<Self, SchemaError> {
        let on_change = on_change(object, inherited)?;
        let nested = Nested::parse(object, on_change, true)?;
        let plain = Self::new(nested.ty());
        Ok(Self {
            description: object.text("description")?,
            deprecated: object.message("deprecated")?,
            nested: Some(nested),
            role: Role::optional(on_change),
            ..plain
        })
    }

    /// An argument of the provider block.
    pub(super) fn parse_setting(object: &mut Object) -> Result<Self, SchemaError> {
        let setting = Self::parse(object, OnChange::Replace)?;
        let is_unfit = |a: &Attribute| {
            !a.is_argument()
                || a.is_result()
                || a.is_write_only()
                || a.normalizes()
                || a.alias_of().is_some()
        };
        object.demand(
            !setting.any(&is_unfit),
            "a setting is a plain argument: not computed, write-only, normalised or an alias",
        )?;
        Ok(setting)
    }

    fn parse(object: &mut Object, inherited: OnChange) -> Result<Self, SchemaError> {
        let on_change = on_change(object, inherited)?;
        let nested = object.child("nested", |nested| Nested::parse(nested, on_change, false))?;
        let ty = match (object.ty("type")?, &nested) {
            (Some(ty), None) => ty,
            (None, Some(nested)) => nested.ty(),
            _ => return Err(object.error("needs one of `type` and `nested`")),
        };
        let attribute = Self {
            description: object.text("description")?,
            deprecated: object.message("deprecated")?,
            sensitive: object.or_default("sensitive")?,
            role: Role::parse(object, &ty, on_change)?,
            bounds: Bounds::parse(object, &ty)?,
            examples: object.values("examples", &ty)?,
            nested,
            ty,
        };
        attribute.check(object)?;
        Ok(attribute)
    }

    /// The rules between its role and the rest.
    fn check(&self, object: &Object) -> Result<(), SchemaError> {
        let inside =
            |test: fn(&Attribute) -> bool| self.nested.as_ref().is_some_and(|n| n.block.any(&test));
        object.demand(
            !(self.is_computed() && inside(Self::is_write_only)),
            COMPUTED_WRITE_ONLY,
        )?;
        object.demand(
            !(self.is_write_only() && inside(|a| !a.is_write_only())),
            "all that is nested in a write-only attribute must be write-only",
        )?;
        object.demand(
            !self.is_write_only() || self.bounds.limit.is_none(),
            "`limit` spares stored values, and a write-only one is not stored; use `max` or `max_length`",
        )?;
        object.demand(
            self.keyed_by().is_none() || self.nested.is_none(),
            KEYED_MAP,
        )?;
        let mut values = self.default().into_iter().chain(&self.examples);
        match values.find_map(|v| self.bounds.broken_by(v)) {
            Some(bound) => Err(object.error(format!("its default and examples {bound}"))),
            None => Ok(()),
        }
    }

    /// Whether it, or an attribute in it, passes the test.
    pub fn any(&self, test: &impl Fn(&Attribute) -> bool) -> bool {
        test(self)
            || self
                .nested
                .as_ref()
                .is_some_and(|nested| nested.block.any(test))
    }

    pub fn is_block(&self) -> bool {
        self.nested.as_ref().is_some_and(|nested| nested.is_block)
    }

    /// What Terraform sends when nothing is written. Block collections are empty, never null.
    pub fn absent(&self) -> Value {
        match self.nested.as_ref().filter(|nested| nested.is_block) {
            None => Value::Null,
            Some(nested) => match nested.nesting {
                Nesting::Single => Value::Null,
                Nesting::Group => nested.block.empty(),
                Nesting::List => Value::list([]),
                Nesting::Set => Value::set([]),
                Nesting::Map => Value::Map(Attributes::default()),
            },
        }
    }
}

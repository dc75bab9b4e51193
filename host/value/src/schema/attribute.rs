//! Attributes and blocks. A nested block is held as an attribute, since nearly every rule is shared.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::bounds::Bounds;
use super::document::{Name, Object, SchemaError};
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
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub default: Option<Value>,
    /// A change replaces the resource.
    pub replaces: bool,
    pub empty_is_null: bool,
    pub alias_of: Option<String>,
    pub normalize: bool,
    pub bounds: Bounds,
    pub examples: Vec<Value>,
    pub follows: bool,
    pub seedless: bool,
    pub costly: bool,
    /// A state in which this result is null is upgraded, whatever its version.
    pub backfill: bool,
    /// This result is the moment at which the resource expires, and that is what then happens.
    pub expires: Option<OnChange>,
    /// This result is a map with the keys of that argument, and is kept element by element.
    pub keyed_by: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnChange {
    Replace,
    Update,
}

fn replaces(object: &mut Object, inherited: bool) -> Result<bool, SchemaError> {
    Ok(object
        .optional("on_change")?
        .map_or(inherited, |on: OnChange| on == OnChange::Replace))
}

impl Block {
    pub(super) fn parse(object: &mut Object, replaces: bool) -> Result<Self, SchemaError> {
        let mut attributes = object.map("attributes", Name::Attribute, |_, attribute| {
            Attribute::parse(attribute, replaces)
        })?;
        let blocks = object.map("blocks", Name::Attribute, |_, block| {
            Attribute::parse_block(block, replaces)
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
                _ => attribute.write_only && rest.is_empty(),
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

    fn parse(object: &mut Object, replaces: bool, is_block: bool) -> Result<Self, SchemaError> {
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
            block: Block::parse(object, replaces)?,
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
            nested.nesting != Nesting::Set || !nested.block.any(&|a| a.write_only),
            "a set cannot hold write-only attributes",
        )?;
        Ok(nested)
    }
}

impl Attribute {
    /// An optional argument with nothing else declared.
    pub fn new(ty: Type) -> Self {
        Self {
            ty,
            nested: None,
            description: String::new(),
            deprecated: None,
            required: false,
            optional: true,
            computed: false,
            sensitive: false,
            write_only: false,
            default: None,
            replaces: true,
            empty_is_null: false,
            alias_of: None,
            normalize: false,
            bounds: Bounds::default(),
            examples: Vec::new(),
            follows: false,
            seedless: false,
            costly: false,
            backfill: false,
            expires: None,
            keyed_by: None,
        }
    }

    fn parse_block(object: &mut Object, inherited: bool) -> Result<Self, SchemaError> {
        let replaces = replaces(object, inherited)?;
        let nested = Nested::parse(object, replaces, true)?;
        let plain = Self::new(nested.ty());
        Ok(Self {
            description: object.text("description")?,
            deprecated: object.message("deprecated")?,
            nested: Some(nested),
            replaces,
            ..plain
        })
    }

    /// An argument of the provider block.
    pub(super) fn parse_setting(object: &mut Object) -> Result<Self, SchemaError> {
        let setting = Self::parse(object, true)?;
        let is_unfit = |a: &Attribute| {
            !a.is_argument() || a.is_result() || a.write_only || a.normalize || a.alias_of.is_some()
        };
        object.demand(
            !setting.any(&is_unfit),
            "a setting is a plain argument: not computed, write-only, normalised or an alias",
        )?;
        Ok(setting)
    }

    fn parse(object: &mut Object, inherited: bool) -> Result<Self, SchemaError> {
        let replaces = replaces(object, inherited)?;
        let nested = object.child("nested", |nested| Nested::parse(nested, replaces, false))?;
        let ty = match (object.ty("type")?, &nested) {
            (Some(ty), None) => ty,
            (None, Some(nested)) => nested.ty(),
            _ => return Err(object.error("needs one of `type` and `nested`")),
        };
        let mut attribute = Self {
            description: object.text("description")?,
            deprecated: object.message("deprecated")?,
            required: object.or_default("required")?,
            optional: object.or_default("optional")?,
            computed: object.or_default("computed")?,
            sensitive: object.or_default("sensitive")?,
            write_only: object.or_default("write_only")?,
            default: object.value("default", &ty)?,
            empty_is_null: object.or_default("empty_is_null")?,
            alias_of: object.optional("alias_of")?,
            normalize: object.or_default("normalize")?,
            bounds: Bounds::parse(object, &ty)?,
            examples: object.values("examples", &ty)?,
            follows: object.or_default("follows")?,
            seedless: object.or_default("seedless")?,
            costly: object.or_default("costly")?,
            backfill: object.or_default("backfill")?,
            expires: object.optional("expires")?,
            keyed_by: object.optional("keyed_by")?,
            replaces,
            nested,
            ty,
        };
        if attribute.alias_of.is_some() || (attribute.default.is_some() && !attribute.computed) {
            attribute.optional = true;
            attribute.computed = true;
        }
        attribute.follows |=
            attribute.keyed_by.is_some() || attribute.expires == Some(OnChange::Update);
        attribute.check(object)?;
        Ok(attribute)
    }

    fn check(&self, object: &Object) -> Result<(), SchemaError> {
        let inside =
            |test: fn(&Attribute) -> bool| self.nested.as_ref().is_some_and(|n| n.block.any(&test));
        let rules = [
            (
                self.required || self.optional || self.computed,
                "must be required, optional or computed",
            ),
            (
                !(self.required && (self.optional || self.computed)),
                "a required attribute cannot be optional or computed, or have a default",
            ),
            (
                !(self.computed && (self.write_only || inside(|a| a.write_only))),
                "a write-only attribute cannot be computed, have a default, or lie in a computed one",
            ),
            (
                !(self.write_only && inside(|a| !a.write_only)),
                "all that is nested in a write-only attribute must be write-only",
            ),
            (
                !self.write_only || self.bounds.limit.is_none(),
                "`limit` spares stored values, and a write-only one is not stored; use `max` or `max_length`",
            ),
            (
                !self.empty_is_null || self.ty == Type::String,
                "`empty_is_null` is for strings",
            ),
            (
                !self.normalize
                    || (self.ty.is_primitive() && self.is_argument() && !self.write_only),
                "`normalize` is for stored arguments of type string, number or bool",
            ),
            (
                self.expires.is_none()
                    || (self.ty == Type::String && self.is_result() && !self.optional),
                "`expires` is for a result of type string",
            ),
            (
                self.keyed_by.is_none()
                    || (matches!(self.ty, Type::Map(_))
                        && self.nested.is_none()
                        && self.is_result()
                        && !self.optional),
                "`keyed_by` is for a result whose `type` is a map",
            ),
            (
                self.is_result()
                    || !(self.follows || self.seedless || self.costly || self.backfill),
                "`backfill`, `follows`, `seedless` and `costly` are for computed attributes with no default",
            ),
        ];
        rules
            .into_iter()
            .try_for_each(|(holds, problem)| object.demand(holds, problem))?;
        match self
            .default
            .iter()
            .chain(&self.examples)
            .find_map(|v| self.bounds.broken_by(v))
        {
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

    /// Whether it is a result that depends on the seed.
    pub fn is_random(&self) -> bool {
        self.is_result() && !self.seedless
    }

    pub fn is_block(&self) -> bool {
        self.nested.as_ref().is_some_and(|nested| nested.is_block)
    }

    /// Whether a configuration can set it.
    pub fn is_argument(&self) -> bool {
        self.required || self.optional
    }

    /// Whether the guest computes it when it is not configured.
    pub fn is_result(&self) -> bool {
        self.computed && self.default.is_none() && self.alias_of.is_none()
    }

    /// What Terraform sends when nothing is written. Block collections are empty, never null.
    pub fn absent(&self) -> Value {
        match self.nested.as_ref().filter(|nested| nested.is_block) {
            None => Value::Null,
            Some(nested) => match nested.nesting {
                Nesting::Single => Value::Null,
                Nesting::Group => nested.block.empty(),
                Nesting::List => Value::List(Vec::new()),
                Nesting::Set => Value::Set(Vec::new()),
                Nesting::Map => Value::Map(Attributes::new()),
            },
        }
    }
}

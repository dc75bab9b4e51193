//! Walks through nested attributes and blocks, and the simple rewrites built on that.

use crate::schema::{Attribute, Block, Nested, Nesting};
use crate::{Path, Step, Value};

/// The elements of a nested value, each with the step to it where there is one.
pub fn elements<'v>(nested: &Nested, value: &'v Value) -> Vec<(Option<Step>, &'v Value)> {
    match (nested.nesting, value) {
        (_, Value::Null | Value::Unknown) => Vec::new(),
        (Nesting::List, Value::List(items)) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (Some(Step::Index(index)), item))
            .collect(),
        (Nesting::Set, Value::Set(items)) => items.iter().map(|item| (None, item)).collect(),
        (Nesting::Map, Value::Map(items)) => items
            .iter()
            .map(|(key, item)| (Some(Step::Key(key.to_owned())), item))
            .collect(),
        (_, single) => vec![(None, single)],
    }
}

/// Like [`elements`], without those that are null or unknown.
pub fn objects<'v>(nested: &Nested, value: &'v Value) -> Vec<(Option<Step>, &'v Value)> {
    let mut elements = elements(nested, value);
    elements.retain(|(_, element)| element.as_map().is_some());
    elements
}

/// The reverse of [`elements`].
pub fn assemble(nesting: Nesting, items: impl Iterator<Item = (Option<Step>, Value)>) -> Value {
    match nesting {
        Nesting::Single | Nesting::Group => items.last().map(|(_, item)| item).unwrap_or_default(),
        Nesting::List => Value::list(items.map(|(_, item)| item)),
        Nesting::Set => Value::set(items.map(|(_, item)| item)),
        Nesting::Map => Value::object(items.filter_map(|(step, item)| match step {
            Some(Step::Key(key)) => Some((key, item)),
            _ => None,
        })),
    }
}

/// Rewrites each object of a nested value. Nulls and unknowns stay.
pub fn map_objects(
    nested: &Nested,
    value: &Value,
    mut rewrite: impl FnMut(&Value) -> Value,
) -> Value {
    if value.is_null() || value.is_unknown() {
        return value.clone();
    }
    let items = elements(nested, value)
        .into_iter()
        .map(|(step, item)| match item {
            Value::Map(_) => (step, item.or_changed(rewrite(item))),
            other => (step, other.clone()),
        });
    value.or_changed(assemble(nested.nesting, items))
}

/// Copies an object, at every depth replacing the attributes for which `rule` has a value.
pub fn rewrite(
    block: &Block,
    object: &Value,
    rule: &impl Fn(&Attribute, &Value) -> Option<Value>,
) -> Value {
    if object.as_map().is_none() {
        return object.clone();
    }
    block.build(|name, attribute| {
        let value = object.get(name);
        rule(attribute, value).unwrap_or_else(|| match &attribute.nested {
            Some(nested) => map_objects(nested, value, |item| rewrite(&nested.block, item, rule)),
            None => value.clone(),
        })
    })
}

/// Gives each argument that is null the value of its alias, or else its default.
pub fn with_defaults(block: &Block, object: &Value) -> Value {
    let mut filled = rewrite(block, object, &|attribute, value| {
        attribute
            .default()
            .filter(|_| attribute.is_argument() && value.is_null())
            .map(|default| with_inner_defaults(attribute, default))
    });
    let aliases = || {
        block
            .attributes
            .iter()
            .filter_map(|(name, a)| Some((name, a.alias_of()?)))
    };
    for (alias, target) in aliases() {
        if object.get(target).is_null() && !object.get(alias).is_null() {
            filled.put(target, object.get(alias).clone());
        }
    }
    for (alias, target) in aliases() {
        if object.get(alias).is_null() {
            filled.put(alias, filled.get(target).clone());
        }
    }
    filled
}

/// For a nested value that no configuration wrote. Otherwise the next refresh would change it.
pub fn with_inner_defaults(attribute: &Attribute, value: &Value) -> Value {
    match &attribute.nested {
        Some(nested) => map_objects(nested, value, |item| with_defaults(&nested.block, item)),
        None => value.clone(),
    }
}

/// Write-only arguments may differ between plan and apply, so no plan may depend on them.
pub fn hide_write_only(block: &Block, config: &Value) -> Value {
    rewrite(block, config, &|attribute, value| {
        (attribute.is_write_only() && !value.is_null()).then_some(Value::Unknown)
    })
}

/// A sensitive setting may be ephemeral, so not even a digest of it may reach a plan file.
pub fn without_sensitive(block: &Block, settings: &Value) -> Value {
    rewrite(block, settings, &|attribute, _| {
        attribute.sensitive.then_some(Value::Null)
    })
}

/// In a state, write-only attributes are null and block collections are not. A dynamic null
/// keeps its type, which Terraform compares with the configuration's.
pub fn as_stored(block: &Block, object: &Value) -> Value {
    rewrite(block, object, &|attribute, value| {
        (attribute.is_write_only() || *value == Value::Null).then(|| attribute.absent())
    })
}

/// Whether the object has a value at the path, and it holds an unknown.
pub fn is_unknown_at(object: &Value, path: &Path) -> bool {
    object.at(&path.0).is_some_and(|value| !value.is_known())
}

//! The changes that replace a resource, according to its schema.

use tfwasm_value::schema::{Attribute, Resource};
use tfwasm_value::{Path, Value};

use crate::state::map_objects;

/// `proposed` keeps every stored result, so that only arguments can differ. An unknown counts as a
/// change wherever some value of it would be one, since the action must hold at apply.
pub(crate) fn requires_replace(schema: &Resource, prior: &Value, proposed: &Value) -> Vec<Path> {
    let replaces = |name: &str, attribute: &Attribute| {
        if schema.seed_attribute() == Some(name) {
            let (old, new) = (schema.seed_in(prior), schema.seed_in(proposed));
            let verbatim = schema.seed.as_ref().is_some_and(|seed| seed.verbatim);
            old != new && (verbatim || !(old.is_null() || new.is_null()))
        } else if schema.keepers.as_deref() == Some(name) {
            let new = proposed.get(name);
            new.is_unknown() || !set_keepers(prior.get(name)).eq(set_keepers(new))
        } else {
            let new = through_alias(schema, name, proposed);
            prior.get(name) != new
                && decisive(attribute, prior.get(name)) != decisive(attribute, new)
        }
    };
    let attributes = schema.block.attributes.iter();
    attributes
        .filter(|(name, a)| replaces(name, a))
        .map(|(name, _)| Path::attribute(name))
        .collect()
}

fn set_keepers(keepers: &Value) -> impl Iterator<Item = (&String, &Value)> {
    keepers
        .as_map()
        .into_iter()
        .flatten()
        .filter(|(_, keeper)| !keeper.is_null())
}

/// An unknown whose alias is known can only come to the same value.
fn through_alias<'v>(schema: &Resource, name: &str, proposed: &'v Value) -> &'v Value {
    let own = proposed.get(name);
    let mut partners =
        schema
            .block
            .attributes
            .iter()
            .filter_map(|(alias, a)| match a.alias_of.as_deref()? {
                target if target == name => Some(proposed.get(alias)),
                target => (alias == name).then(|| proposed.get(target)),
            });
    if own.is_unknown() {
        partners.find(|partner| partner.is_known()).unwrap_or(own)
    } else {
        own
    }
}

/// The part of a value whose change replaces the resource.
fn decisive(attribute: &Attribute, value: &Value) -> Value {
    let matters = |a: &Attribute| a.replaces && a.is_argument() && !a.write_only;
    match &attribute.nested {
        Some(nested)
            if matters(attribute) || (attribute.is_argument() && nested.block.any(&matters)) =>
        {
            map_objects(nested, value, |item| {
                nested.block.build(|name, a| decisive(a, item.get(name)))
            })
        }
        _ if attribute.empty_is_null && value.as_str() == Some("") => Value::Null,
        None if matters(attribute) && !value.is_null() => value.clone(),
        _ => Value::Null,
    }
}

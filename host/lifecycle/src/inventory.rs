//! Which results an object holds. Terraform strips the attributes that the schema lacks before a
//! provider sees a state, so only this note can tell that one is about to be lost.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tfwasm_value::schema::{Attribute, Resource, SEALED};
use tfwasm_value::{Type, Value, printable};

use crate::Diagnostic;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inventory {
    /// After another schema version, the guest's upgrade answers for the values.
    version: u32,
    /// Dotted, with no keys or indices.
    names: BTreeSet<String>,
}

impl Inventory {
    pub fn of(schema: &Resource, state: &Value) -> Self {
        let mut names = BTreeSet::new();
        for (name, attribute) in &schema.opened().block.attributes {
            if attribute.any(&Attribute::is_result) {
                let is_sealed = !schema.block.attributes.contains_key(name);
                let holder = if is_sealed { state.get(SEALED) } else { state };
                list(holder.get(name), &attribute.ty, name, &mut names);
            }
        }
        Self {
            version: schema.version,
            names,
        }
    }

    /// Warns of each that the schema lacks, and forgets it.
    pub fn take_lost(&mut self, schema: &Resource) -> Vec<Diagnostic> {
        let is_lost = |name: &String| self.version == schema.version && !has(&schema.ty, name);
        let lost = Vec::from_iter(self.names.iter().filter(|name| is_lost(name)).cloned());
        self.names.retain(|name| !lost.contains(name));
        lost.iter().map(|name| warning(schema, name)).collect()
    }
}

fn list(value: &Value, ty: &Type, name: &str, names: &mut BTreeSet<String>) {
    match ty {
        _ if value.is_null() => {}
        Type::Object(types) => {
            for (inner, ty) in types {
                list(value.get(inner), ty, &format!("{name}.{inner}"), names);
            }
        }
        Type::List(ty) | Type::Set(ty) | Type::Map(ty) => {
            let entries = value.as_map().into_iter().flat_map(|map| map.values());
            for item in entries.chain(value.elements()) {
                list(item, ty, name, names);
            }
        }
        _ => drop(names.insert(name.to_owned())),
    }
}

fn has(ty: &Type, name: &str) -> bool {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    match ty {
        _ if name.is_empty() => true,
        Type::Object(types) => types.get(first).is_some_and(|ty| has(ty, rest)),
        Type::List(ty) | Type::Set(ty) | Type::Map(ty) => has(ty, name),
        _ => true,
    }
}

fn warning(schema: &Resource, name: &str) -> Diagnostic {
    let (name, type_name) = (printable(name), &schema.name);
    Diagnostic::warning(
        format!("The next apply drops `{name}` from the state of this {type_name}"),
        "The state has a value for it, but this version of the provider has no such attribute, so the \
         value would be lost for good. To keep it, do not apply, and use the version that wrote the \
         state. If the guest has renamed it, its author must raise the schema version, and upgrade.",
    )
}

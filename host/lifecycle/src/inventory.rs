//! Which results an object holds. Terraform strips the attributes that the schema lacks before a
//! provider sees a state, so only this note can tell that one is about to be lost.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tfwasm_value::schema::{Attribute, Resource, SEALED};
use tfwasm_value::{Type, Value, printable};

use crate::{Diagnostic, Environment};

const DROP: &str = "TFWASM_DROP";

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

    /// Forgets each that the schema lacks, if the user gives it up. The others are errors.
    pub fn review(&mut self, schema: &Resource, environment: &dyn Environment) -> Vec<Diagnostic> {
        let is_lost = |name: &&String| self.version == schema.version && !has(&schema.ty, name);
        let lost = Vec::from_iter(self.names.iter().filter(is_lost).cloned());
        let review = |name: &String| {
            let (shown, type_name) = (printable(name), &schema.name);
            let (listed, dotted) = (
                environment.variable(DROP).unwrap_or_default(),
                format!("{type_name}.{shown}"),
            );
            if listed.split(',').any(|it| it.trim() == dotted) {
                self.names.remove(name);
                let summary =
                    format!("The next apply drops `{shown}` from the state of this {type_name}");
                return Diagnostic::warning(summary, format!("{DROP} names it."));
            }
            Diagnostic::error(
                format!("This {type_name} would lose its `{shown}`"),
                format!(
                    "The state has a value for it, but this version of the provider has no such attribute. Nothing \
                     was changed. Go back to the version that wrote the state: restore the lock file, and run `init`. If the guest has renamed it, its \
                     author must raise the schema version, and carry the value over in `upgrade`.\n\n\
                     To give the value up, apply once with {DROP}={dotted} in the environment. Its new name, if it \
                     has one, then stays null. If a destroy meets this error, add -refresh=false."
                ),
            )
        };
        lost.iter().map(review).collect()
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

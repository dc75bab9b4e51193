//! What a guest declares, checked and with every implied setting filled in.
//! `docs/reference/guests/contract.md` describes each field.

mod attribute;
mod bounds;
mod document;
mod function;
mod resource;
mod role;
mod sealing;

use std::collections::BTreeMap;
use std::fmt;

pub use attribute::{Attribute, Block, Nested, Nesting};
pub use bounds::Bounds;
pub use document::SchemaError;
pub use function::{DataSourceView, Function, FunctionSeed, Parameter};
pub use resource::{Import, Resource, SeedArgument};
pub use role::{Argument, Computed, Expires, Inputs, Known, OnChange, OnUpdate, Presence, Role};
pub use sealing::{SEAL_TO, SEALED, SEALED_VERSION, Sealing, UNSEALED};

use document::{Name, Object};

/// The revision of the schema document and of `extras` that this host runs.
pub const REVISION: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Managed,
    DataSource,
    Ephemeral,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Managed, Kind::DataSource, Kind::Ephemeral];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Managed => "resource",
            Kind::DataSource => "data source",
            Kind::Ephemeral => "ephemeral resource",
        })
    }
}

#[derive(Clone, Debug)]
pub struct GuestSchema {
    pub name: String,
    pub version: String,
    pub description: String,
    /// Its arguments of the provider block.
    pub settings: Block,
    /// The limits that it asks for, by name.
    pub limits: BTreeMap<String, u64>,
    pub resources: BTreeMap<String, Resource>,
    pub data_sources: BTreeMap<String, Resource>,
    pub ephemeral_resources: BTreeMap<String, Resource>,
    pub functions: BTreeMap<String, Function>,
}

impl GuestSchema {
    pub fn parse(text: &str) -> Result<Self, SchemaError> {
        let mut document = Object::parse(text)?;
        // First, since a later revision may have keys that would be refused as misspelt.
        let revision = document.optional("revision")?.unwrap_or(1);
        document.demand(
            revision <= REVISION,
            &format!("the guest needs a newer tfwasm: it has revision {revision} of the contract, and this one knows up to {REVISION}"),
        )?;
        document.demand(
            revision == REVISION,
            &format!("the guest has revision {revision} of the contract, and this tfwasm runs only revision {REVISION}. Run `tfwasm build` in its project; its states still open after that. A schema that no SDK writes needs `\"revision\": {REVISION}`"),
        )?;
        let mut types = |key, kind| {
            let declared = document.map(key, Name::Type, |name, object| {
                Resource::parse(name, kind, object)
            })?;
            let mut types = BTreeMap::new();
            (declared.into_values().flatten()).try_for_each(|it| add(&mut types, it, &document))?;
            Ok(types)
        };
        let mut schema = Self {
            resources: types("resources", Kind::Managed)?,
            data_sources: types("data_sources", Kind::DataSource)?,
            ephemeral_resources: types("ephemeral_resources", Kind::Ephemeral)?,
            functions: BTreeMap::new(),
            settings: Block {
                attributes: document.map("settings", Name::Attribute, |_, setting| {
                    Attribute::parse_setting(setting)
                })?,
            },
            limits: document.or_default("limits")?,
            name: document.required("name")?,
            version: document.required("version")?,
            description: document.text("description")?,
        };
        Name::Guest
            .check(&schema.name)
            .map_err(|problem| document.error(problem))?;
        let is_number = |part: &str| part.parse::<u32>().is_ok_and(|n| n.to_string() == part);
        let parts: Vec<&str> = schema.version.split('.').collect();
        document.demand(
            parts.len() == 3 && parts.into_iter().all(is_number),
            "`version` must be three numbers, such as 1.0.0",
        )?;
        if schema.seals() {
            let unsealer = Resource::unsealer(&schema.name);
            add(&mut schema.ephemeral_resources, unsealer, &document)?;
        }
        schema.functions = document.map("functions", Name::Attribute, |name, object| {
            Function::parse(name, object, &schema)
        })?;
        document.finish()?;
        Ok(schema)
    }

    pub fn types(&self, kind: Kind) -> &BTreeMap<String, Resource> {
        match kind {
            Kind::Managed => &self.resources,
            Kind::DataSource => &self.data_sources,
            Kind::Ephemeral => &self.ephemeral_resources,
        }
    }

    pub fn seals(&self) -> bool {
        self.resources.values().any(Resource::is_sealed)
    }

    pub fn all_types(&self) -> impl Iterator<Item = &Resource> {
        Kind::ALL
            .into_iter()
            .flat_map(|kind| self.types(kind).values())
    }
}

/// Only a type that the host adds can meet another of its name.
fn add(
    types: &mut BTreeMap<String, Resource>,
    resource: Resource,
    document: &Object,
) -> Result<(), SchemaError> {
    let problem = format!("`seal` needs the name `{}` for itself", resource.name);
    let taken = types.insert(resource.name.clone(), resource);
    document.demand(taken.is_none(), &problem)
}

/// Checks a name for a guest or a provider. Such a name is also safe as part of a path.
pub fn check_guest_name(name: &str) -> Result<(), String> {
    Name::Guest.check(name)
}

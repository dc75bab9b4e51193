//! A provider: some guests, and the settings that they share.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use tfwasm_value::schema::{Function, GuestSchema, Kind};
use tfwasm_value::{Path, Value, quoted};

use crate::diagnostic::Report;
use crate::operations::check_arguments;
use crate::settings::{Settings, provider_block};
use crate::{Diagnostic, Environment, Guest, Handle, Reply, System};

pub struct Provider {
    guests: Vec<Arc<dyn Guest>>,
    settings: RwLock<Settings>,
    pub(crate) environment: Arc<dyn Environment>,
}

#[derive(Debug, thiserror::Error)]
#[error("the guests {first} and {second} both declare the {what}")]
pub struct Conflict {
    what: String,
    first: String,
    second: String,
}

impl Provider {
    pub fn new(guests: Vec<Arc<dyn Guest>>) -> Result<Self, Conflict> {
        let mut owners = BTreeMap::new();
        for schema in guests.iter().map(|guest| guest.schema()) {
            let types = schema.all_types().map(|t| format!("{} {}", t.kind, t.name));
            let functions = schema
                .functions
                .keys()
                .map(|name| format!("function {name}"));
            for what in types
                .chain(functions)
                .chain([format!("name {}", schema.name)])
            {
                if let Some(first) = owners.insert(what.clone(), &schema.name) {
                    return Err(Conflict {
                        what,
                        first: first.clone(),
                        second: schema.name.clone(),
                    });
                }
            }
        }
        Ok(Self {
            guests,
            settings: RwLock::default(),
            environment: Arc::new(System),
        })
    }

    pub fn with_environment(self, environment: Arc<dyn Environment>) -> Self {
        Self {
            environment,
            ..self
        }
    }

    pub fn schemas(&self) -> impl Iterator<Item = &GuestSchema> {
        self.guests.iter().map(|guest| guest.schema())
    }

    pub fn validate_config(&self, config: &Value) -> Reply<()> {
        let mut report = Report::default();
        check_arguments(provider_block(), config, &Path::default(), &mut report);
        report.reply(Ok(()))
    }

    pub fn configure(&self, config: &Value) -> Reply<()> {
        let reply = self.validate_config(config);
        if reply.value.is_some() {
            *self
                .settings
                .write()
                .unwrap_or_else(PoisonError::into_inner) = Settings::read(config);
        }
        reply
    }

    pub(crate) fn settings(&self) -> Settings {
        self.settings
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// The operations on one type.
    pub fn handle(&self, kind: Kind, type_name: &str) -> Result<Handle<'_>, Diagnostic> {
        let found = self.guests.iter().find_map(|guest| {
            let schema = guest.schema().types(kind).get(type_name)?;
            Some(Handle {
                provider: self,
                guest: &**guest,
                schema,
            })
        });
        found.ok_or_else(|| missing(&kind.to_string(), type_name))
    }

    pub fn function(&self, name: &str) -> Result<&Function, Diagnostic> {
        self.function_of_guest(name).map(|(_, function)| function)
    }

    pub(crate) fn function_of_guest(
        &self,
        name: &str,
    ) -> Result<(&dyn Guest, &Function), Diagnostic> {
        let mut guests = self.guests.iter();
        let found = guests.find_map(|guest| Some((&**guest, guest.schema().functions.get(name)?)));
        found.ok_or_else(|| missing("function", name))
    }

    pub fn stop(&self) {
        self.guests.iter().for_each(|guest| guest.interrupt());
    }
}

fn missing(what: &str, name: &str) -> Diagnostic {
    Diagnostic::error(
        format!("Unknown {what}"),
        format!(
            "No guest in this provider declares the {what} {}.",
            quoted(name)
        ),
    )
}

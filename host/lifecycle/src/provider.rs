//! A provider: some guests, and the settings that they share.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock};

use tfwasm_value::schema::{Function, GuestSchema, Kind, Resource};
use tfwasm_value::{Value, quoted};

use crate::arguments::check_arguments;
use crate::diagnostic::Report;
use crate::rotation::SeedsInUse;
use crate::settings::{Settings, provider_block};
use crate::{Diagnostic, Environment, Guest, Reply, System, secret};

pub struct Provider {
    guests: Vec<Arc<dyn Guest>>,
    phase: RwLock<Arc<Phase>>,
    pub(crate) environment: Arc<dyn Environment>,
}

/// A plan or an apply. Terraform configures the provider anew for each.
#[derive(Default)]
pub(crate) struct Phase {
    pub settings: Settings,
    pub seeds: SeedsInUse,
    /// Something has been destroyed, so this is an apply, and too late to refuse a plan.
    pub has_destroyed: AtomicBool,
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
            phase: RwLock::default(),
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
        check_arguments(provider_block(), config, &mut report);
        report.reply(Ok(()))
    }

    pub fn configure(&self, config: &Value) -> Reply<()> {
        let mut report = Report::default();
        check_arguments(provider_block(), config, &mut report);
        let secret = config.get("secret");
        if report.check().is_ok() {
            report.extend(secret::mismatch(secret, config.get("secret_check")));
            report.extend(secret.as_str().into_iter().flat_map(secret::warnings));
        }
        let configured = report.check().map(|()| {
            *self.phase.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(Phase {
                settings: Settings::read(config),
                ..Phase::default()
            });
        });
        report.reply(configured)
    }

    pub(crate) fn phase(&self) -> Arc<Phase> {
        self.phase
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub(crate) fn type_of_guest(
        &self,
        kind: Kind,
        name: &str,
    ) -> Result<(&dyn Guest, &Resource), Diagnostic> {
        let mut guests = self.guests.iter();
        let found =
            guests.find_map(|guest| Some((&**guest, guest.schema().types(kind).get(name)?)));
        found.ok_or_else(|| missing(&kind.to_string(), name))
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

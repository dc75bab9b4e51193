//! A provider: some guests, and the settings that they share.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, PoisonError, RwLock};

use tfwasm_sealing::{IDENTITY, Identities, Recipients};
use tfwasm_value::schema::{Block, Function, GuestSchema, Kind, Resource, SEAL_TO};
use tfwasm_value::{Value, quoted};

use crate::arguments::check_arguments;
use crate::census::{Census, Shared};
use crate::diagnostic::Report;
use crate::settings::{RESERVED, Settings, provider_block, provider_block_of};
use crate::{Diagnostic, Environment, Guest, Reply, System, secret_check};

pub struct Provider {
    guests: Vec<Arc<dyn Guest>>,
    block: Block,
    phase: RwLock<Arc<Phase>>,
    pub(crate) environment: Arc<dyn Environment>,
}

/// A plan or an apply. Terraform configures the provider anew for each.
#[derive(Default)]
pub(crate) struct Phase {
    pub settings: Settings,
    pub identities: Identities,
    pub census: Census,
    /// The seeds of imported objects, and the sealed files, that a refresh has met. No apply has one.
    pub refreshed: Shared<HashSet<String>>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Conflict(String);

impl Provider {
    pub fn new(guests: Vec<Arc<dyn Guest>>) -> Result<Self, Conflict> {
        let mut owners = BTreeMap::new();
        let seals = guests.iter().any(|guest| guest.schema().seals());
        for schema in guests.iter().map(|guest| guest.schema()) {
            let (guest, settings) = (&schema.name, schema.settings.attributes.keys());
            let is_taken = |name: &&String| {
                provider_block().attributes.contains_key(*name)
                    || RESERVED.contains(&name.as_str())
                    || (seals && [IDENTITY, SEAL_TO].contains(&name.as_str()))
            };
            if let Some(name) = settings.clone().find(is_taken) {
                return Err(Conflict(format!(
                    "the guest {guest} declares the setting `{name}`, which every provider block already has; it needs another name"
                )));
            }
            let types = schema.all_types().map(|t| format!("{} {}", t.kind, t.name));
            let functions = schema
                .functions
                .keys()
                .map(|name| format!("function {name}"));
            let settings = settings.map(|name| format!("setting `{name}`"));
            for what in types
                .chain(functions)
                .chain(settings)
                .chain([format!("name {guest}")])
            {
                if let Some(first) = owners.insert(what.clone(), guest) {
                    return Err(Conflict(format!(
                        "the guests {first} and {guest} both declare the {what}"
                    )));
                }
            }
        }
        Ok(Self {
            block: provider_block_of(guests.iter().map(|guest| guest.schema())),
            guests,
            phase: RwLock::default(),
            environment: Arc::new(System),
        })
    }

    /// The schema of the provider block.
    pub fn block(&self) -> &Block {
        &self.block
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
        self.check(config).reply(Ok(()))
    }

    fn check(&self, config: &Value) -> Report {
        let (mut report, to) = (Report::default(), self.for_sealing(config, SEAL_TO));
        check_arguments(&self.block, config, &mut report);
        report.extend(
            Recipients::parse(to)
                .err()
                .filter(|_| !to.is_null())
                .map(Into::into),
        );
        report
    }

    /// Where nothing is sealed, a guest may have a setting of that name.
    fn for_sealing<'v>(&self, config: &'v Value, name: &str) -> &'v Value {
        match config {
            _ if !self.schemas().any(GuestSchema::seals) => &Value::Null,
            Value::Unknown => config,
            _ => config.get(name),
        }
    }

    pub fn configure(&self, config: &Value) -> Reply<()> {
        let (mut report, secret) = (self.check(config), config.get("secret"));
        if report.check().is_ok() {
            report.extend(secret_check::mismatch(secret, config.get("secret_check")));
            report.extend(secret.as_str().into_iter().flat_map(secret_check::warnings));
        }
        let identities = Identities::parse(self.for_sealing(config, IDENTITY));
        let identities = identities.map_err(|error| report.add(error.into()));
        let configured = report.check().map(|()| {
            *self.phase.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(Phase {
                settings: Settings::read(config),
                identities: identities.unwrap_or_default(),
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

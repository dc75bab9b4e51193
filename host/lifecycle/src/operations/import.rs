//! Import, and the ids that the host resolves so that Terraform does not print a secret.

use std::env::VarError;

use tfwasm_sealing::{Envelope, Recipients, Secrets};
use tfwasm_value::{Value, conform, nfc, quoted};

use super::sealing::Opened;
use super::{Handle, Object, Operation};
use crate::diagnostic::Outcome;
use crate::guest::Request;
use crate::inventory::Inventory;
use crate::private::{Adoption, Custody, Stored};
use crate::state::with_defaults;
use crate::{Diagnostic, Environment, Private, Reply};

impl Handle<'_> {
    pub fn import(&self, id: &str) -> Reply<Object> {
        self.run(|op| import(op, id))
    }
}

fn import(op: &mut Operation<'_>, id: &str) -> Outcome<Object> {
    let schema = op.schema;
    if schema.import.is_none() {
        let detail = format!(
            "The guest {} offers no import for it.",
            op.caller.guest.schema().name
        );
        return Err(op.fail(Diagnostic::error(
            format!("{} cannot be imported", schema.name),
            detail,
        )));
    }
    let to = &op.phase.settings.seal_to;
    let are_strangers = op.phase.identities.are_strangers_to(&Recipients::names(to));
    if op.outer.is_sealed() && (to.is_null() || !to.is_known() || are_strangers) {
        let detail = "An import is sealed at once, and Terraform does not show it the resource block. \
                      Set `seal_to` in the provider block, to a value that is known in the plan. If the provider has \
                      an `age_identity`, its public key must be among them.";
        let summary = format!("Importing a {} needs the provider's `seal_to`", schema.name);
        return Err(op.fail(Diagnostic::error(summary, detail)));
    }
    let id = resolve(id, &*op.provider.environment)
        .map_err(|detail| op.fail(Diagnostic::error("Cannot use the import id", detail)))?;
    let seed = op.fresh_seed()?;
    let answer = op.ask(&Request::Import {
        type_name: &schema.declared_as,
        id: &id,
        seed: &seed.into(),
    })?;
    let mut state = op.accept_state(answer.value, conform)?;
    let mut private = Private::from(Stored {
        adoption: Adoption::Open(Some(0)),
        inventory: Some(Inventory::of(schema, &state)),
        ..Stored::holding(Custody::Clear(Some(seed)))
    });
    if op.outer.is_sealed() {
        let (secrets, mut files) = (Secrets::of(schema, &state), op.unknown_files());
        private.stored.custody = op.seal(
            to,
            &mut files,
            &Opened {
                secrets,
                seed: Some(seed),
            },
        )?;
        let (to, version) = (to.clone(), Value::from(op.new_version()?));
        state = Envelope { to, files, version }.around(op.outer, &state);
    }
    Ok(Object {
        state: with_defaults(&op.outer.block, &state),
        private: private.encode(),
    })
}

fn resolve(id: &str, environment: &dyn Environment) -> Result<String, String> {
    let id = match (id.strip_prefix("tfwasm-literal:"), id.strip_prefix("tfwasm-env:")) {
        (Some(literal), _) => literal.to_owned(),
        (_, Some(name)) => environment.variable(name).map_err(|error| match error {
            VarError::NotPresent => format!(
                "The environment variable {} is not set. Set it to the id, or write tfwasm-literal: \
                 before an id that really starts with tfwasm-env:.",
                quoted(name)
            ),
            VarError::NotUnicode(_) => format!("The environment variable {} is not UTF-8 text.", quoted(name)),
        })?,
        _ => id.to_owned(),
    };
    if nfc(&id) != id {
        return Err(
            "It is not in Unicode normal form C. Terraform would store other bytes than \
                    these, which would change the value."
                .to_owned(),
        );
    }
    Ok(id)
}

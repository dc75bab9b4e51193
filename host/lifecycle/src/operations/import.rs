//! Import, and the ids that the host resolves so that Terraform does not print a secret.

use std::env::VarError;

use tfwasm_value::{Value, ValueError, conform, nfc, quoted};

use super::Object;
use crate::diagnostic::Outcome;
use crate::guest::Request;
use crate::handle::Operation;
use crate::state::{as_stored, check_storable, with_defaults};
use crate::{Diagnostic, Environment, Handle, Private, Reply};

impl Handle<'_> {
    pub fn import(&self, id: &str) -> Reply<Object> {
        self.run(|operation| operation.import(id))
    }
}

impl Operation<'_> {
    fn import(&mut self, id: &str) -> Outcome<Object> {
        let schema = self.schema;
        if schema.import.is_none() {
            let detail = format!(
                "The guest {} offers no import for it.",
                self.caller.guest.schema().name
            );
            return Err(self.fail(Diagnostic::error(
                format!("{} cannot be imported", schema.name),
                detail,
            )));
        }
        let id = resolve(id, &*self.provider.environment)
            .map_err(|detail| self.fail(Diagnostic::error("Cannot use the import id", detail)))?;
        let seed = self.fresh_seed()?;
        let answer = self.ask(&Request::Import {
            type_name: &schema.name,
            id: &id,
            seed: &seed,
        })?;
        let state = self.accept_state(answer.value, conform)?;
        let private = Private {
            imported: true,
            ..Private::holding(Some(seed))
        };
        Ok(Object {
            state: with_defaults(&schema.block, &state),
            private: private.encode(),
        })
    }

    /// Checks a whole state that the guest made, and gives it its constants.
    pub(super) fn accept_state(&mut self, value: Value, fit: Fit) -> Outcome<Value> {
        let block = &self.schema.block;
        let mut state = self.enforce(match value {
            Value::Map(_) => fit(value, &self.schema.ty),
            other => Err(ValueError::new(format!(
                "must be a mapping, but is {}",
                other.kind()
            ))),
        })?;
        for (name, attribute) in &block.attributes {
            let checked = match state.get(name) {
                value if value.is_known() => check_storable(value),
                _ => Err(ValueError::new("must be known in a state")),
            };
            self.enforce(checked.map_err(|error| error.in_attribute(name)))?;
            if let Some(constant) = attribute
                .default
                .as_ref()
                .filter(|_| !attribute.optional && state.get(name).is_null())
            {
                state.put(name, constant.clone());
            }
        }
        Ok(as_stored(block, &state))
    }
}

type Fit = fn(Value, &tfwasm_value::Type) -> Result<Value, ValueError>;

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
    if nfc(id.clone()) != id {
        return Err(
            "It is not in Unicode normal form C. Terraform would store other bytes than \
                    these, which would change the value."
                .to_owned(),
        );
    }
    Ok(id)
}

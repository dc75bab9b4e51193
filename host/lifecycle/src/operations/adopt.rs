//! Adoption: an imported value is kept when it satisfies the first configuration that differs.

use std::collections::BTreeSet;

use tfwasm_value::schema::Resource;
use tfwasm_value::{Path, Value, ValueError, conform};

use crate::diagnostic::Outcome;
use crate::guest::{Adopt, Fault, Verdict};
use crate::handle::Operation;
use crate::state::{check_storable, with_defaults};
use crate::{Diagnostic, Private};

/// Arguments that cannot be null in a state that this host wrote. Old imports left them so.
pub(super) fn unrecorded(schema: &Resource, state: &Value) -> BTreeSet<String> {
    if !schema.import.as_ref().is_some_and(|import| import.adopt) {
        return BTreeSet::new();
    }
    let attributes = schema.block.attributes.iter().filter(|(name, a)| {
        (a.required || (a.optional && a.default.is_some()))
            && !a.write_only
            && state.get(name).is_null()
    });
    attributes.map(|(name, _)| name.clone()).collect()
}

impl Operation<'_> {
    /// If the changes can be adopted, gives the prior state with any results restated.
    pub(super) fn try_adoption(
        &mut self,
        raw_prior: &Value,
        stored: &Private,
        proposed: &Value,
        changes: &[Path],
    ) -> Outcome<Option<Value>> {
        let schema = self.schema;
        let guessed = &unrecorded(schema, raw_prior) | &stored.unrecorded;
        let changed = || changes.iter().filter_map(Path::root);
        if changes.is_empty() || !(stored.imported || changed().all(|name| guessed.contains(name)))
        {
            return Ok(None);
        }
        let prior = with_defaults(&schema.block, raw_prior);
        let is_open = |name: &&String| !schema.is_trigger(name) && !proposed.get(name).is_known();
        let open = schema.block.attributes.keys().find(is_open);
        let verdict = if changed().all(|name| schema.is_trigger(name)) {
            Verdict::Fits(Value::Null)
        } else if schema.import.as_ref().is_some_and(|import| import.adopt) {
            let request = Adopt {
                type_name: &schema.name,
                prior: &prior,
                proposed,
                known: open.is_none(),
            };
            self.caller
                .guest
                .adopt(&request)
                .map_err(|fault| self.report.fail(self.caller.fault(&fault)))?
        } else if open.is_some() {
            Verdict::Undecided
        } else {
            Verdict::Breaks(
                "its arguments differ, and this type cannot judge an imported value by them"
                    .to_owned(),
            )
        };

        let name = &schema.name;
        match verdict {
            Verdict::Fits(restated) => {
                let changes = changes
                    .iter()
                    .map(Path::to_string)
                    .collect::<Vec<_>>()
                    .join(", ");
                self.report.add(Diagnostic::warning(
                    format!("The imported {name} keeps its value"),
                    format!(
                        "The value satisfies the configuration, so it adopts {changes} in place. This \
                         happens once: a later change will replace it. To get a new value now, apply \
                         with -replace."
                    ),
                ));
                self.enforce(restate(schema, prior, restated)).map(Some)
            }
            Verdict::Breaks(rule) => {
                self.report.add(Diagnostic::warning(
                    format!("The imported {name} will be replaced"),
                    format!(
                        "Its value does not satisfy the configuration: {}. To keep the value, make the \
                         arguments match it.",
                        rule.trim_end_matches('.')
                    ),
                ));
                Ok(None)
            }
            Verdict::Undecided => {
                let path = open
                    .map(|name| Path::attribute(name))
                    .unwrap_or_else(|| changes[0].clone());
                let detail = format!(
                    "Whether the value satisfies {path} is not known until apply, and a replace would \
                     lose it. Give that argument a known value for this run, or first apply what it \
                     depends on with -target."
                );
                let summary = format!("Cannot tell whether the imported {name} can keep its value");
                Err(self.fail(Diagnostic::error(summary, detail).at(path)))
            }
            Verdict::Failed(diagnostics) => {
                self.caller.relay(diagnostics, &mut self.report)?;
                let fault = Fault::Malformed("`adopt` failed without an error".to_owned());
                Err(self.fail(self.caller.fault(&fault)))
            }
        }
    }
}

fn restate(schema: &Resource, mut prior: Value, restated: Value) -> Result<Value, ValueError> {
    let fields = match restated {
        Value::Null => return Ok(prior),
        Value::Map(fields) => fields,
        other => {
            return Err(ValueError::new(format!(
                "must be a mapping, but is {}",
                other.kind()
            )));
        }
    };
    for (name, value) in fields {
        let value = match schema.block.attributes.get(&name).filter(|a| a.is_result()) {
            Some(attribute) if value.is_known() => conform(value, &attribute.ty),
            _ => Err(ValueError::new(
                "cannot be restated: only results can, with known values",
            )),
        };
        let value = value.and_then(|value| check_storable(&value).map(|()| value));
        prior.put(&name, value.map_err(|error| error.in_attribute(&name))?);
    }
    Ok(prior)
}

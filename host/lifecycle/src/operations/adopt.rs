//! Adoption: an imported value is kept when it satisfies the first configuration that differs.

use tfwasm_sealing::Secrets;
use tfwasm_value::schema::Resource;
use tfwasm_value::{Path, Value, ValueError, check_storable, conform};

use super::Operation;
use crate::Diagnostic;
use crate::change::Change;
use crate::diagnostic::Outcome;
use crate::guest::{Adopt, Fault, Verdict};
use crate::secrets::replace_advice;
use crate::state::mapping;

/// If the value satisfies the changes, gives the prior state with any results restated.
pub(super) fn judge(
    op: &mut Operation<'_>,
    change: &Change<'_>,
    changes: &[Path],
) -> Outcome<Option<Value>> {
    let (schema, prior, proposed) = (op.schema, &change.prior, &change.proposed);
    let mut secrets = Secrets::default();
    let is_open = |name: &&String| !schema.is_trigger(name) && !proposed.get(name).is_known();
    let open = schema.block.attributes.keys().find(is_open);
    let verdict = if changes
        .iter()
        .filter_map(Path::root)
        .all(|name| schema.is_trigger(name))
    {
        Verdict::Fits(Value::Null)
    } else if schema.import.as_ref().is_some_and(|import| import.adopt) {
        if let Some((old, _)) = &change.sealed {
            secrets = op.open(&old.files, &change.old.stored.custody)?.secrets;
        }
        let request = Adopt {
            type_name: &schema.declared_as,
            prior: &secrets.within(prior),
            proposed: &secrets.within(proposed),
            known: open.is_none(),
        };
        op.caller
            .guest
            .adopt(&request)
            .map_err(|fault| op.report.fail(op.caller.fault(&fault)))?
    } else if open.is_some() {
        Verdict::Undecided
    } else {
        Verdict::Breaks(
            "its arguments differ, and this type cannot judge an imported value by them".to_owned(),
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
            op.report.add(Diagnostic::warning(
                format!("The imported {name} keeps its value"),
                format!(
                    "The value satisfies the configuration, so it adopts {changes} in place. This \
                     happens once: a later change will replace it.{}",
                    replace_advice(schema)
                ),
            ));
            let mut adopted = op.enforce(restate(schema, secrets.within(prior), restated))?;
            if change.sealed.is_some() {
                // The plan could not tell the apply what they have become.
                op.heed((Secrets::of(schema, &adopted) != secrets).then(|| {
                    let detail = "That would change a sealed result. Make the arguments match the imported value.";
                    Diagnostic::error(format!("The imported {name} cannot adopt {changes}"), detail)
                }))?;
                (secrets.0.keys()).for_each(|name| adopted.put(name, Value::Null));
            }
            Ok(Some(adopted))
        }
        Verdict::Breaks(rule) => {
            op.report.add(Diagnostic::warning(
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
            Err(op.fail(Diagnostic::error(summary, detail).at(path)))
        }
        Verdict::Failed(diagnostics) => {
            op.caller.relay(diagnostics, &mut op.report)?;
            let fault = Fault::Malformed("`adopt` failed without an error".to_owned());
            Err(op.fail(op.caller.fault(&fault)))
        }
    }
}

fn restate(schema: &Resource, mut prior: Value, restated: Value) -> Result<Value, ValueError> {
    if restated.is_null() {
        return Ok(prior);
    }
    for (name, value) in mapping(restated)? {
        let value = match schema
            .block
            .attributes
            .get(name.as_str())
            .filter(|a| a.is_result())
        {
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

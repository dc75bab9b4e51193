//! A map result that is kept element by element, so that one unknown input hides one element.

use tfwasm_value::schema::Inputs;
use tfwasm_value::{Attributes, Value};

use super::Diff;

/// The result, with an unknown for each element to compute. There is none until its keys are known.
///
/// `others` are the arguments that are inputs of every element. With no `diff`, nothing is kept.
pub(super) fn keyed(
    (argument, others): (&str, &Inputs),
    config: &Value,
    stored: &Value,
    diff: Option<&Diff>,
) -> Option<Value> {
    let mut kept = diff.and(stored.as_map()).cloned().unwrap_or_default();
    for (name, old, new) in diff.into_iter().flat_map(Diff::iter) {
        if name == argument {
            let [old, new] = [old, new].map(|inputs| by_key(inputs).unwrap_or_default());
            kept.retain(|key, _| old.get(key) == new.get(key));
        } else if others.has(name) {
            kept = Attributes::default();
        }
    }
    let inputs = by_key(config.get(argument))?;
    let element = |key| (key, kept.get(key).cloned().unwrap_or(Value::Unknown));
    Some(Value::object(inputs.keys().map(element)))
}

fn by_key(argument: &Value) -> Option<Attributes> {
    match argument {
        Value::Map(inputs) => Some(inputs.clone()),
        Value::Set(keys) => keys
            .iter()
            .map(|key| Some((key.as_str()?, Value::Null)))
            .collect(),
        _ => None,
    }
}

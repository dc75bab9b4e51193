//! A map result that is kept element by element, so that one unknown input hides one element.

use tfwasm_value::schema::Block;
use tfwasm_value::{Attributes, Value};

/// The result, with an unknown for each element to compute. There is none until its keys are known.
pub(super) fn keyed(
    block: &Block,
    result: &str,
    argument: &str,
    config: &Value,
    prior: &Value,
) -> Option<Value> {
    let (inputs, old_inputs) = (
        by_key(config.get(argument))?,
        by_key(prior.get(argument)).unwrap_or_default(),
    );
    // Any other argument is an input of every element.
    let others_are_same = block.attributes.iter().all(|(name, attribute)| {
        let (new, old) = (config.get(name), prior.get(name));
        name == argument
            || attribute.write_only
            || new == old
            || (attribute.computed && new.is_null())
    });
    let stored = prior.get(result).as_map().filter(|_| others_are_same);
    let elements = inputs.into_iter().map(|(key, input)| {
        let kept = stored
            .and_then(|stored| stored.get(&key))
            .filter(|_| old_inputs.get(&key) == Some(&input));
        (key, kept.cloned().unwrap_or(Value::Unknown))
    });
    Some(Value::object(elements))
}

fn by_key(argument: &Value) -> Option<Attributes> {
    match argument {
        Value::Map(inputs) => Some(inputs.clone()),
        Value::Set(keys) => keys
            .iter()
            .map(|key| Some((key.as_str()?.to_owned(), Value::Null)))
            .collect(),
        _ => None,
    }
}

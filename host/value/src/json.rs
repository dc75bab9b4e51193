//! The JSON form of values, in which Terraform stores state.

use serde_json::{Value as Json, json};

use crate::{Step, Type, Value, ValueError, convert};

/// Reads a value of a type. Attributes that the type lacks are dropped, as old states have some.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    convert(read(parse(bytes)?, Some(ty))?, ty)
}

/// Reads JSON whose schema is not known.
pub fn decode_untyped(bytes: &[u8]) -> Result<Value, ValueError> {
    untyped(parse(bytes)?)
}

pub fn untyped(json: Json) -> Result<Value, ValueError> {
    read(json, None)
}

fn parse(bytes: &[u8]) -> Result<Json, ValueError> {
    serde_json::from_slice(bytes).map_err(|error| ValueError::new(format!("is not JSON: {error}")))
}

fn read(json: Json, ty: Option<&Type>) -> Result<Value, ValueError> {
    Ok(match (json, ty) {
        (Json::Null, _) => Value::Null,
        (mut pair, Some(Type::Dynamic)) => {
            let ty = pair.get("type").and_then(Type::from_json);
            let (Some(ty), Some(value)) = (ty, pair.get_mut("value")) else {
                return Err(ValueError::new(
                    "is dynamic, but lacks its type or its value",
                ));
            };
            let value = read(value.take(), Some(&ty)).map_err(ValueError::in_dynamic)?;
            Value::dynamic(ty, value)
        }
        (Json::Bool(flag), _) => Value::Bool(flag),
        (Json::String(text), _) => Value::String(text),
        (Json::Number(number), _) => Value::Number(
            (number.as_str().parse())
                .map_err(|error| ValueError::new(format!("cannot be read: {error}")))?,
        ),
        (Json::Array(items), _) => {
            let items = items.into_iter().enumerate().map(|(index, item)| {
                let element = match ty {
                    Some(Type::List(element) | Type::Set(element)) => Some(&**element),
                    Some(Type::Tuple(types)) => types.get(index),
                    _ => None,
                };
                read(item, element).map_err(|error| error.under(Step::Index(index)))
            });
            Value::List(items.collect::<Result<_, _>>()?)
        }
        (Json::Object(fields), _) => {
            let fields = fields.into_iter().filter_map(|(name, field)| {
                let (element, step): (_, fn(String) -> Step) = match ty {
                    Some(Type::Object(types)) => (Some(types.get(&name)?), Step::Attribute),
                    Some(Type::Map(element)) => (Some(&**element), Step::Key),
                    _ => (None, Step::Key),
                };
                Some(match read(field, element) {
                    Ok(value) => Ok((name, value)),
                    Err(error) => Err(error.under(step(name))),
                })
            });
            Value::Map(fields.collect::<Result<_, _>>()?)
        }
    })
}

/// Writes a value as Terraform stores it. JSON has no unknowns and no infinities.
pub fn encode(value: &Value) -> Result<Json, ValueError> {
    Ok(match value {
        Value::Null => Json::Null,
        Value::Unknown => return Err(ValueError::new("is unknown, which a state cannot hold")),
        Value::Bool(flag) => Json::Bool(*flag),
        Value::String(text) => Json::String(text.clone()),
        Value::Number(number) => Json::Number(
            (number.to_string().parse())
                .map_err(|_| ValueError::new("is infinite, which a state cannot hold"))?,
        ),
        Value::List(items) | Value::Set(items) => {
            items.iter().map(encode).collect::<Result<_, _>>()?
        }
        Value::Map(fields) => fields
            .iter()
            .map(|(name, field)| Ok((name.clone(), encode(field)?)))
            .collect::<Result<_, ValueError>>()?,
        Value::Dynamic(typed) => json!({ "type": typed.0.to_json(), "value": encode(&typed.1)? }),
    })
}

/// What JSON can say of a value with no types beside it. Unknown attributes and map elements are left out.
pub fn bare(value: &Value) -> Value {
    match value.bare() {
        Value::List(items) | Value::Set(items) => Value::List(items.iter().map(bare).collect()),
        Value::Map(fields) => {
            let known = fields.iter().filter(|(_, field)| !field.is_unknown());
            Value::object(known.map(|(name, field)| (name, bare(field))))
        }
        other => other.clone(),
    }
}

//! The JSON form of values, in which Terraform stores state and a plain guest answers.
//!
//! serde_json does not read it: its tree is several times the size of a value, it lets a key repeat, and it
//! takes an object with one certain key for a number.

use ecow::EcoVec;
use json_event_parser::{JsonEvent, SliceJsonParser};
use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use crate::types::push_shared;
use crate::{Map, Step, Type, Value, ValueError, convert, quoted};

const MAX_DEPTH: usize = 128;

/// Reads a value of a type. Attributes that the type lacks are dropped, as old states have some.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    convert(typed(decode_untyped(bytes)?, ty)?, ty)
}

/// Reads JSON whose schema is not known.
pub fn decode_untyped(bytes: &[u8]) -> Result<Value, ValueError> {
    let mut events = SliceJsonParser::new(bytes);
    let first = next(&mut events)?;
    let value = read(first, &mut events, 1)?;
    match events.next() {
        Some(Err(error)) => Err(not_json(&error)),
        _ => Ok(value),
    }
}

/// The parser's own message may quote the text, which may be a secret.
fn not_json(error: &json_event_parser::JsonSyntaxError) -> ValueError {
    let at = error.location().start;
    ValueError::new(format!(
        "is not JSON, from line {} column {}",
        at.line + 1,
        at.column + 1
    ))
}

fn next<'a>(events: &mut SliceJsonParser<'a>) -> Result<JsonEvent<'a>, ValueError> {
    let event = events
        .next()
        .ok_or_else(|| ValueError::new("is cut short"))?;
    event.map_err(|error| not_json(&error))
}

fn read<'a>(
    event: JsonEvent<'a>,
    events: &mut SliceJsonParser<'a>,
    depth: usize,
) -> Result<Value, ValueError> {
    Ok(match event {
        JsonEvent::Boolean(flag) => Value::Bool(flag),
        JsonEvent::String(text) => Value::String(text.into()),
        JsonEvent::Number(text) => Value::Number((text.parse()).map_err(|error| {
            ValueError::new(format!("has a number that cannot be read: {error}"))
        })?),
        JsonEvent::StartArray | JsonEvent::StartObject if depth > MAX_DEPTH => {
            return Err(ValueError::new(format!(
                "is nested more than {MAX_DEPTH} deep"
            )));
        }
        JsonEvent::StartArray => {
            let mut items = EcoVec::new();
            loop {
                match next(events)? {
                    JsonEvent::EndArray => break Value::List(items),
                    item => push_shared(&mut items, read(item, events, depth + 1)?),
                }
            }
        }
        JsonEvent::StartObject => {
            let mut fields = Vec::new();
            while let JsonEvent::ObjectKey(key) = next(events)? {
                fields.push((key.into(), read(next(events)?, events, depth + 1)?));
            }
            let twice =
                |key: crate::Text| ValueError::new(format!("has the key {} twice", quoted(&key)));
            Value::Map(Map::distinct(fields).map_err(twice)?)
        }
        _ => Value::Null,
    })
}

/// Reads each dynamic value's type, and drops what the type lacks.
fn typed(mut value: Value, ty: &Type) -> Result<Value, ValueError> {
    let within = |item: &mut Value, ty: Option<&Type>, step: &dyn Fn() -> Step| {
        if let Some(ty) = ty {
            *item = typed(std::mem::take(item), ty).map_err(|error| error.under(step()))?;
        }
        Ok(())
    };
    match (&mut value, ty) {
        (Value::Null, _) => {}
        (pair, Type::Dynamic) => {
            let ty = Type::from_json(pair.get("type"));
            let inner = if let Value::Map(pair) = pair {
                pair.remove("value")
            } else {
                None
            };
            let (ty, inner) = ty
                .zip(inner)
                .ok_or_else(|| ValueError::new("is dynamic, but lacks its type or its value"))?;
            let inner = typed(inner, &ty).map_err(ValueError::in_dynamic)?;
            return Ok(Value::dynamic(ty, inner));
        }
        (Value::List(items), _) => {
            for (index, item) in items.make_mut().iter_mut().enumerate() {
                let element = match ty {
                    Type::List(element) | Type::Set(element) => Some(&**element),
                    Type::Tuple(types) => types.get(index),
                    _ => None,
                };
                within(item, element, &|| Step::Index(index))?;
            }
        }
        (Value::Map(fields), Type::Object(types)) => {
            fields.retain(|name, _| types.contains_key(name));
            for (name, field) in fields.iter_mut() {
                within(field, types.get(name), &|| Step::Attribute(name.to_owned()))?;
            }
        }
        (Value::Map(entries), Type::Map(element)) => {
            for (key, item) in entries.iter_mut() {
                within(item, Some(element), &|| Step::Key(key.to_owned()))?;
            }
        }
        _ => {}
    }
    Ok(value)
}

/// Writes a value as Terraform stores it. JSON has no unknowns and no infinities.
pub fn encode(value: &Value) -> Result<String, ValueError> {
    serde_json::to_string(value).map_err(|error| ValueError::new(error.to_string()))
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Unknown => Err(Error::custom("is unknown, which a state cannot hold")),
            Self::Bool(flag) => flag.serialize(out),
            Self::String(text) => text.as_str().serialize(out),
            Self::Number(number) => (number.to_string().parse::<serde_json::Number>())
                .map_err(|_| Error::custom("is infinite, which a state cannot hold"))?
                .serialize(out),
            Self::List(items) | Self::Set(items) => items.as_slice().serialize(out),
            Self::Map(fields) => fields.serialize(out),
            Self::Dynamic(typed) => {
                let mut pair = out.serialize_map(Some(2))?;
                pair.serialize_entry("type", &typed.0)?;
                pair.serialize_entry("value", &typed.1)?;
                pair.end()
            }
        }
    }
}

/// What JSON can say of a value with no types beside it. Unknown attributes and map elements are left out.
pub fn bare(value: &Value) -> Value {
    value.bare().or_changed(match value.bare() {
        Value::List(items) | Value::Set(items) => Value::list(items.iter().map(bare)),
        Value::Map(fields) => {
            let known = fields.iter().filter(|(_, field)| !field.is_unknown());
            Value::object(known.map(|(name, field)| (name, bare(field))))
        }
        other => return other.clone(),
    })
}

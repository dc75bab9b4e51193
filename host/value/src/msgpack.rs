//! The MessagePack form of values, in which Terraform and a provider talk.

use rmp::Marker;
use rmp::decode as read;
use rmp::encode::{self as write, ByteBuf};

use crate::conform::mismatch;
use crate::{Number, Step, Text, Type, Value, ValueError, nfc};

/// Dynamic values bring their own types, so the schema alone does not bound the recursion.
const MAX_DEPTH: usize = 128;

pub fn decode(mut bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    let value = value(&mut bytes, ty, 0)?;
    if !bytes.is_empty() {
        return Err(ValueError::new("is followed by stray bytes"));
    }
    Ok(value)
}

fn value(input: &mut &[u8], ty: &Type, depth: usize) -> Result<Value, ValueError> {
    if depth > MAX_DEPTH {
        return Err(ValueError::new(format!(
            "is nested more than {MAX_DEPTH} deep"
        )));
    }
    let marker = Marker::from_u8(*input.first().ok_or_else(cut_short)?);
    let wrong = || mismatch("something else, or cut short", ty);
    Ok(match (marker, ty) {
        (Marker::Null, _) => {
            take(input, 1)?;
            Value::Null
        }
        (
            Marker::FixExt1
            | Marker::FixExt2
            | Marker::FixExt4
            | Marker::FixExt8
            | Marker::FixExt16
            | Marker::Ext8
            | Marker::Ext16
            | Marker::Ext32,
            _,
        ) => {
            let extension = read::read_ext_meta(input).map_err(|_| cut_short())?;
            take(input, extension.size)?;
            Value::Unknown
        }
        (_, Type::Bool) => Value::Bool(read::read_bool(input).map_err(|_| wrong())?),
        (_, Type::String) => Value::String(text(binary(input).ok_or_else(wrong)?)?),
        (_, Type::Number) => Value::Number(number(input, marker).ok_or_else(wrong)?),
        (_, Type::Dynamic) => {
            let is_pair = matches!(read::read_array_len(input), Ok(2));
            let ty = binary(input)
                .filter(|_| is_pair)
                .and_then(Type::parse)
                .ok_or_else(wrong)?;
            let inner = value(input, &ty, depth + 1).map_err(ValueError::in_dynamic)?;
            Value::dynamic(ty, inner)
        }
        (_, Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let count = read::read_array_len(input).map_err(|_| wrong())? as usize;
            // The count is not trusted with an allocation.
            let mut items = Vec::new();
            if matches!(ty, Type::Tuple(types) if types.len() != count) {
                return Err(wrong());
            }
            for index in 0..count {
                let element = match ty {
                    Type::Tuple(types) => &types[index],
                    Type::List(element) | Type::Set(element) => element,
                    other => other,
                };
                let item = value(input, element, depth + 1);
                items.push(item.map_err(|error| error.under(Step::Index(index)))?);
            }
            match ty {
                Type::Set(_) => Value::set(items),
                _ => Value::list(items),
            }
        }
        (_, Type::Map(element)) => {
            let mut entries = Vec::new();
            for _ in 0..read::read_map_len(input).map_err(|_| wrong())? {
                let key = text(binary(input).ok_or_else(wrong)?)?;
                let item = value(input, element, depth + 1)
                    .map_err(|error| error.under(Step::Key(key.to_string())))?;
                entries.push((key, item));
            }
            Value::object(entries)
        }
        (_, Type::Object(types)) => {
            let mut fields = Vec::new();
            for _ in 0..read::read_map_len(input).map_err(|_| wrong())? {
                let name = text(binary(input).ok_or_else(wrong)?)?;
                let field = match types.get(&name) {
                    Some(ty) => value(input, ty, depth + 1),
                    None => Err(ValueError::new("is not in the schema")),
                };
                let field = field.map_err(|error| error.in_attribute(&name))?;
                fields.push((name, field));
            }
            let fields = crate::Attributes::from_iter(fields);
            if let Some(name) = types.keys().find(|name| !fields.contains_key(name)) {
                return Err(ValueError::new("is missing").in_attribute(name));
            }
            Value::Map(fields)
        }
    })
}

fn cut_short() -> ValueError {
    ValueError::new("is cut short")
}

fn take<'a>(input: &mut &'a [u8], count: u32) -> Result<&'a [u8], ValueError> {
    input.split_off(..count as usize).ok_or_else(cut_short)
}

fn binary<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = match Marker::from_u8(*input.first()?) {
        Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => read::read_bin_len(input).ok()?,
        _ => read::read_str_len(input).ok()?,
    };
    take(input, length).ok()
}

/// Terraform passes the bytes of an environment variable on unchecked.
fn text(bytes: &[u8]) -> Result<Text, ValueError> {
    let problem = "is not UTF-8; if it comes from a file, save that as UTF-8";
    let text = str::from_utf8(bytes).map_err(|_| ValueError::new(problem))?;
    Ok(nfc(text))
}

fn number(input: &mut &[u8], marker: Marker) -> Option<Number> {
    match marker {
        Marker::F32 => Number::from_f64(read::read_f32(input).ok()?.into()).ok(),
        Marker::F64 => Number::from_f64(read::read_f64(input).ok()?).ok(),
        Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
            text(binary(input)?).ok()?.parse().ok()
        }
        _ => read::read_int::<i128, _>(input).ok().map(Number::from),
    }
}

/// Writes a value that conforms to its type, which is why the type is not needed.
pub fn encode(value: &Value) -> Vec<u8> {
    let mut out = ByteBuf::new();
    put(&mut out, value);
    out.into_vec()
}

/// Writing to memory cannot fail, and size limits keep every length within 32 bits.
fn put(out: &mut ByteBuf, value: &Value) {
    match value {
        Value::Null => drop(write::write_nil(out)),
        Value::Unknown => out.as_mut_vec().extend([Marker::FixExt1.to_u8(), 0, 0]),
        Value::Bool(flag) => drop(write::write_bool(out, *flag)),
        Value::String(text) => drop(write::write_str(out, text)),
        Value::Number(number) => match number.to_i64() {
            Some(integer) => drop(write::write_sint(out, integer)),
            None if number.is_infinite() => {
                let sign = if number.is_negative() { -1.0 } else { 1.0 };
                let _ = write::write_f64(out, sign * f64::INFINITY);
            }
            None => drop(write::write_str(out, &number.to_string())),
        },
        Value::List(items) | Value::Set(items) => {
            let _ = write::write_array_len(out, items.len() as u32);
            items.iter().for_each(|item| put(out, item));
        }
        Value::Map(fields) => {
            let _ = write::write_map_len(out, fields.len() as u32);
            for (name, field) in fields {
                let _ = write::write_str(out, name);
                put(out, field);
            }
        }
        Value::Dynamic(typed) => {
            let _ = write::write_array_len(out, 2);
            let _ = write::write_bin(out, typed.0.to_json().as_bytes());
            put(out, &typed.1);
        }
    }
}

//! Gives a value that was built without a schema the shape of a type.

use crate::{Attributes, Step, Type, Value, ValueError, nfc};

/// Fits a value to a type: sorts sets, normalises text, makes missing attributes null, and infers
/// the types of bare dynamic values. Primitives must already be of the right type.
pub fn conform(value: Value, ty: &Type) -> Result<Value, ValueError> {
    fit(value, ty, false)
}

/// Like [`conform`], and converts between primitives as Terraform does for a configuration.
pub fn convert(value: Value, ty: &Type) -> Result<Value, ValueError> {
    fit(value, ty, true)
}

fn fit(value: Value, ty: &Type, convert: bool) -> Result<Value, ValueError> {
    Ok(match (value, ty) {
        (value @ (Value::Null | Value::Unknown), _) => value,
        (Value::Dynamic(typed), Type::Dynamic) => {
            let (ty, value) = *typed;
            let value = fit(value, &ty, convert).map_err(ValueError::in_dynamic)?;
            let (ty, value) = resolve(ty, value);
            Value::dynamic(ty, value)
        }
        (Value::Dynamic(typed), _) => fit(typed.1, ty, convert)?,
        (bare, Type::Dynamic) => {
            let inferred = Value::dynamic(outline(&bare), bare);
            fit(inferred, ty, convert)?
        }
        (Value::String(text), Type::String) => Value::String(nfc(text)),
        (value @ Value::Number(_), Type::Number) | (value @ Value::Bool(_), Type::Bool) => value,
        (Value::Number(number), Type::String) if convert => Value::String(number.to_string()),
        (Value::Bool(flag), Type::String) if convert => Value::String(flag.to_string()),
        (Value::String(text), Type::Number) if convert => {
            Value::Number(text.parse().map_err(|_| mismatch("a string", ty))?)
        }
        (Value::String(text), Type::Bool) if convert => {
            Value::Bool(text.parse().map_err(|_| mismatch("a string", ty))?)
        }
        (Value::List(items) | Value::Set(items), Type::List(element) | Type::Set(element)) => {
            let items = sequence(items, std::iter::repeat(&**element), convert)?;
            one_type(items.iter(), element)?;
            match ty {
                Type::Set(_) => Value::set(items),
                _ => Value::List(items),
            }
        }
        (Value::List(items), Type::Tuple(types)) => {
            if items.len() != types.len() {
                let problem = format!("must have {} elements, not {}", types.len(), items.len());
                return Err(ValueError::new(problem));
            }
            Value::List(sequence(items, types.iter(), convert)?)
        }
        (Value::Map(entries), Type::Map(element)) => {
            let mut entries = normalised_keys(entries)?;
            for (key, value) in &mut entries {
                *value = fit(std::mem::take(value), element, convert)
                    .map_err(|error| error.under(Step::Key(key.clone())))?;
            }
            one_type(entries.values(), element)?;
            Value::Map(entries)
        }
        (Value::Map(fields), Type::Object(types)) => {
            let mut fields = normalised_keys(fields)?;
            if let Some(name) = fields.keys().find(|name| !types.contains_key(*name)) {
                return Err(ValueError::new("is not in the schema").in_attribute(name));
            }
            for (name, ty) in types {
                match fields.get_mut(name) {
                    Some(value) => {
                        *value = fit(std::mem::take(value), ty, convert)
                            .map_err(|error| error.in_attribute(name))?;
                    }
                    None => drop(fields.insert(name.clone(), Value::Null)),
                }
            }
            Value::Map(fields)
        }
        (other, _) => return Err(mismatch(other.kind(), ty)),
    })
}

pub(crate) fn mismatch(found: &str, ty: &Type) -> ValueError {
    ValueError::new(format!("must be of type {ty}, but is {found}"))
}

fn sequence<'t>(
    items: Vec<Value>,
    types: impl Iterator<Item = &'t Type>,
    convert: bool,
) -> Result<Vec<Value>, ValueError> {
    let fitted = items
        .into_iter()
        .zip(types)
        .enumerate()
        .map(|(index, (item, ty))| {
            fit(item, ty, convert).map_err(|error| error.under(Step::Index(index)))
        });
    fitted.collect()
}

fn normalised_keys(entries: Attributes) -> Result<Attributes, ValueError> {
    if entries.keys().all(|key| key.is_ascii()) {
        return Ok(entries);
    }
    let count = entries.len();
    let entries: Attributes = entries.into_iter().map(|(k, v)| (nfc(k), v)).collect();
    if entries.len() < count {
        return Err(ValueError::new(
            "has two keys that are the same after Unicode normalisation",
        ));
    }
    Ok(entries)
}

/// Terraform crashes on a collection whose dynamic elements turn out to differ in type.
fn one_type<'v>(items: impl Iterator<Item = &'v Value>, element: &Type) -> Result<(), ValueError> {
    if element.has_dynamic() {
        let mut types = items
            .map(|item| resolve(element.clone(), item.clone()).0)
            .filter(|ty| *ty != Type::Dynamic);
        if let Some(first) = types.next()
            && types.any(|ty| ty != first)
        {
            return Err(ValueError::new("must have elements of one type"));
        }
    }
    Ok(())
}

/// The top level of a bare value's type, with `dynamic` for what lies below.
fn outline(value: &Value) -> Type {
    match value {
        Value::Bool(_) => Type::Bool,
        Value::Number(_) => Type::Number,
        Value::String(_) => Type::String,
        Value::List(items) => Type::Tuple(vec![Type::Dynamic; items.len()]),
        Value::Set(_) => Type::Set(Box::new(Type::Dynamic)),
        Value::Map(fields) => Type::Object(
            fields
                .keys()
                .map(|name| (nfc(name.clone()), Type::Dynamic))
                .collect(),
        ),
        Value::Null | Value::Unknown | Value::Dynamic(_) => Type::Dynamic,
    }
}

/// Lifts the types of inner dynamic values into the outer type, as Terraform does on reading them.
fn resolve(ty: Type, value: Value) -> (Type, Value) {
    if !ty.has_dynamic() {
        return (ty, value);
    }
    let common = |element: Type, items: Vec<Value>| {
        let (types, items): (Vec<_>, Vec<_>) = items
            .into_iter()
            .map(|item| resolve(element.clone(), item))
            .unzip();
        let concrete = types.into_iter().find(|ty| *ty != Type::Dynamic);
        (Box::new(concrete.unwrap_or(element)), items)
    };
    match (ty, value) {
        (Type::Dynamic, Value::Dynamic(typed)) => *typed,
        (Type::List(element), Value::List(items)) => {
            let (element, items) = common(*element, items);
            (Type::List(element), Value::List(items))
        }
        (Type::Set(element), Value::Set(items)) => {
            let (element, items) = common(*element, items);
            (Type::Set(element), Value::set(items))
        }
        (Type::Map(element), Value::Map(entries)) => {
            let (keys, items): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
            let (element, items) = common(*element, items);
            (
                Type::Map(element),
                Value::object(keys.into_iter().zip(items)),
            )
        }
        (Type::Tuple(types), Value::List(items)) => {
            let (types, items) = types
                .into_iter()
                .zip(items)
                .map(|(t, v)| resolve(t, v))
                .unzip();
            (Type::Tuple(types), Value::List(items))
        }
        (Type::Object(types), Value::Map(fields)) => {
            let resolved =
                types
                    .into_iter()
                    .zip(fields.into_values())
                    .map(|((name, ty), value)| {
                        let (ty, value) = resolve(ty, value);
                        ((name.clone(), ty), (name, value))
                    });
            let (types, fields) = resolved.unzip();
            (Type::Object(types), Value::Map(fields))
        }
        other => other,
    }
}

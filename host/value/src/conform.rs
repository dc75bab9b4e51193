//! Gives a value that was built without a schema the shape of a type.

use std::collections::BTreeMap;

use crate::{Attributes, Step, Type, Value, ValueError, nfc};

/// A large type times many small values is quadratic, so a guest could stall the host with them.
const BUDGET: usize = 50_000_000;
const COST_OF_FILLING: usize = 25;

/// Fits a value to a type: sorts sets, normalises text, makes missing attributes null, and infers
/// the types of bare dynamic values. Primitives must already be of the right type.
pub fn conform(value: Value, ty: &Type) -> Result<Value, ValueError> {
    Fitter {
        convert: false,
        budget: BUDGET,
    }
    .fit(value, ty)
}

/// Like [`conform`], and converts between primitives as Terraform does for a configuration.
pub fn convert(value: Value, ty: &Type) -> Result<Value, ValueError> {
    Fitter {
        convert: true,
        budget: BUDGET,
    }
    .fit(value, ty)
}

struct Fitter {
    convert: bool,
    budget: usize,
}

impl Fitter {
    fn charge(&mut self, cost: usize) -> Result<(), ValueError> {
        let left = self.budget.checked_sub(cost);
        self.budget =
            left.ok_or_else(|| ValueError::new("is too large once its type is written out"))?;
        Ok(())
    }

    fn fit(&mut self, value: Value, ty: &Type) -> Result<Value, ValueError> {
        Ok(match (value, ty) {
            (value @ (Value::Null | Value::Unknown), _) => value,
            (Value::Dynamic(typed), Type::Dynamic) => {
                let (ty, value) = *typed;
                let value = self.fit(value, &ty).map_err(ValueError::in_dynamic)?;
                let (ty, value) = self.resolve(ty, value)?;
                Value::dynamic(ty, value)
            }
            (Value::Dynamic(typed), _) => self.fit(typed.1, ty)?,
            (bare, Type::Dynamic) => self.fit(Value::dynamic(outline(&bare), bare), ty)?,
            (Value::String(text), Type::String) => Value::String(nfc(text)),
            (Value::Number(number), Type::Number) => Value::Number(number.into_carried()),
            (value @ Value::Bool(_), Type::Bool) => value,
            (Value::Number(number), Type::String) if self.convert => {
                Value::String(number.to_string())
            }
            (Value::Bool(flag), Type::String) if self.convert => Value::String(flag.to_string()),
            (Value::String(text), Type::Number) if self.convert => {
                Value::Number(text.parse().map_err(|_| mismatch("a string", ty))?)
            }
            (Value::String(text), Type::Bool) if self.convert => {
                Value::Bool(text.parse().map_err(|_| mismatch("a string", ty))?)
            }
            (Value::List(items) | Value::Set(items), Type::List(element) | Type::Set(element)) => {
                let items = self.sequence(items, std::iter::repeat(&**element))?;
                self.check_one_type(items.iter(), element)?;
                match ty {
                    Type::Set(_) => Value::set(items),
                    _ => Value::List(items),
                }
            }
            (Value::List(items), Type::Tuple(types)) => {
                if items.len() != types.len() {
                    let problem =
                        format!("must have {} elements, not {}", types.len(), items.len());
                    return Err(ValueError::new(problem));
                }
                Value::List(self.sequence(items, types.iter())?)
            }
            (Value::Map(entries), Type::Map(element)) => {
                let mut entries = normalised_keys(entries)?;
                for (key, value) in &mut entries {
                    let fitted = self.fit(std::mem::take(value), element);
                    *value = fitted.map_err(|error| error.under(Step::Key(key.clone())))?;
                }
                self.check_one_type(entries.values(), element)?;
                Value::Map(entries)
            }
            (Value::Map(fields), Type::Object(types)) => {
                self.object(normalised_keys(fields)?, types)?
            }
            (other, _) => return Err(mismatch(other.kind(), ty)),
        })
    }

    fn object(
        &mut self,
        mut fields: Attributes,
        types: &BTreeMap<String, Type>,
    ) -> Result<Value, ValueError> {
        if let Some(name) = fields.keys().find(|name| !types.contains_key(*name)) {
            return Err(ValueError::new("is not in the schema").in_attribute(name));
        }
        for (name, ty) in types {
            if let Some(value) = fields.get_mut(name) {
                let fitted = self.fit(std::mem::take(value), ty);
                *value = fitted.map_err(|error| error.in_attribute(name))?;
            } else {
                self.charge(COST_OF_FILLING + name.len())?;
                fields.insert(name.clone(), Value::Null);
            }
        }
        Ok(Value::Map(fields))
    }

    fn sequence<'t>(
        &mut self,
        items: Vec<Value>,
        types: impl Iterator<Item = &'t Type>,
    ) -> Result<Vec<Value>, ValueError> {
        let fitted = items
            .into_iter()
            .zip(types)
            .enumerate()
            .map(|(index, (item, ty))| {
                self.fit(item, ty)
                    .map_err(|error| error.under(Step::Index(index)))
            });
        fitted.collect()
    }

    /// Terraform crashes on a collection whose dynamic elements turn out to differ in type.
    fn check_one_type<'v>(
        &mut self,
        items: impl Iterator<Item = &'v Value>,
        element: &Type,
    ) -> Result<(), ValueError> {
        self.charge(element.size())?;
        if !element.has_dynamic() {
            return Ok(());
        }
        let mut common = Type::Dynamic;
        for item in items {
            match self.resolve(element.clone(), item.clone())?.0 {
                Type::Dynamic => {}
                ty if common == Type::Dynamic || ty == common => common = ty,
                _ => return Err(ValueError::new("must have elements of one type")),
            }
        }
        Ok(())
    }

    /// Lifts the types of inner dynamic values into the outer type, as Terraform does on reading.
    fn resolve(&mut self, ty: Type, value: Value) -> Result<(Type, Value), ValueError> {
        self.charge(ty.size())?;
        if !ty.has_dynamic() {
            return Ok((ty, value));
        }
        Ok(match (ty, value) {
            (Type::Dynamic, Value::Dynamic(typed)) => *typed,
            (Type::List(element), Value::List(items)) => {
                let (element, items) = self.resolve_elements(element, items)?;
                (Type::List(element), Value::List(items))
            }
            (Type::Set(element), Value::Set(items)) => {
                let (element, items) = self.resolve_elements(element, items)?;
                (Type::Set(element), Value::set(items))
            }
            (Type::Map(element), Value::Map(entries)) => {
                let (keys, items): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
                let (element, items) = self.resolve_elements(element, items)?;
                (
                    Type::Map(element),
                    Value::object(keys.into_iter().zip(items)),
                )
            }
            (Type::Tuple(types), Value::List(items)) => {
                let (types, items) = self.resolve_each(types.into_iter().zip(items))?;
                (Type::Tuple(types), Value::List(items))
            }
            (Type::Object(types), Value::Map(fields)) => {
                let names: Vec<String> = types.keys().cloned().collect();
                let (types, items) =
                    self.resolve_each(types.into_values().zip(fields.into_values()))?;
                let ty = Type::Object(names.iter().cloned().zip(types).collect());
                (ty, Value::object(names.into_iter().zip(items)))
            }
            other => other,
        })
    }

    fn resolve_each(
        &mut self,
        pairs: impl Iterator<Item = (Type, Value)>,
    ) -> Result<(Vec<Type>, Vec<Value>), ValueError> {
        pairs.map(|(ty, value)| self.resolve(ty, value)).collect()
    }

    fn resolve_elements(
        &mut self,
        element: Box<Type>,
        items: Vec<Value>,
    ) -> Result<(Box<Type>, Vec<Value>), ValueError> {
        let (types, items) =
            self.resolve_each(items.into_iter().map(|item| ((*element).clone(), item)))?;
        let concrete = types.into_iter().find(|ty| *ty != Type::Dynamic);
        Ok((concrete.map_or(element, Box::new), items))
    }
}

pub(crate) fn mismatch(found: &str, ty: &Type) -> ValueError {
    ValueError::new(format!("must be of type {ty}, but is {found}"))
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

//! Gives a value that was built without a schema the shape of a type.

use ecow::EcoVec;

use crate::types::push_shared;
use crate::{Attributes, Items, Map, Step, Type, Value, ValueError, nfc};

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
            (bare, Type::Dynamic) => {
                let (ty, value) = self.infer(bare)?;
                Value::dynamic(ty, value)
            }
            (Value::String(text), Type::String) => Value::String(nfc(text)),
            (Value::Number(number), Type::Number) => Value::Number(number.into_carried()),
            (value @ Value::Bool(_), Type::Bool) => value,
            (Value::Number(number), Type::String) if self.convert => number.to_string().into(),
            (Value::Bool(flag), Type::String) if self.convert => flag.to_string().into(),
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
                for (key, value) in entries.iter_mut() {
                    let fitted = self.fit(std::mem::take(value), element);
                    *value = fitted.map_err(|error| error.under(Step::Key(key.to_owned())))?;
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

    /// The type of a value that has none, as HCL would give it.
    fn infer(&mut self, mut value: Value) -> Result<(Type, Value), ValueError> {
        let mut part = |item: &mut Value, step: &dyn Fn() -> Step| {
            let (ty, value) = self
                .infer(std::mem::take(item))
                .map_err(|error| error.under(step()))?;
            *item = value;
            Ok(ty)
        };
        let ty = match &mut value {
            Value::List(items) => {
                let mut types = EcoVec::with_capacity(items.len());
                for (index, item) in items.make_mut().iter_mut().enumerate() {
                    push_shared(&mut types, part(item, &|| Step::Index(index))?);
                }
                return Ok((Type::Tuple(types), value));
            }
            Value::Map(fields) => {
                *fields = normalised_keys(std::mem::take(fields))?;
                let types = fields
                    .iter_mut()
                    .map(|(name, it)| Ok((name, part(it, &|| Step::Key(name.to_owned()))?)));
                return Ok((
                    Type::Object(types.collect::<Result<_, ValueError>>()?),
                    value,
                ));
            }
            Value::Bool(_) => Type::Bool,
            Value::Number(_) => Type::Number,
            Value::String(_) => Type::String,
            Value::Set(_) => Type::Set(Box::new(Type::Dynamic)),
            Value::Null | Value::Unknown | Value::Dynamic(_) => Type::Dynamic,
        };
        let value = self.fit(value, &ty)?;
        self.resolve(ty, value)
    }

    fn object(&mut self, mut fields: Attributes, types: &Map<Type>) -> Result<Value, ValueError> {
        for (name, value) in fields.iter_mut() {
            let ty = types
                .get(name)
                .ok_or_else(|| ValueError::new("is not in the schema"));
            let fitted = ty.and_then(|ty| self.fit(std::mem::take(value), ty));
            *value = fitted.map_err(|error| error.in_attribute(name))?;
        }
        if fields.len() == types.len() {
            return Ok(Value::Map(fields));
        }
        let missing = types.keys().filter(|name| !fields.contains_key(name));
        self.charge(missing.map(|name| COST_OF_FILLING + name.len()).sum())?;
        Ok(Value::object(types.keys().map(|name| {
            (name, fields.get(name).cloned().unwrap_or_default())
        })))
    }

    fn sequence<'t>(
        &mut self,
        mut items: Items,
        types: impl Iterator<Item = &'t Type>,
    ) -> Result<Items, ValueError> {
        for (index, (item, ty)) in items.make_mut().iter_mut().zip(types).enumerate() {
            let fitted = self.fit(std::mem::take(item), ty);
            *item = fitted.map_err(|error| error.under(Step::Index(index)))?;
        }
        Ok(items)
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
                let (keys, items): (Vec<_>, Items) = entries.into_iter().unzip();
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
                let items = fields.into_iter().map(|(_, field)| field);
                let (resolved, items) = self.resolve_each(types.values().cloned().zip(items))?;
                let ty = Type::Object(types.keys().zip(resolved).collect());
                (ty, Value::object(types.keys().zip(items)))
            }
            other => other,
        })
    }

    fn resolve_each(
        &mut self,
        pairs: impl Iterator<Item = (Type, Value)>,
    ) -> Result<(EcoVec<Type>, Items), ValueError> {
        pairs.map(|(ty, value)| self.resolve(ty, value)).collect()
    }

    fn resolve_elements(
        &mut self,
        element: Box<Type>,
        items: Items,
    ) -> Result<(Box<Type>, Items), ValueError> {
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
    Map::distinct(
        entries
            .into_iter()
            .map(|(key, it)| (nfc(key), it))
            .collect(),
    )
    .map_err(|_| ValueError::new("has two keys that are the same after Unicode normalisation"))
}

//! Reads the schema document key by key, so that each complaint can say where it arose.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::{Number, Type, Value, conform, json, printable, quoted};

/// Terraform's state holds types as JSON, whose parsers stop at some depth.
const MAX_TYPE_DEPTH: usize = 32;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct SchemaError {
    pub place: String,
    pub problem: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Name {
    Guest,
    Type,
    Attribute,
}

impl Name {
    pub fn check(self, name: &str) -> Result<(), String> {
        let (marks, rule): (&[u8], _) = match self {
            Self::Guest => (
                b"-",
                "lowercase letters and digits, with single dashes between them",
            ),
            Self::Type => (b"-_", "lowercase letters, digits, underscores and dashes"),
            Self::Attribute => (b"_", "lowercase letters, digits and underscores"),
        };
        let allowed = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit() || marks.contains(&b);
        let valid = name.len() <= 100
            && name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(allowed)
            && (self != Self::Guest || name.split('-').all(|word| !word.is_empty()));
        if valid {
            return Ok(());
        }
        Err(format!(
            "{} is not a valid name: start with a letter, and use at most 100 {rule}",
            quoted(name)
        ))
    }
}

/// A JSON object whose keys are taken one by one. Any that are left over are refused.
pub(super) struct Object {
    place: String,
    fields: Map<String, Json>,
}

impl Object {
    pub fn parse(text: &str) -> Result<Self, SchemaError> {
        let place = "schema".to_owned();
        match serde_json::from_str(text) {
            Ok(json) => Self::new(place, json),
            Err(error) => Err(SchemaError {
                place,
                problem: format!("not JSON: {error}"),
            }),
        }
    }

    fn new(place: String, json: Json) -> Result<Self, SchemaError> {
        match json {
            Json::Object(fields) => Ok(Self { place, fields }),
            _ => Err(SchemaError {
                place,
                problem: "must be an object".to_owned(),
            }),
        }
    }

    pub fn error(&self, problem: impl Into<String>) -> SchemaError {
        SchemaError {
            place: self.place.clone(),
            problem: problem.into(),
        }
    }

    pub fn demand(&self, holds: bool, problem: &str) -> Result<(), SchemaError> {
        if holds {
            Ok(())
        } else {
            Err(self.error(problem))
        }
    }

    fn take(&mut self, key: &str) -> Option<Json> {
        self.fields.remove(key).filter(|json| !json.is_null())
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, SchemaError> {
        let read = self.take(key).map(serde_json::from_value).transpose();
        read.map_err(|error| self.error(format!("`{key}`: {}", printable(&error.to_string()))))
    }

    pub fn required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, SchemaError> {
        self.optional(key)?
            .ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    pub fn or_default<T: DeserializeOwned + Default>(
        &mut self,
        key: &str,
    ) -> Result<T, SchemaError> {
        Ok(self.optional(key)?.unwrap_or_default())
    }

    pub fn flags<const N: usize>(&mut self, keys: [&str; N]) -> Result<[bool; N], SchemaError> {
        let mut flags = [false; N];
        for (flag, key) in flags.iter_mut().zip(keys) {
            *flag = self.or_default(key)?;
        }
        Ok(flags)
    }

    /// Text for people, which Terraform or an editor may print.
    pub fn message(&mut self, key: &str) -> Result<Option<String>, SchemaError> {
        Ok(self.optional::<String>(key)?.map(|text| printable(&text)))
    }

    pub fn text(&mut self, key: &str) -> Result<String, SchemaError> {
        Ok(self.message(key)?.unwrap_or_default())
    }

    pub fn ty(&mut self, key: &str) -> Result<Option<Type>, SchemaError> {
        let Some(json) = self.take(key) else {
            return Ok(None);
        };
        match Type::parse(json.to_string().as_bytes()) {
            Some(ty) if ty.depth() <= MAX_TYPE_DEPTH => Ok(Some(ty)),
            Some(_) => Err(self.error(format!("`{key}` is nested more than {MAX_TYPE_DEPTH} deep"))),
            None => Err(self.error(format!(
                r#"`{key}` must be a type in Terraform's JSON form, such as "string" or ["list","number"]"#
            ))),
        }
    }

    pub fn value(&mut self, key: &str, ty: &Type) -> Result<Option<Value>, SchemaError> {
        let read = self
            .take(key)
            .map(|json| conform(json::decode_untyped(json.to_string().as_bytes())?, ty))
            .transpose();
        read.map_err(|error| self.error(format!("in `{key}`, {error}")))
    }

    pub fn values(&mut self, key: &str, ty: &Type) -> Result<Vec<Value>, SchemaError> {
        let items: Vec<Json> = self.or_default(key)?;
        let read = items
            .into_iter()
            .map(|json| conform(json::decode_untyped(json.to_string().as_bytes())?, ty));
        read.collect::<Result<_, _>>()
            .map_err(|error| self.error(format!("in `{key}`, {error}")))
    }

    pub fn number(&mut self, key: &str) -> Result<Option<Number>, SchemaError> {
        Ok(match self.value(key, &Type::Number)? {
            Some(Value::Number(number)) => Some(number),
            _ => None,
        })
    }

    fn read<T>(
        &self,
        place: &str,
        json: Json,
        parse: impl FnOnce(&mut Object) -> Result<T, SchemaError>,
    ) -> Result<T, SchemaError> {
        let mut object = Object::new(format!("{}.{place}", self.place), json)?;
        let parsed = parse(&mut object)?;
        object.finish()?;
        Ok(parsed)
    }

    pub fn child<T>(
        &mut self,
        key: &str,
        parse: impl FnOnce(&mut Object) -> Result<T, SchemaError>,
    ) -> Result<Option<T>, SchemaError> {
        self.take(key)
            .map(|json| self.read(key, json, parse))
            .transpose()
    }

    pub fn list<T>(
        &mut self,
        key: &str,
        parse: impl Fn(&mut Object) -> Result<T, SchemaError>,
    ) -> Result<Vec<T>, SchemaError> {
        let items: Vec<Json> = self.or_default(key)?;
        let items = items.into_iter().enumerate();
        items
            .map(|(index, json)| self.read(&format!("{key}[{index}]"), json, &parse))
            .collect()
    }

    pub fn map<T>(
        &mut self,
        key: &str,
        names: Name,
        parse: impl Fn(&str, &mut Object) -> Result<T, SchemaError>,
    ) -> Result<BTreeMap<String, T>, SchemaError> {
        let Some(json) = self.take(key) else {
            return Ok(BTreeMap::new());
        };
        let entries = Object::new(format!("{}.{key}", self.place), json)?.fields;
        let parsed = entries.into_iter().map(|(name, json)| {
            names
                .check(&name)
                .map_err(|problem| self.error(format!("in `{key}`, {problem}")))?;
            let item = self.read(&format!("{key}.{name}"), json, |object| {
                parse(&name, object)
            })?;
            Ok((name, item))
        });
        parsed.collect()
    }

    pub fn finish(self) -> Result<(), SchemaError> {
        match self.fields.keys().next() {
            Some(key) => Err(self.error(format!(
                "the key {} is misspelt, out of place, or from a newer tfwasm",
                quoted(key)
            ))),
            None => Ok(()),
        }
    }
}

//! Terraform's types, and their JSON form.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value as Json, json};

use crate::nfc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    String,
    Number,
    Bool,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(BTreeMap<String, Type>),
}

impl Type {
    pub fn parse(text: &[u8]) -> Option<Self> {
        Self::from_json(&serde_json::from_slice(text).ok()?)
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        let boxed = |json| Self::from_json(json).map(Box::new);
        let parts = match json {
            Json::Array(parts) => parts.as_slice(),
            other => std::slice::from_ref(other),
        };
        Some(
            match (parts.first()?.as_str()?, &parts[1..], json.is_string()) {
                ("string", _, true) => Self::String,
                ("number", _, true) => Self::Number,
                ("bool", _, true) => Self::Bool,
                ("dynamic", _, true) => Self::Dynamic,
                ("list", [element], _) => Self::List(boxed(element)?),
                ("set", [element], _) => Self::Set(boxed(element)?),
                ("map", [element], _) => Self::Map(boxed(element)?),
                ("tuple", [Json::Array(items)], _) => {
                    Self::Tuple(items.iter().map(Self::from_json).collect::<Option<_>>()?)
                }
                ("object", [Json::Object(fields)], _) => Self::Object(
                    fields
                        .iter()
                        .map(|(name, ty)| Some((nfc(name.clone()), Self::from_json(ty)?)))
                        .collect::<Option<_>>()?,
                ),
                _ => return None,
            },
        )
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                json!([self.name(), element.to_json()])
            }
            Self::Tuple(items) => {
                json!(["tuple", items.iter().map(Self::to_json).collect::<Json>()])
            }
            Self::Object(fields) => {
                let fields = fields.iter().map(|(name, ty)| (name.clone(), ty.to_json()));
                json!(["object", fields.collect::<Json>()])
            }
            _ => json!(self.name()),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Number => "number",
            Self::Bool => "bool",
            Self::Dynamic => "dynamic",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Map(_) => "map",
            Self::Tuple(_) => "tuple",
            Self::Object(_) => "object",
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(_))
    }

    fn children(&self) -> Vec<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => vec![element],
            Self::Tuple(items) => items.iter().collect(),
            Self::Object(fields) => fields.values().collect(),
            _ => Vec::new(),
        }
    }

    pub fn has_dynamic(&self) -> bool {
        *self == Self::Dynamic || self.children().into_iter().any(Self::has_dynamic)
    }

    /// A measure of the work in walking or copying this type.
    pub(crate) fn size(&self) -> usize {
        let names = match self {
            Self::Object(fields) => fields.keys().map(|name| name.len() / 8).sum(),
            _ => 0,
        };
        1 + names + self.children().into_iter().map(Self::size).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self
            .children()
            .into_iter()
            .map(Self::depth)
            .max()
            .unwrap_or(0)
    }

    /// Whether `other` is this type, with anything in the place of `dynamic`.
    pub fn admits(&self, other: &Type) -> bool {
        let same_shape = match (self, other) {
            (Self::Dynamic, _) => return true,
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len(),
            (Self::Object(a), Self::Object(b)) => a.keys().eq(b.keys()),
            _ => self.name() == other.name(),
        };
        let mut pairs = self.children().into_iter().zip(other.children());
        same_shape && pairs.all(|(mine, theirs)| mine.admits(theirs))
    }
}

/// A short form for messages, such as `list of string`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                write!(f, "{} of {element}", self.name())
            }
            _ => f.write_str(self.name()),
        }
    }
}

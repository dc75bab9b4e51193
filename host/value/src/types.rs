//! Terraform's types, and their JSON form.

use std::fmt;

use ecow::EcoVec;
use serde::{Serialize, Serializer};

use crate::{Map, Value, json, nfc};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    String,
    Number,
    Bool,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(EcoVec<Type>),
    Object(Map<Type>),
}

impl Type {
    pub fn parse(text: &[u8]) -> Option<Self> {
        Self::from_json(&json::decode_untyped(text).ok()?)
    }

    pub(crate) fn from_json(json: &Value) -> Option<Self> {
        let boxed = |json| Self::from_json(json).map(Box::new);
        let (name, parts) = match json.elements() {
            [name, parts @ ..] if !parts.is_empty() => (name, parts),
            _ => (json, &[][..]),
        };
        Some(match (name.as_str()?, parts) {
            ("string", []) => Self::String,
            ("number", []) => Self::Number,
            ("bool", []) => Self::Bool,
            ("dynamic", []) => Self::Dynamic,
            ("list", [element]) => Self::List(boxed(element)?),
            ("set", [element]) => Self::Set(boxed(element)?),
            ("map", [element]) => Self::Map(boxed(element)?),
            ("tuple", [Value::List(items)]) => {
                let mut types = EcoVec::with_capacity(items.len());
                for item in items {
                    push_shared(&mut types, Self::from_json(item)?);
                }
                Self::Tuple(types)
            }
            ("object", [Value::Map(fields)]) => {
                let field = |(name, ty)| Some((nfc(name), Self::from_json(ty)?));
                Self::Object(fields.iter().map(field).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("each key of a type is a string")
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

/// The elements of a long tuple mostly have one type, which is then held once.
pub(crate) fn push_shared<T: Clone + PartialEq>(all: &mut EcoVec<T>, item: T) {
    all.push(
        all.last()
            .filter(|last| **last == item)
            .cloned()
            .unwrap_or(item),
    );
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                (self.name(), element).serialize(out)
            }
            Self::Tuple(items) => (self.name(), items.as_slice()).serialize(out),
            Self::Object(fields) => (self.name(), fields).serialize(out),
            _ => self.name().serialize(out),
        }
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

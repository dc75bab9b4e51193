//! Terraform's values.

use crate::{Map, Number, Step, Type};

/// Clones share these, and a short text has no allocation, so a large value is cheap to hold and to copy.
pub type Text = ecow::EcoString;
pub type Items = ecow::EcoVec<Value>;
pub type Attributes = Map<Value>;

/// A value, whose type is kept beside it in a schema.
///
/// Refinements of unknowns are dropped on the way in. A plan then promises nothing about an
/// unknown but its type, so no later value can break a refinement.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    #[default]
    Null,
    Unknown,
    Bool(bool),
    Number(Number),
    String(Text),
    /// A list or a tuple.
    List(Items),
    /// Sorted and free of duplicates, so that `==` compares by value. Build it with [`Value::set`].
    Set(Items),
    /// A map or an object.
    Map(Attributes),
    /// A value with its own type, where the schema says `dynamic`.
    Dynamic(Box<(Type, Value)>),
}

const _: () = assert!(size_of::<Value>() <= 24);

static NULL: Value = Value::Null;

impl Value {
    /// Elements that hold unknowns may yet differ, so they are never merged.
    pub fn set(elements: impl IntoIterator<Item = Value>) -> Self {
        let mut elements = Vec::from_iter(elements);
        elements.sort();
        elements.dedup_by(|a, b| a == b && a.is_known());
        Self::Set(elements.into())
    }

    pub fn list(elements: impl IntoIterator<Item = Value>) -> Self {
        Self::List(Vec::from_iter(elements).into())
    }

    pub fn dynamic(ty: Type, value: Value) -> Self {
        match ty {
            Type::Dynamic => value,
            ty => Self::Dynamic(Box::new((ty, value))),
        }
    }

    pub fn object<K: Into<Text>>(fields: impl IntoIterator<Item = (K, Value)>) -> Self {
        Self::Map(fields.into_iter().collect())
    }

    /// The value without its dynamic type.
    pub fn bare(&self) -> &Value {
        match self {
            Self::Dynamic(typed) => typed.1.bare(),
            other => other,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.bare(), Self::Null)
    }

    /// Whether the value as a whole is unknown.
    pub fn is_unknown(&self) -> bool {
        matches!(self.bare(), Self::Unknown)
    }

    /// Whether there is no unknown at any depth.
    pub fn is_known(&self) -> bool {
        match self.bare() {
            Self::Unknown => false,
            Self::List(items) | Self::Set(items) => items.iter().all(Self::is_known),
            Self::Map(fields) => fields.values().all(Self::is_known),
            _ => true,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self.bare() {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Attributes> {
        match self.bare() {
            Self::Map(fields) => Some(fields),
            _ => None,
        }
    }

    /// The elements of a list, tuple or set; otherwise none.
    pub fn elements(&self) -> &[Value] {
        match self.bare() {
            Self::List(items) | Self::Set(items) => items,
            _ => &[],
        }
    }

    /// An attribute or map element; null where there is none.
    pub fn get(&self, name: &str) -> &Value {
        self.as_map().and_then(|map| map.get(name)).unwrap_or(&NULL)
    }

    /// Sets an attribute of an object. Any other value has none, and stays as it is.
    pub fn put(&mut self, name: &str, value: Value) {
        if let Self::Map(fields) = self {
            fields.insert(name, value);
        }
    }

    /// What lies at a path. Everything below an unknown is unknown; a set has no paths into it.
    pub fn at(&self, steps: &[Step]) -> Option<&Value> {
        let Some((step, rest)) = steps.split_first() else {
            return Some(self);
        };
        match (self.bare(), step) {
            (unknown @ Self::Unknown, _) => Some(unknown),
            (Self::Map(fields), Step::Attribute(name) | Step::Key(name)) => {
                fields.get(name)?.at(rest)
            }
            (Self::List(items), Step::Index(index)) => items.get(*index)?.at(rest),
            _ => None,
        }
    }

    /// Gives up a new value for this one if they are equal, so that no second copy stays in memory.
    pub fn or_changed(&self, new: Self) -> Self {
        if new == *self { self.clone() } else { new }
    }

    /// What this is, for messages, which must not show the value itself.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Unknown => "an unknown",
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) | Self::Set(_) => "a sequence",
            Self::Map(_) => "a mapping",
            Self::Dynamic(_) => "a typed value",
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

//! A Terraform value of any type.

use crate::{Diagnostic, Number, Result, Typed};

/// Any Terraform value. As the type of a field, it means `dynamic`.
///
/// [`read`](Self::read) and [`get`](Self::get) turn it into Rust's types, and `into` turns them back.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// Not known until apply.
    Unknown,
    /// A bool.
    Bool(bool),
    /// A number.
    Number(Number),
    /// A string.
    Text(String),
    /// A list, a set or a tuple.
    Sequence(Vec<Value>),
    /// A map or an object.
    Mapping(Vec<(String, Value)>),
    /// A dynamic value with its exact type, in Terraform's JSON form such as `["list","string"]`.
    Typed(String, Box<Value>),
}

impl Value {
    /// An empty mapping, to fill through [`with`](Self::with).
    pub const fn mapping() -> Self {
        Self::Mapping(Vec::new())
    }

    /// This value as a `T`.
    pub fn read<T: Typed>(&self) -> Result<T> {
        T::from_value(self)
    }

    /// The attribute `name` as a `T`. One that is absent counts as null.
    pub fn get<T: Typed>(&self, name: &str) -> Result<T> {
        T::from_value(self.field(name)).map_err(|error| error.within(name))
    }

    /// The attribute `name`: null if it is absent, and unknown if this value is.
    pub fn field(&self, name: &str) -> &Self {
        match self.bare() {
            Self::Mapping(entries) => entries
                .iter()
                .find(|(key, _)| key == name)
                .map_or(&Self::Null, |(_, value)| value),
            Self::Unknown => &Self::Unknown,
            _ => &Self::Null,
        }
    }

    /// Sets the attribute `name`. Anything but a mapping is first replaced by an empty one.
    pub fn set(&mut self, name: &str, value: impl Into<Self>) {
        self.insert(name, value.into());
    }

    /// Like [`set`](Self::set), for chaining.
    pub fn with(mut self, name: &str, value: impl Into<Self>) -> Self {
        self.insert(name, value.into());
        self
    }

    /// This value without the type that a dynamic one comes with.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Typed(_, value) => value.bare(),
            other => other,
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self.bare(), Self::Null)
    }

    /// Whether this is free of unknowns, at any depth.
    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Sequence(items) => items.iter().all(Self::is_known),
            Self::Mapping(entries) => entries.iter().all(|(_, value)| value.is_known()),
            Self::Typed(_, value) => value.is_known(),
            _ => true,
        }
    }

    /// Checks that this is a mapping. For [`object!`](crate::object).
    #[doc(hidden)]
    pub fn require_mapping(&self) -> Result<()> {
        match self.bare() {
            Self::Mapping(_) => Ok(()),
            other => Err(other.is_not("an object")),
        }
    }

    /// The error for finding this value in place of what is `expected`.
    pub(crate) fn is_not(&self, expected: &str) -> Diagnostic {
        match self {
            Self::Unknown => Diagnostic::unknown(),
            Self::Null => Diagnostic::invalid(&format!("{expected}, and not null")),
            _ => Diagnostic::invalid(expected),
        }
    }

    pub(crate) fn clear_unknowns(&mut self) {
        match self {
            Self::Unknown => *self = Self::Null,
            Self::Sequence(items) => items.iter_mut().for_each(Self::clear_unknowns),
            Self::Mapping(entries) => {
                for (_, value) in entries {
                    value.clear_unknowns();
                }
            }
            Self::Typed(_, value) => value.clear_unknowns(),
            _ => {}
        }
    }

    /// Sets each attribute that `other` has.
    pub(crate) fn merge(&mut self, other: Self) {
        if let Self::Mapping(entries) = other {
            for (name, value) in entries {
                self.insert(&name, value);
            }
        }
    }

    pub(crate) fn remove(&mut self, names: &[&str]) {
        if let Self::Mapping(entries) = self {
            entries.retain(|(name, _)| !names.contains(&name.as_str()));
        }
    }

    #[inline(never)]
    fn insert(&mut self, name: &str, value: Self) {
        let Self::Mapping(entries) = self else {
            *self = Self::Mapping(vec![(name.to_owned(), value)]);
            return;
        };
        match entries.iter_mut().find(|(key, _)| key == name) {
            Some((_, slot)) => *slot = value,
            None => entries.push((name.to_owned(), value)),
        }
    }
}

//! How Rust's types stand for Terraform's.

use std::collections::BTreeMap;
use std::ops::Deref;

use crate::{Attribute, Result, Value};

/// A Rust type that stands for a Terraform type.
///
/// | Rust | Terraform |
/// |---|---|
/// | `bool`, `String` | bool, string |
/// | any integer | a whole number within that integer's range |
/// | [`Number`](crate::Number), `f64` | a number, exact or rounded |
/// | `Vec<T>`, [`Set<T>`], `BTreeMap<String, T>` | list, set, map |
/// | `(A, B)`, up to four | tuple |
/// | a struct from [`object!`](crate::object) | nested attributes, a block or an object |
/// | [`Value`] | dynamic |
/// | `Option<T>` | `T`, optional or nullable |
pub trait Typed: Into<Value> {
    /// The schema of an attribute of this type.
    fn attribute() -> Attribute;

    /// Reads a value of this type.
    fn from_value(value: &Value) -> Result<Self>;
}

impl Typed for Value {
    fn attribute() -> Attribute {
        Attribute::of_type("dynamic".into())
    }

    fn from_value(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl Typed for bool {
    fn attribute() -> Attribute {
        Attribute::of_type("bool".into())
    }

    fn from_value(value: &Value) -> Result<Self> {
        match value.bare() {
            Value::Bool(flag) => Ok(*flag),
            other => Err(other.is_not("true or false")),
        }
    }
}

impl From<&str> for Value {
    #[inline(never)]
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Typed for String {
    fn attribute() -> Attribute {
        Attribute::of_type("string".into())
    }

    fn from_value(value: &Value) -> Result<Self> {
        match value.bare() {
            Value::Text(text) => Ok(text.clone()),
            other => Err(other.is_not("a string")),
        }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

impl<T: Typed> Typed for Option<T> {
    fn attribute() -> Attribute {
        T::attribute().optional()
    }

    fn from_value(value: &Value) -> Result<Self> {
        if value.is_null() {
            return Ok(None);
        }
        T::from_value(value).map(Some)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::Sequence(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl<T: Typed> Typed for Vec<T> {
    fn attribute() -> Attribute {
        T::attribute().collected("list")
    }

    fn from_value(value: &Value) -> Result<Self> {
        let items = items(value)?.iter().enumerate();
        items
            .map(|(index, item)| T::from_value(item).map_err(|error| error.within(index)))
            .collect()
    }
}

/// A Terraform set. It arrives sorted, and may be returned in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set<T>(pub Vec<T>);

impl<T> Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Into<Value>> From<Set<T>> for Value {
    fn from(set: Set<T>) -> Self {
        set.0.into()
    }
}

impl<T: Typed> Typed for Set<T> {
    fn attribute() -> Attribute {
        T::attribute().collected("set")
    }

    fn from_value(value: &Value) -> Result<Self> {
        let items = items(value)?.iter().map(T::from_value);
        items.collect::<Result<_>>().map(Self).map_err(|mut error| {
            // No path leads into a set.
            error.path.clear();
            error.detail.insert_str(0, "An element is at fault. ");
            error
        })
    }
}

impl<T: Into<Value>> From<BTreeMap<String, T>> for Value {
    fn from(map: BTreeMap<String, T>) -> Self {
        let entries = map.into_iter().map(|(key, item)| (key, item.into()));
        Self::Mapping(entries.collect())
    }
}

impl<T: Typed> Typed for BTreeMap<String, T> {
    fn attribute() -> Attribute {
        T::attribute().collected("map")
    }

    fn from_value(value: &Value) -> Result<Self> {
        let Value::Mapping(entries) = value.bare() else {
            return Err(value.bare().is_not("a map"));
        };
        let entry = |(key, item): &(String, Value)| {
            let item = T::from_value(item).map_err(|error| error.within(key.as_str()))?;
            Ok((key.clone(), item))
        };
        entries.iter().map(entry).collect()
    }
}

fn items(value: &Value) -> Result<&[Value]> {
    match value.bare() {
        Value::Sequence(items) => Ok(items),
        other => Err(other.is_not("a list, a set or a tuple")),
    }
}

macro_rules! tuple {
    ($length:literal: $($index:tt $item:ident),*) => {
        impl<$($item: Into<Value>),*> From<($($item,)*)> for Value {
            fn from(tuple: ($($item,)*)) -> Self {
                Self::Sequence(vec![$(tuple.$index.into()),*])
            }
        }

        impl<$($item: Typed),*> Typed for ($($item,)*) {
            fn attribute() -> Attribute {
                Attribute::of_type(("tuple", [$($item::attribute().into_type()),*]).into())
            }

            fn from_value(value: &Value) -> Result<Self> {
                let items = items(value)?;
                if items.len() != $length {
                    return Err(value.is_not(concat!("a tuple of length ", $length)));
                }
                Ok(($($item::from_value(&items[$index]).map_err(|error| error.within($index))?,)*))
            }
        }
    };
}

tuple!(1: 0 A);
tuple!(2: 0 A, 1 B);
tuple!(3: 0 A, 1 B, 2 C);
tuple!(4: 0 A, 1 B, 2 C, 3 D);

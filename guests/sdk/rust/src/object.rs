//! Structs that carry their own schema.

use crate::{Attributes, Typed};

/// A struct declared by [`object!`](crate::object).
pub trait Object: Typed {
    /// Its doc comment.
    const DOC: &'static str;
    /// The names of its fields, in order.
    const FIELDS: &'static [&'static str];

    /// The schema of each field.
    fn attributes() -> Attributes;
}

/// Declares structs that serve as arguments, results, parameters or nested values.
///
/// A field's type is anything [`Typed`], and its doc comment is its description. After `=` come
/// calls of [`Attribute`](crate::Attribute)'s methods. Each struct is `Clone`, `Debug` and
/// `PartialEq`.
///
/// ```
/// tfwasm_sdk::object! {
///     /// A firewall.
///     struct Firewall {
///         name: String = min_length(1),
///         r#type: String = default("inbound").one_of(["inbound", "outbound"]),
///         rule: Vec<Rule> = block().update_in_place(),
///     }
///
///     struct Rule {
///         /// Leave it out to match every port.
///         port: Option<u16>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! object {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis struct $name:ident {$(
            $(#[doc = $field_doc:literal])*
            $field_visibility:vis $field:ident: $type:ty
            $(= $($method:ident($($argument:expr),* $(,)?)).+)?
        ),* $(,)?}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {$(
            $(#[doc = $field_doc])*
            $field_visibility $field: $type,
        )*}

        impl $crate::Object for $name {
            const DOC: &'static str = concat!($($doc, "\n"),*);
            const FIELDS: &'static [&'static str] = &[$($crate::field_name!($field)),*];

            fn attributes() -> $crate::Attributes {
                $crate::Attributes::default()$(.with(
                    $crate::field_name!($field),
                    <$type as $crate::Typed>::attribute()
                        .documented(concat!($($field_doc, "\n"),*))
                        $($(.$method($($argument),*))+)?,
                ))*
            }
        }

        impl $crate::Typed for $name {
            fn attribute() -> $crate::Attribute {
                <Self as $crate::Object>::attributes().into()
            }

            fn from_value(value: &$crate::Value) -> $crate::Result<Self> {
                value.require_mapping()?;
                Ok(Self {$($field: value.get($crate::field_name!($field))?,)*})
            }
        }

        impl From<$name> for $crate::Value {
            fn from($name {$($field),*}: $name) -> Self {
                Self::mapping()$(.with($crate::field_name!($field), $field))*
            }
        }
    )*};
}

/// A field's name, without the `r#` that a keyword needs.
#[doc(hidden)]
#[macro_export]
macro_rules! field_name {
    ($field:ident) => {
        const {
            let name = stringify!($field);
            match name.as_bytes() {
                [b'r', b'#', ..] => name.split_at(2).1,
                _ => name,
            }
        }
    };
}

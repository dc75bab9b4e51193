//! Terraform's types, values and schemas, with their MessagePack and JSON forms.

mod conform;
mod consistent;
pub mod flat;
pub mod hcl;
pub mod json;
mod map;
pub mod msgpack;
mod normal_form;
mod number;
mod path;
pub mod schema;
mod storable;
pub mod terms;
mod text;
mod types;
mod value;
pub mod walk;

pub use conform::{conform, convert};
pub use consistent::{check_consistent, composed};
pub use map::Map;
pub use normal_form::{nfc, nfc_of_unicode_18};
pub use number::{Number, NumberError};
pub use path::{Path, Step, ValueError};
pub use storable::{check_carried, check_comparable, check_storable};
pub use text::{printable, quoted};
pub use types::Type;
pub use value::{Attributes, Items, Text, Value};

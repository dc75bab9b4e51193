//! Terraform's types, values and schemas, with their MessagePack and JSON forms.

mod conform;
pub mod flat;
pub mod json;
pub mod msgpack;
mod number;
mod path;
pub mod schema;
mod text;
mod types;
mod value;

pub use conform::{conform, convert};
pub use number::{Number, NumberError};
pub use path::{Path, Step, ValueError};
pub use text::{nfc, printable, quoted};
pub use types::Type;
pub use value::{Attributes, Value};

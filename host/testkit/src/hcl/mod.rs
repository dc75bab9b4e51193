//! The part of HCL that has only literal values.

mod mask;
mod read;
mod write;

pub use read::SyntaxError;
pub(crate) use read::{Source, parse_value};
pub(crate) use tfwasm_value::hcl::{literal as show, quote};
pub(crate) use write::Expr;

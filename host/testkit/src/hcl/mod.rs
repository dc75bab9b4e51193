//! The part of HCL that has only literal values.

mod read;
mod write;

pub use read::SyntaxError;
pub(crate) use read::{Source, parse_value};
pub(crate) use write::{Expr, quote, show};

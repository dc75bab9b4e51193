//! Write a tfwasm guest in Rust.

mod stream;

pub use stream::Stream;

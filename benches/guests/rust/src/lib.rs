//! The bench guest in Rust.
#![cfg(target_family = "wasm")]

mod work;

use tfwasm_sdk::{Function, Guest, export, object};

object! {
    struct Size {
        n: u16 = examples([1]),
    }
}

const WORK: Function<Size, String> = Function::new("work", |size: Size, _| Ok(work::work(size.n)));

export!(Guest::new("bench", "0.1.0").functions(&[&WORK]));

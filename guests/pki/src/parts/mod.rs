//! What several types use.

pub mod chain;
pub mod constraints;
pub mod names;
pub mod pem;
pub mod private_key;
pub mod public_key;
pub mod renewal;
pub mod signed;

use tfwasm_sdk::{Diagnostic, Result, Value};

use self::chain::Chain;
use self::public_key::PublicKey;

/// A throwaway CA, from which `tfwasm test` makes configurations.
pub const EXAMPLE_KEY: &str = include_str!("../../samples/key.pem");
pub const EXAMPLE_PUBLIC_KEY: &str = include_str!("../../samples/public.pem");
pub const EXAMPLE_CA: &str = include_str!("../../samples/ca.pem");

/// What is wrong with a text, as the rest of a sentence that starts with "It". It never quotes a key.
pub type Flaw = String;

pub fn refuse(argument: &str) -> impl Fn(Flaw) -> Diagnostic {
    move |flaw| {
        Diagnostic::new(
            format!("Invalid value for `{argument}`"),
            format!("It {flaw}"),
        )
        .at(argument)
    }
}

/// An unknown puts off only the checks that need it.
pub fn if_known<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_unknown() => Ok(None),
        other => other.map(Some),
    }
}

/// Another layout of the same key or certificates, or another unit of time, signs nothing.
pub fn normalize(argument: &str, value: Value) -> Result<Value> {
    let text: String = value.read()?;
    let form = match argument {
        "public_key" => PublicKey::read(&text).and_then(|it| it.pem()).ok(),
        "issuer" | "chain" => Chain::read(&text).map(|it| it.pem()).ok(),
        _ => tfwasm_calendar::Period::parse(argument, &text)
            .map(|it| format!("{it:?}"))
            .ok(),
    };
    Ok(form.map_or(value, Value::from))
}

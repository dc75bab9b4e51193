//! How much a configuration may ask for.

use tfwasm_sdk::{Diagnostic, Result, Value};

/// The most characters, bytes or elements of a new result. The host enforces it while planning.
pub const LIMIT: u64 = 100_000;

/// No provider could have sent Terraform a result of this size: gRPC ends at 256 MiB.
pub const NEVER_CREATED: u64 = 1 << 28;

const RESULT_BYTES: u64 = 60 << 20;

/// Refuses, already in validation, a size that no existing resource can have.
pub fn refuse_absurd(config: &Value, argument: &str, limit: u64) -> Result<()> {
    match config.get::<i64>(argument) {
        Ok(size) if size > NEVER_CREATED as i64 => Err(Diagnostic::new(
            format!("`{argument}` is too large"),
            format!("The upper limit is {limit}. Choose a smaller `{argument}`."),
        )
        .at(argument)),
        _ => Ok(()),
    }
}

/// Refuses a result that repeats `argument` until it would no longer fit in memory.
pub fn refuse_huge_result(bytes: u64, argument: &str) -> Result<()> {
    if bytes <= RESULT_BYTES {
        return Ok(());
    }
    Err(Diagnostic::new(
        "The result would be too large",
        format!(
            "It repeats the text of `{argument}` so often that it could pass the limit of 60 MiB. \
             Shorten that text, or ask for fewer repeats."
        ),
    )
    .at(argument))
}

/// A size as a `usize`, which is 32 bits wide here. Sums of a few of them do not overflow.
pub fn clamp(size: i64) -> usize {
    size.clamp(0, NEVER_CREATED as i64) as usize
}

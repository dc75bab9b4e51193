//! ULIDs: identifiers of 26 characters that sort by the time of their making.

use tfwasm_sdk::{Context, Diagnostic, Guest, Resource, Result, Value, export, object};

/// Crockford's base 32, which leaves out I, L, O and U.
const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const RANDOM_BITS: u32 = 80;

object! {
    /// A ULID: 48 bits of time, then 80 random bits.
    struct Arguments {
        /// Whether to write it in lowercase, as DNS names need. A change keeps the ULID.
        lowercase: bool = default(false).update_in_place(),
    }

    struct Ulid {
        /// The ULID.
        result: String = follows(),
        /// When it was made, in milliseconds since 1970.
        unix_ms: u64,
    }
}

const ULID: Resource<Arguments, Ulid> = Resource::new("ulid_id", generate)
    .keepers()
    .import(
        import,
        "The id is the ULID.",
        &["01ARZ3NDEKTSV4RRFFQ69G5FAV"],
    )
    .example("resource \"ulid_id\" \"release\" {}\n");

export!(Guest::new("ulid", env!("CARGO_PKG_VERSION")).resources(&[&ULID]));

fn generate(arguments: Arguments, context: &mut Context) -> Result<Ulid> {
    if let Some(stored) = context.prior().get::<Option<String>>("result")? {
        return Ok(spell(parse(&stored)?, arguments.lowercase));
    }
    // Only a plan that has no seed yet has no time, and the host discards its results.
    let time = u128::from(context.unix_ms().unwrap_or_default());
    let mut random = [0; 16];
    context.stream("result").fill(&mut random[6..]);
    let bits = time << RANDOM_BITS | u128::from_be_bytes(random);
    Ok(spell(bits, arguments.lowercase))
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    let lowercase = id != id.to_ascii_uppercase();
    Ok(Value::from(spell(parse(id)?, lowercase)).with("lowercase", lowercase))
}

fn spell(bits: u128, lowercase: bool) -> Ulid {
    let digit = |place: u32| ALPHABET.as_bytes()[(bits >> (5 * place)) as usize % 32];
    let mut result: String = (0..26).rev().map(digit).map(char::from).collect();
    if lowercase {
        result.make_ascii_lowercase();
    }
    let unix_ms = (bits >> RANDOM_BITS) as u64;
    Ulid { result, unix_ms }
}

fn parse(text: &str) -> Result<u128> {
    let bits = text.chars().try_fold(0_u128, |bits, character| {
        let digit = ALPHABET.find(character.to_ascii_uppercase())?;
        Some(bits.checked_mul(32)? + digit as u128)
    });
    bits.filter(|_| text.len() == 26).ok_or_else(|| {
        let detail =
            "A ULID has 26 digits or letters other than I, L, O and U, and starts with 0 to 7.";
        Diagnostic::new("This is not a ULID", detail)
    })
}

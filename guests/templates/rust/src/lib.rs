//! The __NAME__ guest. Build it with `tfwasm build`, and check it with `tfwasm test`.

use tfwasm_sdk::{Context, Guest, Resource, Result, export, object};

const NAME: &str = "__NAME__";
const EXAMPLE_TYPE: &str = "__NAME___example";
const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";

object! {
    /// A random string of lowercase letters and digits.
    struct Arguments {
        /// How many characters.
        length: u32 = default(8).min(1).max(64),
    }

    struct Results {
        /// The string.
        result: String,
    }
}

fn generate(arguments: Arguments, context: &mut Context) -> Result<Results> {
    let stream = context.stream("result");
    let characters = (0..arguments.length).map(|_| char::from(*stream.choice(ALPHABET)));
    let result = characters.collect();
    Ok(Results { result })
}

const EXAMPLE: Resource<Arguments, Results> =
    Resource::new(EXAMPLE_TYPE, generate).seed().keepers();

export!(Guest::new(NAME, env!("CARGO_PKG_VERSION")).resources(&[&EXAMPLE]));

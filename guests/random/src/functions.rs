//! The provider functions. Each is a view of a data source, so the host answers it.

use tfwasm_sdk::{Function, Value, object};

object! {
    /// Returns the `hex` of the resource `random_id` with the same seed and arguments.
    pub struct Id {
        /// Any text but the empty one.
        seed: String = examples(["logs"]),
        /// The number of random bytes.
        byte_length: i64 = examples([4, 8]),
        /// At most one object with other arguments of `random_id`, such as `prefix`.
        options: Vec<Value>,
    }

    /// Returns the `result` of the resource `random_integer` with the same seed and range.
    pub struct Integer {
        /// Any text but the empty one.
        seed: String = examples(["db"]),
        /// The smallest possible result.
        min: i64 = examples([0, -10]),
        /// The largest possible result.
        max: i64 = examples([59, 1000]),
    }

    /// Returns the name of the resource `random_pet` with the same seed and arguments.
    pub struct Pet {
        /// Any text but the empty one.
        seed: String = examples(["web"]),
        /// At most one object with other arguments of `random_pet`, such as `length` or `ordinal`.
        options: Vec<Value>,
    }

    /// Returns the `result` of the resource `random_shuffle` with the same seed and list.
    pub struct Shuffle {
        /// Any text but the empty one.
        seed: String = examples(["zones"]),
        /// The strings to shuffle.
        input: Vec<Option<String>> = examples([["a", "b", "c"]]),
    }

    /// Returns the `result` of the resource `random_string` with the same seed and arguments. Anyone
    /// who knows the seed can work it out, so it is no secret.
    pub struct Text {
        /// Any text but the empty one.
        seed: String = examples(["storage"]),
        /// The number of characters.
        length: i64 = examples([8, 16]),
        /// At most one object with other arguments of `random_string`, such as `special`.
        options: Vec<Value>,
    }

    /// Returns the `result` of the resource `random_uuid` with the same seed.
    pub struct Uuid {
        /// Any text but the empty one.
        seed: String = examples(["reader"]),
    }
}

pub const ID: Function<Id, String> = Function::view("id", "random_id", "hex")
    .variadic()
    .summary("The bytes of a seed, in hexadecimal")
    .example(
        r#"output "bucket" {
  value = provider::random::id("logs/production", 8, { prefix = "logs-" })
}
"#,
    );

pub const INTEGER: Function<Integer, i64> = Function::view("integer", "random_integer", "result")
    .summary("The whole number of a seed, within a range")
    .example(
        r#"output "backup_minute" {
  value = provider::random::integer("db/production", 0, 59)
}
"#,
    );

pub const PET: Function<Pet, String> = Function::view("pet", "random_pet", "id")
    .variadic()
    .summary("The pet name of a seed")
    .example(
        r#"output "servers" {
  value = [for n in range(3) : provider::random::pet("web/production", { ordinal = n })]
}
"#,
    );

pub const SHUFFLE: Function<Shuffle, Vec<Option<String>>> =
    Function::view("shuffle", "random_shuffle", "result")
        .summary("A list in the order of a seed")
        .example(
            r#"output "on_call" {
  value = provider::random::shuffle("first quarter", ["platform", "storage", "network"])
}
"#,
        );

pub const STRING: Function<Text, String> = Function::view("string", "random_string", "result")
    .variadic()
    .summary("The string of a seed")
    .example(
        r#"output "suffix" {
  value = provider::random::string("storage/production", 8, { special = false })
}
"#,
    );

pub const UUID: Function<Uuid, String> = Function::view("uuid", "random_uuid", "result")
    .summary("The version 4 UUID of a seed")
    .example(
        r#"output "role" {
  value = provider::random::uuid("roles/reader")
}
"#,
    );

//! The guest that replaces hashicorp/random. Each type has a file, and `parts` holds what they use.

mod allocation;
mod assignment;
mod bytes;
mod functions;
mod id;
mod integer;
mod parts;
mod passphrase;
mod password;
mod password_hash;
mod pet;
mod policy;
mod rotation;
mod shuffle;
mod string;
pub mod text;
mod uuid;

use tfwasm_sdk::{Guest, export};

const DESCRIPTION: &str = "Random names, numbers, passwords and orders, which stay the same until \
    you ask for new ones. It has every resource of hashicorp/random, and takes over its states.\n\n\
    Give a resource a `seed` and its result is known in the plan, so it can drive `for_each` and \
    `count`. Change one of its `keepers` to draw a new result.";

export!(
    Guest::new("random", env!("CARGO_PKG_VERSION"))
        .description(DESCRIPTION)
        // For the costliest password hashes, and the largest assignments.
        .limits(&[("fuel", 25_000_000_000)])
        .resources(&[
            &allocation::RESOURCE,
            &assignment::RESOURCE,
            &bytes::RESOURCE,
            &id::RESOURCE,
            &integer::RESOURCE,
            &passphrase::RESOURCE,
            &password::RESOURCE,
            &password_hash::RESOURCE,
            &pet::RESOURCE,
            &rotation::RESOURCE,
            &shuffle::RESOURCE,
            &string::RESOURCE,
            &uuid::RESOURCE,
            &uuid::VERSION_4,
            &uuid::VERSION_7,
        ])
        .data_sources(&[
            &id::DATA_SOURCE,
            &integer::DATA_SOURCE,
            &pet::DATA_SOURCE,
            &shuffle::DATA_SOURCE,
            &string::DATA_SOURCE,
            &uuid::DATA_SOURCE,
        ])
        .ephemeral_resources(&[
            &bytes::EPHEMERAL,
            &passphrase::EPHEMERAL,
            &password::EPHEMERAL,
        ])
        .functions(&[
            &functions::ID,
            &functions::INTEGER,
            &password_hash::FUNCTION,
            &functions::PET,
            &functions::SHUFFLE,
            &functions::STRING,
            &functions::UUID,
        ])
        .silent_panics()
);

//! `random_uuid`, `random_uuid4` and `random_uuid7`

use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Stored, Value, Verdict, object};

use crate::parts::adoption::bad_id;

object! {
    pub struct NoArguments {}

    pub struct Uuid {
        /// The UUID, in lowercase and with hyphens.
        result: String,
        /// The same as `result`.
        id: String,
    }
}

const IMPORT: &str =
    "The id is the UUID: with or without hyphens, in braces, or after `urn:uuid:`.";

pub const RESOURCE: Resource<NoArguments, Uuid> = Resource::new("random_uuid", generate_4)
    .description(
        "A random UUID. New ones are of version 4 of RFC 9562. Those that hashicorp/random made \
         have no version, and are kept as they are.",
    )
    .seed()
    .keepers()
    .import(
        |id, _| Ok(spell(parse("random_uuid", id)?).into()),
        IMPORT,
        &["0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9"],
    )
    .adopt(|_, _| Ok(Verdict::Fits))
    .example(
        r#"resource "random_uuid" "deployment" {
  keepers = {
    release = "1.4.0"
  }
}
"#,
    );

pub const DATA_SOURCE: Resource<NoArguments, Uuid> = RESOURCE
    .description("The UUID that the resource `random_uuid` has with the same seed.")
    .example(
        r#"data "random_uuid" "role" {
  seed = "roles/reader"
}
"#,
    );

pub const VERSION_4: Resource<NoArguments, Uuid> = Resource::new("random_uuid4", generate_4)
    .description(
        "A UUID of version 4 of RFC 9562, with 122 random bits. A `moved` block can bring a \
         `random_uuid` here, with its value.",
    )
    .seed()
    .keepers()
    .import(
        |id, context| Ok(keep(parse("random_uuid4", id)?, 4, context)),
        IMPORT,
        &["3f2b8c1e-7a54-4d09-9b6e-1c2d3e4f5a6b"],
    )
    .adopt(|_, _| Ok(Verdict::Fits))
    .moves_from(&["random_uuid"])
    .upgrade(0, move_to_version_4)
    .example("resource \"random_uuid4\" \"tenant\" {}\n");

pub const VERSION_7: Resource<NoArguments, Uuid> = Resource::new("random_uuid7", generate_7)
    .description(
        "A UUID of version 7 of RFC 9562. It starts with the Unix time in milliseconds, so later \
         ones sort after earlier ones, and has 74 random bits. It takes no `seed`, since a time \
         cannot be derived from one.",
    )
    .keepers()
    .import(
        |id, context| Ok(keep(parse("random_uuid7", id)?, 7, context)),
        IMPORT,
        &["01900000-1234-7abc-8def-0123456789ab"],
    )
    .adopt(|_, _| Ok(Verdict::Fits))
    .example("resource \"random_uuid7\" \"event\" {}\n");

fn generate_4(_: NoArguments, context: &mut Context) -> Result<Uuid> {
    Ok(spell(stamp(draw(context), 4)))
}

fn generate_7(_: NoArguments, context: &mut Context) -> Result<Uuid> {
    let mut bytes = draw(context);
    // Only a plan that has no seed yet has no time, and its result is discarded.
    let unix_ms = context.unix_ms().unwrap_or_default();
    bytes[..6].copy_from_slice(&unix_ms.to_be_bytes()[2..]);
    Ok(spell(stamp(bytes, 7)))
}

fn draw(context: &mut Context) -> [u8; 16] {
    let mut bytes = [0; 16];
    context.stream("result").fill(&mut bytes);
    bytes
}

/// Sets the bits of the version and of the variant.
fn stamp(mut bytes: [u8; 16], version: u8) -> [u8; 16] {
    bytes[6] = bytes[6] & 0x0f | version << 4;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    bytes
}

fn spell(bytes: [u8; 16]) -> Uuid {
    let mut result = hex::encode(bytes);
    for position in [8, 13, 18, 23] {
        result.insert(position, '-');
    }
    let id = result.clone();
    Uuid { result, id }
}

fn parse(type_name: &str, id: &str) -> Result<[u8; 16]> {
    let id = id.to_ascii_lowercase();
    let braced = || id.strip_prefix('{')?.strip_suffix('}');
    let text = id.strip_prefix("urn:uuid:").or_else(braced).unwrap_or(&id);
    let mut bytes = [0; 16];
    match hex::decode_to_slice(text.replace('-', ""), &mut bytes) {
        Ok(()) if text.len() == 32 || text == spell(bytes).result => Ok(bytes),
        _ => Err(bad_id(
            type_name,
            "It must be a UUID: 32 hexadecimal digits, alone or in groups of 8-4-4-4-12.",
        )),
    }
}

fn keep(bytes: [u8; 16], version: u8, context: &mut Context) -> Value {
    if stamp(bytes, version) != bytes {
        context.warn(Diagnostic::new(
            format!("The UUID is not of version {version}"),
            "It is kept as it is. To get one of that version, apply with `-replace`.",
        ));
    }
    spell(bytes).into()
}

fn move_to_version_4(stored: Stored, context: &mut Context) -> Result<Value> {
    if stored.version > 0 {
        return Err(Diagnostic::new(
            "The state of random_uuid is too new",
            "A later provider wrote it. Move it with that provider, or with a newer tfwasm.",
        ));
    }
    let bytes = parse("random_uuid", &stored.state.get::<String>("result")?);
    // Only the warning is wanted: the stored text stays exactly as it is.
    keep(bytes.unwrap_or_default(), 4, context);
    Ok(stored.state)
}

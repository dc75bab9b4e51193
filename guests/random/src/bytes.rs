//! `random_bytes`

use base64::Engine;
use tfwasm_sdk::{Context, Resource, Result, Stored, Value, Verdict, object};

use crate::parts::adoption::{bad_id, rule};
use crate::parts::encoding::{BASE64, BASE64_URL, decode};
use crate::parts::sizes::{LIMIT, clamp, refuse_absurd};

object! {
    /// Random bytes for a key or another secret, in two kinds of base64 and in hexadecimal.
    ///
    /// The state holds them in the clear. `random_sealed_bytes` stores them encrypted, and the
    /// ephemeral `random_bytes` not at all. `random_id` suits bytes that are not secret.
    pub struct Bytes {
        /// The number of bytes.
        length: i64 = min(1).limit(LIMIT).examples([1, 32]),
    }

    pub struct Encodings {
        /// The bytes in standard base64, with padding.
        base64: String = sensitive(),
        /// The bytes in URL-safe base64, without padding.
        base64_url: String = sensitive().backfill(),
        /// The bytes in lowercase hexadecimal, two digits each.
        hex: String = sensitive(),
    }
}

const SHARED: Resource<Bytes, Encodings> = Resource::new("random_bytes", generate)
    .secret()
    .seed()
    .validate(|config, _| refuse_absurd(config, "length", LIMIT));

pub const RESOURCE: Resource<Bytes, Encodings> = SHARED
    .keepers()
    .seal()
    .import(
        import,
        "The id is the bytes in standard base64, with padding. Terraform prints ids, so put it in \
         an environment variable and give the id `tfwasm-env:NAME`. Unless the type is sealed, an `import` block still \
         puts the value in the plan file.",
        &["AAECAwQFBgcICQ=="],
    )
    .adopt(adopt)
    .upgrade(0, upgrade)
    .example(
        r#"resource "random_bytes" "signing_key" {
  length = 32
}
"#,
    );

pub const EPHEMERAL: Resource<Bytes, Encodings> = SHARED
    .description(
        "Random bytes that are in no state and no plan. They are new each time Terraform opens the \
         resource, unless it has a `seed`.",
    )
    .example(
        r#"ephemeral "random_bytes" "signing_key" {
  length = 32
}
"#,
    );

fn generate(Bytes { length }: Bytes, context: &mut Context) -> Result<Encodings> {
    let bytes = context.stream("result").bytes(clamp(length));
    Ok(encode(BASE64.encode(&bytes), &bytes))
}

fn encode(base64: String, bytes: &[u8]) -> Encodings {
    Encodings {
        base64,
        base64_url: BASE64_URL.encode(bytes),
        hex: hex::encode(bytes),
    }
}

/// The schema version stays that of hashicorp/random, so that a state can go back.
fn upgrade(stored: Stored, _: &mut Context) -> Result<Value> {
    let bytes = stored
        .state
        .get::<String>("hex")
        .ok()
        .and_then(|text| hex::decode(text).ok());
    Ok(stored
        .state
        .with("base64_url", bytes.map(|bytes| BASE64_URL.encode(bytes))))
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    let decoded = decode(&BASE64, id).filter(|(_, bytes)| !bytes.is_empty());
    let (base64, bytes) = decoded.ok_or_else(|| {
        let detail = "It must be at least one byte in standard base64, with padding.";
        bad_id("random_bytes", detail)
    })?;
    Ok(Value::from(encode(base64, &bytes)).with("length", bytes.len()))
}

fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let bytes = prior.get::<String>("hex")?.len() / 2;
    let fits = proposed.get::<i64>("length")? == bytes as i64;
    Ok(rule(fits, "it does not have `length` bytes"))
}

//! `random_id`

use base64::Engine;
use num_bigint::BigUint;
use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Value, Verdict, object};

use crate::parts::adoption::{bad_id, rule};
use crate::parts::encoding::{BASE64, BASE64_URL, decode};
use crate::parts::sizes::{LIMIT, clamp, refuse_absurd};
use crate::parts::token;

object! {
    /// Random bytes in four encodings, to make a name unique.
    ///
    /// With 8 bytes, two ids are as good as never equal. The results are not hidden, and anyone who
    /// knows the `seed` can work them out, so use `random_bytes` for a secret.
    pub struct Id {
        /// The number of random bytes.
        byte_length: i64 = min(0).limit(LIMIT).examples([4, 8]),
        /// Text to put in front of each encoding, as it is.
        prefix: Option<String> = empty_is_null().examples(["web-"]),
    }

    pub struct Encodings {
        /// The bytes in URL-safe base64, with neither padding nor the prefix.
        id: String,
        /// The prefix, then the bytes in URL-safe base64, without padding.
        b64_url: String,
        /// The prefix, then the bytes in standard base64, with padding.
        b64_std: String,
        /// The prefix, then the bytes in lowercase hexadecimal, two digits each.
        hex: String,
        /// The prefix, then the bytes as a big-endian decimal number, without leading zeros.
        dec: String,
    }
}

pub const RESOURCE: Resource<Id, Encodings> = Resource::new("random_id", generate)
    .seed()
    .keepers()
    .validate(validate)
    .plan(|plan, context| {
        token::warn_if_seeded(plan, context, "byte_length", 16, "random_bytes");
        Ok(())
    })
    .import(
        import,
        "The id is the bytes in URL-safe base64, without padding. A prefix and a comma may come \
         first.",
        &["q83vEjRWeJA", "db-,3q2-7w"],
    )
    .adopt(adopt)
    .example(
        r#"resource "random_id" "bucket" {
  byte_length = 8
  prefix      = "logs-"
}
"#,
    );

pub const DATA_SOURCE: Resource<Id, Encodings> = RESOURCE
    .description("The id that the resource `random_id` has with the same seed and arguments.")
    .example(
        r#"data "random_id" "bucket" {
  seed        = "logs/production"
  byte_length = 8
}
"#,
    );

fn generate(
    Id {
        byte_length,
        prefix,
    }: Id,
    context: &mut Context,
) -> Result<Encodings> {
    let bytes = context.stream("result").bytes(clamp(byte_length));
    Ok(encode(BASE64_URL.encode(&bytes), &bytes, prefix.as_deref()))
}

fn encode(id: String, bytes: &[u8], prefix: Option<&str>) -> Encodings {
    let prefixed = |text: &str| [prefix.unwrap_or_default(), text].concat();
    Encodings {
        b64_url: prefixed(&id),
        b64_std: prefixed(&BASE64.encode(bytes)),
        hex: prefixed(&hex::encode(bytes)),
        dec: prefixed(&BigUint::from_bytes_be(bytes).to_str_radix(10)),
        id,
    }
}

fn validate(config: &Value, context: &mut Context) -> Result<()> {
    if config.get::<i64>("byte_length")? == 0 {
        let detail = "With a `byte_length` of 0 nothing in it is random. Use at least 1.";
        context.warn(Diagnostic::new("The id is empty", detail).at("byte_length"));
    }
    refuse_absurd(config, "byte_length", LIMIT)
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    let (prefix, id) = id.rsplit_once(',').unwrap_or(("", id));
    let prefix = Some(prefix).filter(|prefix| !prefix.is_empty());
    let (id, bytes) = read(id)?;
    Ok(Value::from(encode(id, &bytes, prefix))
        .with("byte_length", bytes.len())
        .with("prefix", prefix))
}

/// Any prefix suits any bytes, so the encodings are restated with the configured one.
fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let (id, bytes) = read(&prior.get::<String>("id")?)?;
    if proposed.get::<i64>("byte_length")? != bytes.len() as i64 {
        return Ok(rule(false, "it does not have `byte_length` bytes"));
    }
    let prefix: Option<String> = proposed.get("prefix")?;
    Ok(Verdict::Restates(
        encode(id, &bytes, prefix.as_deref()).into(),
    ))
}

fn read(id: &str) -> Result<(String, Vec<u8>)> {
    decode(&BASE64_URL, id).ok_or_else(|| {
        let detail = "It must be `BYTES` or `PREFIX,BYTES`, with the bytes in URL-safe base64 and \
                      without padding, as in the attribute `id`.";
        bad_id("random_id", detail)
    })
}

//! What may never change: the derivation of a seed, and the format of private state.
//! The expected seeds come from a separate implementation of `docs/internals/architecture.md`.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Guest, PlanRequest, Private, PrivateError, Provider, Seed};
use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Value, json};

/// Has no results, so there is nothing for it to answer.
struct Silent(GuestSchema);

impl Guest for Silent {
    fn schema(&self) -> &GuestSchema {
        &self.0
    }

    fn ask(&self, _: &Request<'_>) -> Result<Answer, Fault> {
        Ok(Answer::default())
    }

    fn adopt(&self, _: &Adopt<'_>) -> Result<Verdict, Fault> {
        Ok(Verdict::Undecided)
    }

    fn interrupt(&self) {}
}

#[test]
fn a_configuration_derives_the_same_seed_for_ever() {
    let common = r#""seed":{"attribute":"seed"},"keepers":"keepers","attributes":{
        "seed":{"type":"string","optional":true},"keepers":{"type":["map","string"],"optional":true},
        "length":{"type":"number","default":8},"upper":{"type":"bool","default":true},
        "tags":{"type":["set","string"],"optional":true}}"#;
    let types = format!(r#""g_name":{{{common}}},"g_key":{{"secret":true,{common}}}"#);
    let schema = GuestSchema::parse(&format!(
        r#"{{"revision":3,"name":"g","version":"1.0.0","resources":{{{types}}}}}"#
    ));
    let provider = Provider::new(vec![Arc::new(Silent(schema.unwrap()))]).unwrap();
    let settings = [
        ("secret", "0123456789abcdef0123456789abcdef".into()),
        ("generate_at", "plan".into()),
    ];
    provider.configure(&Value::object(settings)).value.unwrap();

    for (type_name, config, seed) in [
        (
            "g_name",
            r#"{"seed":"a"}"#,
            "0d6d6c053a57f672c0621eea83e75b389d913827548e109880417a5785a86fcb",
        ),
        (
            "g_name",
            r#"{"seed":"a","length":9,"keepers":{"z":null}}"#,
            "0d6d6c053a57f672c0621eea83e75b389d913827548e109880417a5785a86fcb",
        ),
        (
            "g_name",
            r#"{"seed":"é","keepers":{"b":"2","a":""}}"#,
            "d311c4d411724cfca7be487af293807b5f7f252abe86213c3c478b29b2731f04",
        ),
        // Terraform leaves these two characters apart, and the derivation joins them.
        (
            "g_name",
            r#"{"seed":"\ud801\uddd2\u0307"}"#,
            "f3055c5bb0724ebcc691de25e4e56792e326c363b472981b836095c20fb4d870",
        ),
        (
            "g_key",
            r#"{"seed":"a"}"#,
            "1d7ed521f24cba19635a80c1a3fcdd821cd4d35097ff0fe10acbc5deab7451e2",
        ),
        (
            "g_key",
            r#"{"seed":"a","length":8,"upper":true}"#,
            "1d7ed521f24cba19635a80c1a3fcdd821cd4d35097ff0fe10acbc5deab7451e2",
        ),
        (
            "g_key",
            r#"{"seed":"a","length":9,"upper":false,"tags":["y","x"],"keepers":{"k":"v"}}"#,
            "7fa661a357af18f4077dcd78c6b789b39142a0c51a5071f4e30acc953a591c03",
        ),
    ] {
        let handle = provider.handle(Kind::Managed, type_name).unwrap();
        let request = PlanRequest {
            prior: &Value::Null,
            config: &json::decode(config.as_bytes(), &handle.schema().ty).unwrap(),
            prior_private: &[],
            planned_private: &[],
            cli_carries: false,
        };
        let private = Private::decode(&handle.plan(request).value.unwrap().private).unwrap();
        assert_eq!(
            hex::encode(private.seed().unwrap().bytes),
            seed,
            "{type_name} {config}"
        );
    }
}

fn wrapped(inner: &str) -> Vec<u8> {
    format!(r#"{{"tfwasm":"{}"}}"#, BASE64_STANDARD.encode(inner)).into_bytes()
}

#[test]
fn private_state_of_format_1_opens_whole() {
    let fields = r#"{"imported":true,"seed":{"bytes":"0707070707070707070707070707070707070707070707070707070707070707","unix_ms":1700000000000},"unrecorded":["special"],"version":1}"#;
    let private = Private::decode(&wrapped(fields)).unwrap();
    assert_eq!(
        private.seed(),
        Some(Seed {
            bytes: [7; 32],
            unix_ms: Some(1_700_000_000_000)
        })
    );
    assert_eq!(private.encode(), wrapped(&fields.replace(":1}", ":4}")));
}

#[test]
fn an_inventory_beside_the_data_moves_inside() {
    let inventory = r#"{"names":["result"],"version":0}"#;
    let stored = format!(
        r#"{{"tfwasm":"{}","tfwasm_inventory":"{}"}}"#,
        BASE64_STANDARD.encode(r#"{"imported":true,"refreshes":1,"version":2}"#),
        BASE64_STANDARD.encode(inventory),
    );
    let now = format!(r#"{{"imported":true,"inventory":{inventory},"refreshes":1,"version":4}}"#);
    let private = Private::decode(stored.as_bytes()).unwrap();
    assert_eq!(private.encode(), wrapped(&now));
}

#[test]
fn private_data_of_other_providers_holds_no_seed() {
    for foreign in ["", "null", "{}", r#"{"schema_version":"1"}"#] {
        assert_eq!(Private::decode(foreign.as_bytes()), Ok(Private::default()));
    }
}

#[test]
fn private_state_that_is_damaged_or_newer_is_refused() {
    assert_eq!(
        Private::decode(&wrapped(r#"{"version":5,"new":1}"#)),
        Err(PrivateError::Newer(5))
    );
    let inside = [
        "[]",
        "{}",
        r#"{"version":1,"seed":{"bytes":"07"}}"#,
        r#"{"version":1,"sed":null}"#,
    ];
    let outside = ["{", "[]", r#"{"tfwasm":1}"#, r#"{"tfwasm":"!"}"#];
    for bytes in inside
        .map(wrapped)
        .into_iter()
        .chain(outside.map(Vec::from))
    {
        assert!(
            matches!(Private::decode(&bytes), Err(PrivateError::Damaged(_))),
            "{bytes:?}"
        );
    }
}

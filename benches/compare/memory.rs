//! What large values cost the provider. Terraform takes many minutes over them, so this asks for the plan itself.

use std::fs;
use std::path::Path;

use tfwasm_server::proto::tfplugin6::provider_client::ProviderClient;
use tfwasm_server::proto::tfplugin6::{DynamicValue, plan_resource_change};
use tfwasm_value::{Value, msgpack};

use crate::guests::Built;
use crate::plugin::{Plugin, command};
use crate::table::{Table, Unit};

pub fn large_values(table: &mut Table) {
    let guest = Built::new("bench", "other", Some("benches/guests/large"));
    let (plugins, runtime) = (
        guest.install(),
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap(),
    );
    let plan = |element: &str, times: i64, maps: i64| {
        let map = |n: i64| {
            Value::object([
                ("a", (n / 1000).to_string().into()),
                ("b", (n % 1000).to_string().into()),
            ])
        };
        let config = Value::object([
            ("element", element.into()),
            ("times", times.into()),
            ("input", Value::list((0..maps).map(map))),
            ("result", Value::Null),
        ]);
        runtime.block_on(peak(&plugins, &config))
    };
    let mut rows = String::from("| In a plan | The provider's peak memory |\n|---|---|");
    for (what, element, times, maps) in [
        ("One number", "0", 1, 0),
        (
            "An answer of 100,000 objects `{\"a\":0}`",
            r#"{"a":0}"#,
            100_000,
            0,
        ),
        ("Of a million, in 8 MB of JSON", r#"{"a":0}"#, 1_000_000, 0),
        ("An argument of 50,000 maps of two strings", "0", 1, 50_000),
        ("Of 500,000, in 10 MB of JSON", "0", 1, 500_000),
    ] {
        let (bytes, is_accepted) = plan(element, times, maps);
        assert!(is_accepted, "{what}");
        rows += &format!("\n| {what} | {} |", Unit::Bytes.show(bytes));
    }
    // A refused answer counts too.
    for (element, mut times) in [
        ("0", 8_000_000),
        ("[[[[0]]]]", 1_600_000),
        (r#"{"a":{"a":{"a":{"a":0}}}}"#, 1_600_000),
    ] {
        let (mut most, mut is_accepted) = (0.0, false);
        while !is_accepted {
            times = times * 9 / 10;
            let bytes;
            (bytes, is_accepted) = plan(element, times, 0);
            most = f64::max(most, bytes);
        }
        rows += &format!(
            "\n| `{element}`, up to and past the `value` limit | {} |",
            Unit::Bytes.show(most)
        );
    }
    table.note(rows);
}

/// In bytes, and whether the values were within their limit.
async fn peak(plugins: &Path, config: &Value) -> (f64, bool) {
    let plugin = Plugin::start(command(plugins).env("TFWASM_LIMITS", "fuel=100_000_000_000"));
    let mut client =
        ProviderClient::new(plugin.channel(None)).max_decoding_message_size(usize::MAX);
    let wire = |value: &Value| {
        Some(DynamicValue {
            msgpack: msgpack::encode(value),
            json: Vec::new(),
        })
    };
    let request = plan_resource_change::Request {
        type_name: "bench_large".to_owned(),
        prior_state: wire(&Value::Null),
        config: wire(config),
        ..Default::default()
    };
    let said = client
        .plan_resource_change(request)
        .await
        .unwrap()
        .into_inner()
        .diagnostics;
    assert!(
        said.iter().all(|it| it.detail.contains("size of a value")),
        "{said:?}"
    );
    let status = fs::read_to_string(format!("/proc/{}/status", plugin.child.id())).unwrap();
    let kib = status
        .split("VmHWM:")
        .nth(1)
        .and_then(|it| it.split_whitespace().next());
    (
        kib.unwrap().parse::<f64>().unwrap() * 1024.0,
        said.is_empty(),
    )
}

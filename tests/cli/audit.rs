//! The files that `tfwasm audit` reads and refuses. `tests/e2e/audit.rs` has real ones.

use std::fs::File;

use serde_json::{Value, json};

use crate::fixtures::{Folder, assert_contains, assert_refused};
use crate::support::Run;

fn state(version: &str, mode: &str, attributes: Value, sensitive: &[&str]) -> String {
    let paths = Vec::from_iter(
        sensitive
            .iter()
            .map(|name| json!([{"type": "get_attr", "value": name}])),
    );
    let instance =
        json!({"index_key": "größe", "attributes": attributes, "sensitive_attributes": paths});
    let resource = json!({"mode": mode, "type": "cloud_db", "name": "a", "instances": [instance]});
    format!(
        "{:#}",
        json!({"version": 4, "terraform_version": version, "resources": [resource]})
    )
}

fn audit(contents: impl AsRef<[u8]>) -> Run {
    let folder = Folder::new();
    folder.write("file", contents);
    folder.line("audit file")
}

#[test]
fn a_file_that_cannot_be_checked_never_passes() {
    let clean = state("1.11.0", "managed", json!({"id": "a"}), &[]);
    audit(&clean).ok();
    for (contents, cause) in [
        ("", "is empty"),
        (
            r#"{"format_version":"1.0"}"#,
            "has no resource and no output",
        ),
        (
            r#"{"serial":1,"lineage":"a","encrypted_data":"AA"}"#,
            "is encrypted",
        ),
        ("age-encryption.org/v1\n", "is encrypted"),
        ("PK\u{3}\u{4}", "saved plan"),
        (r#"{"name":"package"}"#, "no state or plan"),
        (
            r#"{"format_version":"1.0","provider_schemas":{}}"#,
            "no state or plan",
        ),
        (r#"{"version":3,"backend":{}}"#, "only names a backend"),
        (r#"{"version":3,"lineage":"a"}"#, "not in version 4"),
        (r#"{"format_version":"2.0","values":{}}"#, "newer format"),
        (
            r#"{"format_version":"1.2","planned_values":{},"errored":true}"#,
            "a plan that failed",
        ),
        ("{\"@level\":\"info\"}\n{}", "the log of a command"),
        (&clean[..clean.len() - 1], "is not JSON"),
        (
            &clean.replace(r#""id""#, r#""id": "hidden", "id""#),
            "a key twice",
        ),
        (&clean.replace("\"attributes\"", "\"other\""), "is damaged"),
        (&clean.replace("1.11.0", "1.7.5"), "before 1.8"),
    ] {
        assert_refused(&audit(contents), 2, cause);
    }
    let folder = Folder::new();
    folder.write("clean", clean);
    File::create(folder.path("large"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    let run = folder.line("audit --json clean large missing");
    assert_eq!(run.code, Some(2));
    assert_contains(
        &run.stdout,
        &[
            "\"clean\": true",
            "larger than 1 GiB",
            "cannot read missing",
        ],
    );
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_report() {
    let text = state(
        "1.11.0",
        "managed",
        json!({"password": "hunter2"}),
        &["password"],
    );
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let expected = audit(text).failed().stdout;
    assert_contains(
        &expected,
        &[r#"CLEAR cloud_db.a["größe"].password: a sensitive value"#],
    );
    for bytes in [
        Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)),
        windows.into_bytes(),
    ] {
        assert_eq!(audit(bytes).stdout, expected);
    }
}

#[test]
fn the_way_out_is_what_the_resource_has() {
    let twin = json!({"data": {"key": "x"}, "data_wo": null, "data_wo_revision": null});
    for (mode, attributes, advice) in [
        (
            "managed",
            twin.clone(),
            "write-only `data_wo`, and the `sealed_version` to `data_wo_revision`",
        ),
        (
            "managed",
            json!({"data": "x"}),
            "has no write-only `data_wo`",
        ),
        ("data", twin, r#"ephemeral "cloud_db""#),
    ] {
        assert_contains(
            &audit(state("1.11.0", mode, attributes, &["data"]))
                .failed()
                .stdout,
            &[advice],
        );
    }
}

#[test]
fn a_sensitive_name_or_sealed_file_is_not_blamed() {
    let file = "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n-----END AGE ENCRYPTED FILE-----\n";
    let check =
        |name: &str, value: Value| audit(state("1.11.0", "managed", json!({name: value}), &[name]));
    for (name, value) in [
        ("db_name", json!("shop")),
        ("value", json!("ami-0abcdef1234567890")),
        ("value", json!(file)),
        ("value", json!(json!({"a": file}).to_string())),
        ("value", json!("")),
    ] {
        check(name, value).ok();
    }
    for (name, value) in [
        ("secret_id", json!("a")),
        ("value", json!(format!("{file}hunter2"))),
        ("pin", json!(1234)),
        ("value", json!("!?%&")),
    ] {
        assert_eq!(check(name, value).code, Some(1), "{name}");
    }
}

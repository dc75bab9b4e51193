//! What a guest asks of its host: limits, provider settings and a revision of the contract.

use serde_json::{Value, json};

use crate::fixtures::{Folder, assert_contains, assert_refused, guest, schema};

fn asking(name: &str, key: &str, value: Value) -> Value {
    let mut schema = schema(name);
    schema[key] = value;
    schema
}

fn greedy() -> Folder {
    Folder::with_schema(&asking(
        "demo",
        "limits",
        json!({ "fuel": 9_000_000_000_u64, "depth": 8 }),
    ))
}

/// The fuel and depth of the one version in `plugins`.
fn granted(folder: &Folder) -> [Value; 2] {
    let files = folder.files("plugins");
    let index = files.iter().find(|file| file.ends_with("guests.json"));
    let index = folder.read(&format!("plugins/{}", index.unwrap()));
    let index: Value = serde_json::from_str(&index).unwrap();
    ["fuel", "depth"].map(|name| index[0]["limits"][name].clone())
}

#[test]
fn a_stranger_raises_no_limit_unasked() {
    let folder = greedy().with_all_runtimes();
    // A project elsewhere is a stranger's too.
    folder.write("theirs/tfwasm.toml", "name = \"demo\"\nlanguage = \"c\"\n");
    std::fs::copy(folder.path("demo.wasm"), folder.path("theirs/demo.wasm")).unwrap();
    let before = folder.snapshot("");
    for command in ["install", "package", "test", "publish --out site"] {
        for file in [
            "demo.wasm",
            "theirs/demo.wasm",
            "demo.wasm --limit fuel=8000000000",
        ] {
            let run = folder.line(&format!("{command} {file}"));
            assert_refused(&run, 1, "add `--limit fuel=9000000000`, or --accept-limits");
        }
    }
    assert_eq!(folder.snapshot(""), before);
    let shown = folder.line("inspect demo.wasm").ok().stdout;
    assert_contains(&shown, &["Requested limits:\n  depth=8\n  fuel=9000000000"]);
    folder.line("docs demo.wasm").ok();
    assert_contains(&folder.read("docs/index.md"), &["fuel=9000000000"]);
}

#[test]
fn a_request_is_granted_by_a_flag_or_in_its_own_project_and_lowers_nothing() {
    for (is_own, options, fuel) in [
        (false, "--accept-limits", 9_000_000_000_u64),
        (false, "--limit fuel=9500000000", 9_500_000_000),
        (true, "", 9_000_000_000),
        (true, "--limit fuel=1000000", 1_000_000),
    ] {
        let folder = greedy();
        if is_own {
            folder.write("tfwasm.toml", "name = \"demo\"\nlanguage = \"c\"\n");
        }
        folder
            .line(&format!("install demo.wasm --dir plugins {options}"))
            .ok();
        assert_eq!(granted(&folder), [json!(fuel), json!(32)], "{options}");
    }
}

#[test]
fn what_no_host_of_this_release_can_give_is_refused() {
    let text = json!({ "type": "string", "optional": true });
    for (key, value, message) in [
        ("revision", json!(4), "newer tfwasm"),
        ("revision", json!(2), "Run `tfwasm build`"),
        (
            "limits",
            json!({ "speed": 1 }),
            "there is no limit \"speed\"",
        ),
        ("limits", json!({ "depth": 99 }), "must be from 2 to 48"),
        ("settings", json!({ "secret": text }), "secret"),
        ("settings", json!({ "alias": text }), "alias"),
        (
            "settings",
            json!({ "a": { "type": "string", "computed": true } }),
            "computed",
        ),
    ] {
        let folder = Folder::with_schema(&asking("demo", key, value));
        assert_refused(
            &folder.line("install demo.wasm --accept-limits"),
            1,
            message,
        );
        assert_eq!(folder.files(""), ["demo.wasm"]);
    }
}

#[test]
fn settings_are_shown_and_two_guests_may_not_share_one() {
    let settings = json!({
        "region": { "type": "string", "default": "north", "pattern": "^[a-z]+$" },
        "token": { "type": "string", "optional": true, "sensitive": true },
    });
    let folder = Folder::with_schema(&asking("demo", "settings", settings.clone()));
    let shown = folder.line("inspect demo.wasm").ok().stdout;
    assert_contains(
        &shown,
        &["Provider settings:\n  region\n  token (sensitive)"],
    );
    folder.line("docs demo.wasm").ok();
    assert_contains(
        &folder.read("docs/index.md"),
        &["`region`", "north", "^[a-z]+$", "`token`"],
    );

    folder.write(
        "other.wasm",
        guest(&asking("other", "settings", settings), ""),
    );
    let run = folder.line("install demo.wasm other.wasm");
    assert_refused(&run, 1, "the guests demo and other both declare");
    assert_contains(&run.stderr, &["region"]);
}

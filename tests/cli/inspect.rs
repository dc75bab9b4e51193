//! `tfwasm inspect`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::fixtures::{Folder, assert_refused, schema};
use crate::support::{Cli, Workspace, install, random_plugins, test_guest};

#[test]
fn the_overview_has_the_types_functions_imports_contract_and_hash() {
    let mut schema = schema("demo");
    schema["resources"]["demo_key"] = json!({"secret": true, "deprecated": "Gone.", "import": {}});
    schema["functions"] = json!({"join": {
        "parameters": [{"name": "parts", "type": ["list", "string"]}],
        "variadic": {"name": "options", "type": ["object", {"a\u{1b}[2J": "dynamic"}]},
        "returns": "string",
    }});
    let folder = Folder::with_schema(&schema);
    let hash = hex::encode(Sha256::digest(fs::read(folder.path("demo.wasm")).unwrap()));
    let expected = format!(
        r#"Name:      demo
Version:   1.2.0
Contract:  1.0.0
SHA-256:   {hash}

Resources:
  demo_key (secret, importable, deprecated)
  demo_value

Data sources:
  demo_value

Ephemeral resources: none

Functions:
  join(parts list(string), options ...object({{"a\u001b[2J" = any}})) string

Provider settings: none

Requested limits: none

Imports:
  tfwasm:guest/types@1.0.0
"#
    );
    assert_eq!(folder.run(&["inspect", "demo.wasm"]).ok().stdout, expected);
}

#[test]
fn a_limit_applies_to_loading() {
    let run = Folder::with_demo().run(&["inspect", "demo.wasm", "--limit", "fuel=1"]);
    assert_refused(&run, 1, "fuel");
}

fn terraform_prints(name: &str, plugins: &Path) -> String {
    let workspace = Workspace::new(Cli::terraform());
    workspace.require(&[(name, &format!("terraform.local/tfwasm/{name}"))]);
    workspace.init(&[plugins]);
    workspace.run(&["providers", "schema", "-json"]).ok().stdout
}

/// What `inspect --json` prints for a guest, and what Terraform prints once it is installed.
fn both_print(name: &str, guest: &Path) -> (String, String) {
    let folder = Folder::new();
    install(&[guest], &folder.path("plugins"));
    let ours = folder.run(&["inspect", "--json", guest.to_str().unwrap()]);
    (
        ours.ok().stdout,
        terraform_prints(name, &folder.path("plugins")),
    )
}

#[test]
fn json_is_what_terraform_prints_for_the_random_guest() {
    let ours = Folder::new().run(&["inspect", "--builtin", "--json"]).ok();
    assert_eq!(ours.stdout, terraform_prints("random", random_plugins()));
}

#[test]
fn json_is_what_terraform_prints_for_every_type_and_nesting() {
    let (ours, theirs) = both_print("model", &test_guest("model"));
    assert!(ours.contains("nested_type") && ours.contains("block_types"));
    assert_eq!(ours, theirs);
}

#[test]
fn json_is_what_terraform_prints_for_deprecations_empty_parts_and_odd_text() {
    let text = "<a> & \"b\" \\ \u{2028} \u{1b} \u{8} é 🎲\n";
    let folder = Folder::with_schema(&json!({
        "name": "demo",
        "version": "1.0.0",
        "resources": {
            "demo_empty": {},
            "demo_old": {
                "description": text,
                "deprecated": text,
                "version": 4,
                "attributes": {
                    "a": {"type": ["object", {text: "bool"}], "optional": true, "deprecated": text},
                    "b": {"nested": {"nesting": "single"}, "optional": true},
                },
                "blocks": {"c": {"nesting": "list", "min_items": 1, "max_items": 2, "deprecated": text}},
            },
        },
        "functions": {
            "bare": {"returns": "dynamic"},
            "old": {
                "summary": text,
                "deprecated": text,
                "variadic": {"name": "rest", "type": "number", "nullable": true},
                "returns": ["tuple", []],
            },
        },
    }));
    let (ours, theirs) = both_print("demo", &folder.path("demo.wasm"));
    assert_eq!(ours, theirs);
}

#[test]
fn json_escapes_what_could_steer_a_terminal() {
    let text = "\u{9b}2J \u{202e} \u{7f}";
    let mut schema = schema("demo");
    let ty = json!(["object", {text: "bool"}]);
    schema["functions"] = json!({"f": {"returns": ty}});
    let run = Folder::with_schema(&schema)
        .run(&["inspect", "demo.wasm", "--json"])
        .ok();
    assert!(
        run.stdout.is_ascii() && !run.stdout.contains('\x7f'),
        "{run}"
    );
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    let provider = &json["provider_schemas"]["terraform.local/tfwasm/demo"];
    assert_eq!(provider["functions"]["f"]["return_type"], ty);
}

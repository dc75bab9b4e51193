//! A release that renames a stored result, and keeps its schema version.

use serde_json::json;

use crate::fixtures::{Folder, SAY, plain, schema};
use crate::support::{Cli, Workspace, each_cli};

each_cli!(
    no_command_loses_the_value_unless_it_is_named,
    a_destroy_still_works,
);

const CONFIG: &str = r#"resource "demo_value" "a" {}"#;
const LOSS: &[&str] = &["would lose its `result`", "TFWASM_DROP=demo_value.result"];

fn after_the_release(cli: &Cli) -> (Folder, Workspace) {
    let (folder, workspace) = (Folder::new(), Workspace::new(cli));
    workspace.require(&[("demo", "terraform.local/tfwasm/demo")]);
    workspace.config(CONFIG);
    for name in ["result", "token"] {
        let mut schema = schema("demo");
        let text = json!({"type": "string", "computed": true, "seedless": true});
        schema["resources"]["demo_value"]["attributes"] = json!({name: text});
        let answer = json!({"value": {name: "live"}}).to_string();
        folder.write("demo.wasm", plain(&schema, &answer, SAY));
        folder.line("install demo.wasm --dir plugins").ok();
        workspace.init(&[&folder.path("plugins")]);
        if name == "result" {
            workspace.apply();
        }
    }
    (folder, workspace)
}

fn no_command_loses_the_value_unless_it_is_named(cli: &Cli) {
    let (_folder, workspace) = after_the_release(cli);
    let state = workspace.read("terraform.tfstate");
    for flags in [
        &[][..],
        &["-refresh=false"],
        &["-refresh-only"],
        &["-replace=demo_value.a"],
    ] {
        workspace
            .try_apply(flags)
            .failed()
            .assert_error("demo_value.a", LOSS);
        assert_eq!(workspace.read("terraform.tfstate"), state, "{flags:?}");
    }
    workspace.env("TFWASM_DROP", "demo_value.other, demo_value.result");
    let run = workspace.try_apply(&[]).ok();
    run.assert_warning("demo_value.a", &["drops `result`"]);
    workspace.env("TFWASM_DROP", "");
    workspace.assert_settled();
}

fn a_destroy_still_works(cli: &Cli) {
    let (_folder, workspace) = after_the_release(cli);
    let state = workspace.read("terraform.tfstate");
    // Only Linux tells a provider which command it serves.
    let refresh = format!("-refresh={}", cfg!(target_os = "linux"));
    assert!(
        workspace
            .apply_with(&["-destroy", &refresh])
            .instances
            .is_empty()
    );
    workspace.write("terraform.tfstate", state);
    workspace.config("");
    assert!(workspace.apply_with(&[&refresh]).instances.is_empty());
}

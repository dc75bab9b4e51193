//! Holds each SDK to `conformance/README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::each_language;
use crate::project::Project;
use crate::support::{Cli, Run, Workspace, repository};

const SOURCE: &str = "terraform.local/tfwasm/conformance";

/// What every language gives for `conformance_word.seeded`.
const SEEDED_WORD: &str = "gpptvrhratpn";

each_language!([rust, python, js, go, c] the_sdk_conforms);

/// One test a language, since installing a Python or JavaScript guest is slow.
fn the_sdk_conforms(language: &str) {
    let project = Project::new("conformance", language);
    project.copy_from(&folder().join(language));
    let mut cases = read("cases.hcl");
    if matches!(language, "python" | "js" | "go") {
        cases += &read("exceptions.hcl");
    }
    fs::write(project.dir.join("cases.hcl"), cases).unwrap();
    project.run("build").ok();
    project.assert_tests_pass();

    if matches!(language, "python" | "js" | "go") {
        an_exception_counts_as_a_crash(&project);
    }

    let plugins = project.install(&[]);
    values_and_draws_survive_terraform(&plugins);
    diagnostics_point_at_their_argument(&plugins);
    an_unknown_argument_leaves_adoption_open(&plugins);
    a_replace_is_refused_with_the_way_out(&plugins);
    if language != "rust" {
        project.assert_each_update_draws_anew(&plugins);
    }
}

fn an_exception_counts_as_a_crash(project: &Project) {
    let case = "case \"a\" {\n function = \"crash\"\n step { arguments = [\"now\"] }\n}";
    fs::write(project.dir.join("cases.hcl"), case).unwrap();
    let report = Run::of(project.command("test").args(["--runs", "0"]))
        .failed()
        .text();
    assert!(
        report.contains("The guest failed in the call") && report.contains("main."),
        "{report}"
    );
}

fn values_and_draws_survive_terraform(plugins: &Path) {
    let workspace = workspace(plugins, &read("main.tf"));
    let vectors = fs::read_to_string(repository().join("guests/sdk/vectors.json")).unwrap();
    workspace.write("vectors.json", &vectors);
    let state = workspace.apply();

    let vectors: Value = serde_json::from_str(&vectors).unwrap();
    let replayed = vectors["vectors"].as_array().unwrap().iter().map(draws_of);
    assert_eq!(state.output("replayed"), &Value::from_iter(replayed));
    assert_eq!(state.output("changed_by_echo"), &json!([]));

    let native = state.output("native");
    assert_eq!(native["first"], native["again"]);
    assert_ne!(native["first"], native["other"]);

    assert_eq!(state.text("conformance_word.seeded", "result"), SEEDED_WORD);
    assert!(
        state
            .text("conformance_word.late", "result")
            .starts_with("db")
    );
    assert_eq!(
        state.get("conformance_shapes.late")["copy"]["value"],
        json!({
            "amount": null,
            "anything": ["db"],
            "owner": { "name": "a", "tags": { "team": "db" } },
            "rule": [{ "port": 2 }],
        })
    );
    workspace.assert_settled();
}

/// A vector's results, in the form in which `replay` returns them.
fn draws_of(vector: &Value) -> Value {
    let last_of_each = |key: &str| -> Vec<Value> {
        let rows = vector[key].as_array().unwrap().iter();
        let digits = rows.map(|row| row.as_array().unwrap().last().unwrap().as_str().unwrap());
        digits.map(|digits| digits.parse().unwrap()).collect()
    };
    json!({
        "bytes": vector["bytes"],
        "below": last_of_each("below"),
        "integer": last_of_each("integer"),
        "shuffle": vector["shuffle"],
    })
}

fn diagnostics_point_at_their_argument(plugins: &Path) {
    let shapes = r#"
        resource "conformance_shapes" "a" {
          rule {
            port = 80
          }
          rule {
            port = 0
          }
        }
    "#;
    let word = r#"
        resource "conformance_word" "a" {
          prefix = "root"
        }
    "#;
    for (config, message, line) in [
        (shapes, "port 0 is reserved", "port = 0"),
        (word, "prefix is reserved", r#"prefix = "root""#),
    ] {
        let run = workspace(plugins, config).try_plan(&[]).failed();
        let errors = run.errors();
        assert!(errors[0].says(message), "expected {message:?} of {run}");
        assert_eq!(errors[0].code.trim(), line);
    }
}

fn an_unknown_argument_leaves_adoption_open(plugins: &Path) {
    let config = r#"
        import {
          to = conformance_word.a
          id = "dbwxyz"
        }
        resource "terraform_data" "late" { input = "db" }
        resource "conformance_word" "a" { prefix = terraform_data.late.output }
    "#;
    let workspace = workspace(plugins, config);
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("", &["Cannot tell whether"]);

    workspace.apply_with(&["-target=terraform_data.late"]);
    assert_eq!(
        workspace.apply().text("conformance_word.a", "result"),
        "dbwxyz"
    );
}

fn a_replace_is_refused_with_the_way_out(plugins: &Path) {
    let workspace = workspace(plugins, r#"resource "conformance_counter" "a" {}"#);
    workspace.apply();
    let run = workspace
        .try_plan(&["-replace=conformance_counter.a"])
        .failed();
    run.assert_error("conformance_counter.a", &["Change triggers instead."]);
}

fn workspace(plugins: &Path, config: &str) -> Workspace {
    let workspace = Workspace::new(Cli::terraform());
    workspace.require(&[("conformance", SOURCE)]);
    workspace.config(config);
    workspace.init(&[plugins]);
    workspace
}

fn folder() -> PathBuf {
    repository().join("tests/authoring/conformance")
}

fn read(file: &str) -> String {
    fs::read_to_string(folder().join(file)).unwrap()
}

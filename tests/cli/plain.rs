//! Plain guests that misbehave, and the commands that take one. `tests/authoring` has real ones.

use serde_json::{Value, json};
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_COMMAND_ADAPTER,
};
use wit_component::ComponentEncoder;

use crate::fixtures::{Folder, SAY, assert_contains, assert_refused, plain, schema};
use crate::support::{Cli, Run, Workspace, each_cli};

each_cli!(a_provider_shows_what_was_written_unless_it_may_be_sensitive);

const GOOD: &str = r#"{"value":{"result":"A"}}"#;

fn call(text: &str, instructions: &str, options: &str) -> Run {
    let folder = Folder::new();
    folder.write("demo.wasm", plain(&schema("demo"), text, instructions));
    folder.line(&format!("call demo.wasm demo_value {options}"))
}

#[test]
fn a_bad_answer_is_shown_beside_what_was_expected() {
    for (text, expected) in [
        (&*format!("debugging\n{GOOD}"), "must be one JSON object"),
        (&format!("{GOOD}\ndone"), "is not JSON, from line 2"),
        (r#"{"value":{"result":"A"#, "is not JSON, from line 1"),
        (
            r#"{"error":{"summary":"No"},"error":null,"value":{"result":"A"}}"#,
            r#"has the key "error" twice"#,
        ),
        (
            r#"{"value":{"result":"A","result":"B"}}"#,
            r#"has the key "result" twice"#,
        ),
        (
            r#"{"value":{"result":{"$serde_json::private::Number":"12"}}}"#,
            "must be of type string, but is a map",
        ),
        (
            &format!("\u{feff}{GOOD}"),
            "it starts with a byte order mark",
        ),
        (r#"["A"]"#, "it is JSON, but no object"),
        (
            r#"{"result":"A"}"#,
            "may have only `value`, `error` and `warnings`",
        ),
        ("{}", "`value` is missing"),
        (
            r#"{"value":"A"}"#,
            "`value` must be an object of attributes, but is a string",
        ),
        (r#"{"value":{}}"#, "`result` is missing"),
        (
            r#"{"value":{"result":7}}"#,
            "`result` must be of type string, but is a number",
        ),
        (r#"{"value":{"reslt":"A"}}"#, "`reslt` is not in the schema"),
        (r#"{"value":{"result":1e99999}}"#, "its exponent is beyond"),
        (r#"{"error":"No"}"#, "only `summary` is needed"),
        (
            r#"{"error":{"summary":"No","path":[-1]}}"#,
            "only `summary` is needed",
        ),
        (r#"{"warnings":{}}"#, "`warnings` must be a list"),
    ] {
        let run = call(text, SAY, "");
        assert_refused(&run, 1, expected);
        let shown = format!(
            "On stdout it wrote:\n  | {}\n",
            text.replace('\n', "\n  | ")
        );
        assert_contains(&run.stderr, &[&shown]);
    }
    assert_refused(&call("", SAY, ""), 1, "it is empty");
    let run = call("\u{1b}[2J", SAY, "");
    assert_refused(&run, 1, r"| \u{1b}[2J");
}

#[test]
fn a_functions_number_has_the_same_limit_as_any_other() {
    let (folder, mut schema) = (Folder::new(), schema("demo"));
    schema["functions"] = json!({"long": {"returns": "number"}});
    let answer = format!("{{\"value\":0.{}}}", "1".repeat(200));
    folder.write("demo.wasm", plain(&schema, &answer, SAY));
    assert_refused(
        &folder.line("call demo.wasm long"),
        1,
        "156 significant digits",
    );
}

#[test]
fn a_diagnostic_is_no_command_to_a_ci_runner() {
    let run = call(
        r#"{"error":{"summary":"No","detail":"::error::x"}}"#,
        SAY,
        "",
    );
    assert_refused(&run, 1, r"\u{3a}:error::x");
    assert!(!run.text().contains("::error"), "{run}");
}

#[test]
fn a_crash_is_shown_with_both_streams_and_an_exit_with_0_is_none() {
    let both = format!("{SAY} (call $say (i32.const 2))");
    for (end, expected) in [
        ("(call $exit (i32.const 3))", "it exited with code 3"),
        ("unreachable", "it panicked"),
        (
            "(call $buffer (i32.const -8) (i32.const 64)) (call $flush (i32.const 1))",
            "an address outside its memory",
        ),
    ] {
        let run = call(GOOD, &format!("{both} {end}"), "");
        assert_refused(&run, 1, expected);
        let streams = ["stdout", "stderr"].map(|name| format!("On {name} it wrote:\n  | {GOOD}"));
        assert_contains(&run.stderr, &[&streams[0], &streams[1]]);
    }
    let run = call(
        GOOD,
        &format!("{both} (call $exit (i32.const 0)) unreachable"),
        "",
    )
    .ok();
    assert_eq!(run.stdout, "{\n  \"result\": \"A\"\n}\n");
    assert_contains(&run.stderr, &[&format!("guest demo | {GOOD}")]);
}

#[test]
fn a_component_that_runs_is_called_in_the_same_way() {
    let call = |instructions: &str| {
        let (folder, module) = (Folder::new(), plain(&schema("demo"), GOOD, instructions));
        let encoder = ComponentEncoder::default()
            .module(&module)
            .unwrap()
            .adapter(
                WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME,
                WASI_SNAPSHOT_PREVIEW1_COMMAND_ADAPTER,
            );
        folder.write("demo.wasm", encoder.unwrap().encode().unwrap());
        folder.line("call demo.wasm demo_value")
    };
    for end in ["", "(call $exit (i32.const 0)) unreachable"] {
        let run = call(&format!("{SAY} (call $say (i32.const 2)) {end}")).ok();
        assert_eq!(run.stdout, "{\n  \"result\": \"A\"\n}\n");
        assert_contains(&run.stderr, &[&format!("guest demo | {GOOD}")]);
    }
    let run = call(&format!("{SAY} (call $exit (i32.const 1))"));
    assert_refused(&run, 1, "it exited with code 1");
    assert_contains(&run.stderr, &[&format!("On stdout it wrote:\n  | {GOOD}")]);
}

#[test]
fn each_limit_holds() {
    let forever = |instructions: &str| format!("(loop {instructions} (br 0))");
    let line = "x".repeat(1000);
    let nodes = format!("{{\"value\":[{}0]}}", "0,".repeat(1000));
    for (text, instructions, limit) in [
        ("", forever(""), "fuel=100000"),
        (
            "",
            forever("(drop (memory.grow (i32.const 16)))"),
            "memory=8MiB",
        ),
        ("", forever(SAY), "host_work=1000"),
        (&line, forever(SAY), "value=1MiB"),
        (&nodes, SAY.to_owned(), "value=4KiB"),
        (&line, forever("(call $say (i32.const 2))"), "output=1KiB"),
        (&"[".repeat(100_000), SAY.to_owned(), "depth=32"),
    ] {
        let run = call(text, &instructions, &format!("--limit {limit}"));
        let name = limit.split('=').next().unwrap();
        assert_refused(&run, 1, &format!("add `--limit {name}=N`"));
    }
}

#[test]
fn a_schema_has_no_plan_hook_and_no_envelope() {
    let inspect = |schema: &Value| {
        let folder = Folder::new();
        folder.write("demo.wasm", plain(schema, "", ""));
        folder.line("inspect demo.wasm")
    };
    let mut document = schema("demo");
    document["warnings"] = json!([]);
    assert_contains(
        &inspect(&document).ok().stdout,
        &["plain (WASI preview 1)", "demo_value"],
    );
    assert_refused(
        &inspect(&json!({"value": document})),
        1,
        "the schema document itself",
    );
    document["resources"]["demo_value"]["plan"] = json!(true);
    assert_refused(&inspect(&document), 1, "can have no plan hook");
}

#[test]
fn every_command_takes_one() {
    let folder = Folder::new().with_all_runtimes();
    folder.write("demo.wasm", plain(&schema("demo"), GOOD, SAY));
    for line in [
        "test demo.wasm",
        "diff demo.wasm demo.wasm",
        "docs demo.wasm",
        "package demo.wasm --platform all --out dist",
        "verify dist demo.wasm",
    ] {
        folder.line(line).ok();
    }
}

fn a_provider_shows_what_was_written_unless_it_may_be_sensitive(cli: &Cli) {
    let (folder, mut document) = (Folder::new(), schema("demo"));
    document["resources"]["demo_value"]["attributes"]["result"]["sensitive"] = json!(true);
    folder.write("demo.wasm", plain(&document, "hunter2", SAY));
    folder.line("install demo.wasm --dir plugins").ok();
    let workspace = Workspace::new(cli);
    workspace.require(&[("demo", "terraform.local/tfwasm/demo")]);
    workspace.config(r#"data "demo_value" "a" {}"#);
    workspace.init(&[&folder.path("plugins")]);
    let run = workspace.try_plan(&[]).failed();
    run.assert_error("data.demo_value.a", &["one JSON object", "| hunter2"]);

    workspace.config(r#"resource "demo_value" "a" {}"#);
    workspace.env("TF_LOG", "debug");
    let run = workspace.try_plan(&[]).failed();
    run.assert_error("demo_value.a", &["one JSON object", "so it is not shown"]);
    assert!(!run.text().contains("hunter2"), "{run}");
}

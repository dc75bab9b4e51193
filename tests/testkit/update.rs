//! `tfwasm test --update`, and how a long mismatch is shown.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use tfwasm_lifecycle::guest::Request;
use tfwasm_testkit::{Cases, Suite};

use crate::cases::{ECHO, case, play};
use crate::native::{answer, assert_says, drawn, failure, guest};
use crate::support::{Run, test_guest, tfwasm};

fn suite() -> Suite {
    let attributes = json!({
        "size": {"type": "number", "default": 8},
        "result": {"type": "string", "computed": true},
    });
    let document = json!({
        "resources": {"demo_thing": {"attributes": attributes}},
        "functions": {"echo": {"parameters": [{"name": "value", "type": "dynamic"}], "returns": "dynamic"}},
    });
    guest(document, |request| match request {
        Request::Call { arguments, .. } => answer(arguments.elements()[0].clone()),
        Request::Plan(plan) => drawn(plan),
        _ => unreachable!(),
    })
}

fn echo(actual: &str, expected: &str) -> String {
    format!(
        "# größe\ncase \"a\" {{\n  function = \"echo\"\n  step {{\n    arguments = [{actual}]\n    \
         expect    =  {expected}\n  }} // kept\n}}\n"
    )
}

#[test]
fn only_the_values_change_however_the_file_was_saved() {
    let long = format!(
        "[{}]",
        ["\"0123456789012345678901234567890123456789\""; 2].join(", ")
    );
    let laid_out = long
        .replace('[', "[\n      ")
        .replace(", ", ",\n      ")
        .replace(']', ",\n    ]");
    for (actual, before, after) in [
        ("\"b\"", "\"a\" # why", "\"b\" # why"),
        ("-1.5", "-123456789012345678901234567890", "-1.5"),
        (r#""$${x} \"\n""#, "null", r#""$${x} \"\n""#),
        (
            "{ a = 1, b = [2, 3] }",
            "{ b = [2 /* two */, 4],\n \"a\" = 1 }",
            "{ b = [2 /* two */, 3],\n \"a\" = 1 }",
        ),
        ("{ a = 1 }", "({ b = 1 })", "{ a = 1 }"),
        (&long, "[]", &laid_out),
        (
            r#""x\n\n  $${y}\n""#,
            "<<-EOT\n      old\n    EOT",
            "<<-EOT\n      x\n\n        $${y}\n    EOT",
        ),
        (r#""  x\n""#, "<<EOT\nold\nEOT", "<<EOT\n  x\n    EOT"),
        (r#""EOT\n""#, "<<EOT\nold\nEOT", r#""EOT\n""#),
        (r#""x""#, "<<EOT\nold\nEOT", r#""x""#),
    ] {
        for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let saved =
                |expected| format!("{mark}{}", echo(actual, expected).replace('\n', newline));
            let update = suite().update("cases.hcl", &saved(before)).unwrap();
            assert_eq!((&update.text, update.values), (&saved(after), 1));
            let cases = Cases::parse("cases.hcl", &update.text).unwrap();
            suite().cases(cases).runs(0).run().assert_passed();
            assert_eq!(suite().update("cases.hcl", &update.text).unwrap().values, 0);
        }
    }
}

#[test]
fn a_case_that_would_still_fail_is_left_as_it_is() {
    let thing = r#"resource = "demo_thing""#;
    let wrong = r#"config = {}; expect = { size = "", result = "" }"#;
    for (steps, why) in [
        (&[wrong][..], "differ from run to run"),
        (&["config = {}; expect = {}"], "names no attribute"),
        (
            &[wrong, r#"config = {}; action = "replace""#],
            "fails in another way",
        ),
    ] {
        let text = case(thing, steps);
        let update = suite().update("cases.hcl", &text).unwrap();
        assert_eq!(update.text, text);
        assert_says(&update.warnings.concat(), &[why]);
    }
    let seeded = case(&format!("{thing}; seed = \"x\""), &[wrong]);
    let update = suite().update("cases.hcl", &seeded).unwrap();
    assert_says(&update.text, &["size = 8, result = \""]);
    assert_eq!(update.values, 2);
    assert_eq!(
        suite()
            .filter("other")
            .update("cases.hcl", &seeded)
            .unwrap()
            .text,
        seeded
    );
}

#[test]
fn the_command_writes_through_a_link_and_then_tests() {
    let dir = tempfile::tempdir().unwrap();
    let (real, link) = (dir.path().join("real.hcl"), dir.path().join("cases.hcl"));
    let text = case(
        r#"function = "join""#,
        &[r#"arguments = ["-", "a", "b"]; expect = "?""#],
    );
    fs::write(&real, &text).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    let mut command = tfwasm();
    command
        .args(["test", "--update", "--runs", "0", "--cases"])
        .arg(&link);
    let run = Run::of(command.arg(test_guest("model"))).ok();
    assert_says(&run.text(), &["Updated 1 value", "1 passed"]);
    assert_eq!(fs::read_to_string(&real).unwrap(), text.replace('?', "a-b"));
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert!(link.is_symlink());
}

#[test]
fn a_long_mismatch_shows_where_the_two_part() {
    let text = |word| format!(r#""{0}\n{0}größe {word} {0}""#, "x".repeat(200));
    let step = format!(
        "arguments = [[1, {{ k = {} }}]]; expect = [1, {{ k = {} }}]",
        text("one"),
        text("other")
    );
    let message = failure(&play(&case(ECHO, &[&step])));
    assert_says(
        &message,
        &[
            r#"at [1]["k"] line 2, column 208"#,
            "größe other x",
            "größe one x",
        ],
    );
    assert!(message.len() < 400, "{message}");
}

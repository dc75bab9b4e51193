//! `tfwasm test` as a user runs it.

use std::fs;
use std::process::Command;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use serde_json::json;
use tempfile::TempDir;
use tfwasm_testkit::Cases;

use crate::cases::case;
use crate::native::{assert_says, refuse, thing};
use crate::support::{Run, test_guest, tfwasm};

/// A folder with `model.wasm`, and a `cases.hcl` that passes if `expect` is `"a-b"`.
fn folder(expect: &str) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::copy(test_guest("model"), dir.path().join("model.wasm")).unwrap();
    let step = format!(r#"arguments = ["-", "a", "b"]; expect = "{expect}""#);
    fs::write(
        dir.path().join("cases.hcl"),
        case(r#"function = "join""#, &[&step]),
    )
    .unwrap();
    dir
}

fn test(dir: &TempDir, arguments: &str) -> Command {
    let mut command = tfwasm();
    command
        .current_dir(dir)
        .arg("test")
        .args(arguments.split_whitespace());
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

#[test]
fn a_filter_picks_by_name_and_the_replay_hint_repeats_every_option() {
    let dir = folder("a-b");
    fs::copy(test_guest("bad"), dir.path().join("bad.wasm")).unwrap();
    fs::remove_file(dir.path().join("cases.hcl")).unwrap();
    let run = Run::of(&mut test(
        &dir,
        "bad.wasm --filter bad_fuel --runs 3 --limit fuel=9000000",
    ))
    .failed();
    assert_eq!(
        run.stdout.lines().last(),
        Some("0 passed, 1 failed"),
        "{run}"
    );
    assert_says(
        &run.stdout,
        &[
            "--filter bad_fuel",
            "--runs 3",
            "--limit fuel=9000000",
            "--seed ",
        ],
    );
    let none = Run::of(&mut test(&dir, "bad.wasm --filter absent")).failed();
    assert_says(&none.text(), &["absent"]);
}

#[test]
fn cases_beside_the_guest_are_played_and_the_last_line_counts_them() {
    for (expect, code, last) in [
        ("a-b", 0, "1 passed, 0 failed"),
        ("ab", 1, "0 passed, 1 failed"),
    ] {
        let run = Run::of(&mut test(
            &folder(expect),
            "model.wasm --runs 0 --seed 5 --limit memory=64MiB",
        ));
        assert_eq!(
            (run.code, run.stdout.lines().last()),
            (Some(code), Some(last)),
            "{run}"
        );
        assert_says(&run.stderr, &["Using 1 case from cases.hcl"]);
        assert_says(
            &run.stdout,
            &[" of 5,000,000,000 (", " MiB of 64.0 MiB (", "Seed: 5"],
        );
        assert!(!run.stdout.contains("fuel: 0 "), "{run}");
    }
}

#[test]
fn named_files_take_the_place_of_the_one_beside_the_guest() {
    let (dir, other) = (folder("wrong"), folder("a-b"));
    for name in ["a.hcl", "b.hcl"] {
        fs::copy(other.path().join("cases.hcl"), dir.path().join(name)).unwrap();
    }
    let run = Run::of(&mut test(
        &dir,
        "model.wasm --runs 0 --cases a.hcl --cases b.hcl",
    ))
    .ok();
    assert_says(&run.stdout, &["2 passed, 0 failed"]);
}

#[test]
fn a_project_is_tested_once_it_is_built() {
    let dir = folder("a-b");
    fs::write(
        dir.path().join("tfwasm.toml"),
        "name = \"demo\"\nlanguage = \"rust\"\n",
    )
    .unwrap();
    assert_says(
        &Run::of(&mut test(&dir, "")).failed().stderr,
        &["run `tfwasm build`"],
    );
    fs::rename(dir.path().join("model.wasm"), dir.path().join("demo.wasm")).unwrap();
    assert_says(
        &Run::of(&mut test(&dir, "--runs 0")).ok().stdout,
        &["1 passed"],
    );
}

#[test]
fn mistakes_are_named_with_the_right_exit_code() {
    let dir = folder("a-b");
    fs::write(dir.path().join("empty.hcl"), "").unwrap();
    fs::write(dir.path().join("bad.hcl"), "\nkase \"a\" {}").unwrap();
    let table = [
        ("model.wasm --runs many", 2, "--runs"),
        ("model.wasm --limit speed=1", 2, "there is no limit"),
        ("model.wasm --builtin", 2, "cannot be used with"),
        ("", 1, "no tfwasm.toml"),
        ("missing.wasm", 1, "cannot read missing.wasm"),
        (
            "model.wasm --cases missing.hcl",
            1,
            "cannot read missing.hcl",
        ),
        ("model.wasm --cases bad.hcl", 1, "bad.hcl:2: "),
        (
            "model.wasm --cases empty.hcl --runs 0",
            1,
            "nothing was tested",
        ),
        (
            "model.wasm --runs 0 --junit bad.hcl/out.xml",
            1,
            "cannot write bad.hcl/out.xml",
        ),
    ];
    for (arguments, code, message) in table {
        let run = Run::of(&mut test(&dir, arguments));
        assert_eq!(run.code, Some(code), "{run}");
        assert_says(&run.stderr, &[message]);
    }
}

#[test]
fn there_is_colour_only_where_it_is_wanted() {
    let dir = folder("a-b");
    let table: [(&[&str], bool); 3] = [
        (&[], false),
        (&["CLICOLOR_FORCE"], true),
        (&["CLICOLOR_FORCE", "NO_COLOR"], false),
    ];
    for (variables, coloured) in table {
        let run = Run::of(
            test(&dir, "model.wasm --runs 0").envs(variables.iter().map(|name| (name, "1"))),
        )
        .ok();
        assert_eq!(run.stdout.contains('\u{1b}'), coloured, "{run}");
    }
}

#[test]
fn a_failure_shows_the_end_of_what_the_guest_printed_also_in_the_junit_file() {
    let dir = tempfile::tempdir().unwrap();
    let cases = case(
        r#"resource = "bad_output""#,
        &[r#"config = { label = "one" }"#],
    );
    fs::write(dir.path().join("a.hcl"), cases).unwrap();
    let run =
        Run::of(test(&dir, "--cases a.hcl --runs 0 --junit out/junit.xml").arg(test_guest("bad")))
            .failed();
    let printed = "The last that the guest printed:";
    assert_says(&run.stdout, &["limit on output", printed]);
    assert!(run.stdout.len() < 15_000, "a flood reached the report");
    let xml = fs::read_to_string(dir.path().join("out/junit.xml")).unwrap();
    assert_says(
        &xml,
        &[r#"<testsuite name="bad" tests="1" failures="1""#, printed],
    );
}

#[test]
fn text_stays_text_in_junit_xml() {
    const MARKUP: &str = "</failure><testcase name=\"x\"/> ]]> &amp; '";
    let suite = thing(json!({"attributes": {}}), |_| {
        refuse(MARKUP, "\0\u{1b}[0m\u{ffff}")
    });
    let cases =
        case(r#"resource = "demo_thing""#, &["config = {}"]).replace("\"a\"", r#""<\"&\u0001>""#);
    let report = suite
        .cases(Cases::parse("a&b.hcl", &cases).unwrap())
        .runs(0)
        .run();
    let mut xml = Vec::new();
    report.write_junit(&mut xml).unwrap();
    let xml = String::from_utf8(xml).unwrap();
    assert!(
        !xml.contains(['\0', '\u{1}', '\u{1b}', '\u{ffff}']),
        "{xml:?}"
    );

    let (mut reader, mut elements) = (Reader::from_str(&xml), Vec::new());
    loop {
        let (Event::Start(element) | Event::Empty(element)) = (match reader.read_event().unwrap() {
            Event::Eof => break,
            event => event,
        }) else {
            continue;
        };
        let attribute = |name| {
            element
                .try_get_attribute(name)
                .unwrap()
                .unwrap()
                .normalized_value(quick_xml::XmlVersion::Explicit1_0)
                .unwrap()
        };
        match element.name().as_ref() {
            "testcase" => assert_eq!(
                [attribute("classname"), attribute("name")],
                ["a&b.hcl", r#"<"&\u{1}>"#]
            ),
            "failure" => {
                let text = reader.read_text(element.name()).unwrap();
                assert_says(
                    &unescape(&text).unwrap(),
                    &[MARKUP, r"\u{0}\u{1b}[0m\u{ffff}"],
                );
            }
            _ => {}
        }
        elements.push(element.name().as_ref().to_owned());
    }
    assert_eq!(
        elements.join(" "),
        "testsuites testsuite properties property testcase failure system-out"
    );
}

//! `tfwasm diff`, and the same comparison in `publish`. `tests/testkit/compare.rs` has each kind of finding.

use serde_json::json;

use crate::fixtures::{Folder, assert_contains, assert_refused, guest, schema};
use crate::support::{Run, repository};

const PUBLISH: &str = "publish demo.wasm --out site --platform darwin_arm64";

fn with_further_argument() -> Vec<u8> {
    let mut schema = schema("demo");
    schema["resources"]["demo_value"]["attributes"]["note"] =
        json!({"type": "string", "optional": true});
    guest(&schema, "A")
}

#[test]
fn it_fails_for_a_break_and_names_the_version_that_a_change_calls_for() {
    let folder = Folder::with_demo();
    for (new, code, parts) in [
        (
            guest(&schema("demo"), "A"),
            0,
            &["Breaking changes: 0. Additions: 0.", "version 1.2.1"][..],
        ),
        (
            with_further_argument(),
            0,
            &["adds resource demo_value: `note` is new", "version 1.3.0"],
        ),
        (
            guest(&schema("demo"), "B"),
            1,
            &[
                "BREAKS data source demo_value",
                r#"New: result = "B""#,
                "version 2.0.0",
            ],
        ),
    ] {
        folder.write("new.wasm", new);
        let run = folder.line("diff demo.wasm new.wasm");
        assert_eq!(run.code, Some(code), "{run}");
        assert_contains(&run.stdout, &[parts, &["sample and no proof"]].concat());
    }
    assert_refused(
        &folder.line("diff demo.wasm new.wasm --filter nothing"),
        1,
        "nothing was compared",
    );
    assert_refused(&folder.line("diff demo.wasm"), 1, "no guest is named");
    assert_refused(
        &folder.line("diff . new.wasm"),
        1,
        "holds no .wasm file of the guest demo",
    );
}

#[test]
fn a_site_stands_for_its_newest_release_and_publish_refuses_a_hidden_break() {
    let folder = Folder::with_demo().with_all_runtimes();
    let publish = |version: &str| {
        folder
            .line(&format!("{PUBLISH} --version {version}"))
            .ok()
            .stderr
    };
    publish("1.9.0");
    for (wasm, version, needed) in [
        (with_further_argument(), "1.9.1", Some("1.10.0")),
        (guest(&schema("demo"), "A"), "2.0.0", None),
        (with_further_argument(), "2.1.0", None),
        (with_further_argument(), "2.10.0", None),
        (guest(&schema("demo"), "C"), "3.0.0-rc.1", None),
    ] {
        folder.write("demo.wasm", wasm);
        let said = publish(version);
        assert_eq!(said.contains("is too low"), needed.is_some(), "{said}");
        assert_contains(&said, &[needed.unwrap_or("Published")]);
    }
    let hidden = folder.line(&format!("{PUBLISH} --version 2.11.0"));
    assert_refused(&hidden, 1, "these changes call for 3.0.0");
    folder.write("tfwasm.toml", "name = \"demo\"\nlanguage = \"c\"\n");
    let run = folder.line("diff site").failed();
    assert_contains(
        &run.stdout,
        &[
            r#"Old: result = "A""#,
            "After 2.10.0, this calls for version 3.0.0",
        ],
    );

    let kept = "site/terraform.local/tfwasm/demo/terraform-provider-demo_2.10.0_demo.wasm";
    std::fs::remove_file(folder.path(kept)).unwrap();
    assert_refused(&folder.line("diff site"), 1, "its newest release, 2.10.0");
    assert_contains(&publish("2.10.1"), &["not compared", "2.10.0"]);
    folder.write("main.c", "");
    assert_refused(&folder.line("diff site"), 1, "does not match its sources");
}

#[test]
fn a_site_keeps_a_releases_cases_and_a_project_accepts_a_failure_by_name() {
    let folder = Folder::with_demo().with_all_runtimes();
    let case = "case \"is A\" {\n resource = \"demo_value\"\n step {\n config = {}\n expect = { result = \"A\" }\n }\n}";
    folder.write("cases.hcl", case);
    folder.line(PUBLISH).ok();
    folder.write("cases.hcl", case.replace('A', "B"));
    folder.write("demo.wasm", guest(&schema("demo"), "B"));
    let manifest = "name = \"demo\"\nlanguage = \"c\"\n";
    folder.write("tfwasm.toml", manifest);
    let (run, accept) = (
        folder.line("diff site").failed(),
        "[accept]\n\"1.2.0\" = [\"is A\"]",
    );
    assert_contains(
        &(run.stdout + &run.stderr),
        &[
            "BREAKS resource demo_value: the old release's case \"is A\"",
            accept,
        ],
    );
    folder.write("tfwasm.toml", format!("{manifest}{accept}"));
    assert_contains(
        &folder.line("diff site").stdout,
        &["accepted resource demo_value: the old release's case"],
    );
}

#[test]
fn the_random_guest_breaks_nothing_of_release_3() {
    let old = repository().join("tests/release-3/random/random.wasm");
    let cases = repository().join("guests/random/cases.hcl");
    let folder = Folder::new();
    let mut diff = folder.command(&["diff", "--builtin", "--cases"]);
    let run = Run::of(diff.args([cases, old]));
    // The one break that CHANGELOG.md has.
    assert_contains(
        &run.stdout,
        &["Breaking changes: 1.", "`password_wo` needs a version"],
    );
    assert!(!run.stdout.contains("accepted none"), "{run}");
}

//! Everyday library calls work, and a fault shows where in the author's code it is.

use std::fs;

use crate::each_language;
use crate::project::Project;
use crate::support::{Cli, Run, repository};

each_language!([rust, go; python, js] everyday_calls_give_the_right_values);
each_language!([rust, go, c] exhausted_fuel_names_the_authors_function);

fn everyday_calls_give_the_right_values(language: &str) {
    let project = Project::new("ordinary", language);
    project.copy_from(&repository().join("tests/authoring/ordinary").join(language));
    if project.dir.join("main.ts").exists() {
        fs::remove_file(project.dir.join("main.js")).unwrap();
    }
    project.run("build").ok();
    project.assert_tests_pass();
    if language == "rust" {
        project.assert_each_update_draws_anew(&project.install(&[]));
    }
}

/// Edits the template, so that its resource calls a function that never returns.
fn exhausted_fuel_names_the_authors_function(language: &str) {
    let (file, before, call, function) = match language {
        "rust" => (
            "src/lib.rs",
            "    let stream = ",
            "if arguments.length == 12 { println!(\"counting\"); panic!() } log_forever();",
            "#[inline(never)] fn log_forever() { loop { std::hint::black_box(0); } }",
        ),
        "go" => (
            "main.go",
            "\t\tstream := ",
            "println(\"counting\"); log_forever();",
            "//go:noinline\nfunc log_forever() { for {} }",
        ),
        _ => (
            "main.c",
            "  tf_stream *",
            "int puts(const char *); puts(\"counting\"); void log_forever(void); log_forever();",
            "__attribute__((noinline)) void log_forever(void) { for (volatile unsigned n = 0;; n++) {} }",
        ),
    };
    let project = Project::new("demo", language);
    let source = fs::read_to_string(project.dir.join(file)).unwrap();
    assert!(source.contains(before), "{source}");
    let edited = source.replacen(before, &format!("{call}\n{before}"), 1) + function;
    fs::write(project.dir.join(file), edited).unwrap();

    let fuel = ["--limit", "fuel=500000000"];
    let mut run = project.command("run");
    run.args(fuel).arg("--").arg(&Cli::terraform().path).args([
        "-chdir=example",
        "apply",
        "-auto-approve",
    ]);
    let mut test = project.command("test");
    test.args(fuel).args(["--runs", "0"]);
    // The first builds. In Rust it panics, since `println!` is not flushed when fuel runs out.
    let shown = Run::of(&mut run).failed().text();
    let place = if language == "rust" {
        "in demo_guest::generate"
    } else {
        "log_forever"
    };
    assert!(
        shown.contains("| counting") && shown.contains(place),
        "{shown}"
    );
    let shown = Run::of(&mut test).failed().text();
    assert!(
        shown.contains("limit on fuel") && shown.contains("log_forever"),
        "{shown}"
    );
}

#[test]
fn a_time_zone_in_c_is_an_error_and_not_utc() {
    let project = Project::new("demo", "c");
    let source = fs::read_to_string(project.dir.join("main.c")).unwrap();
    let call = r#"setenv("TZ", "CET-1", 1); localtime(&(time_t){0}); tf_stream *"#;
    let edited = source.replacen("tf_stream *", call, 1);
    fs::write(
        project.dir.join("main.c"),
        format!("#include <stdlib.h>\n#include <time.h>\n{edited}"),
    )
    .unwrap();
    project.run("build").ok();
    let run = project.run("test").failed();
    assert!(run.text().contains("has no time zones"), "{run}");
}

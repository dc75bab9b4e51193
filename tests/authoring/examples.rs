//! The guests in `examples/guests`.

use std::fs;

use crate::each_language;
use crate::project::Project;
use crate::support::{AGE_KEYS, Cli, Run, Workspace, repository};

each_language!([rust, go, c, other; python, js] an_example_passes_its_cases_and_applies);

/// Each takes minutes to build or to compile, so it has an ignored test of its own.
const HEAVY: [&str; 2] = ["calendar", "erb"];

fn an_example_passes_its_cases_and_applies(language: &str) {
    let mut tried = 0;
    for entry in fs::read_dir(repository().join("examples/guests")).unwrap() {
        let source = entry.unwrap().path();
        if !source.is_dir() {
            continue;
        }
        let example = tfwasm_author::Project::open(&source).unwrap();
        if example.language().as_str() == language && !HEAVY.contains(&example.name()) {
            passes_its_cases_and_applies(example.name());
            tried += 1;
        }
    }
    assert!(tried > 0, "there is no example in {language}");
}

#[test]
#[ignore = "for `scripts/test all`"]
fn the_example_in_kotlin_passes_its_cases_and_applies() {
    passes_its_cases_and_applies("calendar");
}

#[test]
#[ignore = "for `scripts/test all`"]
fn the_example_in_ruby_passes_its_cases_and_applies() {
    passes_its_cases_and_applies("erb");
}

fn passes_its_cases_and_applies(name: &str) {
    let project = Project::empty(name);
    project.copy_from(&repository().join("examples/guests").join(name));
    project.run("build").ok();
    project.assert_tests_pass();
    // Longer lives, as `tests/testkit/lifecycles.rs` plays for the random guest.
    Run::of(
        project
            .command("test")
            .args(["--seed", "20", "--steps", "8", "--runs", "6"]),
    )
    .ok();

    let plugins = project.install(&[]);
    for cli in [Cli::terraform(), Cli::tofu()] {
        let workspace = project.example(cli, &plugins);
        workspace.var("recipient", AGE_KEYS[0].recipient);
        workspace.var("age_identity", AGE_KEYS[0].identity);
        let outputs = &workspace.apply().json["outputs"];
        assert!(
            !outputs.as_object().unwrap().is_empty(),
            "{name} shows nothing"
        );
        workspace.assert_settled();
        let assert_shows = |text| assert!(outputs.to_string().contains(text), "{outputs}");
        match name {
            "subnet" => an_unknown_size_hides_only_its_own_subnet(&workspace),
            "cloudname" => assert_shows("acme-"),
            "calendar" => assert_shows("2027-01-16"),
            "erb" => assert_shows("server 10.0.0.2:8080;"),
            _ => {}
        }
    }
}

fn an_unknown_size_hides_only_its_own_subnet(workspace: &Workspace) {
    const POOL: &str = "subnet_pool.office";
    let before = workspace.state();
    let edited = workspace
        .read("main.tf")
        .replace("{ desks", "{ added = terraform_data.late.output, desks");
    workspace.config(&(edited + r#"resource "terraform_data" "late" { input = 20 }"#));
    let plan = workspace.plan();
    assert_eq!(plan.change(POOL).after["cidrs"], before.get(POOL)["cidrs"]);
    assert_eq!(
        plan.change(POOL).after_unknown["cidrs"],
        serde_json::json!({ "added": true })
    );
    assert_eq!(
        workspace.apply_plan(&plan).get(POOL)["cidrs"]["added"],
        "10.1.16.0/20"
    );
}

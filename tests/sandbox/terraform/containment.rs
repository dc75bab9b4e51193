//! A guest that misbehaves fails alone, and in our words.

use std::fs;

use super::{install, workspace, workspace_with};
use crate::guests::SECRET;
use crate::support::{Cli, each_cli, repository, wat_guest};

each_cli!(
    each_failure_at_plan_is_one_error_on_its_own_resource,
    other_resources_go_on_and_a_failed_one_stays_as_it_was,
    whoever_installs_a_guest_sets_its_limits_and_whoever_runs_it_can_raise_them,
    a_guests_text_is_escaped_and_its_output_is_only_in_the_debug_log,
    a_guest_sees_nothing_of_the_providers_environment,
);
each_cli!([; terraform, tofu]
    a_50_mb_value_works_and_a_larger_one_is_refused,
);

const RULES: &str = "rule { protocol = \"tcp\" }\nrule { protocol = \"udp\" }";

const FAILURES: [(&str, &str, &str); 18] = [
    ("fuel", "", "limit on fuel"),
    ("memory", "", "limit on memory"),
    ("stack", "", "limit on stack"),
    ("output", "", "limit on output"),
    ("value", "", "limit on the size of a value"),
    ("depth", "", "limit on the depth of a value"),
    ("panic", "", "it panicked"),
    ("socket", "", "it tried to use the network"),
    ("cycle", "", "malformed answer"),
    ("wrong_type", "", "`result` must be of type string"),
    ("rewrite", "", "`label` must be the configured value"),
    ("invention", "", "`note` is not configured"),
    ("write_only", "password = \"p\"", "`password` is write-only"),
    (
        "list_count",
        RULES,
        "`rule` must have the 2 configured elements",
    ),
    ("set_rewrite", RULES, "declare `normalize`"),
    ("mixed_list", "", "`extra` must have elements of one type"),
    ("infinity", "", "`extra` holds an infinity"),
    ("digits", "", "which Terraform would round"),
];

fn each_failure_at_plan_is_one_error_on_its_own_resource(cli: &Cli) {
    let config = |guest| {
        let resource = |(name, more, _)| {
            format!("resource \"{guest}_{name}\" \"a\" {{\nlabel = \"{SECRET}\"\n{more}\n}}\n")
        };
        FAILURES.map(resource).concat()
    };
    let workspace = workspace(cli, &config("good"));
    assert_eq!(workspace.apply().instances.len(), FAILURES.len());
    workspace.assert_settled();
    let state = workspace.read("terraform.tfstate");

    workspace.config(&(config("good") + &config("bad")));
    let run = workspace.try_apply(&[]).failed();
    for (name, _, problem) in FAILURES {
        run.assert_error(
            &format!("bad_{name}.a"),
            &["Guest \"bad\"", &format!("bad_{name}"), problem],
        );
    }
    assert_eq!(run.errors().len(), FAILURES.len(), "{run}");
    assert!(
        !run.errors().iter().any(|error| error.says(SECRET)),
        "{run}"
    );
    assert_eq!(workspace.read("terraform.tfstate"), state);
}

fn other_resources_go_on_and_a_failed_one_stays_as_it_was(cli: &Cli) {
    let workspace = workspace(
        cli,
        r#"
        variable "label" {}
        # Hides the label from the first plan, so that the failures come in the middle of the apply.
        resource "terraform_data" "late" { input = var.label }
        resource "bad_memory" "old" { label = terraform_data.late.output }
        resource "bad_unfinished" "old" { label = var.label }
        resource "bad_second_thoughts" "new" {
          count = var.label == "behave" ? 0 : 1
          label = var.label
        }
        resource "bad_panic" "same_guest" { label = "behave" }
        resource "good_memory" "other_guest" { label = terraform_data.late.output }
        "#,
    );
    workspace.var("label", "behave");
    let before = workspace.apply();

    workspace.var("label", SECRET);
    let run = workspace
        .try_apply(&["-replace=bad_panic.same_guest"])
        .failed();
    let after = workspace.state();
    for (address, problem) in [
        ("bad_memory.old", "limit on memory"),
        (
            "bad_second_thoughts.new[0]",
            "`extra` was known in the plan",
        ),
        ("bad_unfinished.old", "`result` must be known at apply"),
    ] {
        run.assert_error(address, &[problem]);
        for part in ["attributes", "private", "status"] {
            let [after, before] =
                [&after, &before].map(|state| state.instances.get(address).map(|it| &it[part]));
            assert_eq!(after, before, "{part} of {address}");
        }
    }
    assert_eq!(run.errors().len(), 3, "{run}");
    for address in ["bad_panic.same_guest", "good_memory.other_guest"] {
        assert_ne!(
            after.text(address, "result"),
            before.text(address, "result")
        );
    }
}

fn whoever_installs_a_guest_sets_its_limits_and_whoever_runs_it_can_raise_them(cli: &Cli) {
    let plugins = tempfile::tempdir().unwrap();
    install(&["table"], plugins.path(), &[]).ok();
    let workspace = workspace_with(
        cli,
        r#"resource "table_grow" "a" { provider = good }"#,
        plugins.path(),
    );
    let run = workspace.try_plan(&[]).failed();
    run.assert_error(
        "table_grow.a",
        &["which is 100000", "TFWASM_LIMITS=table=N"],
    );

    workspace.env("TFWASM_LIMITS", "table=many");
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("", &["Invalid value for TFWASM_LIMITS"]);
    workspace.env("TFWASM_LIMITS", "fuel=1, table=200_000");
    workspace.try_plan(&[]).ok();
    workspace.env("TFWASM_LIMITS", "");

    install(&["table"], plugins.path(), &["--limit", "table=200000"]).ok();
    workspace.init(&[plugins.path()]);
    assert_eq!(workspace.apply().instances.len(), 1);
}

fn a_50_mb_value_works_and_a_larger_one_is_refused(cli: &Cli) {
    let workspace = workspace(cli, r#"resource "model_blob" "a" { size = 70000000 }"#);
    let refusal = [
        "the size of a value, which is 64 MiB",
        "TFWASM_LIMITS=value=N",
    ];
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("model_blob.a", &refusal);

    // The function takes the value back in, and gives it again, with no second copy in the state.
    workspace.config(
        r#"
        resource "model_blob" "a" { size = 50000000 }
        output "same" { value = nonsensitive(provider::model::identity(model_blob.a.output) == model_blob.a.output) }
        "#,
    );
    let state = workspace.apply();
    assert_eq!(state.text("model_blob.a", "output").len(), 50_000_000);
    assert_eq!(state.output("same"), true);
}

fn a_guests_text_is_escaped_and_its_output_is_only_in_the_debug_log(cli: &Cli) {
    let config = "resource \"probe_speech\" \"a\" {\ntext = \"said\\u001b[2J\"\nwarnings = 1\n}";
    let workspace = workspace(cli, config);
    for (level, logged) in [("info", false), ("debug", true)] {
        workspace.env("TF_LOG_PROVIDER", level);
        let run = workspace.try_plan(&[]).ok();
        run.assert_warning("probe_speech.a", &[r"said\u{1b}[2J"]);
        assert_eq!(
            run.stderr.contains(r"guest probe printed: said\u{1b}[2J"),
            logged,
            "{level}: {}",
            run.stderr
        );
        assert!(!run.stderr.contains('\x1b'));
    }
}

fn a_guest_sees_nothing_of_the_providers_environment(cli: &Cli) {
    let workspace = workspace(
        cli,
        r#"
        resource "probe_world" "fresh" {}
        resource "probe_world" "derived" { seed = "a" }
        data "probe_world" "a" { seed = "a" }
        data "probe_unseeded" "a" {}
        output "all" { value = [data.probe_world.a.seen, provider::probe::world("a"), data.probe_unseeded.a.seen, provider::probe::unseeded()] }
        "#,
    );
    workspace.env("CLOUD_TOKEN", SECRET);
    let state = workspace.apply();
    assert_eq!(
        state.get("probe_world.fresh")["seen"]["environment"],
        r#"[("GOGC", "off")]"#
    );
    let (all, derived) = (
        state.output("all"),
        &state.get("probe_world.derived")["seen"],
    );
    assert_eq!([&all[0], &all[1], &all[2]], [derived, derived, &all[3]]);
    workspace.assert_settled();
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_guest_runs_and_is_contained_in_a_limited_address_space() {
    let config = r#"
        resource "good_memory" "a" { label = "a" }
        resource "bad_memory" "a" { label = "a" }
    "#;
    let workspace = workspace(Cli::terraform(), config);
    let apply = workspace.command(&["apply", "-json", "-auto-approve"]);
    let mut limited = std::process::Command::new("/bin/sh");
    limited
        .args(["-c", r#"ulimit -v 4000000 && exec "$@""#, "sh"])
        .arg(apply.get_program())
        .args(apply.get_args())
        .env_clear()
        .envs(
            apply
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        )
        .current_dir(workspace.path());
    let run = crate::support::Run::of(&mut limited).failed();
    run.assert_error("bad_memory.a", &["limit on memory, which is 512 MiB"]);
    assert_eq!(run.errors().len(), 1, "{run}");
}

#[test]
fn two_guests_that_declare_one_name_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    let (other, plugins) = (dir.path().join("other.wasm"), dir.path().join("plugins"));
    let table = fs::read_to_string(repository().join("tests/guests/table.wat")).unwrap();
    fs::write(
        &other,
        wat_guest(&table.replace(r#"\"table\""#, r#"\"other\""#)),
    )
    .unwrap();
    let run = install(&["table"], &plugins, &[other.to_str().unwrap()]).failed();
    let clash = "the guests table and other both declare the resource table_grow";
    assert!(run.text().contains(clash), "{run}");
    assert!(!plugins.exists());
}

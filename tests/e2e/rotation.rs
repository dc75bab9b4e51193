//! No secret repeats, stays or vanishes without a word.

use crate::catalog::{block, checked_provider};
use crate::support::{Action, Cli, Workspace, each_cli};

each_cli!(
    secrets_that_share_a_seed_get_a_warning,
    an_empty_seed_on_a_secret_gets_a_warning,
    an_update_that_parts_a_secret_from_its_twin_gets_a_warning,
    a_seeded_value_as_long_as_a_token_gets_a_warning,
    a_replace_that_keeps_the_value_fails_whatever_the_private_data,
    a_create_that_would_fail_fails_the_plan_though_a_keeper_is_unknown,
    an_unknown_generate_at_loses_no_value,
);
each_cli!([terraform, tofu]
    a_replace_that_an_unknown_keeper_may_undo_is_not_silent,
    a_keeper_rotates_an_import_once_an_apply_has_passed,
);

const DB: &str = "random_password.db";
const STATE: &str = "terraform.tfstate";

fn password(keyword: &str, label: &str, extra: &str) -> String {
    block(
        keyword,
        "random_password",
        label,
        &format!("length = 20\n{}", extra.replace("; ", "\n")),
    )
}

fn seeded(extra: &str) -> String {
    checked_provider() + &password("resource", "db", &format!("seed = \"db\"\n{extra}"))
}

#[track_caller]
fn assert_quiet(workspace: &Workspace) {
    let run = workspace.try_apply(&[]).ok();
    assert!(run.warnings().is_empty(), "{run}");
}

fn secrets_that_share_a_seed_get_a_warning(cli: &Cli) {
    let workspace = cli.workspace(&seeded("count = 3"));
    workspace
        .plan()
        .run
        .assert_warning("", &["share a seed", "Both are being created"]);

    let twin = password("ephemeral", "db", r#"seed = "db""#);
    for keepers in ["", "keepers = { k = 1 }", ""] {
        workspace.config(&(seeded(keepers) + &twin));
        assert_quiet(&workspace);
    }

    workspace.config(&(seeded("") + &password("resource", "copy", r#"seed = "db""#)));
    workspace
        .plan()
        .run
        .assert_warning("", &["share a seed", "One is in the state"]);
    workspace.config(&seeded(""));
    workspace.run(&["taint", DB]).ok();
    workspace
        .plan()
        .run
        .assert_warning(DB, &["tainted", "To rotate it"]);
}

fn an_empty_seed_on_a_secret_gets_a_warning(cli: &Cli) {
    let config =
        ["resource", "ephemeral"].map(|keyword| password(keyword, "db", "seed = var.label"));
    let workspace = cli.workspace(&format!(
        "variable \"label\" {{ default = \"\" }}\n{}",
        config.concat()
    ));
    let run = workspace.plan().run;
    run.assert_warning("", &["`seed` is empty", "drawn at random"]);
    run.assert_warning("", &["`seed` is empty", "a new value in every plan"]);
}

fn an_update_that_parts_a_secret_from_its_twin_gets_a_warning(cli: &Cli) {
    let workspace = cli.workspace(&seeded(""));
    let before = workspace.apply();
    workspace.config(&seeded("keepers = {}"));
    assert_quiet(&workspace);

    workspace.config(&seeded("forbidden_substrings = []"));
    let plan = workspace.plan();
    plan.run.assert_warning(DB, &["no longer derive"]);
    assert_eq!(
        workspace.apply_plan(&plan).text(DB, "result"),
        before.text(DB, "result")
    );
    workspace.config(&seeded(""));
    assert_quiet(&workspace);
}

fn a_seeded_value_as_long_as_a_token_gets_a_warning(cli: &Cli) {
    let config = [
        ("random_id", "token", "byte_length = 16\nseed = \"a\""),
        ("random_id", "name", "byte_length = 8\nseed = \"a\""),
        ("random_id", "drawn", "byte_length = 32"),
        ("random_string", "token", "length = 32\nseed = \"a\""),
        ("random_string", "name", "length = 16\nseed = \"a\""),
    ];
    let workspace = cli.workspace(
        &config
            .map(|(kind, label, body)| block("resource", kind, label, body))
            .concat(),
    );
    let plan = workspace.plan();
    plan.run
        .assert_warning("random_id.token", &["can work out", "random_bytes"]);
    plan.run
        .assert_warning("random_string.token", &["can work out", "random_password"]);
    assert_eq!(plan.run.warnings().len(), 2);
    workspace.apply_plan(&plan);
    assert_quiet(&workspace);
}

fn a_replace_that_keeps_the_value_fails_whatever_the_private_data(cli: &Cli) {
    let workspace = cli.workspace(&seeded(""));
    let mut state = workspace.apply();
    let assert_refused = || {
        let run = workspace.try_plan(&["-replace", DB]).failed();
        run.assert_error(DB, &["would not change it"]);
    };

    state.json["resources"][0]["instances"][0]
        .as_object_mut()
        .unwrap()
        .remove("private");
    workspace.write(STATE, state.json.to_string());
    assert_refused();

    workspace.config(&seeded("lifecycle { ignore_changes = all }"));
    workspace.run(&["state", "rm", DB]).ok();
    workspace
        .run(&["import", DB, state.text(DB, "result")])
        .ok();
    assert_refused();

    workspace.run(&["state", "rm", DB]).ok();
    workspace.run(&["import", DB, "Another-Value-of-020"]).ok();
    assert_eq!(
        workspace.apply_with(&["-replace", DB]).text(DB, "result"),
        state.text(DB, "result")
    );
}

fn a_replace_that_an_unknown_keeper_may_undo_is_not_silent(cli: &Cli) {
    let ignored = "keepers = { made = timestamp() }; lifecycle { ignore_changes = [keepers] }";
    let workspace = cli.workspace(&seeded(ignored));
    workspace.apply();
    let run = workspace.try_plan(&["-replace", DB]).failed();
    run.assert_error(
        DB,
        &["might not change it", "`keepers`, which is not known"],
    );

    let workspace = cli.workspace(&seeded("keepers = { k = substr(timestamp(), 0, 1) }"));
    workspace.apply();
    let plan = workspace.plan();
    plan.run.assert_warning(DB, &["might not change it"]);
    let run = workspace.try_apply(&[plan.file.to_str().unwrap()]);
    assert_eq!(
        run.text().contains("would not change it"),
        cli.carries_seeds(),
        "{run}"
    );
}

fn a_keeper_rotates_an_import_once_an_apply_has_passed(cli: &Cli) {
    let workspace = cli.workspace(&password("resource", "db", ""));
    workspace.run(&["import", DB, "Sample-Value-of-0020"]).ok();
    let with_keeper = || {
        workspace.config(&password("resource", "db", "keepers = { rotated = 1 }"));
        let action = workspace.plan().change(DB).action;
        workspace.config(&password("resource", "db", ""));
        action
    };
    assert_eq!([with_keeper(), with_keeper()], [Action::Update; 2]);
    workspace.apply();
    assert_eq!(with_keeper(), Action::Replace);
}

fn a_create_that_would_fail_fails_the_plan_though_a_keeper_is_unknown(cli: &Cli) {
    let workspace = cli.workspace(&(checked_provider() + &password("resource", "db", "")));
    workspace.apply();
    for unknown in [
        "keepers = { k = timestamp() }",
        r#"keepers = timestamp() == "" ? null : { k = 1 }"#,
        "seed = timestamp()",
    ] {
        let refused = format!(r#"{unknown}; override_special = "\u0301""#);
        workspace.config(&(checked_provider() + &password("resource", "db", &refused)));
        workspace
            .try_plan(&[])
            .failed()
            .assert_error(DB, &["override_special"]);
    }

    workspace.config(&password(
        "resource",
        "db",
        "seed = timestamp(); keepers = { k = 1 }",
    ));
    workspace
        .plan()
        .run
        .assert_warning(DB, &["may fail at apply", "no `secret`"]);
}

fn an_unknown_generate_at_loses_no_value(cli: &Cli) {
    let workspace = cli.workspace(
        r#"variable "mode" {}
        resource "terraform_data" "mode" { input = var.mode }
        provider "random" { generate_at = terraform_data.mode.output }
        resource "random_uuid" "a" { keepers = { mode = var.mode } }"#,
    );
    let plan_for = |mode: &str| {
        workspace.var("mode", mode);
        let plan = workspace.plan();
        let warns = plan.run.text().contains("may fail at apply");
        assert_eq!(warns, !cli.carries_seeds());
        plan
    };
    let first = workspace.apply_plan(&plan_for("auto"));
    let run = workspace.try_apply(&[&plan_for("plan").file.to_string_lossy()]);
    // Where it is refused, that is before the destroy.
    assert_eq!(run.success(), cli.carries_seeds(), "{run}");
    let is_kept = workspace.state().get("random_uuid.a") == first.get("random_uuid.a");
    assert_eq!(is_kept, !cli.carries_seeds());
}

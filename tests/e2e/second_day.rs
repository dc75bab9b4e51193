//! What goes wrong after the first apply, where it takes several resources or a real CLI to see it.

use std::fs;

use crate::catalog::provider;
use crate::releases::RELEASES;
use crate::support::{Action, Cli, Workspace, each_cli, install};

each_cli!([terraform, tofu]
    an_unknown_period_changes_no_password,
    a_tainted_secret_that_comes_back_says_so_once_its_arguments_are_known,
    an_overdue_import_rotates_the_password_that_comes_with_it,
);
each_cli!(
    a_password_that_is_too_long_for_its_hash_blocks_no_destroy,
    the_count_of_a_rotation_never_goes_back_in_silence,
);
each_cli!([terraform] a_stored_value_is_not_dropped_in_silence);

const ROTATION: &str = "random_rotation.r";
const PASSWORD: &str = "random_password.p";
const FOLLOWER: &str = r#"
    resource "random_password" "p" {
      length  = 16
      keepers = { generation = random_rotation.r.generation }
    }
"#;

fn an_unknown_period_changes_no_password(cli: &Cli) {
    let config = r#"
        variable "owner" { default = "a" }
        resource "terraform_data" "policy" { input = { every = "90d", owner = var.owner } }
        resource "random_rotation" "r" { every = terraform_data.policy.output.every }
    "#;
    let workspace = cli.workspace(&format!("{config}{FOLLOWER}"));
    let before = workspace.apply();
    workspace.var("owner", "b");
    let plan = workspace.plan();
    assert!(!plan.change(ROTATION).is_known("every"));
    assert_eq!(plan.change(PASSWORD).action, Action::NoOp);
    assert_eq!(
        workspace.apply_plan(&plan).get(ROTATION),
        before.get(ROTATION)
    );
}

fn a_password_that_is_too_long_for_its_hash_blocks_no_destroy(cli: &Cli) {
    let workspace = cli.workspace(
        r#"variable "length" { default = 64 }
           variable "suffix" { default = "" }
           resource "random_password" "p" { length = var.length }
           resource "random_password_hash" "h" {
             password  = "${random_password.p.result}${var.suffix}"
             algorithm = "bcrypt"
             cost      = 4
           }"#,
    );
    let before = workspace.apply();
    let run = workspace.try_apply(&["-var", "suffix=nine more"]).failed();
    run.assert_error("random_password_hash.h", &["cannot be hashed"]);
    assert_eq!(workspace.state().instances, before.instances);

    workspace.var("length", "80");
    workspace
        .try_apply(&[])
        .failed()
        .assert_error("random_password_hash.h", &["cannot be hashed"]);
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn an_overdue_import_rotates_the_password_that_comes_with_it(cli: &Cli) {
    let imports = [
        (ROTATION, "7,2020-01-31T12:00:00Z,90d"),
        (PASSWORD, "Sample-Value-016"),
    ];
    for by_block in [true, false] {
        let workspace = cli.workspace(&format!(
            r#"resource "random_rotation" "r" {{ every = "90d" }}{FOLLOWER}"#
        ));
        for (to, id) in imports {
            match by_block {
                true => workspace.write(
                    &format!("{to}.tf"),
                    format!("import {{\n to = {to}\n id = {id:?}\n}}"),
                ),
                false => drop(workspace.run(&["import", to, id]).ok()),
            }
        }
        workspace
            .try_apply(&[])
            .ok()
            .assert_warning(ROTATION, &["is overdue", "next apply renews"]);
        assert_eq!(workspace.state().text(PASSWORD, "result"), imports[1].1);
        let state = workspace.apply();
        assert_eq!(state.get(ROTATION)["generation"], 8);
        assert_ne!(state.text(PASSWORD, "result"), imports[1].1);
    }
}

fn the_count_of_a_rotation_never_goes_back_in_silence(cli: &Cli) {
    let config = r#"
        variable "leak" { default = null }
        variable "other" { default = 1 }
        resource "terraform_data" "other" { input = var.other }
        resource "random_rotation" "r" {
          every    = "90d"
          triggers = { leak = var.leak }
          lifecycle { replace_triggered_by = [terraform_data.other] }
        }
    "#;
    let workspace = cli.workspace(&format!("{config}{FOLLOWER}"));
    assert!(workspace.try_apply(&[]).ok().warnings().is_empty());
    for (leak, generation, is_due) in [("a", 2, false), ("b", 3, true)] {
        workspace.var("leak", leak);
        if is_due {
            crate::expiry::make_due(&workspace, ROTATION, time::Duration::days(-1));
        }
        let plan = workspace.plan();
        assert_eq!(plan.change(ROTATION).after["generation"], generation);
        assert_eq!(
            [ROTATION, PASSWORD].map(|it| plan.change(it).action),
            [Action::Update, Action::Replace]
        );
        workspace.apply_plan(&plan);
    }
    for flags in [["-replace", ROTATION], ["-var", "other=2"]] {
        workspace
            .try_plan(&flags)
            .failed()
            .assert_error(ROTATION, &["cannot be replaced", "`triggers`"]);
    }
    workspace.run(&["taint", ROTATION]).ok();
    workspace
        .try_plan(&["-refresh=false"])
        .ok()
        .assert_warning(ROTATION, &["starts again", "untaint", "`triggers`"]);
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn a_tainted_secret_that_comes_back_says_so_once_its_arguments_are_known(cli: &Cli) {
    let config = r#"resource "terraform_data" "length" { input = 16 }
        resource "random_bytes" "a" {
          length = terraform_data.length.output
          seed   = "db"
        }"#;
    let workspace = cli.workspace(&(provider("") + config));
    workspace.apply();
    workspace.taint(["terraform_data.length", "random_bytes.a"].map(str::to_owned));
    workspace
        .try_apply(&[])
        .ok()
        .assert_warning("", &["same value", "tainted"]);
}

/// The second build of the guest renames a result, and keeps its schema version.
fn a_stored_value_is_not_dropped_in_silence(cli: &Cli) {
    let wasm = fs::read(RELEASES[0].rebuilt().join("first.wasm")).unwrap();
    let workspace = Workspace::new(cli);
    workspace.require(&[("first", "terraform.local/tfwasm/first")]);
    workspace.config(r#"resource "first_example" "a" {}"#);
    let switch_to = |name: &str, wasm: &[u8]| {
        let (guest, plugins) = (format!("{name}.wasm"), workspace.path().join(name));
        workspace.write(&guest, wasm);
        install(&[&workspace.path().join(guest)], &plugins);
        workspace.write(".terraform.lock.hcl", "");
        workspace.init(&[&plugins]);
    };
    switch_to("old", &wasm);
    workspace.apply();

    let mut renamed = wasm.clone();
    for at in (0..wasm.len()).filter(|at| wasm[*at..].starts_with(b"\0result\0")) {
        renamed[at + 1] = b'x';
    }
    switch_to("new", &renamed);
    for flags in [&[][..], &["-refresh=false"], &["-refresh-only"]] {
        let run = workspace.try_plan(flags).failed();
        run.assert_error("first_example.a", &["would lose its `result`"]);
    }
}

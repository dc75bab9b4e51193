//! A wrong or unfit `secret` does not go unnoticed.

use crate::catalog::{OTHER_SECRET, SECRET, provider};
use crate::support::{Cli, each_cli};

each_cli!(
    a_wrong_secret_fails_plan_and_apply,
    an_unfit_secret_gets_a_warning,
);
each_cli!([terraform, tofu]
    a_secret_that_changes_after_the_plan_of_a_replace_destroys_nothing,
    an_ephemeral_secret_that_must_wait_says_how,
);

/// Of `SECRET` and `OTHER_SECRET`, from a separate implementation of `docs/internals/architecture.md`.
pub const CHECKS: [&str; 2] = ["f425bc02008ee3d2", "16232f27f6716baf"];

const PASSWORD: &str = r#"resource "random_password" "db" {
  seed   = "db/1"
  length = 20
}"#;

fn a_wrong_secret_fails_plan_and_apply(cli: &Cli) {
    let config = |check: &str| provider(&format!("secret_check = {check:?}")) + PASSWORD;
    let workspace = cli.workspace(&config("?"));
    let line = format!("secret_check = {:?}", CHECKS[0]);
    workspace.try_plan(&[]).failed().assert_error("", &[&line]);

    workspace.config(&config(&CHECKS[0].to_uppercase()));
    workspace.var("secret", SECRET);
    let plan = workspace.plan();
    workspace.var("secret", OTHER_SECRET);
    for run in [
        workspace.try_plan(&[]),
        workspace.try_apply(&[plan.file.to_str().unwrap()]),
    ] {
        let run = run.failed();
        run.assert_error("", &["does not match `secret_check`", CHECKS[1]]);
        assert!(!run.text().contains(OTHER_SECRET), "{run}");
    }

    workspace.var("secret", SECRET);
    let unchecked = cli.workspace(&(provider("") + PASSWORD)).apply();
    assert_eq!(
        workspace.apply().get("random_password.db"),
        unchecked.get("random_password.db")
    );

    workspace.config(&config(CHECKS[0]).replace("var.secret", "null"));
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("", &["got no `secret`"]);
}

fn a_secret_that_changes_after_the_plan_of_a_replace_destroys_nothing(cli: &Cli) {
    let workspace = cli.workspace(&(provider("") + PASSWORD));
    let before = workspace.apply();
    workspace.var("secret", OTHER_SECRET);
    let plan = workspace.plan_with(&["-replace=random_password.db"]);
    workspace.var("secret", SECRET);
    let run = workspace.try_apply(&[plan.file.to_str().unwrap()]).failed();
    run.assert_error(
        "",
        &[
            "secret changed between plan and apply",
            CHECKS[0],
            CHECKS[1],
        ],
    );
    assert_eq!(workspace.state().instances, before.instances);
}

fn an_unfit_secret_gets_a_warning(cli: &Cli) {
    let workspace = cli.workspace(&(provider("") + PASSWORD));
    assert!(workspace.try_plan(&[]).ok().warnings().is_empty());
    for (secret, warning) in [
        (format!("{SECRET}\n"), "white space"),
        (format!(" {SECRET}"), "white space"),
        ("ab".repeat(16), "not random"),
    ] {
        workspace.var("secret", &secret);
        workspace.try_plan(&[]).ok().assert_warning("", &[warning]);
    }
}

fn an_ephemeral_secret_that_must_wait_says_how(cli: &Cli) {
    let config = r#"
        provider "random" {
          secret       = terraform_data.root.output
          secret_check = "CHECK"
        }
        resource "terraform_data" "root" { input = "SECRET" }
        ephemeral "random_password" "db" {
          seed   = "db/1"
          length = 20
          #WAY_OUT
        }"#;
    let config = &config.replace("CHECK", CHECKS[0]).replace("SECRET", SECRET);
    let workspace = cli.workspace(config);
    let run = workspace.try_plan(&[]);
    assert_eq!(run.success(), !cli.is_tofu, "{run}");
    run.assert_warning("", &["no value until apply", "`secret`", "depends_on"]);

    workspace.config(&config.replace("#WAY_OUT", "depends_on = [terraform_data.root]"));
    workspace.apply();
}

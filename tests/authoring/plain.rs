//! A plain guest with every kind of call, in Go with no SDK.

use crate::project::Project;
use crate::support::{Action, Cli, Run, Workspace, each_cli, repository};

each_cli!(a_plain_guest_meets_each_feature_of_the_cli);

fn a_plain_guest_meets_each_feature_of_the_cli(cli: &Cli) {
    const TOKEN: &str = "bare_token.a";
    let project = Project::empty("bare");
    project.copy_from(&repository().join("tests/authoring/plain"));
    project.run("build").ok();
    let run = Run::of(project.command("test").args(["--runs", "3", "--seed", "1"])).ok();
    assert!(run.stderr.contains("Using 10 cases"), "{run}");

    let workspace = Workspace::new(cli);
    workspace.require(&[("bare", "terraform.local/tfwasm/bare")]);
    let config = |late: u32, rest: &str| {
        workspace.config(&format!(
            r#"resource "terraform_data" "late" {{
                 input            = "same"
                 triggers_replace = {late}
               }}
               resource "bare_token" "a" {{ note = terraform_data.late.output }}
               {rest}"#
        ));
    };
    config(
        1,
        r#"resource "bare_pool" "a" {
                   names = ["a"]
                   extra = toset(["y", "x"])
                   rule {}
                 }"#,
    );
    let plugins = project.install(&[]);
    project.assert_each_update_draws_anew(&plugins);
    workspace.init(&[&plugins]);
    let first = workspace.apply_plan(&workspace.plan());
    workspace.assert_settled();

    config(
        2,
        r#"resource "bare_token" "moved" {}
                 moved {
                   from = bare_pool.a
                   to   = bare_token.moved
                 }
                 resource "bare_token" "imported" { size = 10 }
                 import {
                   to = bare_token.imported
                   id = "0123456789"
                 }"#,
    );
    let plan = workspace.plan();
    assert_eq!(plan.change(TOKEN).action, Action::Update);
    let second = workspace.apply_plan(&plan);
    assert_eq!(second.get(TOKEN), first.get(TOKEN));
    assert_eq!(second.text("bare_token.imported", "result"), "0123456789");
    assert_eq!(
        second.get("bare_token.moved")["result"],
        first.get("bare_pool.a")["ids"]["a"]
    );

    workspace.taint(["bare_token.moved".to_owned()]);
    let third = workspace.apply_with(&["-refresh=false", "-replace", TOKEN]);
    for address in [TOKEN, "bare_token.moved"] {
        assert_ne!(
            third.text(address, "result"),
            second.text(address, "result")
        );
    }
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

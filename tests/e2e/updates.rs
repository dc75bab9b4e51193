//! Updates in place, where the plan and not the configuration says what the arguments are.

use crate::catalog::provider;
use crate::support::{Action, Cli, each_cli};

each_cli!(
    an_update_honours_ignore_changes,
    a_derived_secret_that_is_imported_again_still_refuses_an_idle_replace,
);

fn an_update_honours_ignore_changes(cli: &Cli) {
    let config = |special: bool, keepers: &str, keys: &str, buckets: &str| {
        format!(
            r#"
            resource "random_password" "a" {{
              length  = 20
              special = {special}
              keepers = {keepers}
              lifecycle {{ ignore_changes = [special] }}
            }}
            resource "random_assignment" "a" {{
              keys    = {keys}
              buckets = {buckets}
              lifecycle {{ ignore_changes = [buckets] }}
            }}"#
        )
    };
    let workspace = cli.workspace(&config(true, "null", r#"["k"]"#, r#"["old"]"#));
    let before = workspace.apply();

    workspace.config(&config(false, "{}", r#"["k", "l"]"#, r#"["new"]"#));
    let plan = workspace.plan();
    assert_eq!(plan.change("random_password.a").action, Action::Update);
    let after = workspace.apply_plan(&plan);
    assert_eq!(
        after.text("random_password.a", "result"),
        before.text("random_password.a", "result")
    );
    assert_eq!(
        after.get("random_assignment.a")["result"],
        serde_json::json!({ "k": "old", "l": "old" })
    );
    workspace.assert_settled();
}

fn a_derived_secret_that_is_imported_again_still_refuses_an_idle_replace(cli: &Cli) {
    let config =
        provider("") + "resource \"random_password\" \"a\" {\n length = 20\n seed = \"db\"\n}";
    let lost = cli.workspace(&config).apply();

    let workspace = cli.workspace(&config);
    workspace.env("VALUE", lost.text("random_password.a", "result"));
    workspace
        .run(&["import", "random_password.a", "tfwasm-env:VALUE"])
        .ok();
    workspace.apply();
    let replace = workspace.try_plan(&["-replace=random_password.a"]).failed();
    replace.assert_error("random_password.a", &["would not change it"]);
}

//! The main lifecycle on the old releases of Terraform that many teams have stayed on.

use super::*;
use crate::catalog::{self, SECRET, Trait, replaceable, seedable, with};
use crate::support::{Action, each_cli};

each_cli!(
    [terraform_1_3; terraform_1_5]
    each_resource_goes_through_its_lifecycle,
    a_seeded_result_is_known_in_the_first_plan,
    an_imported_value_is_adopted,
);

fn each_resource_goes_through_its_lifecycle(cli: &Cli) {
    // These CLIs have no write-only arguments.
    let replaceable = || replaceable().filter(|kind| !kind.arguments.contains("_wo"));
    let config = |generation: u32, extra: &str| {
        catalog::resources(
            replaceable(),
            "a",
            &format!("keepers = {{ generation = {generation} }}\n{extra}"),
        ) + &catalog::resources(with(Trait::NoReplace), "a", "")
    };
    let workspace = cli.workspace(&config(1, ""));
    let mut state = workspace.apply();
    workspace.assert_settled();

    let mut replace = |how: &str, args: &[&str]| {
        let plan = workspace.plan_with(args);
        let replaced = workspace.apply_plan(&plan);
        for kind in replaceable() {
            let address = kind.address("a");
            assert_eq!(
                plan.change(&address).action,
                Action::Replace,
                "{address} after {how}"
            );
            assert_ne!(
                kind.stored(&replaced, "a"),
                kind.stored(&state, "a"),
                "{address} after {how}"
            );
        }
        state = replaced;
    };
    workspace.config(&config(2, ""));
    replace("a keeper changed", &[]);
    let flags = catalog::replace_flags(replaceable(), "a");
    replace("-replace", &catalog::as_args(&flags));
    workspace.taint(replaceable().map(|kind| kind.address("a")));
    replace("taint", &[]);
    workspace.config(&config(3, "lifecycle { create_before_destroy = true }"));
    replace("create_before_destroy", &[]);

    workspace.assert_settled();
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn a_seeded_result_is_known_in_the_first_plan(cli: &Cli) {
    let config =
        format!("provider \"random\" {{\nsecret = \"{SECRET}\"\ngenerate_at = \"plan\"\n}}\n")
            + &catalog::resources(seedable(), "a", "seed = \"label\"")
            + &resource(
                "random_uuid.each",
                "for_each = toset([random_pet.a.id]); seed = each.key",
            );
    let workspace = cli.workspace(&config);
    let plan = workspace.plan();
    let state = workspace.apply_plan(&plan);
    let current = Cli::terraform().workspace(&config).plan();
    for kind in seedable() {
        assert_eq!(
            kind.planned(&plan, "a"),
            Some(kind.stored(&state, "a")),
            "{}",
            kind.name
        );
        assert_eq!(
            kind.planned(&plan, "a"),
            kind.planned(&current, "a"),
            "{}",
            kind.name
        );
    }
    let each = format!("random_uuid.each[{}]", state.get("random_pet.a")["id"]);
    assert_eq!(plan.change(&each).action, Action::Create);
    workspace.assert_settled();
}

fn an_imported_value_is_adopted(cli: &Cli) {
    let workspace = cli.workspace(&resource(
        "random_password.a",
        "length = 13; special = false",
    ));
    workspace.env("OLD_VALUE", "SampleValue02");
    workspace
        .run(&["import", "random_password.a", "tfwasm-env:OLD_VALUE"])
        .ok();
    assert_eq!(
        workspace.apply().text("random_password.a", "result"),
        "SampleValue02"
    );
    workspace.assert_settled();
}

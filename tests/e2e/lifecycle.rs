//! Unseeded resources, from create to destroy.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::catalog::{all, as_args, replace_flags, resources};
use crate::support::{Action, Cli, Plan, State, Workspace, each_cli};

each_cli!(
    each_resource_is_created_kept_and_destroyed,
    each_kind_of_replace_gives_a_new_value,
    one_configuration_under_count_gives_different_values,
);

/// Applies a saved plan, and checks that it showed all that this CLI can show, and truly.
#[track_caller]
fn apply_saved(cli: &Cli, workspace: &Workspace, plan: &Plan, labels: &[&str]) -> State {
    let state = workspace.apply_plan(plan);
    for kind in all() {
        for label in labels {
            let shown = cli.carries_seeds() && !kind.is_secret();
            let expected = shown.then(|| kind.stored(&state, label));
            assert_eq!(
                kind.planned(plan, label),
                expected,
                "{}",
                kind.address(label)
            );
        }
    }
    state
}

fn each_resource_is_created_kept_and_destroyed(cli: &Cli) {
    let workspace = cli.workspace(&resources(all(), "a", ""));
    let plan = workspace.plan();
    assert!(
        plan.changes
            .values()
            .all(|one| one.action == Action::Create)
    );
    let created = apply_saved(cli, &workspace, &plan, &["a"]);

    workspace.assert_settled();
    let refreshed = workspace.apply_with(&["-refresh-only"]);
    assert_eq!(refreshed.instances, created.instances);

    workspace.config(&resources(all(), "a", "keepers = { unused = null }"));
    let plan = workspace.plan();
    let updated = workspace.apply_plan(&plan);
    for kind in all() {
        let (address, result) = (kind.address("a"), kind.stored(&created, "a"));
        assert_eq!(plan.change(&address).action, Action::Update, "{address}");
        assert_eq!(kind.planned(&plan, "a"), Some(result), "{address}");
        assert_eq!(kind.stored(&updated, "a"), result, "{address}");
    }
    let hash = |state: &State| state.text("random_password.a", "bcrypt_hash").to_owned();
    assert!(hash(&created).starts_with("$2a$10$"));
    assert_eq!(hash(&updated), hash(&created));

    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn each_kind_of_replace_gives_a_new_value(cli: &Cli) {
    const LABELS: [&str; 2] = ["usual", "create_first"];
    let config = |keeper: &str| {
        let keepers = format!("keepers = {{ k = \"{keeper}\" }}\n");
        let create_first = format!("{keepers}lifecycle {{ create_before_destroy = true }}");
        resources(all(), "usual", &keepers) + &resources(all(), "create_first", &create_first)
    };
    let instances = || all().flat_map(|kind| LABELS.map(|label| (kind, label)));
    let workspace = cli.workspace(&config("one"));
    let mut history = vec![workspace.apply()];
    let mut replace = |how: &str, args: &[&str]| {
        let plan = workspace.plan_with(args);
        let state = apply_saved(cli, &workspace, &plan, &LABELS);
        for (kind, label) in instances() {
            let address = kind.address(label);
            let action = plan.change(&address).action;
            assert_eq!(action, Action::Replace, "{address} after {how}");
            for earlier in &history {
                let (new, old) = (kind.stored(&state, label), kind.stored(earlier, label));
                assert_ne!(new, old, "{address} after {how}");
            }
        }
        assert_eq!(state.instances.len(), instances().count());
        history.push(state);
    };

    workspace.config(&config("two"));
    replace("a keeper changed", &[]);
    workspace.config(&config("one"));
    replace("the keeper was set back", &[]);

    let flags = LABELS.map(|label| replace_flags(all(), label)).concat();
    replace("-replace", &as_args(&flags));

    for (kind, label) in instances() {
        workspace.run(&["taint", &kind.address(label)]).ok();
    }
    replace("taint", &[]);
    workspace.assert_settled();
}

fn one_configuration_under_count_gives_different_values(cli: &Cli) {
    // The CLIs rewrite the whole state after each instance, so small states are far quicker.
    for name in [
        "random_bytes",
        "random_integer",
        "random_pet",
        "random_uuid7",
    ] {
        let kind = all().find(|kind| kind.name == name).unwrap();
        let config = resources([kind].into_iter(), "many", "count = 200");
        let state = cli.workspace(&config).apply();
        let result = |n| kind.stored(&state, &format!("many[{n}]"));
        let distinct: BTreeSet<_> = (0..200).map(result).map(Value::to_string).collect();
        assert_eq!(distinct.len(), 200, "{name}");
    }
}

//! Passwords, passphrases and bytes: the provider's `secret`, and what stays out of files.

use std::fs;

use crate::catalog::{
    OTHER_SECRET, SECRET, Type, as_args, block, capture, checked_provider, provider, replace_flags,
    resources, secrets, seedable,
};
use crate::leaks::{reveals, stored_seed, unpack};
use crate::support::{Action, Cli, Workspace, each_cli};

each_cli!(
    a_seeded_secret_needs_the_providers_secret,
    a_short_secret_is_refused_without_being_quoted,
    the_secret_and_the_arguments_enter_secret_types_only,
    a_saved_plan_does_not_decide_a_secret,
);
each_cli!([terraform, tofu]
    a_seeded_ephemeral_secret_is_stable_and_in_no_file,
    an_unseeded_ephemeral_secret_is_new_in_every_run,
    a_replace_that_would_not_rotate_a_secret_is_refused,
    a_plan_file_holds_no_new_secret_and_no_seed,
);

/// One ephemeral resource of each secret type, captured in `TYPE.txt`.
fn ephemerals(extra: &str) -> String {
    let one = |kind: &Type| {
        let extra = extra
            .replace("RESULT", kind.result)
            .replace("TYPE", kind.name);
        block(
            "ephemeral",
            kind.name,
            "a",
            &format!("{}\n{extra}", kind.arguments),
        ) + &capture(
            kind.name,
            &format!("ephemeral.{}.a.{}", kind.name, kind.result),
        )
    };
    secrets().map(one).collect()
}

fn captured(workspace: &Workspace) -> Vec<String> {
    let read = secrets().map(|kind| workspace.read(&format!("{}.txt", kind.name)));
    read.inspect(|value| assert!(value.len() >= 20)).collect()
}

fn a_seeded_ephemeral_secret_is_stable_and_in_no_file(cli: &Cli) {
    // The managed forms say what to expect. The CLI checks the condition in plan and in apply.
    let managed = checked_provider() + &resources(secrets(), "a", r#"seed = "db""#);
    let managed = cli.workspace(&managed).apply();
    let expected: Vec<_> = secrets()
        .map(|kind| kind.stored(&managed, "a").as_str().unwrap())
        .collect();
    let condition = r#"
        seed = "db"
        lifecycle {
          postcondition {
            condition     = self.RESULT == file("TYPE.expected")
            error_message = "Another value."
          }
        }"#;
    let workspace = cli.workspace(&(checked_provider() + &ephemerals(condition)));
    for (kind, value) in secrets().zip(&expected) {
        workspace.write(&format!("{}.expected", kind.name), value);
    }

    for _run in 0..2 {
        let plan = workspace.plan();
        workspace.apply_plan(&plan);
        assert_eq!(captured(&workspace), expected);
        let files = [
            unpack(&plan.file),
            workspace.read("terraform.tfstate").into_bytes(),
        ];
        for (file, value) in files
            .iter()
            .flat_map(|file| expected.iter().map(move |value| (file, value)))
        {
            assert!(!reveals(file, value), "{value} is in the plan or the state");
        }
        for kind in secrets() {
            let seed = stored_seed(&managed, &kind.address("a"));
            assert!(
                !files.iter().any(|file| reveals(file, &seed)),
                "{}",
                kind.name
            );
        }
    }

    workspace.var("secret", OTHER_SECRET);
    workspace
        .try_plan(&[])
        .failed()
        .assert_error("", &["Another value."]);
    workspace.config(&(provider("") + &ephemerals(r#"seed = "db""#)));
    let run = workspace.try_plan(&[]).failed();
    secrets().for_each(|kind| run.assert_error("", &[kind.name, "needs `secret_check`"]));
    workspace.config(&(checked_provider() + &ephemerals(r#"seed = "db""#)));
    workspace.apply();
    for (other, value) in captured(&workspace).iter().zip(expected) {
        assert_ne!(other, value);
    }
}

fn an_unseeded_ephemeral_secret_is_new_in_every_run(cli: &Cli) {
    let workspace = cli.workspace(&ephemerals(""));
    let [first, second] = [(); 2].map(|()| {
        workspace.apply();
        captured(&workspace)
    });
    for (first, second) in first.iter().zip(&second) {
        assert_ne!(first, second);
    }
}

fn a_seeded_secret_needs_the_providers_secret(cli: &Cli) {
    let config = resources(secrets(), "a", r#"seed = "db""#) + &ephemerals(r#"seed = "db""#);
    let workspace = cli.workspace(&config);
    workspace.validate().ok();
    let run = workspace.try_plan(&[]).failed();
    for kind in secrets() {
        for address in [kind.address("a"), format!("ephemeral.{}.a", kind.name)] {
            run.assert_error(
                &address,
                &[kind.name, "needs the provider's secret", "remove `seed`"],
            );
        }
    }
}

fn a_short_secret_is_refused_without_being_quoted(cli: &Cli) {
    let workspace = cli.workspace(&(checked_provider() + r#"resource "random_uuid" "a" {}"#));
    let short = &OTHER_SECRET[..31];
    workspace.var("secret", short);
    let run = workspace.try_plan(&[]).failed();
    run.assert_error("", &["secret", "32"]);
    assert!(!run.errors().iter().any(|error| error.says(short)), "{run}");
}

fn the_secret_and_the_arguments_enter_secret_types_only(cli: &Cli) {
    let config = checked_provider()
        + &format!("provider \"random\" {{\nalias = \"other\"\nsecret = \"{OTHER_SECRET}\"\n}}\n")
        + &resources(seedable(), "a", r#"seed = "s""#)
        + &resources(seedable(), "other", "seed = \"s\"\nprovider = random.other")
        + &block(
            "resource",
            "random_bytes",
            "longer",
            "seed = \"s\"\nlength = 17",
        )
        + &block(
            "resource",
            "random_password",
            "spelt_out",
            "seed = \"s\"\nlength = 20\nupper = true\nmin_lower = 0",
        );
    let state = cli.workspace(&config).apply();

    for kind in seedable() {
        let differs = kind.stored(&state, "a") != kind.stored(&state, "other");
        assert_eq!(differs, kind.is_secret(), "{}", kind.name);
    }
    let hex = ["random_bytes.a", "random_bytes.longer"].map(|address| state.text(address, "hex"));
    assert_ne!(hex[0][..16], hex[1][..16], "one label at two lengths");
    let password = |address| state.text(address, "result");
    assert_eq!(
        password("random_password.spelt_out"),
        password("random_password.a")
    );
}

fn a_replace_that_would_not_rotate_a_secret_is_refused(cli: &Cli) {
    let workspace =
        cli.workspace(&(checked_provider() + &resources(secrets(), "a", r#"seed = "db""#)));
    let first = workspace.apply();
    let flags = replace_flags(secrets(), "a");
    let flags = as_args(&flags);

    let run = workspace.try_apply(&flags).failed();
    for kind in secrets() {
        run.assert_error(&kind.address("a"), &["seed", "keeper"]);
    }
    assert_eq!(workspace.state().instances, first.instances);

    // A new secret changes nothing by itself, but lets a replace rotate.
    workspace.var("secret", OTHER_SECRET);
    workspace.assert_settled();
    let rotated = workspace.apply_with(&flags);
    for kind in secrets() {
        assert_ne!(
            kind.stored(&rotated, "a"),
            kind.stored(&first, "a"),
            "{}",
            kind.name
        );
    }
}

fn a_plan_file_holds_no_new_secret_and_no_seed(cli: &Cli) {
    let config = checked_provider()
        + r#"provider "random" {
               alias       = "early"
               secret      = var.secret
               generate_at = "plan"
             }
          "#
        + &resources(secrets(), "unseeded", "keepers = { k = 1 }")
        + &resources(secrets(), "seeded", "keepers = { k = 1 }\nseed = \"db\"")
        + &resources(
            secrets(),
            "early",
            "keepers = { k = 1 }\nseed = \"early\"\nprovider = random.early",
        );
    let workspace = cli.workspace(&config);
    // A plan file holds the configuration, so the variable's default would be found in it.
    workspace.var("secret", OTHER_SECRET);

    for config in [config.clone(), config.replace("k = 1", "k = 2")] {
        workspace.config(&config);
        let plan = workspace.plan();
        let state = workspace.apply_plan(&plan);
        let file = unpack(&plan.file);
        for kind in secrets() {
            let result = |label| kind.stored(&state, label).as_str().unwrap();
            assert!(reveals(&file, result("early")), "the search is blind");
            for label in ["unseeded", "seeded"] {
                let address = kind.address(label);
                let seed = stored_seed(&state, &address);
                assert!(reveals(
                    workspace.read("terraform.tfstate").as_bytes(),
                    &seed
                ));
                assert!(!reveals(&file, &seed), "the seed of {address}");
                assert!(!reveals(&file, result(label)), "the result of {address}");
                let change = plan.change(&address);
                assert_ne!(change.action, Action::NoOp);
                assert_eq!(change.after_sensitive[kind.result], true, "{address}");
            }
        }
        assert!(!reveals(&file, OTHER_SECRET));
        assert!(!reveals(
            workspace.read("terraform.tfstate").as_bytes(),
            OTHER_SECRET
        ));
    }
}

fn a_saved_plan_does_not_decide_a_secret(cli: &Cli) {
    let config = checked_provider()
        + &resources(secrets(), "unseeded", "")
        + &resources(secrets(), "seeded", r#"seed = "db""#);
    let [original, copy] = [(); 2].map(|()| cli.workspace(&config));
    original.var("secret", SECRET);
    // From 1.16 on another secret is an error, which `tests/protocol` shows.
    copy.var(
        "secret",
        if cli.carries_seeds() {
            SECRET
        } else {
            OTHER_SECRET
        },
    );
    let plan = original.plan();
    fs::copy(&plan.file, copy.path().join("copy.tfplan")).unwrap();

    let states = [
        original.apply_plan(&plan),
        copy.apply_with(&["copy.tfplan"]),
    ];
    for kind in secrets() {
        for label in ["unseeded", "seeded"] {
            let [one, other] = states.each_ref().map(|state| kind.stored(state, label));
            let repeats = label == "seeded" && cli.carries_seeds();
            assert_eq!(one == other, repeats, "{}", kind.address(label));
        }
    }
}

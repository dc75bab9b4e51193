//! A `moved` block seals a live secret, and one in the other direction unseals it.

use super::*;
use crate::catalog::SECRET;
use crate::support::{
    Action, HASHICORP_RANDOM, TFWASM_RANDOM, each_cli, hashicorp_plugins, random_plugins,
};

each_cli!([terraform, tofu]
    a_live_secret_is_sealed_and_unsealed_with_its_value,
    a_secret_of_hashicorp_random_is_sealed_and_can_go_back,
);
each_cli!(a_move_that_is_stored_half_way_loses_nothing);

const CLEAR: &str = "random_password.a";

/// The end of a type's name, a label, its arguments, and a result.
const TYPES: [[&str; 4]; 5] = [
    ["password", "a", "length = 20", "result"],
    ["password", "derived", "length = 20", "result"],
    ["passphrase", "a", "", "result"],
    ["bytes", "a", "length = 20", "hex"],
    [
        "password_hash",
        "a",
        "algorithm = \"scram-sha-256\"\npassword_wo = \"p\"\npassword_wo_version = 1",
        "hash",
    ],
];

fn config(from: Option<&str>, to: &str) -> String {
    let one = |[kind, label, arguments, _]: [&str; 4]| {
        let seed = if label == "derived" && to == "random" {
            "\nseed = \"db\""
        } else {
            ""
        };
        let moved = from.map(|from| {
            moved(
                &format!("{from}_{kind}.{label}"),
                &format!("{to}_{kind}.{label}"),
            )
        });
        block(
            "resource",
            &format!("{to}_{kind}"),
            label,
            &format!("{arguments}{seed}"),
        ) + &moved.unwrap_or_default()
    };
    TYPES.map(one).concat()
}

fn a_live_secret_is_sealed_and_unsealed_with_its_value(cli: &Cli) {
    let workspace = workspace(
        cli,
        &format!("secret = {SECRET:?}"),
        &config(None, "random"),
    );
    let live = workspace.apply();

    workspace.config(&config(Some("random"), "random_sealed"));
    workspace.var("identity", OTHER.identity);
    let run = workspace.try_plan(&[]).failed();
    run.assert_error(PASSWORD, &["could not open", "would lose the value"]);
    let (plan, sealed, mut files) = traced(&workspace, &[], "");
    // The plan and the backup hold the state from before.
    files.retain(|(place, _)| ["the state", "the log", "the output"].contains(place));
    for [kind, label, _, result] in TYPES {
        let address = format!("random_sealed_{kind}.{label}");
        assert_eq!(plan.change(&address).action, Action::Update);
        plan.run
            .assert_warning(&address, &["in the clear", "Rotate it next"]);
        let hidden = Hidden::of(&sealed, &address, KEY);
        assert_eq!(
            hidden.0[result],
            live.text(&format!("random_{kind}.{label}"), result)
        );
        hidden.assert_not_in(&files);
    }
    workspace.assert_settled();

    workspace.config(&config(Some("random_sealed"), "random"));
    let run = workspace.try_apply(&[]).failed();
    run.assert_error("", &["has no `age_identity`"]);
    workspace.var("identity", KEY.identity);
    if !cli.is_tofu {
        let run = workspace.try_apply(&["-refresh=false"]).failed();
        run.assert_error(CLEAR, &["Plan with a full refresh"]);
    }
    assert_eq!(workspace.state().instances, sealed.instances);
    let clear = workspace.apply_plan(&workspace.plan());
    for address in live.instances.keys() {
        assert_eq!(clear.get(address), live.get(address), "{address}");
        assert_eq!(
            private_state(&clear, address)["seed"],
            private_state(&live, address)["seed"]
        );
    }
    workspace.assert_settled();
}

fn a_secret_of_hashicorp_random_is_sealed_and_can_go_back(cli: &Cli) {
    let clear = block("resource", "random_password", "a", "length = 20");
    let theirs = Workspace::new(cli);
    theirs.require(&[("random", HASHICORP_RANDOM)]);
    theirs.config(&(clear.clone() + r#"resource "terraform_data" "other" {}"#));
    theirs.init(&[hashicorp_plugins(), random_plugins()]);
    let live = theirs.apply_with(&["-target", CLEAR]);

    let ours = workspace(cli, "", &(password("a", "") + &moved(CLEAR, PASSWORD)));
    ours.require(&[("random", TFWASM_RANDOM), ("old", HASHICORP_RANDOM)]);
    ours.write(STATE, theirs.read(STATE));
    ours.init(&[hashicorp_plugins(), random_plugins()]);
    ours.var("identity", "");
    let sealed = ours.apply_with(&["-refresh=false"]);
    let hidden = Hidden::of(&sealed, PASSWORD, KEY);
    for name in ["result", "bcrypt_hash"] {
        assert_eq!(hidden.0[name], live.text(CLEAR, name));
    }

    // It does not know the type, so it can strip nothing, not even in an import.
    let hand_over = || {
        theirs.write(
            STATE,
            ours.read(STATE).replace(TFWASM_RANDOM, HASHICORP_RANDOM),
        )
    };
    hand_over();
    theirs.try_apply(&[]).failed();
    theirs.run(&["import", "terraform_data.other", "x"]);
    assert_eq!(
        theirs.state().instances[PASSWORD],
        sealed.instances[PASSWORD]
    );

    ours.config(&(clear.clone() + &moved(PASSWORD, CLEAR)));
    ours.var("identity", KEY.identity);
    ours.apply();
    hand_over();
    theirs.config(&clear);
    theirs.assert_settled();
    assert_eq!(
        theirs.apply().text(CLEAR, "result"),
        live.text(CLEAR, "result")
    );
}

/// A refresh stores the move, and only an apply seals.
fn a_move_that_is_stored_half_way_loses_nothing(cli: &Cli) {
    let clear = block("resource", "random_password", "a", "length = 20");
    let workspace = workspace(cli, "", &clear);
    let live = workspace.apply().text(CLEAR, "result").to_owned();
    workspace.config(&(password("a", "") + &moved(CLEAR, PASSWORD)));
    workspace.var("identity", "");
    let half_way = workspace.apply_with(&["-refresh-only"]);
    assert!(half_way.get(PASSWORD)["sealed"]["result"].is_null());

    workspace.config(&password("a", ""));
    assert_eq!(
        Hidden::of(&workspace.apply(), PASSWORD, KEY).0["result"],
        live
    );

    workspace.write(STATE, half_way.json.to_string());
    workspace.config(&(clear + &moved(PASSWORD, CLEAR)));
    assert_eq!(workspace.apply().text(CLEAR, "result"), live);
}

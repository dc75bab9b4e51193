//! A mistake fails closed, and a state that was tampered with gives no secret away.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::catalog::capture;
use crate::support::each_cli;

each_cli!([terraform, tofu]
    with_no_key_no_consumer_gets_a_value_and_the_next_apply_heals,
);
each_cli!([terraform]
    what_a_type_lacks_fails_validation,
    a_forgotten_or_wrong_recipient_changes_nothing,
    a_state_cannot_choose_what_is_opened_or_for_whom,
);

fn what_a_type_lacks_fails_validation(cli: &Cli) {
    let read = |label, name| {
        block(
            "resource",
            "terraform_data",
            label,
            &format!("input = {PASSWORD}.{name}"),
        )
    };
    let config = [
        password("a", ""),
        password("seeded", "seed = \"db\""),
        block(
            "resource",
            "random_password",
            "clear",
            "length = 20\nseal_to = var.to",
        ),
        block(
            "resource",
            "random_sealed_password_hash",
            "a",
            "algorithm = \"bcrypt\"\npassword = \"p\"",
        ),
        block(
            "resource",
            "random_password_hash",
            "a",
            "algorithm = \"bcrypt\"\npassword_wo = \"p\"",
        ),
        read("result", "result"),
        read("typo", "sealed.reslt"),
        read("index", "sealed[\"reslt\"]"),
    ];
    let run = workspace(cli, "", &config.concat()).validate().failed();
    for (address, text) in [
        ("random_sealed_password.seeded", "\"seed\" is not expected"),
        ("random_password.clear", "\"seal_to\" is not expected"),
        (
            "random_sealed_password_hash.a",
            "\"password\" is not expected",
        ),
        ("random_password_hash.a", "`password_wo` needs a version"),
        ("terraform_data.result", "\"result\""),
        ("terraform_data.typo", "\"reslt\""),
        ("terraform_data.index", "Invalid index"),
    ] {
        run.assert_error(address, &[text]);
    }
}

fn a_forgotten_or_wrong_recipient_changes_nothing(cli: &Cli) {
    let workspace = workspace(cli, "", &password("a", ""));
    let state = workspace.apply();
    let replace = format!("-replace={PASSWORD}");
    for (to, identity, flags, message) in [
        ("null", KEY.identity, &[][..], "nobody to be sealed to"),
        ("null", KEY.identity, &[&*replace], "nobody to be sealed to"),
        ("[]", KEY.identity, &[], "is empty"),
        (r#"[""]"#, KEY.identity, &[], "is empty"),
        (&OTHER.list(), KEY.identity, &[], "would lose the value"),
        (&OTHER.list(), OTHER.identity, &[], "was not sealed to"),
        (&both(), "", &[], "has no `age_identity`"),
    ] {
        workspace.var("to", to);
        workspace.var("identity", identity);
        workspace
            .try_apply(flags)
            .failed()
            .assert_error("", &[message]);
        assert_eq!(workspace.state().instances, state.instances, "{message}");
    }

    // A plan with no key cannot tell, so its apply must.
    workspace.var("to", &OTHER.list());
    let plan = workspace.plan();
    workspace.var("identity", KEY.identity);
    let run = workspace.try_apply(&[plan.file.to_str().unwrap()]).failed();
    run.assert_error(PASSWORD, &["would lose the value"]);
    assert_eq!(workspace.state().instances, state.instances);

    let file = state.get(PASSWORD)["sealed"]["result"].as_str().unwrap();
    let stored = workspace.read(STATE);
    workspace.write(STATE, stored.replace(file.lines().nth(2).unwrap(), "cut"));
    workspace.var("to", &both());
    let run = workspace.try_plan(&[]).failed();
    run.assert_error(PASSWORD, &["is damaged", "change a keeper"]);

    // With the identity lost, there is still a way to a new value.
    workspace.var("identity", "");
    workspace.var("to", &OTHER.list());
    workspace.config(&password("a", "keepers = { lost = 1 }"));
    Hidden::of(&workspace.apply(), PASSWORD, OTHER);
}

fn with_no_key_no_consumer_gets_a_value_and_the_next_apply_heals(cli: &Cli) {
    let config = |file: &str| {
        let hash = format!(
            "algorithm = \"scram-sha-256\"\npassword_wo = ephemeral.random_unsealed.a.value\n\
             password_wo_version = {PASSWORD}.sealed_version"
        );
        password("a", "")
            + &block(
                "ephemeral",
                "random_unsealed",
                "a",
                &format!("sealed = {file}"),
            )
            + &block("resource", "random_password_hash", "a", &hash)
            + &capture("a", "ephemeral.random_unsealed.a.value")
    };
    let file = format!("{PASSWORD}.sealed.result");
    let workspace = workspace(cli, "", &config(&file));
    workspace.var("identity", "");
    // The second apply has no change of the password to tell it from a plan.
    for _ in 0..2 {
        workspace.try_apply(&[]).failed();
        assert_eq!(
            Vec::from_iter(workspace.state().instances.keys()),
            [PASSWORD]
        );
        assert!(!workspace.path().join("a.txt").exists());
    }
    if cli.is_tofu {
        let form = r#"sealed = timestamp() == "" ? "" : YOUR_FILE"#;
        workspace.try_plan(&[]).failed().assert_warning("", &[form]);
        workspace.config(&config(&format!(r#"timestamp() == "" ? "" : {file}"#)));
    }
    let plan = workspace.plan();
    let run = workspace.try_apply(&[plan.file.to_str().unwrap()]).failed();
    run.assert_error("", &["has no `age_identity`", "next apply"]);

    let plan = workspace.plan_with(&["-refresh=false"]);
    workspace.var("identity", KEY.identity);
    let state = workspace.apply_plan(&plan);
    assert_eq!(
        workspace.read("a.txt"),
        Hidden::of(&state, PASSWORD, KEY).0["result"]
    );
    workspace.var("identity", "");
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn a_state_cannot_choose_what_is_opened_or_for_whom(cli: &Cli) {
    let clear = block("resource", "random_password", "a", "length = 20");
    let workspace = workspace(cli, "", &(clear + &password("a", "")));
    let state = workspace.apply();
    let (hidden, files) = (
        Hidden::of(&state, PASSWORD, KEY),
        &state.get(PASSWORD)["sealed"],
    );
    // The clear resource comes first.
    let tampered = |index: usize, edit: &dyn Fn(&mut Value)| {
        let mut json = state.json.clone();
        edit(&mut json["resources"][index]["instances"][0]);
        workspace.write(STATE, json.to_string());
    };

    for version in [3, 2] {
        tampered(1, &|instance| {
            instance["schema_version"] = version.into();
            instance["attributes"]["seal_to"] = [KEY.recipient, OTHER.recipient].as_slice().into();
            let sealed = &mut instance["attributes"]["sealed"];
            (sealed["id"], sealed["bcrypt_hash"]) = (files["result"].clone(), Value::Null);
        });
        let plan = workspace.plan();
        hidden.assert_not_in(&[("the plan", unpack(&plan.file))]);
        let planned = plan.change(PASSWORD).before["sealed"].as_object().unwrap();
        for file in planned.values().filter_map(Value::as_str) {
            OTHER.open(file).failed();
        }
        let after = workspace.apply_plan(&plan);
        let file = after.get(PASSWORD)["sealed"]["result"].as_str().unwrap();
        assert_eq!(KEY.open(file).ok().stdout, hidden.0["result"]);
        OTHER.open(file).failed();
    }

    // What a `moved` block leaves for the refresh after it, and a seed that is another's.
    let (private, json) = (
        &state.instances[PASSWORD]["private"],
        state.get(PASSWORD).to_string(),
    );
    let parked = serde_json::json!([
        "random_sealed_password",
        3,
        json.as_bytes(),
        [],
        vec![0; 32]
    ]);
    let parked = BASE64_STANDARD.encode(format!("tfwasm-moving{parked}"));
    tampered(0, &|it| it["private"] = parked.as_str().into());
    workspace
        .try_apply(&[])
        .failed()
        .assert_error("", &["no `moved` block of this run"]);
    tampered(0, &|it| it["private"] = private.clone());
    workspace
        .try_apply(&[])
        .failed()
        .assert_error("", &["seed of this random_password is sealed"]);
    hidden.assert_not_in(&[("the state", workspace.read(STATE).into_bytes())]);
}

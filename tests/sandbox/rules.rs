//! Each of Terraform's rules is checked before Terraform sees an answer.

use serde_json::json;
use tfwasm_lifecycle::{Cause, Object, Private, Reply};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Path, Value};

use crate::host::{Host, Resource, SECRET, UNKNOWN, blamed, ok};

/// Plays one scenario with both sides of a pair, and gives the path that the error points at.
#[track_caller]
fn assert_pair<T>(name: &str, problem: &str, scenario: impl Fn(Resource<'_>) -> Reply<T>) -> Path {
    ok(scenario(
        Host::shared("good", &[]).resource(&format!("good_{name}")),
    ));
    let subject = format!("bad_{name}");
    let reply = scenario(Host::shared("bad", &[]).resource(&subject));
    blamed(reply, Cause::Contract, &subject, problem).path
}

#[test]
fn a_plan_that_breaks_a_rule_names_the_path_and_the_rule() {
    let rules = json!({ "rule": [{ "protocol": SECRET }, { "protocol": "udp" }] });
    let none = json!({});
    for (name, arguments, problem) in [
        (
            "wrong_type",
            &none,
            "`result` must be of type string, but is a number",
        ),
        ("not_a_mapping", &none, "must be a mapping, but is a string"),
        ("stray_attribute", &none, "`stray` is not in the schema"),
        (
            "rewrite",
            &none,
            "`label` must be the configured value, or the prior one",
        ),
        (
            "invention",
            &none,
            "`note` is not configured and not computed, so it must be null",
        ),
        (
            "write_only",
            &json!({ "password": SECRET }),
            "`password` is write-only, so it must be null",
        ),
        (
            "list_count",
            &rules,
            "`rule` must have the 2 configured elements, not 3",
        ),
        (
            "list_rewrite",
            &rules,
            "`rule[0].protocol` must be the configured value",
        ),
        (
            "map_keys",
            &json!({ "rule": { SECRET: { "protocol": "tcp" } } }),
            "`rule` must have the configured keys",
        ),
        (
            "null_blocks",
            &none,
            "`rule` must be empty where there are no blocks, not null",
        ),
        (
            "set_count",
            &rules,
            "`rule` has an element that is not configured",
        ),
        (
            "set_rewrite",
            &rules,
            "`rule` must hold each configured element as it is written",
        ),
        (
            "mixed_list",
            &none,
            "`extra` must have elements of one type",
        ),
        ("infinity", &none, "`extra` holds an infinity"),
        (
            "digits",
            &none,
            "`extra` holds a number of more than 156 significant digits",
        ),
        ("alike", &none, "`extra` holds a set with so many numbers"),
        ("large_set", &none, "holds sets of more than 5000 elements"),
        ("expiry", &none, "`until` must be a time in RFC 3339"),
        (
            "keyed",
            &json!({ "sizes": { "a": 1 } }),
            "`tokens` must have",
        ),
    ] {
        let mut config = arguments.clone();
        config["label"] = SECRET.into();
        let path = assert_pair(name, problem, |resource| {
            resource.plan(&Object::default(), &config)
        });
        if !matches!(name, "not_a_mapping" | "stray_attribute" | "large_set") {
            assert!(
                problem.starts_with(&path.to_string()),
                "{name} points at {path}"
            );
        }
        ok(Host::shared("good", &[])
            .resource(&format!("good_{name}"))
            .create(&config));
    }
}

#[test]
fn apply_must_finish_the_plan_and_keep_to_it() {
    for (name, problem) in [
        ("unfinished", "`result` must be known at apply"),
        (
            "second_thoughts",
            "`extra` was known in the plan, and has changed",
        ),
    ] {
        assert_pair(name, problem, |resource| {
            resource.create(&json!({ "label": SECRET }))
        });
    }
}

#[test]
fn a_kept_element_is_known_beside_an_unknown_one_and_may_not_move() {
    let sizes = |b: serde_json::Value| json!({ "label": SECRET, "sizes": { "a": 1, "b": b } });
    assert_pair("kept", "`tokens", |resource| {
        let prior = ok(resource.create(&json!({ "label": SECRET, "sizes": { "a": 1 } })));
        if let Some(planned) = resource.plan(&prior, &sizes(UNKNOWN.into())).value {
            let tokens = planned.state.get("tokens");
            assert_eq!(tokens.get("a"), prior.state.get("tokens").get("a"));
            assert_eq!(tokens.get("b"), &Value::Unknown);
        }
        resource.change(&prior, &sizes(UNKNOWN.into()), &sizes(2.into()))
    });
}

#[test]
fn an_unknown_argument_cannot_be_guessed() {
    assert_pair(
        "guess",
        "`label` is not yet known in the configuration",
        |resource| {
            resource.change(
                &Object::default(),
                &json!({ "label": UNKNOWN }),
                &json!({ "label": SECRET }),
            )
        },
    );
}

#[test]
fn replace_paths_must_exist_and_come_in_the_first_plan() {
    for (name, problem) in [
        (
            "replace_path",
            "`missing` is a replace path, but does not exist",
        ),
        (
            "late_replace",
            "`label` forces a replace, but the first plan was an update",
        ),
    ] {
        assert_pair(name, problem, |resource| {
            let prior = ok(resource.create(&json!({ "label": "behave" })));
            resource.change(
                &prior,
                &json!({ "label": UNKNOWN }),
                &json!({ "label": SECRET }),
            )
        });
    }
}

#[test]
fn a_seedless_result_must_not_depend_on_the_seed() {
    let late = Value::object([("generate_at", "apply".into())]);
    let create = |guest| {
        let host = Host::shared(guest, &[]);
        ok(host.provider.configure(&late));
        host.resource(&format!("{guest}_seedless"))
            .create(&json!({ "label": SECRET }))
    };
    ok(create("good"));
    blamed(
        create("bad"),
        Cause::Contract,
        "bad_seedless",
        "`extra` was known in the plan",
    );
}

#[test]
fn import_and_upgrade_give_no_unknowns() {
    let problem = "`result` must be known in a state";
    assert_pair("import", problem, |resource| resource.0.import(SECRET));
    let stored = json!({ "label": SECRET }).to_string();
    assert_pair("upgrade", problem, |resource| {
        resource.0.upgrade(0, stored.as_bytes())
    });
}

#[test]
fn normalize_must_answer_for_each_spelling() {
    assert_pair("normalize", "each of 2 spellings of `mode`", |resource| {
        let prior = ok(resource.create(&json!({ "label": "a", "mode": "on" })));
        resource.update(&prior, &json!({ "label": "a", "mode": SECRET }))
    });
}

#[test]
fn data_sources_ephemeral_resources_and_functions_are_checked_too() {
    let (good, bad) = (Host::shared("good", &[]), Host::shared("bad", &[]));
    let config = json!({ "label": SECRET });
    for kind in [Kind::DataSource, Kind::Ephemeral] {
        ok(good.evaluate(kind, "good_unfinished", &config));
        let reply = bad.evaluate(kind, "bad_unfinished", &config);
        blamed(
            reply,
            Cause::Contract,
            "bad_unfinished",
            "`result` must be known",
        );
    }
    for (name, cause, problem) in [
        (
            "unfinished",
            Cause::Contract,
            "must be known, since every argument is",
        ),
        (
            "wrong_type",
            Cause::Contract,
            "must be of type string, but is a sequence",
        ),
        ("panic", Cause::Fault, "it panicked"),
    ] {
        ok(good
            .provider
            .call(&format!("good_{name}"), vec![SECRET.into()]));
        let subject = format!("bad_{name}");
        blamed(
            bad.provider.call(&subject, vec![SECRET.into()]),
            cause,
            &subject,
            problem,
        );
    }
}

#[test]
fn an_input_that_changes_between_the_plans_is_not_the_guests_fault() {
    let host = Host::shared("model", &[]);
    for (first, second, path) in [
        (json!({ "text": "a" }), json!({ "text": SECRET }), "`text`"),
        (
            json!({ "list": [UNKNOWN, "a"] }),
            json!({ "list": ["b", SECRET] }),
            "`list[1]`",
        ),
        (
            json!({ "set": [UNKNOWN, 1] }),
            json!({ "set": [2, 3] }),
            "`set`",
        ),
        (
            json!({ "map": { SECRET: ["a"], "b": UNKNOWN } }),
            json!({ "map": { SECRET: [], "b": [] } }),
            "`map[...]`",
        ),
    ] {
        let reply = host
            .resource("model_values")
            .change(&Object::default(), &first, &second);
        let [error] = &reply.diagnostics[..] else {
            panic!("{reply:?}")
        };
        assert_eq!(
            error.summary,
            format!("{path} changed between plan and apply")
        );
        assert_eq!(error.cause, Cause::Input);
        assert!(error.detail.contains("not with this provider"), "{error}");
        assert!(!error.detail.contains(SECRET), "{error}");
    }
}

#[test]
fn a_write_only_argument_may_change_between_the_plans_and_no_fingerprint_is_stored() {
    let host = Host::shared("model", &[]);
    let (first, second) = (json!({ "password": "a" }), json!({ "password": SECRET }));
    let object = ok(host
        .resource("model_login")
        .change(&Object::default(), &first, &second));
    assert_eq!(object.state.get("password"), &Value::Null);
    assert_eq!(object.state.get("length"), &Value::from(7));

    let holds_fingerprints =
        |private| format!("{:?}", Private::decode(private).unwrap()).contains("FirstPlan");
    let planned = ok(host
        .resource("model_login")
        .plan(&Object::default(), &first));
    assert!(holds_fingerprints(&planned.private));
    assert!(!holds_fingerprints(&object.private));
}

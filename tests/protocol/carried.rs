//! Seeds that the CLI carries from the first plan to the second.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};
use tfwasm_lifecycle::{Private, Seed};
use tfwasm_value::Value;

use crate::client::{Arguments, Object, Phase};

const NOTHING: &Object = &Object {
    value: Value::Null,
    private: Vec::new(),
    replaces: false,
};

fn seed(object: &Object) -> Option<Seed> {
    Private::decode(&object.private).unwrap().seed()
}

fn keepers(generation: &str) -> (&'static str, Value) {
    (
        "keepers",
        Value::object([("generation", generation.into())]),
    )
}

/// Gives the plan and the new object.
async fn change(
    type_name: &str,
    settings: Arguments<'_>,
    prior: &Object,
    arguments: Arguments<'_>,
) -> (Object, Object) {
    let plan = Phase::start(type_name, settings)
        .await
        .plan(prior, arguments, None)
        .await
        .unwrap();
    let new = Phase::start(type_name, settings)
        .await
        .apply(prior, arguments, &plan)
        .await
        .unwrap();
    (plan, new)
}

#[tokio::test]
async fn a_create_shows_in_the_plan_what_apply_gives() {
    let types: [(&str, Arguments<'_>); 6] = [
        ("random_string", &[("length", 30.into())]),
        ("random_id", &[("byte_length", 16.into())]),
        (
            "random_integer",
            &[("min", 0.into()), ("max", i64::MAX.into())],
        ),
        ("random_pet", &[("length", 12.into())]),
        ("random_uuid", &[]),
        ("random_uuid7", &[]),
    ];
    for (type_name, arguments) in types {
        let (plan, new) = change(type_name, &[], NOTHING, arguments).await;
        assert_eq!(plan.value, new.value, "{type_name}");
        let (_, other) = change(type_name, &[], NOTHING, arguments).await;
        assert_ne!(other.value.get("id"), new.value.get("id"), "{type_name}");
    }
}

#[tokio::test]
async fn only_the_seed_reaches_the_state() {
    let (plan, new) = change("random_uuid", &[], NOTHING, &[]).await;
    let fields = |object: &Object| {
        let outer: serde_json::Value = serde_json::from_slice(&object.private).unwrap();
        let inner = BASE64_STANDARD
            .decode(outer["tfwasm"].as_str().unwrap())
            .unwrap();
        let inner: serde_json::Map<_, _> = serde_json::from_slice(&inner).unwrap();
        inner.keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(fields(&plan), ["first_plan", "pending", "seed", "version"]);
    assert_eq!(fields(&new), ["inventory", "seed", "version"]);
}

#[tokio::test]
async fn an_update_keeps_the_value_and_the_stored_seed() {
    let (_, old) = change("random_uuid", &[], NOTHING, &[]).await;
    let null_keeper = [("keepers", Value::object([("generation", Value::Null)]))];
    let (plan, new) = change("random_uuid", &[], &old, &null_keeper).await;
    assert!(!plan.replaces);
    assert_ne!(new.value, old.value);
    assert_eq!(
        (new.value.get("result"), seed(&new)),
        (old.value.get("result"), seed(&old))
    );
}

/// With or without `create_before_destroy`, the second plan of a replace is that of a create.
#[tokio::test]
async fn each_kind_of_replace_draws_a_new_seed() {
    let (_, old) = change("random_uuid", &[], NOTHING, &[keepers("1")]).await;
    for (kind, generation) in [("keepers", "2"), ("-replace", "1"), ("taint", "1")] {
        let arguments = [keepers(generation)];
        let mut first = Phase::start("random_uuid", &[]).await;
        let plan = match kind {
            "taint" => first.plan(NOTHING, &arguments, None).await.unwrap(),
            _ => first.plan_replace(&old, &arguments).await.unwrap(),
        };
        assert_eq!(plan.replaces, kind == "keepers");
        let new = Phase::start("random_uuid", &[])
            .await
            .apply(NOTHING, &arguments, &plan)
            .await
            .unwrap();
        assert_eq!(plan.value, new.value, "{kind}");
        assert_ne!(new.value.get("result"), old.value.get("result"), "{kind}");
        assert_ne!(seed(&new), seed(&old), "{kind}");
    }
}

#[tokio::test]
async fn a_secret_and_its_seed_are_in_the_plan_only_on_request() {
    let arguments = [("length", 20.into())];
    let (plan, old) = change("random_password", &[], NOTHING, &arguments).await;
    assert_eq!(
        (plan.value.get("result"), seed(&plan)),
        (&Value::Unknown, None)
    );
    let replace = Phase::start("random_password", &[])
        .await
        .plan_replace(&old, &arguments)
        .await
        .unwrap();
    assert_eq!(
        (replace.value.get("result"), seed(&replace)),
        (&Value::Unknown, None)
    );

    let (plan, new) = change(
        "random_password",
        &[("generate_at", "plan".into())],
        NOTHING,
        &arguments,
    )
    .await;
    assert_eq!(plan.value.get("result"), new.value.get("result"));
    assert_eq!(plan.value.get("bcrypt_hash"), &Value::Unknown);
}

#[tokio::test]
async fn generate_at_apply_or_unknown_shows_nothing_early() {
    for generate_at in ["apply".into(), Value::Unknown] {
        let plan = Phase::start("random_uuid", &[("generate_at", generate_at)])
            .await
            .plan(NOTHING, &[], None)
            .await
            .unwrap();
        assert_eq!(
            (plan.value.get("result"), seed(&plan)),
            (&Value::Unknown, None)
        );
    }
}

#[tokio::test]
async fn an_unknown_seed_may_turn_out_either_way() {
    let plan = Phase::start("random_pet", &[])
        .await
        .plan(NOTHING, &[("seed", Value::Unknown)], None)
        .await
        .unwrap();
    let (_, direct) = change("random_pet", &[], NOTHING, &[("seed", "a".into())]).await;
    let mut second = Phase::start("random_pet", &[]).await;
    assert_eq!(
        second
            .apply(NOTHING, &[("seed", "a".into())], &plan)
            .await
            .unwrap()
            .value,
        direct.value
    );
    assert!(
        !seed(&second.apply(NOTHING, &[], &plan).await.unwrap())
            .unwrap()
            .is_derived()
    );
}

#[tokio::test]
async fn an_input_that_changed_since_the_plan_is_blamed_on_its_source() {
    let input = |first: &str, second: Value| [("input", Value::list([first.into(), second]))];
    let plan = Phase::start("random_shuffle", &[])
        .await
        .plan(NOTHING, &input("planned", Value::Unknown), None)
        .await
        .unwrap();
    let mut second = Phase::start("random_shuffle", &[]).await;
    second
        .apply(NOTHING, &input("planned", "b".into()), &plan)
        .await
        .unwrap();
    assert_eq!(
        second
            .apply(NOTHING, &input("changed", "b".into()), &plan)
            .await
            .unwrap_err(),
        "`input[0]` changed between plan and apply: This argument of random_shuffle was known in the \
         plan, and now has another value. The fault is with whatever produced it, such as another \
         provider or a file that changed, and not with this provider. Plan again once it is stable."
    );
}

fn secret(text: &str) -> (&'static str, Value) {
    (
        "secret",
        BASE64_STANDARD.encode(Sha256::digest(text)).as_str().into(),
    )
}

#[tokio::test]
async fn a_secret_that_changed_since_the_plan_is_named() {
    let arguments = [("length", 16.into()), ("seed", "db".into())];
    let (_, old) = change("random_bytes", &[secret("a")], NOTHING, &arguments).await;
    let updated = [
        &arguments[..],
        &[("keepers", Value::Map(Default::default()))],
    ]
    .concat();
    for (generate_at, prior, arguments) in [
        ("plan", NOTHING, &arguments[..]),
        ("auto", NOTHING, &arguments),
        ("auto", &old, &updated),
    ] {
        let settings = |text| [secret(text), ("generate_at", generate_at.into())];
        let mut first = Phase::start("random_bytes", &settings("a")).await;
        let plan = first.plan(prior, arguments, None).await.unwrap();
        let mut second = Phase::start("random_bytes", &settings("b")).await;
        let error = second.apply(prior, arguments, &plan).await.unwrap_err();
        assert!(
            error.starts_with("The provider's secret changed between plan and apply"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn an_unknown_keeper_that_turns_out_unchanged_is_no_rotation() {
    let arguments = |keepers| [("length", 16.into()), ("seed", "db".into()), keepers];
    let settings = [secret("a")];
    let (_, old) = change("random_bytes", &settings, NOTHING, &arguments(keepers("1"))).await;
    let mut first = Phase::start("random_bytes", &settings).await;
    let plan = first
        .plan_replace(&old, &arguments(("keepers", Value::Unknown)))
        .await
        .unwrap();

    let mut second = Phase::start("random_bytes", &settings).await;
    let error = second
        .apply(NOTHING, &arguments(keepers("1")), &plan)
        .await
        .unwrap_err();
    assert!(
        error.starts_with("Replacing this random_bytes would not change it"),
        "{error}"
    );
    let new = second
        .apply(NOTHING, &arguments(keepers("2")), &plan)
        .await
        .unwrap();
    assert_ne!(new.value.get("hex"), old.value.get("hex"));
}

#[tokio::test]
async fn a_destroy_that_terraform_skipped_is_not_blamed_on_the_guest() {
    let (_, old) = change("random_uuid", &[], NOTHING, &[keepers("1")]).await;
    let mut first = Phase::start("random_uuid", &[]).await;
    let plan = first.plan_replace(&old, &[keepers("2")]).await.unwrap();
    let mut second = Phase::start("random_uuid", &[]).await;
    let error = second
        .apply(&old, &[keepers("2")], &plan)
        .await
        .unwrap_err();
    assert!(
        error.starts_with("Terraform did not destroy the old random_uuid"),
        "{error}"
    );
}

#[tokio::test]
async fn an_update_that_needs_a_seed_carries_one() {
    let list = |names: &[&str]| Value::set(names.iter().map(|name| (*name).into()));
    let arguments = |keys| [("keys", list(keys)), ("buckets", list(&["x", "y"]))];
    let (_, mut old) = change("random_assignment", &[], NOTHING, &arguments(&["a"])).await;
    old.private.clear();
    let (plan, new) = change("random_assignment", &[], &old, &arguments(&["a", "b"])).await;
    assert_eq!((&plan.value, seed(&plan)), (&new.value, seed(&new)));
    assert!(seed(&new).is_some());
}

#[tokio::test]
async fn stop_refuses_the_guest_calls_that_follow() {
    let mut phase = Phase::start("random_uuid", &[]).await;
    phase
        .client
        .stop_provider(tfwasm_server::proto::tfplugin6::stop_provider::Request {})
        .await
        .unwrap();
    let error = phase.plan(NOTHING, &[], None).await.unwrap_err();
    assert!(error.contains("was interrupted"), "{error}");
}

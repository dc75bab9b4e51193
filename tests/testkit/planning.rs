//! Where two features of a plan meet.

use serde_json::{Value as Json, json};
use tfwasm_lifecycle::guest::{Answer, Request};
use tfwasm_lifecycle::{ApplyRequest, Object, PlanRequest, Provider, check_consistent};
use tfwasm_testkit::{Action, Cli, Config, Phase, Refresh, Value};
use tfwasm_value::Path;
use tfwasm_value::schema::Kind;

use crate::native::{answer, assert_says, drawn, guest, guest_that_replaces, native, result};
use crate::support::random_suite;

const THING: &str = "demo_thing";

fn config(text: &str) -> Config {
    Config::parse(text).unwrap()
}

fn document(schema: Json) -> Json {
    json!({"resources": {THING: schema}})
}

#[test]
fn a_keyed_result_keeps_its_elements_while_no_input_means_anything_new() {
    let attributes = json!({
        "zone": {"type": "string", "required": true, "normalize": true},
        "suffix": {"type": "string", "optional": true, "empty_is_null": true},
        "note": {"type": "string", "optional": true, "on_change": "update"},
        "inputs": {"type": ["map", "string"], "required": true, "on_change": "update"},
        "result": {"type": ["map", "string"], "computed": true, "seedless": true, "keyed_by": "inputs",
                   "follows": ["zone", "suffix"]},
    });
    let suite = guest(
        document(json!({"attributes": attributes})),
        |request| match request {
            Request::Plan(plan) => answer(Value::object([(
                "result",
                plan.config.get("inputs").clone(),
            )])),
            Request::Normalize { values, .. } => {
                let lower = |it: &Value| Value::from(it.as_str().unwrap().to_lowercase());
                answer(Value::List(values.elements().iter().map(lower).collect()))
            }
            _ => unreachable!(),
        },
    );
    for edit in [
        r#"zone = "EU""#,
        r#"zone = "eu", suffix = """#,
        r#"zone = "eu", note = "n""#,
    ] {
        let mut player = suite.player(Cli::Dropping);
        player
            .apply(THING, &config(r#"{ zone = "eu", inputs = { a = "1" } }"#))
            .unwrap();
        let edited = config(&format!(r#"{{ {edit}, inputs = {{ a = "1", b = "2" }} }}"#));
        let planned = player
            .apply(THING, &edited.clone().unknown_in_plan("note"))
            .unwrap()
            .planned;
        assert_eq!(
            *planned.get("result"),
            Value::object([("a", "1".into()), ("b", Value::Unknown)]),
            "{edit}"
        );
    }
}

#[test]
fn a_hook_that_names_an_unchanged_path_hides_no_result() {
    let attributes = json!({
        "name": {"type": "string", "optional": true, "on_change": "update"},
        "label": {"type": "string", "optional": true, "on_change": "update"},
        "result": {"type": "string", "computed": true, "follows": true, "seedless": true},
    });
    let schema = document(json!({"plan": true, "attributes": attributes}));
    let suite = guest_that_replaces(schema, |request| {
        let Request::Plan(plan) = request else {
            unreachable!()
        };
        let computed = if plan.compute {
            result(plan.config.get("label").as_str().unwrap())?
        } else {
            Answer::default()
        };
        Ok(Answer {
            replace: vec![Path::attribute("name")],
            ..computed
        })
    });
    let mut player = suite.player(Cli::Dropping);
    player
        .apply(THING, &config(r#"{ name = "n", label = "1" }"#))
        .unwrap();
    let applied = player
        .apply(THING, &config(r#"{ name = "n", label = "2" }"#))
        .unwrap();
    assert_eq!(
        (applied.action, applied.planned.get("result")),
        (Action::Update, &"2".into())
    );
    let applied = player
        .apply(THING, &config(r#"{ name = "m", label = "2" }"#))
        .unwrap();
    assert_eq!(applied.action, Action::Replace);
}

#[test]
fn with_no_hook_a_guest_is_called_only_to_compute() {
    let attributes = json!({
        "size": {"type": "number", "optional": true},
        "note": {"type": "string", "optional": true, "on_change": "update"},
        "result": {"type": "string", "computed": true},
    });
    let suite = guest(
        document(json!({"attributes": attributes})),
        |request| match request {
            Request::Plan(plan) if plan.compute && plan.prior.is_null() => drawn(plan),
            _ => panic!("there is nothing to ask"),
        },
    );
    let mut player = suite.player(Cli::Carrying);
    for (config, action) in [
        (config("{}"), Action::Create),
        (config(r#"{ note = "n" }"#), Action::Update),
        (
            config("{ size = 1 }").unknown_in_plan("size"),
            Action::Replace,
        ),
    ] {
        assert_eq!(player.apply(THING, &config).unwrap().action, action);
    }
}

/// Plans the new object of a replace under `before`, and destroys the old one under `after`.
fn destroy_error(
    schema: Json,
    config: Value,
    [before, after]: [(&str, Value); 2],
    wait: bool,
) -> String {
    let guest = native(schema, |request| match request {
        Request::Plan(plan) => answer(Value::object([(
            "result",
            plan.config.get("until").clone(),
        )])),
        _ => unreachable!(),
    });
    let provider = Provider::new(vec![guest]).unwrap();
    let handle = provider.handle(Kind::Managed, THING).unwrap();
    provider.configure(&Value::object([before])).value.unwrap();
    let request = PlanRequest {
        prior: &Value::Null,
        config: &config,
        prior_private: &[],
        planned_private: &[],
        cli_carries: false,
    };
    let planned = handle.plan(request).value.unwrap();
    let clock = std::sync::Arc::new(Future(wait));
    let provider = provider.with_environment(clock);
    provider.configure(&Value::object([after])).value.unwrap();
    let null = &Value::Null;
    let request = ApplyRequest {
        prior: &config,
        planned: null,
        config: null,
        planned_private: &planned.private,
    };
    let reply = provider
        .handle(Kind::Managed, THING)
        .unwrap()
        .apply(request);
    reply
        .diagnostics
        .iter()
        .map(|it| it.summary.clone())
        .collect()
}

/// A clock in the year 2200, or else in 1970.
struct Future(bool);

impl tfwasm_lifecycle::Environment for Future {
    fn fresh_seed(&self) -> std::io::Result<tfwasm_lifecycle::Seed> {
        unreachable!("a destroy draws nothing")
    }

    fn variable(&self, _: &str) -> Result<String, std::env::VarError> {
        unreachable!("a destroy imports nothing")
    }

    fn unix_ms(&self) -> std::io::Result<u64> {
        Ok(u64::from(self.0) * 7_260_000_000_000)
    }
}

#[test]
fn what_has_changed_since_the_plan_of_a_replace_stops_its_destroy() {
    let until = json!({"type": "string", "optional": true});
    let with = |result: Json| document(json!({"attributes": {"until": until, "result": result}}));
    let mut plain = with(json!({"type": "string", "computed": true}));
    plain["settings"] = json!({"org": {"type": "string", "optional": true}});
    let lease =
        with(json!({"type": "string", "computed": true, "seedless": true, "expires": "replace"}));
    let config = Value::object([
        ("until", "2150-01-01T00:00:00Z".into()),
        ("result", Value::Null),
    ]);
    let (org, at) = (
        |name: &str| ("org", name.into()),
        |when: Value| ("generate_at", when),
    );
    for (schema, settings, wait, error) in [
        (&plain, [org("a"), org("a")], true, ""),
        (
            &plain,
            [org("a"), org("b")],
            false,
            "The provider's `org` changed between plan and apply",
        ),
        (&plain, [at(Value::Unknown), at("auto".into())], false, ""),
        (
            &plain,
            [at(Value::Unknown), at("plan".into())],
            false,
            "Cannot generate this demo_thing in the plan",
        ),
        (&lease, [at(Value::Null), at(Value::Null)], false, ""),
        (
            &lease,
            [at(Value::Null), at(Value::Null)],
            true,
            "This demo_thing would be born expired",
        ),
    ] {
        assert_eq!(
            destroy_error(schema.clone(), config.clone(), settings, wait),
            error
        );
    }
}

#[test]
fn each_stored_value_that_the_schema_lacks_is_named() {
    let provider = |version: u32, attributes: Json| {
        let schema = document(json!({"version": version, "attributes": attributes}));
        let guest = native(schema, |_| {
            let rule = Value::object([("port", 1.into()), ("id", "x".into())]);
            answer(Value::object([
                ("key", "k".into()),
                ("unset", Value::Null),
                ("rules", Value::list([rule])),
            ]))
        });
        let provider = Provider::new(vec![guest]).unwrap();
        provider.configure(&provider.block().empty()).value.unwrap();
        provider
    };
    let computed = |ty: Json| json!({"type": ty, "computed": true});
    let rules = |fields: Json| computed(json!(["list", ["object", fields]]));
    let text = computed(json!("string"));
    let old = provider(
        0,
        json!({"key": text, "unset": text, "rules": rules(json!({"port": "number", "id": "string"}))}),
    );
    let old = old.handle(Kind::Managed, THING).unwrap();
    let (prior, config) = (&Value::Null, &old.schema().block.empty());
    let planned = old.plan(PlanRequest {
        prior,
        config,
        prior_private: &[],
        planned_private: &[],
        cli_carries: false,
    });
    let planned = planned.value.unwrap();
    let created = old.apply(ApplyRequest {
        prior,
        planned: &planned.state,
        config,
        planned_private: &planned.private,
    });
    let created = created.value.unwrap();

    for (version, lost) in [(0, &["key", "rules.id"][..]), (1, &[])] {
        let new = provider(
            version,
            json!({"token": text, "rules": rules(json!({"port": "number"}))}),
        );
        let new = new.handle(Kind::Managed, THING).unwrap();
        let (state, private) = (new.schema().block.empty(), created.private.clone());
        let first = new.refresh(Object { state, private });
        let said = first.diagnostics.iter().map(|it| it.summary.clone());
        let expected = lost
            .iter()
            .map(|name| format!("This {THING} would lose its `{name}`"));
        assert_eq!(Vec::from_iter(said), Vec::from_iter(expected));
        assert_eq!(first.value.is_some(), lost.is_empty());
    }
}

#[test]
fn text_that_a_newer_cli_composes_is_the_same_text() {
    let holding = |text: &str| {
        let set = Value::set([text.into(), "\u{105ca}".into()]);
        Value::object([(text, Value::list([text.into(), set]))])
    };
    let [ours, theirs, other] = ["\u{105d2}\u{307}", "\u{105c9}", "\u{105d2}"].map(holding);
    assert_eq!(check_consistent(&theirs, &ours), Ok(()));
    assert!(check_consistent(&theirs, &other).is_err());
}

#[test]
fn a_password_that_cannot_be_hashed_fails_before_a_hash_is_lost() {
    let hash = |length: usize| {
        config(&format!(
            r#"{{ password = "{}", algorithm = "bcrypt", cost = 4 }}"#,
            "a".repeat(length)
        ))
    };
    let mut player = random_suite().player(Cli::Dropping);
    let failure = player.apply("random_password_hash", &hash(73)).unwrap_err();
    assert_eq!(failure.phase, Phase::Validate);
    let failure = player
        .apply(
            "random_password_hash",
            &hash(73).unknown_in_plan("password"),
        )
        .unwrap_err();
    assert!(
        failure.phase == Phase::Apply && failure.mentions("more than 72 bytes"),
        "{failure}"
    );
}

#[test]
fn a_tainted_seeded_secret_warns_however_the_plan_refreshes() {
    let seeded = |keeper: u8| {
        config(&format!(
            r#"{{ length = 16, seed = "db", keepers = {{ k = {keeper} }} }}"#
        ))
    };
    for refresh in [Refresh::Always, Refresh::Never, Refresh::Minimal] {
        let mut player = random_suite()
            .player(Cli::Carrying)
            .secret(&"3b1f0c9e5d7a48e2".repeat(2));
        player.set_refresh(refresh);
        player.apply("random_bytes", &seeded(1)).unwrap();
        player.apply("random_bytes", &seeded(2)).unwrap();
        assert_eq!(player.take_warnings(), []);
        player.taint("random_bytes");
        player.apply("random_bytes", &seeded(2)).unwrap();
        let warnings: String = player
            .take_warnings()
            .iter()
            .map(ToString::to_string)
            .collect();
        assert_says(&warnings, &["tainted", "same value"]);
    }
}

//! The player makes Terraform's calls, in Terraform's order.

use std::sync::{Arc, Mutex};

use serde_json::json;
use sha2::{Digest, Sha256};
use tfwasm_lifecycle::guest::{Answer, Request};
use tfwasm_testkit::{Action, Cli, Config, Phase, Problem, Suite, Value};

use crate::native::{drawn, guest_that_replaces, refuse, thing};
use crate::support::test_guest;

fn config(text: &str) -> Config {
    Config::parse(text).unwrap()
}

fn plain() -> serde_json::Value {
    json!({"attributes": {
        "size": {"type": "number", "optional": true},
        "note": {"type": "string", "optional": true, "on_change": "update"},
    }})
}

#[test]
fn only_an_update_in_place_is_computed_whatever_the_guest_makes_of_a_change() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let attributes = json!({
        "size": {"type": "number", "optional": true},
        "note": {"type": "string", "optional": true, "on_change": "update"},
        "result": {"type": "string", "computed": true, "follows": true},
    });
    let document = json!({"resources": {"demo_thing": {"plan": true, "attributes": attributes}}});
    let suite = guest_that_replaces(document, move |request| {
        let Request::Plan(plan) = request else {
            unreachable!()
        };
        if !plan.prior.is_null() && !plan.applying {
            log.lock().unwrap().push(plan.compute);
        }
        let replace = match plan.config.get("note").as_str() {
            Some("replace") if !plan.prior.is_null() => vec![tfwasm_value::Path::attribute("note")],
            Some("keep") => Vec::new(),
            _ => plan.replace.to_vec(),
        };
        drawn(plan).map(|answer| Answer { replace, ..answer })
    });
    for (text, action, computes) in [
        (r#"{ note = "a" }"#, Action::Update, &[true][..]),
        ("{ size = 1 }", Action::Replace, &[false]),
        (
            r#"{ size = 1, note = "keep" }"#,
            Action::Update,
            &[false, true],
        ),
        (r#"{ note = "replace" }"#, Action::Replace, &[true, false]),
    ] {
        let mut player = suite.player(Cli::Dropping);
        player.apply("demo_thing", &config("{}")).unwrap();
        let applied = player.apply("demo_thing", &config(text)).unwrap();
        let asked = std::mem::take(&mut *asked.lock().unwrap());
        assert!(
            applied.action == action && asked.starts_with(computes),
            "{text}: {asked:?}"
        );
    }
}

#[test]
fn a_replace_is_planned_three_times_and_a_plan_with_no_change_calls_nothing() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let log = calls.clone();
    let suite = thing(plain(), move |plan| {
        let verb = if plan.applying { "apply" } else { "plan" };
        let prior = if plan.prior.is_null() { "new" } else { "old" };
        let open = if plan.config.is_known() { "" } else { "?" };
        log.lock().unwrap().push(format!("{verb} {prior}{open}"));
        drawn(plan)
    });
    let later = config("{ size = 2 }").unknown_in_plan("size");
    let same_note = config("{ size = 2, note = \"a\" }").unknown_in_plan("note");
    let steps = [
        (
            config("{ size = 1 }"),
            Action::Create,
            "plan new, plan new, apply new",
        ),
        (config("{ size = 1 }"), Action::NoOp, ""),
        (
            later,
            Action::Replace,
            "plan old?, plan new?, plan new, apply new",
        ),
        (
            config("{ size = 2, note = \"a\" }"),
            Action::Update,
            "plan old, plan old",
        ),
        (same_note, Action::Update, "plan old?"),
    ];
    for cli in Cli::ALL {
        let mut player = suite.player(cli);
        for (config, action, expected) in &steps {
            assert_eq!(player.apply("demo_thing", config).unwrap().action, *action);
            assert_eq!(
                std::mem::take(&mut *calls.lock().unwrap()).join(", "),
                *expected
            );
        }
    }
}

#[test]
fn only_a_carrying_cli_shows_a_fresh_result_in_the_plan() {
    let suite = thing(plain(), drawn);
    for (cli, shown) in [(Cli::Dropping, false), (Cli::Carrying, true)] {
        let applied = suite
            .player(cli)
            .apply("demo_thing", &config("{}"))
            .unwrap();
        assert_eq!(applied.planned.get("result").is_known(), shown);
        assert_eq!(applied.planned == applied.state, shown);
    }
}

#[test]
fn both_kinds_of_cli_get_the_documented_seeds_also_after_a_refusal() {
    let suite = thing(plain(), |plan| match plan.config.get("size") {
        Value::Null => {
            let time = plan.seed.and_then(|seed| seed.unix_ms).unwrap_or(0);
            let bytes = plan
                .seed
                .map(|seed| hex::encode(seed.bytes))
                .unwrap_or_default();
            crate::native::result(&format!("{bytes} {time}"))
        }
        _ => refuse("no size", ""),
    });
    for cli in Cli::ALL {
        let mut player = suite.player(cli).seed("text");
        for (n, time) in [(0, 1_735_689_600_000_u64), (1, 1_735_689_601_000)] {
            let refused = player
                .apply("demo_thing", &config("{ size = 1 }"))
                .unwrap_err();
            assert_eq!(
                (refused.problem, refused.phase),
                (Problem::Refused, Phase::Plan)
            );
            let state = player.replace("demo_thing", &config("{}")).unwrap().state;
            let bytes = hex::encode(Sha256::digest(format!("text/{n}")));
            assert_eq!(
                state.get("result").as_str().unwrap(),
                format!("{bytes} {time}")
            );
        }
    }
}

#[test]
fn a_failed_replace_keeps_the_state_and_a_destroy_empties_it() {
    let suite = thing(plain(), |plan| match plan.config.get("size") {
        Value::Number(_) if plan.applying => refuse("too late", ""),
        _ => drawn(plan),
    });
    let mut player = suite.player(Cli::Dropping);
    player.apply("demo_thing", &config("{}")).unwrap();
    let late = player
        .apply("demo_thing", &config("{ size = 1 }"))
        .unwrap_err();
    assert_eq!(
        (late.problem, late.phase),
        (Problem::LateError, Phase::Apply)
    );
    assert_eq!(
        player.apply("demo_thing", &config("{}")).unwrap().action,
        Action::NoOp
    );
    player.destroy("demo_thing").unwrap();
    assert_eq!(
        player.apply("demo_thing", &config("{}")).unwrap().action,
        Action::Create
    );
}

#[test]
fn an_old_state_is_upgraded_and_then_plans_no_change() {
    let suite = Suite::load(test_guest("model")).unwrap();
    let mut player = suite.player(Cli::Dropping);
    let old = r#"{"kilobytes": "2", "token": "kept"}"#;
    let state = player.upgrade("model_disk", 0, old).unwrap();
    assert_eq!(*state.get("bytes"), Value::from(2000));
    let applied = player
        .apply("model_disk", &config("{ bytes = 2000 }"))
        .unwrap();
    assert_eq!(applied.action, Action::NoOp);
    assert_eq!(applied.state.get("token").as_str(), Some("kept"));
}

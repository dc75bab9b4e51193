//! What generated tests find, and what they must leave alone.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::json;
use tfwasm_lifecycle::guest::{Plan, Request};
use tfwasm_testkit::{Cases, Value};

use crate::native::{
    Reply, answer, assert_says, crash, drawn, failure, guest, refuse, result, thing,
};

fn sized() -> serde_json::Value {
    json!({"attributes": {"size": {"type": "number", "required": true, "whole": true, "min": 1, "max": 9}}})
}

fn size(plan: &Plan) -> u8 {
    match plan.config.get("size") {
        Value::Number(size) => size.to_i64().unwrap() as u8,
        _ => 1,
    }
}

fn byte(plan: &Plan) -> u8 {
    plan.seed.map_or(0, |seed| seed.bytes[0])
}

type Behaviour = fn(&Plan) -> Reply;

#[test]
fn each_kind_of_fault_is_found_and_named() {
    let faults: [(Behaviour, &str); 6] = [
        (|_| crash(), "The guest failed in the plan"),
        (
            // How an SDK reports an uncaught exception.
            |_| {
                let mut answer = refuse("KeyError", "")?;
                answer.diagnostics[0].path = tfwasm_value::Path::attribute("tfwasm:crash");
                Ok(answer)
            },
            "The guest failed in the plan",
        ),
        (
            |_| answer(Value::object([("size", 0.into())])),
            "rules was broken in the plan",
        ),
        (
            |plan| {
                if plan.applying {
                    refuse("late", "")
                } else {
                    drawn(plan)
                }
            },
            "yet the apply failed",
        ),
        (|_| result("same"), "`result` ignores its seed"),
        (
            |plan| result(&size(plan).to_string()),
            "`result` ignores its seed",
        ),
    ];
    for (behaviour, finding) in faults {
        assert_says(
            &failure(&thing(sized(), behaviour).run()),
            &[finding, "size = 1"],
        );
    }
}

#[test]
fn a_crash_on_one_awkward_element_is_found_behind_other_checks_under_any_seed() {
    let schema = json!({"attributes": {
        "range": {"type": "string", "required": true, "examples": ["10.0.0.0/16"]},
        "zone": {"type": "string", "required": true, "examples": ["north"]},
        "sizes": {"type": ["map", "number"], "required": true, "examples": [{"a": 24}]},
    }});
    for seed in 0..10 {
        let suite = thing(schema.clone(), |plan| {
            let given = |name| plan.config.get(name).as_str();
            let mut sizes = plan.config.get("sizes").as_map().into_iter().flatten();
            match (given("range"), given("zone")) {
                _ if !plan.config.is_known() => drawn(plan),
                (Some("10.0.0.0/16"), Some("north")) if sizes.any(|(_, size)| size.is_null()) => {
                    crash()
                }
                (Some("10.0.0.0/16"), Some("north")) => drawn(plan),
                _ => refuse("Invalid range or zone", ""),
            }
        });
        assert_says(
            &failure(&suite.seed(seed).runs(1).run()),
            &["The guest failed", "null"],
        );
    }
}

#[test]
fn a_sound_guest_raises_no_alarm_under_any_seed() {
    let sound: [Behaviour; 5] = [
        drawn,
        // The smallest configuration leaves one outcome.
        |plan| result(&(byte(plan) % size(plan)).to_string()),
        // Two draws often agree.
        |plan| result(&(byte(plan) % 2).to_string()),
        // Only the day on which the seed was drawn counts.
        |plan| {
            result(&(plan.seed.and_then(|seed| seed.unix_ms).unwrap_or(0) / 86_400_000).to_string())
        },
        |plan| {
            if size(plan) > 2 {
                refuse("too large", "")
            } else {
                drawn(plan)
            }
        },
    ];
    for behaviour in sound {
        for seed in 0..20 {
            thing(sized(), behaviour)
                .seed(seed)
                .runs(2)
                .run()
                .assert_passed();
        }
    }
}

#[test]
fn a_verbatim_seed_may_stand_in_for_the_hosts_only_when_it_is_set() {
    let schema = json!({
        "seed": {"attribute": "seed", "verbatim": true},
        "attributes": {"seed": {"type": "string", "optional": true}},
    });
    let sound = thing(schema.clone(), |plan| {
        match plan.config.get("seed").as_str() {
            Some(text) => result(text),
            None => drawn(plan),
        }
    });
    sound.run().assert_passed();
    let deaf = thing(schema, |plan| {
        result(plan.config.get("seed").as_str().unwrap_or(""))
    });
    assert_says(&failure(&deaf.run()), &["ignores its seed"]);
}

#[test]
fn an_ignored_seed_is_found_in_blocks_data_sources_and_functions() {
    let result = json!({"type": "string", "computed": true});
    let seed = json!({"type": "string", "required": true});
    let document = json!({
        "resources": {"demo_a": {"blocks": {"rule": {"nesting": "list", "attributes": {"id": result}}}}},
        "data_sources": {"demo_b": {"seed": {"attribute": "seed"}, "attributes": {"seed": seed, "result": result}}},
        "functions": {"c": {
            "parameters": [{"name": "seed", "type": "string"}],
            "seed": {"parameter": "seed", "type": "demo_b"},
            "returns": "string",
        }},
    });
    let suite = guest(document, |request| match request {
        Request::Plan(plan) if plan.type_name == "demo_b" => crate::native::result("same"),
        Request::Plan(plan) if !plan.config.is_known() => answer(Value::Null),
        Request::Plan(plan) => {
            let rules = vec![
                Value::object([("id", "same".into())]);
                plan.config.get("rule").elements().len()
            ];
            answer(Value::object([("rule", Value::list(rules))]))
        }
        _ => answer("same".into()),
    });
    let report = suite.run().to_string();
    assert_says(
        &report,
        &[
            "`rule.id` ignores",
            "`result` ignores",
            "the result ignores",
            "0 passed, 3 failed",
        ],
    );
}

#[test]
fn a_data_source_that_never_comes_to_rest_is_a_perpetual_diff() {
    let reads = AtomicUsize::new(0);
    let attributes = json!({"result": {"type": "string", "computed": true}});
    let suite = guest(
        json!({"data_sources": {"demo_now": {"attributes": attributes}}}),
        move |_| result(&reads.fetch_add(1, Ordering::Relaxed).to_string()),
    );
    assert_says(
        &failure(&suite.run()),
        &[
            "perpetual diff",
            "changed `result`",
            "data \"demo_now\" \"test\" {}",
        ],
    );
}

#[test]
fn a_resource_that_never_comes_to_rest_is_a_perpetual_diff() {
    // Terraform lets a plan keep a prior value. Here it lags behind by one plan.
    let plans = AtomicUsize::new(0);
    let schema = json!({"attributes": {"note": {"type": "string", "required": true, "on_change": "update"}}});
    let suite = thing(schema, move |plan| {
        if plan.prior.is_null() {
            plans.store(0, Ordering::Relaxed);
            return drawn(plan);
        }
        let lags = plan.config.is_known() && plans.fetch_add(1, Ordering::Relaxed) == 0;
        let source = if lags { plan.prior } else { plan.config };
        answer(Value::object([("note", source.get("note").clone())]))
    });
    assert_says(
        &failure(&suite.run()),
        &[
            "perpetual diff in the plan after the apply",
            "update the resource, changing `note`",
        ],
    );
}

#[test]
fn refusing_everything_fails_until_there_are_examples_or_a_case() {
    let suite = |examples: &[&str]| {
        let schema = json!({"attributes": {"range": {"type": "string", "required": true, "examples": examples}}});
        thing(schema, |plan| match plan.config.get("range").as_str() {
            Some("10.0.0.0/8") => drawn(plan),
            _ => refuse("Not a range", ""),
        })
    };
    assert_says(
        &failure(&suite(&[]).run()),
        &[
            "Every generated configuration was refused",
            "`examples`",
            "Not a range",
        ],
    );
    suite(&["10.0.0.0/8"]).run().assert_passed();

    let case = |step: &str| {
        let text = format!("case \"a\" {{\n resource = \"demo_thing\"\n step {{\n{step}\n }}\n}}");
        suite(&[])
            .cases(Cases::parse("cases.hcl", &text).unwrap())
            .run()
    };
    let covered = case("config = { range = \"10.0.0.0/8\" }");
    covered.assert_passed();
    assert_says(
        &covered.to_string(),
        &["Warning: Every generated configuration was refused"],
    );
    assert_eq!(case("config = { range = \"x\" }\nerror = \"\"").failed(), 1);
}

#[test]
fn an_import_needs_examples_that_it_accepts() {
    let report = |examples: &[&str]| {
        let schema = json!({"import": {"examples": examples}, "attributes": {"result": {"type": "string", "computed": true}}});
        let suite = guest(
            json!({"resources": {"demo_thing": schema}}),
            |request| match request {
                Request::Plan(plan) => drawn(plan),
                Request::Import { id: "good", .. } => result("good"),
                _ => refuse("Not an id", ""),
            },
        );
        suite.run()
    };
    assert_says(&report(&[]).tests[0].warnings[0], &["import.examples"]);
    report(&["good"]).assert_passed();
    assert_says(
        &failure(&report(&["good", "bad"])),
        &["Not an id", "id = \"bad\""],
    );
}

#[test]
fn configurations_keep_to_the_schema_and_reach_its_corners() {
    let inner = json!({"port": {"type": "number", "required": true, "min": 0.25, "max": 0.75}});
    let schema = json!({
        "secret": true,
        "seed": {"attribute": "seed"},
        "attributes": {
            "seed": {"type": "string", "optional": true},
            "count_of": {"type": "number", "default": -7, "whole": true, "max": -5},
            "amount": {"type": "number", "alias_of": "count_of"},
            "word": {"type": "string", "required": true, "min_length": 4, "max_length": 6},
            "mode": {"type": "string", "optional": true, "one_of": ["on", "off"]},
            "pair": {"type": ["list", ["object", {"any": "dynamic"}]], "optional": true, "min_length": 2, "max_length": 2},
            "deep": {"type": ["map", ["list", "bool"]], "optional": true},
        },
        "blocks": {"rule": {"nesting": "set", "min_items": 1, "max_items": 2, "attributes": inner}},
    });
    let seen = Arc::new(Mutex::new(BTreeSet::new()));
    let log = seen.clone();
    let suite = thing(schema, move |plan| {
        let config = plan.config;
        let lists = || {
            config
                .get("deep")
                .as_map()
                .into_iter()
                .flat_map(|map| map.values())
        };
        let corners = [
            ("alias", !config.get("amount").is_null()),
            (
                "seeded secret",
                plan.seed.is_some_and(|seed| seed.is_derived()),
            ),
            (
                "text past ASCII",
                config
                    .get("word")
                    .as_str()
                    .is_some_and(|word| !word.is_ascii()),
            ),
            (
                "dynamic elements",
                !config.get("pair").elements().is_empty(),
            ),
            ("unknown blocks", config.get("rule").is_unknown()),
            (
                "deep unknown",
                lists().flat_map(Value::elements).any(Value::is_unknown),
            ),
            (
                "deep null",
                lists().flat_map(Value::elements).any(Value::is_null),
            ),
            ("replace", !plan.replace.is_empty()),
        ];
        log.lock().unwrap().extend(corners);
        drawn(plan)
    });
    let report = suite.runs(200).run();
    report.assert_passed();
    let seen = seen.lock().unwrap();
    for (corner, _) in seen.iter() {
        assert!(seen.contains(&(corner, true)), "never generated: {corner}");
    }
    // The host refuses only a replace that would derive the same secret again.
    let counts: Vec<usize> = report.tests[0]
        .played
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect();
    assert!(counts[0] > 20 * counts[1], "{report}");
}

//! A failure comes back small, as HCL, with the seed that replays it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use tfwasm_lifecycle::guest::{Fault, Plan};
use tfwasm_testkit::{Suite, Value};

use crate::native::{assert_says, crash, drawn, failure, thing};
use crate::support::{Cli, Workspace, each_cli, install, test_guest};

fn wide() -> serde_json::Value {
    let text = json!({"type": "string", "optional": true});
    json!({
        "attributes": {
            "a": text, "b": text, "c": text,
            "size": {"type": "number", "optional": true, "whole": true, "min": 0},
            "tags": {"type": ["map", ["list", "string"]], "optional": true},
        },
        "blocks": {"rule": {"nesting": "list", "attributes": {"from": text, "to": text}}},
    })
}

fn crashing(when: fn(&Plan) -> bool) -> Suite {
    thing(
        wide(),
        move |plan| if when(plan) { crash() } else { drawn(plan) },
    )
    .runs(1000)
}

fn is_large(plan: &Plan) -> bool {
    matches!(plan.config.get("size"), Value::Number(size) if size.to_i64() > Some(4))
}

#[test]
fn only_what_causes_the_failure_is_left() {
    type When = fn(&Plan) -> bool;
    let table: [(When, &str); 4] = [
        (is_large, "  size = 5\n"),
        (
            |plan| {
                plan.config.get("a").as_str().is_some() && plan.config.get("c").as_str().is_some()
            },
            "  a = \"a\"\n  c = \"a\"\n",
        ),
        (
            |plan| {
                plan.config
                    .get("b")
                    .as_str()
                    .is_some_and(|text| text.contains("${"))
            },
            "  b = \"$${a}%%{b}\"\n",
        ),
        (
            |plan| {
                plan.config
                    .get("rule")
                    .elements()
                    .iter()
                    .any(|rule| rule.get("to").is_unknown())
            },
            "  rule {\n    to = null /* unknown in the plan */\n  }\n",
        ),
    ];
    for (when, body) in table {
        for seed in 0..5 {
            let text = failure(&crashing(when).seed(seed).run());
            let hcl = format!(
                "\nresource \"demo_thing\" \"test\" {{\n{body}}}\n\nReplay with --seed {seed} --runs 1000"
            );
            assert!(
                text.ends_with(&hcl) && text.matches("resource \"").count() == 1,
                "{text}"
            );
        }
    }
}

#[test]
fn a_failure_that_needs_a_prior_state_keeps_two_steps() {
    let text = failure(
        &crashing(|plan| {
            !plan.prior.is_null() && plan.prior.get("size").is_null() && is_large(plan)
        })
        .run(),
    );
    let steps =
        "\"test\" {}\n\n# Apply, and then:\nresource \"demo_thing\" \"test\" {\n  size = 5\n}";
    assert_says(&text, &[steps]);
    assert_eq!(text.matches("resource \"").count(), 2, "{text}");
}

#[test]
fn a_seed_replays_its_run_and_another_seed_does_not() {
    let report = |seed| {
        let suite = thing(wide(), |plan| match plan.seed {
            Some(seed) if seed.bytes[0] < 32 => Err(Fault::Crashed(hex::encode(seed.bytes))),
            _ => drawn(plan),
        });
        let text = failure(&suite.seed(seed).run());
        text.split_once("Replay with").unwrap().0.to_owned()
    };
    assert_eq!(report(7), report(7));
    assert_ne!(report(7), report(8));
}

#[test]
fn a_limit_is_run_into_only_a_few_times() {
    for seed in 0..5 {
        let exhaustions = Arc::new(AtomicUsize::new(0));
        let count = exhaustions.clone();
        let suite = thing(wide(), move |plan| {
            if !is_large(plan) {
                return drawn(plan);
            }
            count.fetch_add(1, Ordering::Relaxed);
            Err(Fault::Limit {
                what: "fuel",
                setting: "fuel",
                limit: "1".to_owned(),
            })
        });
        let text = failure(&suite.seed(seed).runs(100).run());
        assert_says(&text, &["limit on fuel", "\"test\" {\n  size = "]);
        assert!(exhaustions.load(Ordering::Relaxed) <= 4);
    }
}

each_cli!(printed_hcl_means_the_same_to_the_cli);

fn printed_hcl_means_the_same_to_the_cli(cli: &Cli) {
    let text = "$${a} ${b} %%{c} %{d} $ \"\\ \0\u{1b}\r\n\t\u{202e}\u{ffff} 🎲 */";
    let value = json!({"": text, "for": "a", "a-b": "b", "1": "c", text: "d"});
    let anything = json!({"type": "dynamic", "required": true, "examples": [value]});
    let suite = thing(json!({"attributes": {"anything": anything}}), |_| crash());
    let printed = failure(&suite.run());
    let hcl = &printed[printed.find("# Played as").unwrap()..printed.find("Replay with").unwrap()];

    let plugins = tempfile::tempdir().unwrap();
    install(&[&test_guest("model")], plugins.path()).ok();
    let workspace = Workspace::new(cli);
    workspace.require(&[("model", "terraform.local/tfwasm/model")]);
    workspace.config(&hcl.replace("demo_thing", "model_values"));
    workspace.init(&[plugins.path()]).ok();
    assert_eq!(
        workspace.apply().get("model_values.test")["anything"]["value"],
        value
    );
}

//! `Suite::compare`, on two releases of a guest that differ in one way.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value as Json, json};
use tfwasm_lifecycle::guest::{Plan, Request};
use tfwasm_testkit::{Cases, Changes, Impact, Suite, Value};

use crate::native::{Reply, answer, assert_says, guest, refuse, result};

/// A release: edits of the schema by JSON pointer, where null removes, and its logic.
fn release(edits: &[(&str, Json)], logic: fn(&Plan) -> Reply) -> Suite {
    let mut document = json!({"resources": {"demo_thing": {
        "seed": {"attribute": "seed"},
        "attributes": {
            "seed": {"type": "string", "optional": true},
            "length": {"type": "number", "default": 8, "whole": true, "min": 1, "max": 64},
            "note": {"type": "string", "optional": true, "on_change": "update"},
            "tags": {"type": ["list", "string"], "optional": true},
            "result": {"type": "string", "computed": true, "sensitive": true},
        },
    }}});
    for (pointer, value) in edits {
        let pointer = format!("/resources/demo_thing{pointer}");
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = document
            .pointer_mut(parent)
            .unwrap()
            .as_object_mut()
            .unwrap();
        match value {
            Json::Null => drop(parent.remove(key)),
            value => drop(parent.insert(key.to_owned(), value.clone())),
        }
    }
    guest(document, move |request| match request {
        Request::Plan(plan) => logic(plan),
        Request::Upgrade { state, .. } => {
            let mut state = (*state).clone();
            state.put("result", "reset".into());
            answer(state)
        }
        _ => unreachable!(),
    })
}

fn length(plan: &Plan) -> i64 {
    match plan.config.get("length") {
        Value::Number(length) => length.to_i64().unwrap(),
        _ => 0,
    }
}

fn usual(plan: &Plan) -> Reply {
    let seed = plan.seed.map(|seed| hex::encode(&seed.bytes[..4]));
    result(&format!("{}-{}", seed.unwrap_or_default(), length(plan)))
}

fn breaks(changes: &Changes) -> Vec<String> {
    changes
        .with(Impact::Breaks)
        .map(ToString::to_string)
        .collect()
}

#[track_caller]
fn assert_one_break(old: &Suite, new: &Suite, parts: &[&str]) {
    let found = breaks(&old.compare(new, |_| {}));
    assert_eq!(
        found.len(),
        1,
        "expected {parts:?}, got:\n{}",
        found.join("\n")
    );
    assert_says(&found[0], parts);
}

#[test]
fn the_same_logic_has_no_findings() {
    let changes = release(&[], usual).compare(&release(&[], usual), |_| {});
    assert!(
        changes.findings.is_empty() && changes.compared > 50,
        "{changes:?}"
    );
}

#[test]
fn each_change_of_the_schema_is_one_finding_with_an_example() {
    let required = json!({"type": "string", "required": true});
    for (pointer, value, parts) in [
        (
            "",
            Json::Null,
            &["it is gone", r#"resource "demo_thing" "test" {}"#][..],
        ),
        (
            "/attributes/note",
            Json::Null,
            &["`note` is gone", "note = ", "Old: accepted"],
        ),
        (
            "/attributes/owner",
            required.clone(),
            &["`owner` is new, and required", "Old: accepted"],
        ),
        (
            "/blocks",
            json!({"owner": {"nesting": "group", "attributes": {"name": required}}}),
            &["`owner` is new, and required", "Old: accepted"],
        ),
        (
            "/attributes/tags/type",
            json!("string"),
            &["`tags` was of type", "tags = []"],
        ),
        (
            "/attributes/length/default",
            json!(9),
            &[
                "the default 8, and has 9",
                "Old: length = 8",
                "New: length = 9",
            ],
        ),
        (
            "/attributes/length/max",
            json!(32),
            &["tighter `max`: 64 became 32", "length = 33\n", "at most 32"],
        ),
        (
            "/attributes/tags/max_length",
            json!(2),
            &["`max_length`: none became 2", "at most 2 elements"],
        ),
        (
            "/attributes/note/on_change",
            json!("replace"),
            &["now replaces", "Old: update", "New: replace"],
        ),
        (
            "/attributes/result/sensitive",
            json!(false),
            &["`result` is no longer sensitive", "resource \"demo_thing\""],
        ),
    ] {
        assert_one_break(
            &release(&[], usual),
            &release(&[(pointer, value)], usual),
            parts,
        );
    }
}

#[test]
fn a_change_past_a_threshold_is_found_at_the_threshold_under_any_seed() {
    let changed = |plan: &Plan| {
        if length(plan) > 16 {
            result("other")
        } else {
            usual(plan)
        }
    };
    let refusing = |plan: &Plan| match plan.config.get("tags").elements().len() {
        ..=40 => usual(plan),
        _ => refuse("Too many tags", ""),
    };
    for seed in 0..5 {
        let old = release(&[], usual).seed(seed).runs(seed as u32 * 5);
        assert_one_break(
            &old,
            &release(&[], changed),
            &["another value", "length = 17\n", r#"New: result = "other""#],
        );
        assert_one_break(
            &old,
            &release(&[], refusing),
            &["now refused", "Too many tags"],
        );
    }
}

#[test]
fn a_case_reaches_what_no_generator_would() {
    let special = |plan: &Plan| match plan.config.get("note").as_str() {
        Some("eu-west-1") => refuse("No such region", ""),
        _ => usual(plan),
    };
    let case =
        "case \"a\" {\n resource = \"demo_thing\"\n step { config = { note = \"eu-west-1\" } }\n}";
    let (old, new) = (release(&[], usual), release(&[], special));
    assert_eq!(breaks(&old.compare(&new, |_| {})), [""; 0]);
    assert_one_break(
        &old,
        &new.cases(Cases::parse("cases.hcl", case).unwrap()),
        &["No such region"],
    );
}

#[test]
fn an_unseeded_result_that_is_drawn_in_another_way_breaks_unless_it_is_accepted() {
    let unseeded = [("/seed", Json::Null)];
    let (old, new) = (
        release(&unseeded, usual),
        release(&unseeded, |_| result("other")),
    );
    assert_one_break(
        &old,
        &new,
        &[
            "the same entropy gives another `result`",
            r#"New: result = "other""#,
        ],
    );
    let changes = old
        .accept(vec!["demo_thing.result".into()])
        .compare(&new, |_| {});
    assert_eq!(
        Vec::from_iter(changes.findings.iter().map(|it| it.impact)),
        [Impact::Accepted]
    );
}

#[test]
fn a_write_only_argument_takes_part() {
    let pin = [
        (
            "/attributes/pin",
            json!({"type": "string", "optional": true, "write_only": true}),
        ),
        ("/seed", Json::Null),
    ];
    let pinned = |plan: &Plan| match plan.config.get("pin").is_null() {
        true => usual(plan),
        false => result("other"),
    };
    assert_one_break(
        &release(&pin, usual),
        &release(&pin, pinned),
        &["another `result`", "pin = "],
    );
}

#[test]
fn a_result_that_is_no_longer_known_in_the_plan_breaks() {
    let costly = [("/attributes/result/costly", json!(true))];
    assert_one_break(
        &release(&[], usual),
        &release(&costly, usual),
        &["`result`", "no longer known in every plan"],
    );
}

#[test]
fn a_case_of_the_old_release_must_still_pass() {
    let case = r#"case "stored" {
      resource = "demo_thing"
      step {
        state  = { length = 8, result = "live" }
        config = {}
        expect = { result = "live" }
      }
    }"#;
    let old = release(&[], usual).cases(Cases::parse("cases.hcl", case).unwrap());
    let new = release(&[("/attributes/length/default", json!(9))], usual);
    assert_says(
        &breaks(&old.compare(&new, |_| {})).join("\n"),
        &[r#"case "stored" now fails"#],
    );
}

#[test]
fn an_upgrade_that_loses_a_renamed_result_is_a_further_break() {
    let token = json!({"type": "string", "computed": true, "sensitive": true});
    let renamed =
        json!({"resources": {"demo_thing": {"version": 1, "attributes": {"token": token}}}});
    let old = guest(
        json!({"resources": {"demo_thing": {"attributes": {"result": token}}}}),
        |_| result("live"),
    );
    for carries in [true, false] {
        let new = guest(renamed.clone(), move |request| match request {
            Request::Upgrade { state, .. } if !carries => answer((*state).clone()),
            _ => answer(Value::object([("token", "live".into())])),
        });
        let found = breaks(&old.compare(&new, |_| {})).join("\n");
        assert_eq!(
            found.contains("loses the stored value of `result`"),
            !carries,
            "{found}"
        );
    }
}

#[test]
fn what_was_not_compared_is_listed() {
    let picky = |plan: &Plan| match plan.config.get("note").is_null() {
        true => usual(plan),
        false => refuse("No note fits", ""),
    };
    let gaps = release(&[], picky)
        .compare(&release(&[], picky), |_| {})
        .gaps
        .join("\n");
    assert_says(
        &gaps,
        &[
            "`note`, which no run gave a value",
            "cases, since it has none",
        ],
    );
}

#[test]
fn ten_times_the_attributes_take_no_more_calls() {
    let calls = |count: usize| {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        let pointers = Vec::from_iter((0..count).map(|n| format!("/attributes/a{n}")));
        let text = json!({"type": "string", "optional": true, "on_change": "update"});
        let edits = Vec::from_iter(pointers.iter().map(|it| (it.as_str(), text.clone())));
        let counted = |plan: &Plan| {
            CALLS.fetch_add(1, Ordering::Relaxed);
            usual(plan)
        };
        assert_eq!(
            breaks(&release(&edits, counted).compare(&release(&edits, usual), |_| {})),
            [""; 0]
        );
        CALLS.swap(0, Ordering::Relaxed)
    };
    let (few, many) = (calls(10), calls(100));
    assert!(many < few * 3 / 2, "{few} calls became {many}");
}

#[test]
fn an_upgrade_that_changes_a_stored_value_breaks_and_cannot_be_rolled_back() {
    let (old, new) = (
        release(&[], usual),
        release(&[("/version", json!(1))], usual),
    );
    assert_one_break(
        &old,
        &new,
        &["does not stay as it is", r#"becomes result = "reset""#],
    );
    let changes = old.compare(&new, |_| {});
    assert_says(
        &changes.with(Impact::Rollback).next().unwrap().to_string(),
        &["from a newer provider"],
    );
}

#[test]
fn additions_break_nothing_but_a_rollback_is_refused_for_a_new_result() {
    let edits = [
        ("/attributes/length/max", json!(128)),
        (
            "/attributes/short",
            json!({"type": "string", "computed": true, "seedless": true}),
        ),
    ];
    let with_short = |plan: &Plan| {
        usual(plan).map(|mut reply| {
            reply.value.put("short", "s".into());
            reply
        })
    };
    let changes = release(&[], usual).compare(&release(&edits, with_short), |_| {});
    let found = Vec::from_iter(changes.findings.iter().map(|it| it.impact));
    assert_eq!(
        found,
        [Impact::Adds, Impact::Adds, Impact::Rollback],
        "{changes:?}"
    );
    assert_says(
        &changes.findings[2].to_string(),
        &["would lose its `short`"],
    );
}

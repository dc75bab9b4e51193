//! Elements of a nested set keep their spellings and results, whatever else is in the set.

use serde_json::{Value as Json, json};
use tfwasm_lifecycle::Object;
use tfwasm_value::Value;

use crate::host::{Host, UNKNOWN, ok};

/// Every set of at most two of these. They differ in spelling, in identity, and in whether they
/// set the result `slot`.
fn sets() -> Vec<Vec<Json>> {
    let elements = [
        json!({ "protocol": "tcp", "port": 80 }),
        json!({ "protocol": "TCP", "port": 80 }),
        json!({ "protocol": "6", "port": 80 }),
        json!({ "protocol": "tcp", "port": 80, "slot": "0" }),
        json!({ "protocol": "TCP", "port": 80, "slot": "z" }),
        json!({ "protocol": "udp", "port": 53 }),
    ];
    let mut sets = Vec::new();
    for (index, first) in elements.iter().enumerate() {
        sets.push(vec![first.clone()]);
        sets.extend(
            elements[..index]
                .iter()
                .map(|second| vec![first.clone(), second.clone()]),
        );
    }
    sets
}

/// The set as it is, and with each argument of each element unknown in turn.
fn first_plans(set: &[Json]) -> Vec<Vec<Json>> {
    let mut plans = vec![set.to_vec()];
    for (index, element) in set.iter().enumerate() {
        for name in element.as_object().unwrap().keys() {
            let mut early = set.to_vec();
            early[index][name] = UNKNOWN.into();
            plans.push(early);
        }
    }
    plans
}

fn ids(object: &Object) -> Vec<&Value> {
    let mut ids: Vec<_> = object
        .state
        .get("grant")
        .elements()
        .iter()
        .map(|item| item.get("id"))
        .collect();
    ids.sort();
    ids
}

#[test]
fn every_change_of_a_small_set_is_consistent_and_then_settled() {
    let host = Host::shared("model", &[]);
    let firewall = host.resource("model_firewall");
    let web = |set: &[Json]| set.iter().filter(|element| element["port"] == 80).count();
    for before in sets() {
        let prior = ok(firewall.create(&json!({ "grant": before })));
        for after in sets() {
            let config = json!({ "grant": after });
            for early in first_plans(&after) {
                let early = json!({ "grant": early });
                let case = format!("from {} through {early} to {config}", json!(before));
                let reply = firewall.change(&prior, &early, &config);
                let object = reply
                    .value
                    .unwrap_or_else(|| panic!("{case}: {:?}", reply.diagnostics));

                let mut distinct = ids(&object);
                distinct.dedup();
                assert_eq!(
                    distinct.len(),
                    after.len(),
                    "{case}: each has a result of its own"
                );
                let kept = ids(&prior)
                    .iter()
                    .filter(|id| distinct.contains(id))
                    .count();
                let others = (before.len() - web(&before)).min(after.len() - web(&after));
                assert_eq!(
                    kept,
                    web(&before).min(web(&after)) + others,
                    "{case}: results are kept"
                );
                let next = ok(firewall.plan(&object, &config));
                assert_eq!(next.state, object.state, "{case}: the next plan is empty");
            }
        }
    }
}

#[test]
fn two_equivalent_elements_can_both_be_respelt_with_no_change() {
    let host = Host::shared("model", &[]);
    let firewall = host.resource("model_firewall");
    let config =
        |a, b| json!({ "rule": [{ "protocol": a, "port": 80 }, { "protocol": b, "port": 80 }] });
    let prior = ok(firewall.create(&config("tcp", "TCP")));
    for (a, b) in [("6", "Tcp"), ("6", "TCP"), ("tcp", "6")] {
        assert_eq!(
            ok(firewall.plan(&prior, &config(a, b))).state,
            prior.state,
            "{a} and {b}"
        );
    }
}

//! The host's checks, on a resource with equivalent spellings in a set.

use serde_json::json;
use tfwasm_lifecycle::guest::Request;
use tfwasm_testkit::{Action, Cli, Config, Suite, Value};

use crate::native::{answer, assert_says, guest};

type Tamper = fn(&mut Vec<Value>);

fn rules(tamper: Tamper) -> Suite {
    let rule = json!({"nesting": "set", "on_change": "update", "attributes": {
        "protocol": {"type": "string", "required": true, "normalize": true, "one_of": ["tcp", "TCP", "Tcp", "udp", "UDP"]},
        "port": {"type": "number", "default": 80, "whole": true, "min": 80, "max": 82},
        "token": {"type": "string", "computed": true},
    }});
    let document = json!({"resources": {"demo_rules": {"blocks": {"rule": rule}}}});
    guest(document, move |request| match request {
        Request::Normalize { values, .. } => {
            let lower = |value: &Value| Value::from(value.as_str().unwrap().to_lowercase());
            answer(Value::List(values.elements().iter().map(lower).collect()))
        }
        // Reorders the set and restates every token, both of which the host must absorb.
        Request::Plan(plan) if plan.proposed.get("rule").is_unknown() => {
            answer(plan.proposed.clone())
        }
        Request::Plan(plan) => {
            let mut rules = plan.proposed.get("rule").elements().to_vec();
            rules.reverse();
            for rule in rules.iter_mut().filter(|rule| !rule.is_unknown()) {
                let token = format!(
                    "{:?} {rule:?} {}",
                    plan.seed.map(|seed| seed.bytes),
                    plan.config.is_known()
                );
                rule.put("token", token.into());
            }
            tamper(&mut rules);
            answer(Value::object([("rule", Value::list(rules))]))
        }
        _ => unreachable!("the schema declares nothing else"),
    })
}

fn config(protocols: [&str; 2]) -> Config {
    let [one, other] = protocols;
    Config::parse(&format!(
        "{{ rule = [{{ protocol = {one:?} }}, {{ protocol = {other:?}, port = 81 }}] }}"
    ))
    .unwrap()
}

#[test]
fn an_honest_guest_is_consistent_and_its_plans_end_empty() {
    rules(|_| ()).seed(1).runs(1000).run().assert_passed();
}

#[test]
fn another_spelling_alone_is_no_change() {
    let mut player = rules(|_| ()).player(Cli::Dropping);
    player.apply("demo_rules", &config(["tcp", "UDP"])).unwrap();
    for (protocols, action) in [
        (["TCP", "UDP"], Action::NoOp),
        (["Tcp", "udp"], Action::NoOp),
        (["udp", "tcp"], Action::Update),
    ] {
        assert_eq!(
            player
                .apply("demo_rules", &config(protocols))
                .unwrap()
                .action,
            action
        );
    }
}

#[test]
fn any_tampering_with_a_configured_element_is_caught_by_the_host() {
    let tampers: [Tamper; 4] = [
        |rules| rules[0].put("protocol", "6".into()),
        |rules| rules[0].put("port", 1.into()),
        |rules| rules.clear(),
        |rules| rules.push(Value::object([("protocol", "icmp".into())])),
    ];
    for tamper in tampers {
        let failure = rules(tamper)
            .player(Cli::Dropping)
            .apply("demo_rules", &config(["tcp", "udp"]));
        assert_says(
            &failure.unwrap_err().to_string(),
            &["Guest \"demo\"", "`rule`"],
        );
    }
}

//! Seeded properties of the contract checks, on a resource with equivalent spellings in a set.
//! The guest here is native, so that thousands of lifecycles take a moment.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{
    ApplyRequest, Cause, Guest, Handle, Object, PlanRequest, Planned, Provider, Reply,
    check_consistent,
};
use tfwasm_value::Value;
use tfwasm_value::schema::{GuestSchema, Kind};

const SCHEMA: &str = r#"{"name":"g","version":"1.0.0","resources":{"g_rules":{"blocks":{"rule":{
    "nesting":"set","on_change":"update","attributes":{
        "protocol":{"type":"string","required":true,"normalize":true},
        "port":{"type":"number","default":80},
        "token":{"type":"string","computed":true}}}}}}}"#;

type Tamper = fn(&mut Vec<Value>);

struct Rules(GuestSchema, Tamper);

impl Guest for Rules {
    fn schema(&self) -> &GuestSchema {
        &self.0
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        let value = match request {
            Request::Normalize { values, .. } => {
                let lower = |value: &Value| Value::String(value.as_str().unwrap().to_lowercase());
                Value::List(values.elements().iter().map(lower).collect())
            }
            // Reorders the set and restates every token, both of which the host must absorb.
            Request::Plan(plan) => {
                let mut rules: Vec<Value> = plan
                    .proposed
                    .get("rule")
                    .elements()
                    .iter()
                    .rev()
                    .cloned()
                    .collect();
                for rule in &mut rules {
                    let token = format!(
                        "{:?} {rule:?} {:?}",
                        plan.seed.map(|seed| seed.bytes[0]),
                        plan.config.is_known()
                    );
                    rule.put("token", Value::String(token));
                }
                self.1(&mut rules);
                Value::object([("rule", Value::List(rules))])
            }
            _ => unreachable!("the schema declares nothing else"),
        };
        Ok(Answer {
            value,
            ..Answer::default()
        })
    }

    fn adopt(&self, _: &Adopt<'_>) -> Result<Verdict, Fault> {
        unreachable!("the schema declares no import")
    }

    fn interrupt(&self) {}
}

fn provider(tamper: Tamper) -> Provider {
    Provider::new(vec![Arc::new(Rules(
        GuestSchema::parse(SCHEMA).unwrap(),
        tamper,
    ))])
    .unwrap()
}

/// A protocol, a port, and which of the two is unknown in the first plan.
type Rule = (&'static str, Option<i64>, u8);

fn rules() -> impl Strategy<Value = Vec<Rule>> {
    let protocol = prop::sample::select(vec!["tcp", "TCP", "Tcp", "udp", "UDP"]);
    prop::collection::vec((protocol, prop::option::of(80..82i64), 0..5u8), 1..5)
}

fn config(rules: &[Rule], first_plan: bool) -> Value {
    let rules = rules.iter().map(|&(protocol, port, late)| {
        let unless = |which, value| {
            if first_plan && late == which {
                Value::Unknown
            } else {
                value
            }
        };
        Value::object([
            ("protocol", unless(0, protocol.into())),
            ("port", unless(1, port.map(Value::from).unwrap_or_default())),
            ("token", Value::Null),
        ])
    });
    Value::object([("rule", Value::set(rules.collect()))])
}

fn plan(
    handle: Handle<'_>,
    prior: &Object,
    config: &Value,
    carried: Option<&[u8]>,
) -> Reply<Planned> {
    handle.plan(PlanRequest {
        prior: &prior.state,
        config,
        prior_private: &prior.private,
        planned_private: carried.unwrap_or_default(),
        cli_carries: carried.is_some(),
    })
}

#[track_caller]
fn ok<T>(reply: Reply<T>) -> T {
    reply
        .value
        .unwrap_or_else(|| panic!("{:?}", reply.diagnostics))
}

fn change(handle: Handle<'_>, prior: &Object, rules: &[Rule], carries: bool) -> Object {
    let first = ok(plan(
        handle,
        prior,
        &config(rules, true),
        carries.then_some(&[]),
    ));
    let config = &config(rules, false);
    let second = ok(plan(
        handle,
        prior,
        config,
        carries.then_some(&first.private),
    ));
    assert_eq!(
        check_consistent(&first.state, &second.state),
        Ok(()),
        "{first:?} {second:?}"
    );
    let request = ApplyRequest {
        prior: &prior.state,
        planned: &second.state,
        config,
        planned_private: &second.private,
    };
    let new = ok(handle.apply(request));
    assert_eq!(
        ok(plan(handle, &new, config, None)).state,
        new.state,
        "a perpetual diff"
    );
    new
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_honest_guest_is_consistent_and_settles(before in rules(), after in rules(), carries: bool) {
        let provider = provider(|_| ());
        let handle = provider.handle(Kind::Managed, "g_rules").unwrap();
        let created = change(handle, &Object::default(), &before, carries);
        change(handle, &created, &after, carries);
    }

    #[test]
    fn another_spelling_alone_is_no_change(ports in prop::collection::btree_set(1..9i64, 1..5), flips: u8) {
        let provider = provider(|_| ());
        let handle = provider.handle(Kind::Managed, "g_rules").unwrap();
        let spelt = |flips: u8| -> Vec<Rule> {
            ports.iter().map(|port| (["tcp", "TCP"][usize::from(flips >> (port % 8) & 1)], Some(*port), 9)).collect()
        };
        let created = change(handle, &Object::default(), &spelt(0b0110), false);
        prop_assert_eq!(ok(plan(handle, &created, &config(&spelt(flips), false), None)).state, created.state);
    }

    #[test]
    fn any_tampering_with_a_configured_element_is_caught(rules in rules(), which in 0..4usize) {
        let tampers: [Tamper; 4] = [
            |rules| rules[0].put("protocol", "6".into()),
            |rules| rules[0].put("port", 1.into()),
            |rules| rules.clear(),
            |rules| rules.push(Value::object([("protocol", "icmp".into())])),
        ];
        let provider = provider(tampers[which]);
        let reply = plan(provider.handle(Kind::Managed, "g_rules").unwrap(), &Object::default(), &config(&rules, true), None);
        prop_assert_eq!(reply.diagnostics.iter().map(|d| d.cause).collect::<Vec<_>>(), [Cause::Contract]);
    }
}

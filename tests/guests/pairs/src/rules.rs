//! Well-formed answers that Terraform would reject, or that belie the schema.

use kit::{Answer, Step, Value};

use crate::{ANYTHING, Call, Pair};

const LIST: &str = r#""blocks": {"rule": {"nesting": "list", "min_items": 1, "attributes": {"protocol": {"type": "string", "required": true}}}}"#;
const SET: &str = r#""blocks": {"rule": {"nesting": "set", "min_items": 1, "attributes": {"protocol": {"type": "string", "required": true}}}}"#;
const MAP: &str = r#""rule": {"required": true, "nested": {"nesting": "map", "attributes": {"protocol": {"type": "string", "required": true}}}}"#;
const NO_BLOCKS: &str = r#""blocks": {"rule": {"nesting": "list", "attributes": {"protocol": {"type": "string", "optional": true}}}}"#;
const UNTIL: &str =
    r#""until": {"type": "string", "computed": true, "seedless": true, "expires": "replace"}"#;
const KEYED: &str = r#""tokens": {"type": ["map", "string"], "computed": true, "keyed_by": "sizes"},
    "sizes": {"type": ["map", "number"], "required": true, "on_change": "update", "examples": [{"a": 1}, {"a": 1, "b": 2}]}"#;

pub const PAIRS: &[Pair] = &[
    Pair::new("wrong_type", |call| call.with("result", call.either(call.result(), Value::number(7)))),
    Pair::new("not_a_mapping", |call| call.either(call.done(), call.plan.answer(call.result()))),
    Pair::new("stray_attribute", |call| call.with(call.either("result", "stray"), call.result())),
    Pair::new("rewrite", |call| call.echo("label", respell)),
    Pair::new("invention", |call| call.echo("note", |note| *note = Value::text("invented")))
        .attributes(r#""note": {"type": "string", "optional": true}"#),
    Pair::new("guess", |call| {
        call.echo("label", |label| {
            if *label == Value::Unknown {
                *label = Value::text("guessed");
            }
        })
    }),
    Pair::new("write_only", |call| call.echo("password", |kept| *kept = Value::text("kept")))
        .attributes(r#""password": {"type": "string", "optional": true, "write_only": true}"#),
    Pair::new("list_count", |call| call.echo("rule", add_rule)).more(LIST),
    Pair::new("list_rewrite", |call| call.echo("rule", respell_rules)).more(LIST),
    Pair::new("map_keys", |call| {
        call.echo("rule", |rules| *rules = Value::mapping([("renamed", rule())]))
    })
    .attributes(MAP),
    Pair::new("null_blocks", |call| call.echo("rule", |rules| *rules = Value::Null)).more(NO_BLOCKS),
    Pair::new("set_count", |call| call.echo("rule", add_rule)).more(SET),
    Pair::new("set_rewrite", |call| match call.plan.proposed["rule"].clone() {
        Value::Sequence(rules) if !call.breaks => call.with("rule", Value::Sequence(rules.into_iter().rev().collect())),
        _ => call.echo("rule", respell_rules),
    })
    .more(SET),
    Pair::new("mixed_list", |call| {
        let items = vec![Value::text("a"), call.either(Value::text("b"), Value::Bool(true))];
        let list = Value::Typed(r#"["list","dynamic"]"#.into(), Box::new(Value::Sequence(items)));
        call.with("extra", list)
    })
    .attributes(ANYTHING),
    Pair::new("infinity", |call| call.with("extra", Value::number(call.either("1e400", "inf")))).attributes(ANYTHING),
    Pair::new("digits", |call| call.with("extra", Value::number("7".repeat(call.either(150, 200))))).attributes(ANYTHING),
    Pair::new("alike", |call| {
        let numbers = (0..call.either(100, 5000)).map(|n| Value::number(1_000_000_000_000_000_i64 + n));
        call.with("extra", Value::Typed(r#"["set","number"]"#.into(), Box::new(Value::Sequence(numbers.collect()))))
    })
    .attributes(ANYTHING),
    Pair::new("large_set", |call| {
        let names = (0..call.either(300, 5001)).map(|n| Value::text(n.to_string()));
        call.with("extra", Value::Typed(r#"["set","string"]"#.into(), Box::new(Value::Sequence(names.collect()))))
    })
    .attributes(ANYTHING),
    Pair::new("expiry", |call| call.with("until", Value::text(call.either("2999-01-01T00:00:00Z", "tomorrow")))).attributes(UNTIL),
    Pair::new("keyed", |call| {
        let mut tokens = tokens(call, |key| call.plan.token(key));
        if call.breaks {
            tokens["stray"] = call.result();
        }
        call.with("tokens", tokens)
    })
    .attributes(KEYED),
    // An element must not depend on the others.
    Pair::new("kept", |call| {
        let others = call.either(String::new(), format!("{:?}", call.plan.config["sizes"]));
        call.with("tokens", tokens(call, |key| call.plan.token(&format!("{key}{others}"))))
    })
    .attributes(KEYED),
    Pair::new("unfinished", |call| call.with("result", call.either(call.result(), Value::Unknown))),
    Pair::new("second_thoughts", |call| call.with("extra", Value::Bool(call.breaks && call.plan.applying)))
        .attributes(ANYTHING),
    Pair::new("replace_path", |call| {
        let updating = call.plan.prior != Value::Null;
        replacing(call, (updating && call.breaks).then_some("missing"))
    }),
    // Whatever might force a replace must do so while it is still unknown.
    Pair::new("late_replace", |call| {
        let (prior, label) = (&call.plan.prior, &call.plan.config["label"]);
        let changed = *prior != Value::Null && prior["label"] != *label;
        replacing(call, (changed && (call.plan.known || !call.breaks)).then_some("label"))
    }),
    Pair::new("seedless", |call| {
        call.with("extra", call.either(Value::text("constant"), Value::text(call.plan.token(""))))
    })
    .attributes(ANYTHING),
    // The host has no way to see this one in a single run; `tfwasm test` does.
    Pair::new("ignored_seed", |call| call.with("result", call.either(call.result(), Value::text("constant")))),
    Pair::new("import", Call::done).more(r#""import": {"examples": ["one"]}"#),
    Pair::new("upgrade", Call::done).more(r#""version": 1"#),
    Pair::new("normalize", Call::done).attributes(
        r#""mode": {"type": "string", "required": true, "normalize": true, "examples": ["on", "off"]}"#,
    ),
];

fn replacing(call: &Call, attribute: Option<&str>) -> Answer {
    let mut answer = call.done();
    answer
        .replace
        .extend(attribute.map(|name| vec![Step::Name(name.to_owned())]));
    answer
}

fn tokens(call: &Call, token: impl Fn(&str) -> String) -> Value {
    match &call.plan.config["sizes"] {
        Value::Mapping(sizes) => {
            Value::mapping(sizes.keys().map(|key| (&**key, Value::text(token(key)))))
        }
        _ => Value::Unknown,
    }
}

fn rule() -> Value {
    Value::mapping([("protocol", Value::text("added"))])
}

fn add_rule(rules: &mut Value) {
    if let Value::Sequence(rules) = rules {
        rules.push(rule());
    }
}

fn respell(text: &mut Value) {
    if let Value::Text(text) = text {
        text.push('!');
    }
}

fn respell_rules(rules: &mut Value) {
    if let Value::Sequence(rules) = rules {
        rules
            .iter_mut()
            .for_each(|rule| respell(&mut rule["protocol"]));
    }
}

//! One resource type for each limit and rule, with a way to obey it and a way to break it.

mod limits;
mod malformed;
mod rules;

use kit::{Answer, Plan, Value};

pub struct Pairs<const BAD: bool>;

const LABEL: &str = r#""label": {"type": "string", "required": true, "on_change": "update", "examples": ["one", "two"]}"#;
const RESULT: &str = r#""result": {"type": "string", "computed": true, "follows": true}"#;
const ANYTHING: &str =
    r#""extra": {"type": "dynamic", "computed": true, "follows": true, "seedless": true}"#;

struct Pair {
    name: &'static str,
    /// Members of `attributes`, beside `label` and `result`.
    attributes: &'static str,
    /// Members of the resource's schema, beside `attributes`.
    more: &'static str,
    plan: fn(&Call) -> Answer,
}

impl Pair {
    const fn new(name: &'static str, plan: fn(&Call) -> Answer) -> Self {
        Self {
            name,
            attributes: "",
            more: "",
            plan,
        }
    }

    const fn attributes(self, attributes: &'static str) -> Self {
        Self { attributes, ..self }
    }

    const fn more(self, more: &'static str) -> Self {
        Self { more, ..self }
    }

    fn schema(&self, guest: &str) -> String {
        let join = |parts: &[&str]| {
            let parts: Vec<_> = parts
                .iter()
                .copied()
                .filter(|part| !part.is_empty())
                .collect();
            parts.join(",")
        };
        let attributes = format!(
            r#""attributes": {{{}}}"#,
            join(&[LABEL, RESULT, self.attributes])
        );
        format!(
            r#""{guest}_{}": {{{}}}"#,
            self.name,
            join(&[&attributes, r#""plan": true"#, self.more])
        )
    }
}

fn all() -> impl Iterator<Item = &'static Pair> {
    [limits::PAIRS, malformed::PAIRS, rules::PAIRS]
        .into_iter()
        .flatten()
}

struct Call {
    plan: Plan,
    breaks: bool,
}

impl Call {
    fn either<T>(&self, obeying: T, breaking: T) -> T {
        if self.breaks { breaking } else { obeying }
    }

    fn result(&self) -> Value {
        Value::text(self.plan.token(self.plan.config["label"].as_str()))
    }

    /// An answer with nothing wrong in it.
    fn done(&self) -> Answer {
        self.with("result", self.result())
    }

    /// The same, with one attribute set.
    fn with(&self, name: &str, value: Value) -> Answer {
        self.plan
            .answer(Value::mapping([("result", self.result()), (name, value)]))
    }

    /// Echoes an argument, after `spoil` if this is the breaking side.
    fn echo(&self, name: &str, spoil: fn(&mut Value)) -> Answer {
        let mut value = self.plan.proposed[name].clone();
        if self.breaks {
            spoil(&mut value);
        }
        self.with(name, value)
    }
}

impl<const BAD: bool> Pairs<BAD> {
    const NAME: &str = if BAD { "bad" } else { "good" };

    fn breaks(label: &str) -> bool {
        BAD && label != "behave"
    }

    fn state(label: &str) -> Value {
        let result = if Self::breaks(label) {
            Value::Unknown
        } else {
            Value::text("stored")
        };
        Value::mapping([("label", Value::text(label)), ("result", result)])
    }
}

impl<const BAD: bool> kit::Guest for Pairs<BAD> {
    fn describe() -> String {
        let name = Self::NAME;
        let resources: Vec<_> = all().map(|pair| pair.schema(name)).collect();
        let function =
            r#"{"parameters": [{"name": "label", "type": "string"}], "returns": "string"}"#;
        let unseeded = format!(
            r#"{{"attributes": {{{LABEL}, "result": {{"type": "string", "computed": true, "seedless": true}}}}}}"#
        );
        format!(
            r#"{{
                "revision": 3,
                "name": "{name}",
                "version": "1.0.0",
                "resources": {{{}}},
                "data_sources": {{"{name}_unfinished": {unseeded}}},
                "ephemeral_resources": {{"{name}_unfinished": {{"attributes": {{{LABEL}, {RESULT}}}}}}},
                "functions": {{"{name}_panic": {function}, "{name}_unfinished": {function}, "{name}_wrong_type": {function}}}
            }}"#,
            resources.join(",")
        )
    }

    fn plan(plan: Plan) -> Answer {
        let name = &plan.type_name[Self::NAME.len() + 1..];
        let pair = all().find(|pair| pair.name == name).unwrap();
        let breaks = match &plan.config["label"] {
            // The others wait for the label, which lets a test make them fail during an apply.
            Value::Unknown => BAD && matches!(name, "guess" | "late_replace"),
            label => Self::breaks(label.as_str()),
        };
        (pair.plan)(&Call { plan, breaks })
    }

    fn call(name: &str, arguments: Vec<Value>) -> Value {
        match name {
            _ if !Self::breaks(arguments[0].as_str()) => Value::text("fine"),
            "bad_unfinished" => Value::Unknown,
            "bad_wrong_type" => Value::Sequence(arguments),
            _ => panic!("{arguments:?}"),
        }
    }

    fn import(id: &str) -> Value {
        Self::state(id)
    }

    fn upgrade(state: Value) -> Value {
        Self::state(state["label"].as_str())
    }

    fn normalize(mut spellings: Vec<Value>) -> Vec<Value> {
        if BAD {
            spellings.pop();
        }
        spellings
    }
}

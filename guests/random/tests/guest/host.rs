//! The least of a host: it fills in defaults and builds requests.

use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use tfwasm_random::GUEST;
use tfwasm_sdk::Value;
use tfwasm_sdk::wire::exports::tfwasm::guest::{importing, resources, upgrading};
use tfwasm_sdk::wire::tfwasm::guest::types::{Answer, Kind, Node, Seed, Severity, Step};

/// Stands for an unknown value.
pub const UNKNOWN: &str = "(unknown)";
pub const UNIX_MS: u64 = 0x0190_0000_1234;

pub static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(&GUEST.describe()).unwrap());

#[derive(Debug)]
pub struct Reply {
    pub value: Json,
    pub replaces: bool,
    /// Each as `severity at attribute: summary. detail`.
    pub diagnostics: Vec<String>,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Json {
        assert_eq!(self.diagnostics, [""; 0]);
        self.value
    }

    #[track_caller]
    pub fn says(&self, start: &str) {
        let said = matches!(&self.diagnostics[..], [only] if only.starts_with(start));
        assert!(said, "expected {start:?} in {:?}", self.diagnostics);
    }
}

pub fn validate(name: &str, config: &Json) -> Reply {
    let config = filled(name, config, &Value::Null);
    reply(GUEST.validate(resources::ValidateRequest {
        kind: Kind::Managed,
        type_name: name.to_owned(),
        known: config.is_known(),
        config: config.into(),
        extras: Vec::new(),
    }))
}

pub fn request(name: &str, config: &Json, number: u64) -> resources::PlanRequest {
    resources::PlanRequest {
        kind: Kind::Managed,
        type_name: name.to_owned(),
        config: value(config).into(),
        prior: Vec::new(),
        proposed: filled(name, config, &Value::Unknown).into(),
        known: value(config).is_known(),
        seed: Some(seed(number)),
        applying: true,
        replace: Vec::new(),
        extras: Vec::new(),
    }
}

pub fn plan(request: resources::PlanRequest) -> Reply {
    reply(GUEST.plan(request))
}

pub fn create(name: &str, config: &Json, seed: u64) -> Reply {
    plan(request(name, config, seed))
}

pub fn import(name: &str, id: &str) -> Reply {
    reply(GUEST.import(importing::ImportRequest {
        type_name: name.to_owned(),
        id: id.to_owned(),
        seed: seed(0),
        extras: Vec::new(),
    }))
}

/// `"fits"`, `"undecided"`, the broken rule or the restated results.
pub fn adopt(name: &str, prior: &Json, config: &Json) -> Json {
    let verdict = GUEST.adopt(importing::AdoptRequest {
        type_name: name.to_owned(),
        prior: value(prior).into(),
        proposed: filled(name, config, &Value::Null).into(),
        known: value(config).is_known(),
        extras: Vec::new(),
    });
    match verdict {
        importing::Verdict::Fits(nodes) if nodes.is_empty() => json!("fits"),
        importing::Verdict::Fits(nodes) => to_json(nodes.into()),
        importing::Verdict::Breaks(rule) => json!(rule),
        importing::Verdict::Undecided => json!("undecided"),
        importing::Verdict::Failed(errors) => panic!("{errors:?}"),
    }
}

pub fn upgrade(name: &str, source: &str, version: u32, state: &Json) -> Reply {
    reply(GUEST.upgrade(upgrading::UpgradeRequest {
        type_name: name.to_owned(),
        source_type_name: source.to_owned(),
        source_version: version,
        state: nodes(state),
        seed: seed(0),
        extras: Vec::new(),
    }))
}

pub fn nodes(json: &Json) -> Vec<Node> {
    value(json).into()
}

pub fn text(json: &Json) -> String {
    json.as_str().unwrap().to_owned()
}

pub fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn seed(number: u64) -> Seed {
    Seed {
        bytes: number.to_be_bytes().repeat(4),
        unix_ms: Some(UNIX_MS),
    }
}

fn filled(name: &str, config: &Json, result: &Value) -> Value {
    let mut filled = value(config);
    for (name, attribute) in SCHEMA["resources"][name]["attributes"].as_object().unwrap() {
        if config.get(name).is_none() {
            match attribute.get("default") {
                None if attribute["computed"] == true => filled.set(name, result.clone()),
                default => filled.set(name, default.map(value)),
            }
        }
    }
    filled
}

fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Number(number.to_string().parse().unwrap()),
        Json::String(text) if text == UNKNOWN => Value::Unknown,
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::Sequence(items.iter().map(value).collect()),
        Json::Object(map) => {
            Value::Mapping(map.iter().map(|(k, v)| (k.clone(), value(v))).collect())
        }
    }
}

fn to_json(value: Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Unknown => json!(UNKNOWN),
        Value::Bool(flag) => json!(flag),
        Value::Number(number) => number.as_str().parse().unwrap(),
        Value::Text(text) => json!(text),
        Value::Sequence(items) => items.into_iter().map(to_json).collect(),
        Value::Mapping(map) => map.into_iter().map(|(k, v)| (k, to_json(v))).collect(),
        Value::Typed(_, value) => to_json(*value),
    }
}

fn reply(answer: Answer) -> Reply {
    let diagnostics = answer.diagnostics.iter().map(|it| {
        let severity = match it.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let at = match it.path.first() {
            Some(Step::Name(name)) => format!(" at {name}"),
            _ => String::new(),
        };
        format!("{severity}{at}: {}. {}", it.summary, it.detail)
    });
    Reply {
        diagnostics: diagnostics.collect(),
        replaces: !answer.replace.is_empty(),
        value: to_json(answer.value.into()),
    }
}

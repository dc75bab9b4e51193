//! The test guests, each in its sandbox and under the test kit's `Player`.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Arc, Mutex, OnceLock};

use sha2::{Digest, Sha256};
use tfwasm_lifecycle::{Cause, Diagnostic, Handle, PlanRequest, Planned, Provider, Reply};
use tfwasm_sandbox::{Compiled, Limits, Sandboxed};
use tfwasm_testkit::{Cases, Cli, Config, Failure, Player, Suite};
use tfwasm_value::{Value, conform, json};

use crate::support::test_guest;

/// Stands for any value in a configuration, which no message of the host may show.
pub const SECRET: &str = "hunter2";

/// In the JSON of [`filled`], this string is an unknown.
pub const UNKNOWN: &str = "(unknown)";

pub fn compile(guest: &str, settings: &[&str]) -> Arc<Sandboxed> {
    let mut limits = Limits::default();
    settings
        .iter()
        .for_each(|setting| limits.set(setting).unwrap());
    let compiled = Compiled::new(&fs::read(test_guest(guest)).unwrap(), &limits);
    compiled
        .unwrap_or_else(|error| panic!("{guest} {error}"))
        .guest
}

/// Compiles a guest once for each list of `--limit` settings.
fn shared(guest: &str, settings: &[&str]) -> Arc<Sandboxed> {
    type Cache = BTreeMap<String, Arc<OnceLock<Arc<Sandboxed>>>>;
    static CACHE: Mutex<Cache> = Mutex::new(BTreeMap::new());
    let key = format!("{guest} {settings:?}");
    let cell = CACHE.lock().unwrap().entry(key).or_default().clone();
    cell.get_or_init(|| compile(guest, settings)).clone()
}

pub fn player(guest: &str, settings: &[&str]) -> Player {
    player_of(shared(guest, settings))
}

/// It plays a CLI that carries seeds, so that a guest computes in the first plan.
pub fn player_of(guest: Arc<Sandboxed>) -> Player {
    Suite::native(guest).player(Cli::Carrying).seed("sandbox")
}

/// The first fresh seed of each player.
pub fn first_seed() -> [u8; 32] {
    Sha256::digest("sandbox/0").into()
}

/// For unknowns inside an argument, which only a cases file can name.
#[track_caller]
pub fn assert_cases_pass(guest: &str, cases: &str) {
    let cases = Cases::parse("cases.hcl", cases).unwrap();
    let suite = Suite::native(shared(guest, &[])).cases(cases);
    suite.runs(0).run().assert_passed();
}

pub fn config(written: serde_json::Value) -> Config {
    value(&written).into()
}

pub fn label(text: &str) -> Config {
    Value::object([("label", text.into())]).into()
}

/// For tests of single calls.
pub fn provider(guest: &str) -> Provider {
    Provider::new(vec![shared(guest, &[])]).unwrap()
}

/// One call that plans a create.
pub fn plan(
    handle: Handle<'_>,
    written: &serde_json::Value,
    planned_private: &[u8],
) -> Reply<Planned> {
    handle.plan(PlanRequest {
        prior: &Value::Null,
        config: &filled(handle, written),
        prior_private: &[],
        planned_private,
        cli_carries: true,
    })
}

/// A configuration with every attribute of the schema.
pub fn filled(handle: Handle<'_>, written: &serde_json::Value) -> Value {
    let mut config = handle.schema().block.empty();
    for (name, item) in value(written).as_map().unwrap() {
        config.put(name, item.clone());
    }
    conform(config, &handle.schema().ty).unwrap()
}

fn value(json: &serde_json::Value) -> Value {
    match json {
        serde_json::Value::String(text) if text == UNKNOWN => Value::Unknown,
        serde_json::Value::Array(items) => Value::List(items.iter().map(value).collect()),
        serde_json::Value::Object(fields) => {
            Value::object(fields.iter().map(|(name, item)| (name, value(item))))
        }
        plain => json::decode_untyped(plain.to_string().as_bytes()).unwrap(),
    }
}

/// Asserts that there is one error, which names the guest, its type or function, and `problem`.
#[track_caller]
pub fn blamed<T>(
    outcome: Result<T, Failure>,
    cause: Cause,
    subject: &str,
    problem: &str,
) -> Diagnostic {
    let Err(failure) = outcome else {
        panic!("expected an error from {subject}");
    };
    let [error] = &failure.errors[..] else {
        panic!("expected one error from {subject}: {failure}");
    };
    let (guest, _) = subject.split_once('_').unwrap();
    assert!(
        error.summary.contains(&format!("Guest \"{guest}\"")),
        "{error}"
    );
    assert!(error.summary.ends_with(subject), "{error}");
    assert!(
        error.detail.contains(problem),
        "expected {problem:?} in {error}"
    );
    assert_eq!(error.cause, cause, "{error}");
    let seed @ [a, b, c, ..] = first_seed();
    for hidden in [SECRET, &hex::encode(&seed[..4]), &format!("{a}, {b}, {c}")] {
        assert!(!error.to_string().contains(hidden), "{error}");
    }
    error.clone()
}

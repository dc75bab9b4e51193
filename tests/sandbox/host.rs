//! Drives the lifecycle and the sandbox in this process, as a CLI would.

use std::collections::BTreeMap;
use std::env::VarError;
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io};

use tfwasm_lifecycle::{
    ApplyRequest, Cause, Diagnostic, Environment, Handle, Object, PlanRequest, Planned, Provider,
    Reply, Seed, check_consistent,
};
use tfwasm_sandbox::{Compiled, Limits, Sandboxed};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Value, conform, json};

use crate::support::test_guest;

/// Stands for any value in a configuration, which no message of the host may show.
pub const SECRET: &str = "hunter2";

/// In JSON given to [`value`], this string is an unknown.
pub const UNKNOWN: &str = "(unknown)";

pub const FRESH_SEED: Seed = Seed {
    bytes: [0xab; 32],
    unix_ms: Some(1_700_000_000_123),
};

struct FixedSeed;

impl Environment for FixedSeed {
    fn fresh_seed(&self) -> io::Result<Seed> {
        Ok(FRESH_SEED)
    }

    fn variable(&self, _: &str) -> Result<String, VarError> {
        Err(VarError::NotPresent)
    }
}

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

pub struct Host {
    pub provider: Provider,
}

impl Host {
    pub fn new(guest: Arc<Sandboxed>) -> Host {
        let provider = Provider::new(vec![guest]).unwrap();
        Host {
            provider: provider.with_environment(Arc::new(FixedSeed)),
        }
    }

    /// Compiles a guest once for each list of `--limit` settings.
    pub fn shared(guest: &str, settings: &[&str]) -> Host {
        type Cache = BTreeMap<String, Arc<OnceLock<Arc<Sandboxed>>>>;
        static CACHE: Mutex<Cache> = Mutex::new(BTreeMap::new());
        let key = format!("{guest} {settings:?}");
        let cell = CACHE.lock().unwrap().entry(key).or_default().clone();
        Host::new(cell.get_or_init(|| compile(guest, settings)).clone())
    }

    pub fn resource(&self, type_name: &str) -> Resource<'_> {
        Resource(self.provider.handle(Kind::Managed, type_name).unwrap())
    }

    pub fn evaluate(
        &self,
        kind: Kind,
        type_name: &str,
        config: &serde_json::Value,
    ) -> Reply<Value> {
        let handle = self.provider.handle(kind, type_name).unwrap();
        handle.evaluate(&Resource(handle).config(config))
    }
}

pub struct Resource<'h>(pub Handle<'h>);

impl Resource<'_> {
    fn config(&self, written: &serde_json::Value) -> Value {
        let schema = self.0.schema();
        let mut config = schema.block.empty();
        for (name, item) in value(written).as_map().unwrap() {
            config.put(name, item.clone());
        }
        conform(config, &schema.ty).unwrap()
    }

    /// A first plan, by a CLI that carries planned private data.
    pub fn plan(&self, prior: &Object, config: &serde_json::Value) -> Reply<Planned> {
        self.plan_again(prior, config, &Planned::default())
    }

    pub fn plan_again(
        &self,
        prior: &Object,
        config: &serde_json::Value,
        first: &Planned,
    ) -> Reply<Planned> {
        self.0.plan(PlanRequest {
            prior: &prior.state,
            config: &self.config(config),
            prior_private: &prior.private,
            planned_private: &first.private,
            cli_carries: true,
        })
    }

    pub fn create(&self, config: &serde_json::Value) -> Reply<Object> {
        self.change(&Object::default(), config, config)
    }

    pub fn update(&self, prior: &Object, config: &serde_json::Value) -> Reply<Object> {
        self.change(prior, config, config)
    }

    /// Plans `early`, which may hold unknowns, then plans and applies `config`.
    pub fn change(
        &self,
        prior: &Object,
        early: &serde_json::Value,
        config: &serde_json::Value,
    ) -> Reply<Object> {
        let stopped = |diagnostics| Reply {
            value: None,
            diagnostics,
        };
        let Reply { value, diagnostics } = self.plan(prior, early);
        let Some(first) = value else {
            return stopped(diagnostics);
        };
        if prior.state != Value::Null && !first.replace.is_empty() {
            return self.change(&Object::default(), early, config);
        }
        let Reply { value, diagnostics } = self.plan_again(prior, config, &first);
        let Some(second) = value else {
            return stopped(diagnostics);
        };
        check_consistent(&first.state, &second.state).expect("the second plan follows the first");
        self.0.apply(ApplyRequest {
            prior: &prior.state,
            planned: &second.state,
            config: &self.config(config),
            planned_private: &second.private,
        })
    }
}

pub fn value(json: &serde_json::Value) -> Value {
    match json {
        serde_json::Value::String(text) if text == UNKNOWN => Value::Unknown,
        serde_json::Value::Array(items) => Value::List(items.iter().map(value).collect()),
        serde_json::Value::Object(fields) => {
            Value::object(fields.iter().map(|(name, item)| (name, value(item))))
        }
        plain => json::untyped(plain.clone()).unwrap(),
    }
}

#[track_caller]
pub fn ok<T>(reply: Reply<T>) -> T {
    assert_eq!(reply.diagnostics, []);
    reply.value.unwrap()
}

/// Asserts that there is one diagnostic, which names the guest, its type or function, and `problem`.
#[track_caller]
pub fn blamed<T>(reply: Reply<T>, cause: Cause, subject: &str, problem: &str) -> Diagnostic {
    let [error] = &reply.diagnostics[..] else {
        panic!(
            "expected one error from {subject}, not {:#?}",
            reply.diagnostics
        );
    };
    let (guest, _) = subject.split_once('_').unwrap();
    assert!(reply.value.is_none() && error.is_error(), "{error}");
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
    for hidden in [SECRET, "abab", "171, 171"] {
        assert!(!error.to_string().contains(hidden), "{error}");
    }
    error.clone()
}

//! Makes Terraform's calls on one resource. The host's own lifecycle answers them.

use std::env::VarError;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use tfwasm_lifecycle::{
    ApplyRequest, Cause, Diagnostic, Environment, Handle, MoveRequest, Object, PlanRequest,
    Planned, Provider, Seed,
};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Value, convert, json};

use crate::native::Native;

/// Stands for an unknown value.
pub const UNKNOWN: &str = "(unknown)";
/// Where the clock starts, which is 2024-06-10T02:35:23Z.
const UNIX_MS: u64 = 0x0190_0000_1234;

static GUEST: LazyLock<Arc<Native>> = LazyLock::new(|| Arc::new(Native::load()));

/// What a command came to.
#[derive(Debug, Default)]
pub struct Reply {
    /// The new or planned state, which is null after an error.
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

    /// Notes each diagnostic once, and gives the value if there is no error.
    fn take<T>(&mut self, reply: tfwasm_lifecycle::Reply<T>) -> Option<T> {
        for it in &reply.diagnostics {
            assert!(matches!(it.cause, Cause::Input | Cause::Guest), "{it}");
            let severity = if it.is_error() { "error" } else { "warning" };
            let at = it.path.root().map(|name| format!(" at {name}"));
            let text = format!(
                "{severity}{}: {}. {}",
                at.unwrap_or_default(),
                it.summary,
                it.detail
            );
            if !self.diagnostics.contains(&text) {
                self.diagnostics.push(text);
            }
        }
        reply.value
    }
}

/// Every fresh seed is the same, and the clock moves only when a test says so.
struct Machine {
    seed: u64,
    unix_ms: AtomicU64,
}

impl Environment for Machine {
    fn fresh_seed(&self) -> io::Result<Seed> {
        Ok(Seed {
            bytes: std::array::from_fn(|index| self.seed.to_be_bytes()[index % 8]),
            unix_ms: Some(self.unix_ms()?),
        })
    }

    fn variable(&self, _: &str) -> Result<String, VarError> {
        Err(VarError::NotPresent)
    }

    fn unix_ms(&self) -> io::Result<u64> {
        Ok(self.unix_ms.load(Ordering::Relaxed))
    }
}

pub struct Workspace {
    provider: Provider,
    machine: Arc<Machine>,
    type_name: String,
    stored: Object,
}

impl Workspace {
    /// Its plans show every result that they can, secrets too.
    pub fn new(type_name: &str, seed: u64) -> Self {
        let unix_ms = AtomicU64::new(UNIX_MS);
        let machine = Arc::new(Machine { seed, unix_ms });
        let provider = Provider::new(vec![GUEST.clone()]).unwrap();
        let provider = provider.with_environment(machine.clone());
        let settings = Value::object([("generate_at", "plan".into())]);
        assert_eq!(provider.configure(&settings).diagnostics, []);
        Self {
            provider,
            machine,
            type_name: type_name.to_owned(),
            stored: Object::default(),
        }
    }

    pub fn wait(&self, seconds: u64) {
        self.machine
            .unix_ms
            .fetch_add(seconds * 1000, Ordering::Relaxed);
    }

    pub fn state(&self) -> Json {
        to_json(&self.stored.state)
    }

    pub fn plan(&self, config: &Json) -> Reply {
        let mut reply = Reply::default();
        let planned = self.planned(&self.decode(config), &mut reply);
        reply.value = planned.map_or(Json::Null, |(_, it)| to_json(&it.state));
        reply
    }

    pub fn apply(&mut self, config: &Json) -> Reply {
        let config = &self.decode(config);
        self.store(|this, reply| {
            let (prior, planned) = this.planned(config, reply)?;
            if planned.state == prior.state {
                return Some(prior);
            }
            reply.take(this.handle().apply(ApplyRequest {
                prior: &prior.state,
                planned: &planned.state,
                config,
                planned_private: &planned.private,
            }))
        })
    }

    pub fn import(&mut self, id: &str) -> Reply {
        self.store(|this, reply| reply.take(this.handle().import(id)))
    }

    /// Starts from another provider's state. If `source` is another type, as with a `moved` block.
    pub fn take_over(&mut self, source: &str, version: i64, state: &Json) -> Reply {
        let json = state.to_string().into_bytes();
        self.store(|this, reply| {
            if source == this.type_name {
                let state = reply.take(this.handle().upgrade(version, &json))?;
                return Some(Object {
                    state,
                    private: Vec::new(),
                });
            }
            reply.take(this.handle().move_here(MoveRequest {
                source_type_name: source,
                source_version: version,
                source_json: &json,
                source_private: &[],
            }))
        })
    }

    fn store(&mut self, command: impl FnOnce(&Self, &mut Reply) -> Option<Object>) -> Reply {
        let mut reply = Reply::default();
        if let Some(object) = command(self, &mut reply) {
            reply.value = to_json(&object.state);
            self.stored = object;
        }
        reply
    }

    /// The object that the plan starts from, and the plan. The warnings of validation are left out.
    fn planned(&self, config: &Value, reply: &mut Reply) -> Option<(Object, Planned)> {
        let handle = self.handle();
        let mut validated = handle.validate(config, true);
        validated.diagnostics.retain(Diagnostic::is_error);
        reply.take(validated)?;
        let prior = match self.stored.state.is_null() {
            true => Object::default(),
            false => reply.take(handle.refresh(self.stored.clone()))?,
        };
        let plan = |prior, prior_private| {
            handle.plan(PlanRequest {
                prior,
                config,
                prior_private,
                planned_private: &[],
                cli_carries: true,
            })
        };
        let planned = reply.take(plan(&prior.state, &prior.private))?;
        reply.replaces = !planned.replace.is_empty();
        if reply.replaces {
            let further = reply.take(plan(&Value::Null, &planned.private))?;
            return Some((Object::default(), further));
        }
        Some((prior, planned))
    }

    fn handle(&self) -> Handle<'_> {
        self.provider
            .handle(Kind::Managed, &self.type_name)
            .unwrap()
    }

    fn decode(&self, config: &Json) -> Value {
        convert(from_json(config), &self.handle().schema().ty).unwrap()
    }
}

pub fn validate(name: &str, config: &Json) -> Reply {
    let (workspace, mut reply) = (Workspace::new(name, 0), Reply::default());
    reply.take(workspace.handle().validate(&workspace.decode(config), true));
    reply
}

pub fn create(name: &str, config: &Json, seed: u64) -> Reply {
    Workspace::new(name, seed).apply(config)
}

pub fn import(name: &str, id: &str) -> Reply {
    Workspace::new(name, 0).import(id)
}

/// The first plan after an import.
pub fn adopt(name: &str, id: &str, config: &Json) -> Reply {
    let mut workspace = Workspace::new(name, 0);
    workspace.import(id).ok();
    workspace.plan(config)
}

pub fn text(json: &Json) -> String {
    json.as_str().unwrap().to_owned()
}

/// Compares the attributes that `expected` has.
#[track_caller]
pub fn assert_has(state: &Json, expected: &Json) {
    for (attribute, value) in expected.as_object().unwrap() {
        assert_eq!(state.get(attribute), Some(value), "{attribute} of {state}");
    }
}

pub fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn from_json(json: &Json) -> Value {
    match json {
        Json::String(text) if text == UNKNOWN => Value::Unknown,
        Json::Array(items) => Value::List(items.iter().map(from_json).collect()),
        Json::Object(map) => Value::object(map.iter().map(|(k, v)| (k, from_json(v)))),
        plain => json::decode_untyped(plain.to_string().as_bytes()).unwrap(),
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Unknown => json!(UNKNOWN),
        Value::Map(map) => map.iter().map(|(k, v)| (k, to_json(v))).collect(),
        other => json::encode(other).unwrap().parse().unwrap(),
    }
}

//! Joins the host's lifecycle to the guest as it is compiled for this machine, with no sandbox between.

use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Cause, Diagnostic, Guest, Seed};
use tfwasm_random::GUEST;
use tfwasm_sdk::Value as GuestValue;
use tfwasm_sdk::wire::exports::tfwasm::guest::{importing, resources, upgrading};
use tfwasm_sdk::wire::tfwasm::guest::types as wire;
use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Path, Step, Value};

/// It serves the managed types. `cases.hcl` has the rest.
pub struct Native(GuestSchema);

impl Native {
    pub fn load() -> Self {
        Self(GuestSchema::parse(&GUEST.describe()).unwrap())
    }
}

impl Guest for Native {
    fn schema(&self) -> &GuestSchema {
        &self.0
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        let answer = match *request {
            Request::Validate {
                kind: Kind::Managed,
                type_name,
                config,
            } => GUEST.validate(resources::ValidateRequest {
                kind: wire::Kind::Managed,
                type_name: type_name.to_owned(),
                config: send(config).into(),
                known: config.is_known(),
                extras: Vec::new(),
            }),
            Request::Plan(ref plan) if plan.kind == Kind::Managed => {
                GUEST.plan(resources::PlanRequest {
                    kind: wire::Kind::Managed,
                    type_name: plan.type_name.to_owned(),
                    config: send(plan.config).into(),
                    prior: send(plan.prior).into(),
                    proposed: send(plan.proposed).into(),
                    known: plan.known,
                    seed: plan.seed.map(send_seed),
                    applying: plan.applying,
                    replace: plan.replace.iter().map(send_path).collect(),
                    extras: GuestValue::mapping()
                        .with("compute", plan.compute)
                        .with("expired", plan.expired)
                        .with("settings", send(plan.settings))
                        .into(),
                })
            }
            Request::Import {
                type_name,
                id,
                seed,
            } => GUEST.import(importing::ImportRequest {
                type_name: type_name.to_owned(),
                id: id.to_owned(),
                seed: send_seed(seed),
                extras: Vec::new(),
            }),
            Request::Upgrade {
                type_name,
                source_type_name,
                source_version,
                state,
                seed,
            } => GUEST.upgrade(upgrading::UpgradeRequest {
                type_name: type_name.to_owned(),
                source_type_name: source_type_name.to_owned(),
                source_version,
                state: send(state).into(),
                seed: send_seed(seed),
                extras: Vec::new(),
            }),
            _ => {
                return Err(Fault::Unavailable(
                    "only managed types are joined".to_owned(),
                ));
            }
        };
        Ok(Answer {
            value: receive(answer.value.into()),
            replace: answer.replace.into_iter().map(receive_path).collect(),
            diagnostics: receive_diagnostics(answer.diagnostics),
        })
    }

    fn adopt(&self, request: &Adopt<'_>) -> Result<Verdict, Fault> {
        let verdict = GUEST.adopt(importing::AdoptRequest {
            type_name: request.type_name.to_owned(),
            prior: send(request.prior).into(),
            proposed: send(request.proposed).into(),
            known: request.known,
            extras: Vec::new(),
        });
        Ok(match verdict {
            importing::Verdict::Fits(restated) => Verdict::Fits(receive(restated.into())),
            importing::Verdict::Breaks(rule) => Verdict::Breaks(rule),
            importing::Verdict::Undecided => Verdict::Undecided,
            importing::Verdict::Failed(errors) => Verdict::Failed(receive_diagnostics(errors)),
        })
    }

    fn interrupt(&self) {}
}

fn send(value: &Value) -> GuestValue {
    match value {
        Value::Null => GuestValue::Null,
        Value::Unknown => GuestValue::Unknown,
        Value::Bool(flag) => GuestValue::Bool(*flag),
        Value::Number(number) => GuestValue::Number(number.to_string().parse().unwrap()),
        Value::String(text) => GuestValue::Text(text.into()),
        Value::List(items) | Value::Set(items) => {
            GuestValue::Sequence(items.iter().map(send).collect())
        }
        Value::Map(map) => {
            GuestValue::Mapping(map.iter().map(|(k, v)| (k.to_owned(), send(v))).collect())
        }
        Value::Dynamic(_) => unreachable!("no managed type has a dynamic attribute"),
    }
}

fn receive(value: GuestValue) -> Value {
    match value {
        GuestValue::Null => Value::Null,
        GuestValue::Unknown => Value::Unknown,
        GuestValue::Bool(flag) => Value::Bool(flag),
        GuestValue::Number(number) => Value::Number(number.as_str().parse().unwrap()),
        GuestValue::Text(text) => text.into(),
        GuestValue::Sequence(items) => Value::List(items.into_iter().map(receive).collect()),
        GuestValue::Mapping(map) => Value::object(map.into_iter().map(|(k, v)| (k, receive(v)))),
        GuestValue::Typed(..) => unreachable!("no managed type has a dynamic attribute"),
    }
}

fn send_seed(seed: &Seed) -> wire::Seed {
    wire::Seed {
        bytes: seed.bytes.to_vec(),
        unix_ms: seed.unix_ms,
    }
}

fn send_path(path: &Path) -> wire::Path {
    let steps = path.0.iter().map(|step| match step {
        Step::Attribute(name) | Step::Key(name) => wire::Step::Name(name.clone()),
        Step::Index(index) => wire::Step::Index(*index as u32),
    });
    steps.collect()
}

fn receive_path(path: wire::Path) -> Path {
    let steps = path.into_iter().map(|step| match step {
        wire::Step::Name(name) => Step::Key(name),
        wire::Step::Index(index) => Step::Index(index as usize),
    });
    Path(steps.collect())
}

fn receive_diagnostics(all: Vec<wire::Diagnostic>) -> Vec<Diagnostic> {
    let received = all.into_iter().map(|it| {
        let plain = match it.severity {
            wire::Severity::Error => Diagnostic::error(it.summary, it.detail),
            wire::Severity::Warning => Diagnostic::warning(it.summary, it.detail),
        };
        Diagnostic {
            cause: Cause::Guest,
            ..plain.at(receive_path(it.path))
        }
    });
    received.collect()
}

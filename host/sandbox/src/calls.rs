//! Translates between the lifecycle's requests and the contract's records.

use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Cause, Diagnostic, Seed, Severity};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Path, Step, Value};

use crate::Limits;
use crate::bindings::exports::tfwasm::guest::{
    functions, importing, resources, spelling, upgrading,
};
use crate::bindings::tfwasm::guest::types as wit;
use crate::diagnostics::{MAX_DETAIL, text, tidy};
use crate::instance::Context;
use crate::linked::{Contract, Export};
use crate::nodes::{decode, encode};

pub(crate) const VALIDATE: Export = ("resources", "validate");
pub(crate) const PLAN: Export = ("resources", "plan");
pub(crate) const IMPORT: Export = ("importing", "import-state");
pub(crate) const ADOPT: Export = ("importing", "adopt");
pub(crate) const UPGRADE: Export = ("upgrading", "upgrade");
pub(crate) const NORMALIZE: Export = ("spelling", "normalize");
pub(crate) const CALL: Export = ("functions", "call");

const MAX_PATHS: usize = 1000;

pub(crate) fn ask(
    linked: &Contract,
    context: &Context<'_>,
    request: &Request<'_>,
) -> Result<Answer, Fault> {
    let limits = context.limits;
    let extras = Vec::new();
    let (answer,): (wit::Answer,) = match *request {
        Request::Validate {
            kind,
            type_name,
            config,
        } => {
            let request = resources::ValidateRequest {
                kind: wit_kind(kind),
                type_name: type_name.to_owned(),
                config: encode(config),
                known: config.is_known(),
                extras,
            };
            linked.call(VALIDATE, context, (request,))
        }
        Request::Plan(ref plan) => {
            let request = resources::PlanRequest {
                kind: wit_kind(plan.kind),
                type_name: plan.type_name.to_owned(),
                config: encode(plan.config),
                prior: encode(plan.prior),
                proposed: encode(plan.proposed),
                known: plan.known,
                seed: plan.seed.map(wit_seed),
                applying: plan.applying,
                replace: plan.replace.iter().map(wit_path).collect(),
                extras: encode(&Value::object([
                    ("compute", plan.compute.into()),
                    (
                        "entropy",
                        plan.entropy
                            .map(hex::encode)
                            .map(Value::from)
                            .unwrap_or_default(),
                    ),
                    ("expired", plan.expired.into()),
                    ("settings", plan.settings.clone()),
                ])),
            };
            linked.call(PLAN, context, (request,))
        }
        Request::Import {
            type_name,
            id,
            seed,
        } => {
            let request = importing::ImportRequest {
                type_name: type_name.to_owned(),
                id: id.to_owned(),
                seed: wit_seed(seed),
                extras,
            };
            linked.call(IMPORT, context, (request,))
        }
        Request::Upgrade {
            type_name,
            source_type_name,
            source_version,
            state,
            seed,
        } => {
            let request = upgrading::UpgradeRequest {
                type_name: type_name.to_owned(),
                source_type_name: source_type_name.to_owned(),
                source_version,
                state: encode(state),
                seed: wit_seed(seed),
                extras,
            };
            linked.call(UPGRADE, context, (request,))
        }
        Request::Normalize {
            type_name,
            attribute,
            values,
        } => {
            let request = spelling::NormalizeRequest {
                type_name: type_name.to_owned(),
                attribute: attribute.to_owned(),
                values: encode(values),
                extras,
            };
            linked.call(NORMALIZE, context, (request,))
        }
        Request::Call {
            name,
            arguments,
            seed,
        } => {
            let request = functions::CallRequest {
                name: name.to_owned(),
                arguments: encode(arguments),
                seed: seed.map(wit_seed),
                extras,
            };
            linked.call(CALL, context, (request,))
        }
    }?;

    let diagnostics = diagnostics(answer.diagnostics, limits);
    if diagnostics.iter().any(Diagnostic::is_error) || matches!(request, Request::Validate { .. }) {
        return Ok(Answer {
            diagnostics,
            ..Answer::default()
        });
    }
    if answer.replace.len() > MAX_PATHS {
        return Err(Fault::Malformed(format!(
            "it has more than {MAX_PATHS} replace paths"
        )));
    }
    let replace = answer
        .replace
        .into_iter()
        .map(|steps| path(steps, limits))
        .collect();
    Ok(Answer {
        value: decode(answer.value, limits)?,
        replace,
        diagnostics,
    })
}

pub(crate) fn adopt(
    linked: &Contract,
    context: &Context<'_>,
    request: &Adopt<'_>,
) -> Result<Verdict, Fault> {
    let request = importing::AdoptRequest {
        type_name: request.type_name.to_owned(),
        prior: encode(request.prior),
        proposed: encode(request.proposed),
        known: request.known,
        extras: Vec::new(),
    };
    Ok(match linked.call(ADOPT, context, (request,))? {
        (importing::Verdict::Fits(restated),) => Verdict::Fits(decode(restated, context.limits)?),
        (importing::Verdict::Breaks(rule),) => Verdict::Breaks(text(&rule, MAX_DETAIL)),
        (importing::Verdict::Undecided,) => Verdict::Undecided,
        (importing::Verdict::Failed(all),) => Verdict::Failed(diagnostics(all, context.limits)),
    })
}

fn diagnostics(all: Vec<wit::Diagnostic>, limits: &Limits) -> Vec<Diagnostic> {
    let all = all.into_iter().map(|diagnostic| Diagnostic {
        severity: match diagnostic.severity {
            wit::Severity::Error => Severity::Error,
            wit::Severity::Warning => Severity::Warning,
        },
        cause: Cause::Guest,
        summary: diagnostic.summary,
        detail: diagnostic.detail,
        path: path(diagnostic.path, limits),
    });
    tidy(all.collect(), limits)
}

fn path(steps: Vec<wit::Step>, limits: &Limits) -> Path {
    let steps = steps
        .into_iter()
        .take(limits.depth as usize + 1)
        .map(|step| match step {
            wit::Step::Name(name) => Step::Key(name),
            wit::Step::Index(index) => Step::Index(index as usize),
        });
    Path(steps.collect())
}

fn wit_path(path: &Path) -> Vec<wit::Step> {
    let steps = path.0.iter().map(|step| match step {
        Step::Attribute(name) | Step::Key(name) => wit::Step::Name(name.clone()),
        Step::Index(index) => wit::Step::Index(*index as u32),
    });
    steps.collect()
}

fn wit_seed(seed: &Seed) -> wit::Seed {
    wit::Seed {
        bytes: seed.bytes.to_vec(),
        unix_ms: seed.unix_ms,
    }
}

fn wit_kind(kind: Kind) -> wit::Kind {
    match kind {
        Kind::Managed => wit::Kind::Managed,
        Kind::DataSource => wit::Kind::DataSource,
        Kind::Ephemeral => wit::Kind::Ephemeral,
    }
}

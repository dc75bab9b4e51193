//! Translates between the lifecycle's requests and the contract's records.

use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Cause, Diagnostic, Seed, Severity};
use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Path, Step, printable};
use wasmtime::component::{ComponentNamedList, Lift, Lower};

use crate::bindings::exports::tfwasm::guest::{
    functions, importing, resources, spelling, upgrading,
};
use crate::bindings::tfwasm::guest::types as wit;
use crate::nodes::{admit, decode, encode};
use crate::runtime::{Export, Runtime, Terms};
use crate::{Limits, LoadError};

const DESCRIBE: Export = ("schema", "describe");
const VALIDATE: Export = ("resources", "validate");
const PLAN: Export = ("resources", "plan");
const IMPORT: Export = ("importing", "import-state");
const ADOPT: Export = ("importing", "adopt");
const UPGRADE: Export = ("upgrading", "upgrade");
const NORMALIZE: Export = ("spelling", "normalize");
const CALL: Export = ("functions", "call");

const MAX_SCHEMA: usize = 8 << 20;
const MAX_DIAGNOSTICS: usize = 20;
const MAX_SUMMARY: usize = 300;
const MAX_DETAIL: usize = 8000;
const MAX_PATHS: usize = 1000;

pub(crate) fn describe(runtime: &Runtime, terms: &Terms<'_>) -> Result<String, LoadError> {
    require::<(), String>(runtime, terms, DESCRIBE, true)?;
    let (document,): (String,) = runtime
        .call(DESCRIBE, terms, ())
        .map_err(LoadError::Describe)?;
    if document.len() > MAX_SCHEMA {
        return Err(LoadError::Refused(format!(
            "its schema is larger than {} MiB",
            MAX_SCHEMA >> 20
        )));
    }
    Ok(document)
}

/// Finds at load what would otherwise fail in the middle of someone's apply.
pub(crate) fn check_exports(
    runtime: &Runtime,
    terms: &Terms<'_>,
    schema: &GuestSchema,
) -> Result<(), LoadError> {
    let managed = || schema.resources.values();
    let validates = schema.all_types().any(|t| t.validate);
    let imports = managed().any(|t| t.import.is_some());
    let adopts = managed().any(|t| t.import.as_ref().is_some_and(|import| import.adopt));
    let upgrades = managed().any(|t| t.version > 0 || !t.moves_from.is_empty());
    let normalizes = managed().any(|t| t.block.any(&|a| a.normalize));
    let calls = schema
        .functions
        .values()
        .any(|function| function.data_source.is_none());
    require::<(resources::ValidateRequest,), wit::Answer>(runtime, terms, VALIDATE, validates)?;
    require::<(resources::PlanRequest,), wit::Answer>(
        runtime,
        terms,
        PLAN,
        schema.all_types().next().is_some(),
    )?;
    require::<(importing::ImportRequest,), wit::Answer>(runtime, terms, IMPORT, imports)?;
    require::<(importing::AdoptRequest,), importing::Verdict>(runtime, terms, ADOPT, adopts)?;
    require::<(upgrading::UpgradeRequest,), wit::Answer>(runtime, terms, UPGRADE, upgrades)?;
    require::<(spelling::NormalizeRequest,), wit::Answer>(runtime, terms, NORMALIZE, normalizes)?;
    require::<(functions::CallRequest,), wit::Answer>(runtime, terms, CALL, calls)
}

fn require<P: ComponentNamedList + Lower, R: Lift>(
    runtime: &Runtime,
    terms: &Terms<'_>,
    export: Export,
    needed: bool,
) -> Result<(), LoadError> {
    if needed
        && !runtime
            .offers::<P, (R,)>(export, terms)
            .map_err(LoadError::Describe)?
    {
        return Err(LoadError::Export(format!(
            "`{}` in `tfwasm:guest/{}`",
            export.1, export.0
        )));
    }
    Ok(())
}

pub(crate) fn ask(
    runtime: &Runtime,
    terms: Terms<'_>,
    request: &Request<'_>,
) -> Result<Answer, Fault> {
    let limits = terms.limits;
    let seeded = |seed| Terms { seed, ..terms };
    let extras = Vec::new();
    let (answer,): (wit::Answer,) = match *request {
        Request::Validate {
            kind,
            type_name,
            config,
        } => {
            admit(config, limits)?;
            let request = resources::ValidateRequest {
                kind: wit_kind(kind),
                type_name: type_name.to_owned(),
                config: encode(config),
                known: config.is_known(),
                extras,
            };
            runtime.call(VALIDATE, &seeded(None), (request,))
        }
        Request::Plan(ref plan) => {
            admit(plan.config, limits)?;
            let request = resources::PlanRequest {
                kind: wit_kind(plan.kind),
                type_name: plan.type_name.to_owned(),
                config: encode(plan.config),
                prior: encode(plan.prior),
                proposed: encode(plan.proposed),
                known: plan.config.is_known(),
                seed: plan.seed.map(wit_seed),
                applying: plan.applying,
                replace: plan.replace.iter().map(wit_path).collect(),
                extras,
            };
            runtime.call(PLAN, &seeded(plan.seed), (request,))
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
            runtime.call(IMPORT, &seeded(Some(seed)), (request,))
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
            runtime.call(UPGRADE, &seeded(Some(seed)), (request,))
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
            runtime.call(NORMALIZE, &seeded(None), (request,))
        }
        Request::Call {
            name,
            arguments,
            seed,
        } => {
            admit(arguments, limits)?;
            let request = functions::CallRequest {
                name: name.to_owned(),
                arguments: encode(arguments),
                seed: seed.map(wit_seed),
                extras,
            };
            runtime.call(CALL, &seeded(seed), (request,))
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
    runtime: &Runtime,
    terms: &Terms<'_>,
    request: &Adopt<'_>,
) -> Result<Verdict, Fault> {
    let request = importing::AdoptRequest {
        type_name: request.type_name.to_owned(),
        prior: encode(request.prior),
        proposed: encode(request.proposed),
        known: request.known,
        extras: Vec::new(),
    };
    Ok(match runtime.call(ADOPT, terms, (request,))? {
        (importing::Verdict::Fits(restated),) => Verdict::Fits(decode(restated, terms.limits)?),
        (importing::Verdict::Breaks(rule),) => Verdict::Breaks(text(&rule, MAX_DETAIL)),
        (importing::Verdict::Undecided,) => Verdict::Undecided,
        (importing::Verdict::Failed(all),) => Verdict::Failed(diagnostics(all, terms.limits)),
    })
}

/// Errors go first, so that a flood of warnings cannot push one out.
fn diagnostics(mut all: Vec<wit::Diagnostic>, limits: &Limits) -> Vec<Diagnostic> {
    all.sort_by_key(|diagnostic| diagnostic.severity != wit::Severity::Error);
    let kept = all
        .into_iter()
        .take(MAX_DIAGNOSTICS)
        .map(|diagnostic| Diagnostic {
            severity: match diagnostic.severity {
                wit::Severity::Error => Severity::Error,
                wit::Severity::Warning => Severity::Warning,
            },
            cause: Cause::Guest,
            summary: match text(&diagnostic.summary, MAX_SUMMARY).replace('\n', " ") {
                blank if blank.trim().is_empty() => "The guest gave no summary".to_owned(),
                summary => summary,
            },
            detail: text(&diagnostic.detail, MAX_DETAIL),
            path: path(diagnostic.path, limits),
        });
    kept.collect()
}

fn text(raw: &str, most: usize) -> String {
    match raw.char_indices().nth(most) {
        Some((end, _)) => format!("{} [cut]", printable(&raw[..end])),
        None => printable(raw),
    }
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

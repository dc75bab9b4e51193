//! Asks a new guest for its schema, and checks that it exports what that schema needs.

use std::cell::RefCell;

use tfwasm_value::schema::GuestSchema;
use wasmtime::component::{ComponentNamedList, Lift, Lower};

use super::LoadError;
use crate::bindings::exports::tfwasm::guest::{
    functions, importing, resources, spelling, upgrading,
};
use crate::bindings::tfwasm::guest::types as wit;
use crate::calls::{ADOPT, CALL, IMPORT, NORMALIZE, PLAN, UPGRADE, VALIDATE};
use crate::diagnostics::text;
use crate::instance::Context;
use crate::linked::{Contract, Export, Linked};
use crate::plain::{self, WIDTH};
use crate::{Limits, Output};

const DESCRIBE: Export = ("schema", "describe");
const MAX_SCHEMA: usize = 8 << 20;
const MAX_LINES: usize = 16;

/// Gives the schema document, and the schema.
pub(super) fn inspect(
    linked: &Linked,
    limits: &Limits,
) -> Result<(String, GuestSchema), LoadError> {
    let last_lines = RefCell::new(Vec::new());
    let context = Context {
        name: "being loaded",
        limits,
        seed: None,
        owner: None,
        sink: &|output| *last_lines.borrow_mut() = output.lines(),
    };
    let inspected = describe(linked, &context).and_then(|document| {
        let schema = GuestSchema::parse(&document)?;
        limits.lacking(&schema).map_err(LoadError::Request)?;
        check_exports(linked, &context, &schema)?;
        Ok((document, schema))
    });
    inspected.map_err(|error| match error {
        LoadError::Describe(fault, _) => {
            let lines: Vec<String> = last_lines.take();
            let last = lines[lines.len().saturating_sub(MAX_LINES)..].iter();
            let shown = Output::paragraph(last.map(|line| text(line, WIDTH)), &fault.to_string());
            LoadError::Describe(fault, shown)
        }
        other => other,
    })
}

fn describe(linked: &Linked, context: &Context<'_>) -> Result<String, LoadError> {
    let linked = match linked {
        Linked::Contract(contract) => contract,
        Linked::Plain(program) => {
            return plain::describe(program, *context, MAX_SCHEMA).map_err(LoadError::describe);
        }
    };
    require::<(), String>(linked, context, DESCRIBE, true)?;
    let (document,): (String,) = linked
        .call(DESCRIBE, context, ())
        .map_err(LoadError::describe)?;
    if document.len() > MAX_SCHEMA {
        return Err(LoadError::Refused(format!(
            "its schema is larger than {} MiB",
            MAX_SCHEMA >> 20
        )));
    }
    Ok(document)
}

/// Finds at load what would otherwise fail in the middle of someone's apply.
fn check_exports(
    linked: &Linked,
    context: &Context<'_>,
    schema: &GuestSchema,
) -> Result<(), LoadError> {
    let Linked::Contract(linked) = linked else {
        return match schema.all_types().find(|t| t.plan) {
            Some(hooked) => Err(LoadError::Refused(format!(
                "{} declares `plan`, and a plain guest can have no plan hook",
                hooked.name
            ))),
            None => Ok(()),
        };
    };
    let managed = || schema.resources.values();
    let validates = schema.all_types().any(|t| t.validate);
    let imports = managed().any(|t| t.import.is_some());
    let adopts = managed().any(|t| t.import.as_ref().is_some_and(|import| import.adopt));
    let upgrades = managed()
        .any(|t| t.version > 0 || !t.moves_from.is_empty() || t.block.any(&|a| a.backfills()));
    let normalizes = managed().any(|t| t.block.any(&|a| a.normalizes()));
    let calls = schema
        .functions
        .values()
        .any(|function| function.data_source.is_none());
    require::<(resources::ValidateRequest,), wit::Answer>(linked, context, VALIDATE, validates)?;
    require::<(resources::PlanRequest,), wit::Answer>(
        linked,
        context,
        PLAN,
        schema.all_types().next().is_some(),
    )?;
    require::<(importing::ImportRequest,), wit::Answer>(linked, context, IMPORT, imports)?;
    require::<(importing::AdoptRequest,), importing::Verdict>(linked, context, ADOPT, adopts)?;
    require::<(upgrading::UpgradeRequest,), wit::Answer>(linked, context, UPGRADE, upgrades)?;
    require::<(spelling::NormalizeRequest,), wit::Answer>(linked, context, NORMALIZE, normalizes)?;
    require::<(functions::CallRequest,), wit::Answer>(linked, context, CALL, calls)
}

fn require<P: ComponentNamedList + Lower, R: Lift>(
    linked: &Contract,
    context: &Context<'_>,
    export: Export,
    needed: bool,
) -> Result<(), LoadError> {
    if !needed {
        return Ok(());
    }
    let has_signature = |index| {
        linked.instantiate(context, async |store, instance| {
            Ok(instance.get_typed_func::<P, (R,)>(store, index).is_ok())
        })
    };
    if linked
        .index(export)
        .map_or(Ok(false), has_signature)
        .map_err(LoadError::describe)?
    {
        return Ok(());
    }
    let (interface, function) = export;
    Err(LoadError::Export(format!(
        "`{function}` in `tfwasm:guest/{interface}`"
    )))
}

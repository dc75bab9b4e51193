//! The host's own ephemeral resource, which opens a sealed file.

use tfwasm_sealing::Locked;
use tfwasm_value::schema::{SEALED, UNSEALED};
use tfwasm_value::{Path, Value, nfc};

use super::Operation;
use crate::Diagnostic;
use crate::diagnostic::Outcome;
use crate::state::digest;

const AT_APPLY: &str = "this opens it only at apply, on any CLI:\n\n  \
    sealed = timestamp() == \"\" ? \"\" : YOUR_FILE";

pub(super) fn unseal(op: &mut Operation<'_>, config: &Value) -> Outcome<Value> {
    let (identities, name, file) = (&op.phase.identities, &op.schema.name, config.get(SEALED));
    // At apply, Terraform would hand an unknown to providers and provisioners as no value at all, and before
    // 1.15 it would drop a consumer from the state. So it takes proof that this is a plan.
    let command = || op.provider.environment.command();
    let is_plan = || {
        op.phase.refreshed.lock().contains(&digest(file))
            || command().is_some_and(|it| it.only_plans || it.only_refreshes)
    };
    let refuse = |detail: String| Diagnostic::error(format!("Cannot open this {name}"), detail);
    let mut object = config.clone();
    object.put(UNSEALED, Value::Unknown);
    let found = match file.as_str().map(|file| identities.open(file)) {
        None => return Ok(object),
        Some(Ok(text)) if nfc(&text) == text => {
            object.put(UNSEALED, text.into());
            return Ok(object);
        }
        Some(Ok(_)) => refuse(
            "The file's text is not in Unicode normal form C, so Terraform would pass on other bytes. \
             Seal its base64 instead."
                .to_owned(),
        ),
        Some(Err(Locked::NoIdentity)) if !is_plan() => refuse(format!(
            "{} The next apply with that key finishes this one.{}",
            identities.explain(Locked::NoIdentity),
            command().map_or(format!("\n\nIf this run is only a plan, {AT_APPLY}"), |_| String::new())
        )),
        Some(Err(Locked::NoIdentity | Locked::UnknownIdentity)) => Diagnostic::warning(
            format!("This {name} has no value until apply"),
            format!(
                "The provider has no `age_identity` in this plan, and the apply needs one. Terraform can do \
                 without, but OpenTofu fails with \"not wholly known\". There, {AT_APPLY}"
            ),
        ),
        Some(Err(locked)) => refuse(identities.explain(locked)),
    };
    op.heed([found.at(Path::attribute(SEALED))])?;
    Ok(object)
}

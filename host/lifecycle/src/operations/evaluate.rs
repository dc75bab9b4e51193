//! Data sources and ephemeral resources: a create that is never planned or stored.

use tfwasm_value::Value;
use tfwasm_value::schema::{Kind, Sealing};

use super::{Handle, Operation, unseal};
use crate::diagnostic::Outcome;
use crate::seed::{Derivation, ObjectSeed, missing_secret};
use crate::{Diagnostic, Reply};

impl Handle<'_> {
    /// Reads a data source, or opens an ephemeral resource.
    pub fn evaluate(&self, config: &Value) -> Reply<Value> {
        self.run(|op| match op.schema.sealing {
            Some(Sealing::Opens) => unseal::unseal(op, config),
            _ => evaluate(op, &op.inside(config)),
        })
    }
}

pub(super) fn evaluate(op: &mut Operation<'_>, config: &Value) -> Outcome<Value> {
    op.check_limits(config, &Value::Null)?;
    let seed = match op.schema.kind {
        Kind::DataSource => data_source_seed(op, config)?,
        _ => op.late_seed(config)?,
    };
    let is_derived = op.schema.secret && op.schema.seed_in(config).as_str().is_some();
    if is_derived && op.schema.kind == Kind::Ephemeral && !op.phase.settings.is_secret_checked {
        let summary = format!("{} with a seed needs `secret_check`", op.schema.name);
        let detail = "Nothing stores its value, so a wrong `secret` would change it with no diff. Add \
            secret_check = \"?\" to the provider block, and the next error gives the digits to write there.";
        return Err(op.fail(Diagnostic::error(summary, detail).at_seed(op.schema)));
    }
    let lacks_secret = op.derivation(config) == Derivation::Pending && config.is_known();
    if !lacks_secret && op.settings.is_known() {
        return op.create(
            config,
            seed,
            config.is_known() || op.schema.kind == Kind::DataSource,
        );
    }
    let (name, lack) = (
        &op.schema.name,
        if lacks_secret {
            "the provider's `secret`"
        } else {
            "a setting of the provider"
        },
    );
    let cause = format!(
        "It depends on {lack}, which is not known until apply. Give it a `depends_on` for what that comes from."
    );
    op.heed([match op.schema.kind {
        Kind::DataSource => Diagnostic::error(format!("Cannot read {name} yet"), cause),
        // This is only a plan, and the resource is opened again at apply.
        _ => Diagnostic::warning(
            format!("This {name} has no value until apply"),
            format!(
                "{cause} Terraform can do without, but OpenTofu fails with \"not wholly known\"."
            ),
        ),
    }
    .at_seed(op.schema)])?;
    op.create(config, None, false)
}

/// Never fresh, so that a data source cannot cause a perpetual diff.
fn data_source_seed(op: &mut Operation<'_>, config: &Value) -> Outcome<Option<ObjectSeed>> {
    let (schema, name) = (op.schema, &op.schema.name);
    let Some(seed) = schema.seed_attribute() else {
        return Ok(None);
    };
    let error = match op.derivation(config) {
        Derivation::Ready(derived) => return Ok(Some(derived)),
        Derivation::MissingSecret => missing_secret(schema),
        Derivation::Unseeded => Diagnostic::error(
            format!("`{seed}` must not be empty"),
            format!("The result of {name} is derived from it, and from no other entropy."),
        ),
        Derivation::Pending => return Ok(None),
    };
    Err(op.fail(error.at_seed(schema)))
}

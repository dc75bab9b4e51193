//! Data sources and ephemeral resources: a create that is never planned or stored.

use tfwasm_value::Value;
use tfwasm_value::schema::Kind;

use super::{Handle, Operation};
use crate::decide::missing_secret;
use crate::diagnostic::Outcome;
use crate::seed::Derivation;
use crate::{Diagnostic, Reply, Seed};

impl Handle<'_> {
    /// Reads a data source, or opens an ephemeral resource.
    pub fn evaluate(&self, config: &Value) -> Reply<Value> {
        self.run(|op| evaluate(op, config))
    }
}

pub(super) fn evaluate(op: &mut Operation<'_>, config: &Value) -> Outcome<Value> {
    op.check_limits(config, &Value::Null)?;
    if op.schema.kind == Kind::DataSource {
        let seed = data_source_seed(op, config)?;
        return op.create(config, seed.as_ref(), true);
    }
    let seed = op.late_seed(config)?;
    // Then this is only a plan, and the resource is opened again at apply.
    if seed.is_none() && config.is_known() {
        let warning = Diagnostic::warning(
            format!("This {} has no value until apply", op.schema.name),
            "It is derived from the provider's `secret`, which is not known yet. Terraform accepts \
             that, but OpenTofu fails with \"not wholly known\". Under either, give this resource a \
             `depends_on` for what the secret comes from.",
        );
        op.report.add(warning.at_seed(op.schema));
    }
    op.create(config, seed.as_ref(), seed.is_some() && config.is_known())
}

/// Never fresh, so that a data source cannot cause a perpetual diff.
fn data_source_seed(op: &mut Operation<'_>, config: &Value) -> Outcome<Option<Seed>> {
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
        Derivation::Pending => Diagnostic::error(
            format!("Cannot read {name} yet"),
            "Its result is derived from the provider's `secret`, which is not known until apply. \
             Make the data source depend on what the secret comes from.",
        ),
    };
    Err(op.fail(error.at_seed(schema)))
}

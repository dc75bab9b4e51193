//! Data sources and ephemeral resources: a create that is never planned or stored.

use tfwasm_value::Value;
use tfwasm_value::schema::Kind;

use crate::diagnostic::Outcome;
use crate::handle::Operation;
use crate::seed::Derivation;
use crate::{Handle, Reply, Seed};

impl Handle<'_> {
    /// Reads a data source, or opens an ephemeral resource.
    pub fn evaluate(&self, config: &Value) -> Reply<Value> {
        self.run(|operation| operation.evaluate(config))
    }
}

impl Operation<'_> {
    pub(super) fn evaluate(&mut self, config: &Value) -> Outcome<Value> {
        self.check_limits(config, &Value::Null)?;
        let seed = match self.schema.kind {
            Kind::Ephemeral => self.seed_for_now(config)?,
            _ => self.data_source_seed(config)?,
        };
        // Without the provider's secret, this is only a plan. Terraform opens it again at apply.
        let waiting = self.schema.kind == Kind::Ephemeral && (seed.is_none() || !config.is_known());
        self.compute_new(config, seed.as_ref(), !waiting)
    }

    /// Never fresh, so that a data source cannot cause a perpetual diff.
    fn data_source_seed(&mut self, config: &Value) -> Outcome<Option<Seed>> {
        let name = &self.schema.name;
        let Some(seed) = self.schema.seed_attribute() else {
            return Ok(None);
        };
        match self.derivation(config)? {
            Derivation::Ready(derived) => Ok(Some(derived)),
            Derivation::Unseeded => Err(self.fail_at_seed(
                format!("`{seed}` must not be empty"),
                format!("The result of {name} is derived from it, and from no other entropy."),
            )),
            Derivation::Pending | Derivation::MissingSecret => Err(self.fail_at_seed(
                format!("Cannot read {name} yet"),
                "Its result is derived from the provider's `secret`, which is not known until apply. \
                 Make the data source depend on what the secret comes from."
                    .to_owned(),
            )),
        }
    }
}

//! Hands requests to the lifecycle, off the gRPC thread.

use std::sync::Arc;
use std::time::Instant;

use tfwasm_lifecycle::{Diagnostic, Handle, Provider, Reply, provider_block};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Type, Value, quoted};
use tonic::Status;

use crate::proto::tfplugin6::{self as proto, DynamicValue};
use crate::validated::{LastValid, Validation};
use crate::wire::{self, decode};

type Attempt<T> = Result<Reply<T>, Diagnostic>;

pub(crate) struct Service {
    pub provider: Arc<Provider>,
    last_valid: LastValid,
}

impl Service {
    pub fn new(provider: Provider) -> Self {
        Self {
            provider: Arc::new(provider),
            last_valid: LastValid::default(),
        }
    }

    /// Runs work off the gRPC thread. The log gets names and times, never values.
    pub async fn offload<T: Send + 'static>(
        &self,
        action: &'static str,
        name: String,
        work: impl FnOnce(&Provider, &str) -> Attempt<T> + Send + 'static,
    ) -> Result<Reply<T>, Status> {
        let provider = self.provider.clone();
        let task = tokio::task::spawn_blocking(move || {
            let start = Instant::now();
            let reply = work(&provider, &name).unwrap_or_else(Reply::from);
            let outcome = if reply.value.is_some() {
                "done"
            } else {
                "failed"
            };
            log::debug!(
                "{action} {}: {outcome} in {:.1?}",
                quoted(&name),
                start.elapsed()
            );
            reply
        });
        task.await.map_err(|_| {
            Status::internal(format!("tfwasm crashed during {action}; please report it"))
        })
    }

    pub async fn on_type<T: Default + Send + 'static>(
        &self,
        action: &'static str,
        kind: Kind,
        type_name: String,
        work: impl FnOnce(Handle<'_>, &Type) -> Attempt<T> + Send + 'static,
    ) -> Result<(T, Vec<proto::Diagnostic>), Status> {
        let reply = self.offload(action, type_name, move |provider, name| {
            let handle = provider.handle(kind, name)?;
            work(handle, &handle.schema().ty)
        });
        Ok(wire::split(reply.await?))
    }

    pub async fn validate(
        &self,
        kind: Kind,
        type_name: String,
        config: Option<DynamicValue>,
        write_only_allowed: bool,
    ) -> Result<Vec<proto::Diagnostic>, Status> {
        let validation = Validation {
            kind,
            type_name,
            config: config.unwrap_or_default(),
            write_only_allowed,
        };
        if self.last_valid.is(&validation) {
            return Ok(Vec::new());
        }
        let copy = validation.small_copy();
        let done = self.on_type("validate", kind, validation.type_name, move |handle, ty| {
            Ok(handle.validate(&decode(Some(validation.config), ty)?, write_only_allowed))
        });
        let ((), diagnostics) = done.await?;
        self.last_valid.set(copy.filter(|_| diagnostics.is_empty()));
        Ok(diagnostics)
    }

    pub async fn evaluate(
        &self,
        kind: Kind,
        type_name: String,
        config: Option<DynamicValue>,
    ) -> Result<(Value, Vec<proto::Diagnostic>), Status> {
        self.on_type("read", kind, type_name, |handle, ty| {
            Ok(handle.evaluate(&decode(config, ty)?))
        })
        .await
    }

    pub fn on_settings(
        &self,
        config: Option<DynamicValue>,
        action: fn(&Provider, &Value) -> Reply<()>,
    ) -> Vec<proto::Diagnostic> {
        let config = decode(config, &provider_block().ty());
        wire::split(config.map_or_else(Reply::from, |config| action(&self.provider, &config))).1
    }
}

//! Hands requests to the lifecycle, off the gRPC thread.

use std::sync::Arc;
use std::time::Instant;

use tfwasm_lifecycle::{Diagnostic, Handle, Provider, REINSTALL, Reply};
use tfwasm_value::schema::Kind;
use tfwasm_value::{Type, Value, quoted};
use tonic::Status;

use crate::LoadError;
use crate::proto::tfplugin6::{self as proto, DynamicValue};
use crate::wire::{self, decode};

type Attempt<T> = Result<Reply<T>, Diagnostic>;

pub(crate) struct Service {
    pub provider: Result<Arc<Provider>, Diagnostic>,
}

impl Service {
    pub fn new(loaded: Result<Provider, LoadError>) -> Self {
        let provider = loaded
            .map(Arc::new)
            .map_err(|error| match error.downcast::<Diagnostic>() {
                Ok(worded) => *worded,
                Err(error) => Diagnostic::error(
                    "The provider's files are missing or damaged",
                    format!("It {error}. Nothing was changed.\n\n{REINSTALL}"),
                ),
            });
        Self { provider }
    }

    /// Answers on the gRPC thread, for work that calls no guest.
    pub fn at_once<T: Default>(
        &self,
        work: impl FnOnce(&Provider) -> Attempt<T>,
    ) -> (T, Vec<proto::Diagnostic>) {
        let provider = self.provider.as_deref().map_err(Diagnostic::clone);
        wire::split(provider.and_then(work).unwrap_or_else(Reply::from))
    }

    /// Answers from the schemas.
    pub fn describe<T: Default>(&self, work: fn(&Provider) -> T) -> (T, Vec<proto::Diagnostic>) {
        self.at_once(|provider| {
            Ok(Reply {
                value: Some(work(provider)),
                diagnostics: Vec::new(),
            })
        })
    }

    /// Runs work off the gRPC thread. The log gets names and times, never values.
    pub async fn offload<T: Send + 'static>(
        &self,
        action: &'static str,
        name: String,
        work: impl FnOnce(&Provider, &str) -> Attempt<T> + Send + 'static,
    ) -> Result<Reply<T>, Status> {
        let provider = self.provider.clone();
        let task = crate::crash::guarded(move || {
            let start = Instant::now();
            let attempt = provider.and_then(|provider| work(&provider, &name));
            let reply = attempt.unwrap_or_else(Reply::from);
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
        task.await.map_err(Status::internal)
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
        let done = self.on_type("validate", kind, type_name, move |handle, ty| {
            Ok(handle.validate(&decode(config, ty)?, write_only_allowed))
        });
        Ok(done.await?.1)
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
        self.at_once(|provider| Ok(action(provider, &decode(config, &provider.block().ty())?)))
            .1
    }
}

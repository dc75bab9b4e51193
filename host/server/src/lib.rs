//! Serves a provider over Terraform's plugin protocol.

mod attach;
mod crash;
mod dispatch;
pub mod logging;
mod platform;
pub mod schema;
mod service;
mod tls;
mod transport;
mod wire;

use std::env;
use std::io::{self, Write};
use std::sync::Arc;

use tfwasm_lifecycle::Provider;
use tokio::sync::Notify;
use tonic::transport::server::{Router, Server};
use tonic::{Request, Response, Status};

pub use attach::{Attached, attach};
pub use crash::fail_request;
use proto::plugin::Empty;
use proto::plugin::grpc_controller_server::{GrpcController, GrpcControllerServer};
use proto::tfplugin6::provider_server::ProviderServer;

/// The generated messages, servers and clients.
pub mod proto {
    pub mod plugin {
        tonic::include_proto!("plugin");
    }
    pub mod tfplugin6 {
        tonic::include_proto!("tfplugin6");
    }
}

pub const COOKIE_NAME: &str = "TF_PLUGIN_MAGIC_COOKIE";
pub const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// What terraform-plugin-go accepts, so that no value of another provider is too large here.
const MAX_MESSAGE: usize = 256 << 20;

/// More than a guest is allowed by default, so that a call need not switch stacks.
const WORKER_STACK: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(
        "this provider speaks plugin protocol 6, and the CLI offers only {0}; use Terraform 1.0 or later"
    )]
    Protocol(String),
    #[error("{0}; install the provider again")]
    Load(LoadError),
    #[error("cannot set up TLS: {0}")]
    Tls(String),
    #[error("cannot serve: {0}")]
    Io(#[from] io::Error),
    #[error("cannot serve: {0}")]
    Transport(#[from] tonic::transport::Error),
}

pub fn started_by_terraform() -> bool {
    env::var(COOKIE_NAME).is_ok_and(|cookie| cookie == COOKIE)
}

pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// Serves until Terraform says to stop, or is gone. `load` runs on another thread, while
/// Terraform is busy connecting. If it fails, its error answers each request.
pub fn serve(
    load: impl FnOnce() -> Result<Provider, LoadError> + Send + 'static,
) -> Result<(), ServeError> {
    if let Ok(offered) = env::var("PLUGIN_PROTOCOL_VERSIONS")
        && !offered.split(',').any(|version| version.trim() == "6")
    {
        return Err(ServeError::Protocol(offered));
    }
    let runtime = runtime()?;
    let outcome = runtime.block_on(run(load));
    // A guest may still be running, and nobody is left to want its answer.
    runtime.shutdown_background();
    outcome
}

/// One thread speaks gRPC. All work on values and guests happens on the blocking pool.
fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(WORKER_STACK)
        .build()
}

fn router(provider: Result<Provider, LoadError>, shutdown: Arc<Notify>) -> Router {
    let provider = ProviderServer::new(dispatch::Service::new(provider))
        .max_decoding_message_size(MAX_MESSAGE)
        .max_encoding_message_size(MAX_MESSAGE);
    Server::builder()
        .add_service(provider)
        .add_service(GrpcControllerServer::new(Controller(shutdown)))
}

async fn run(
    load: impl FnOnce() -> Result<Provider, LoadError> + Send + 'static,
) -> Result<(), ServeError> {
    let loading = crash::guarded(load);
    let abandoned = platform::abandoned()?;
    let client = env::var("PLUGIN_CLIENT_CERT")
        .ok()
        .filter(|pem| !pem.is_empty());
    let tls = client.as_deref().map(tls::Tls::for_client).transpose()?;
    let listener = transport::Listener::bind().await?;

    let certificate = tls
        .as_ref()
        .map(|tls| tls.certificate.as_str())
        .unwrap_or_default();
    let address = listener.address()?;
    writeln!(io::stdout(), "1|6|{address}|grpc|{certificate}")?;
    let connections = listener.connections(tls.map(|tls| tls.acceptor));
    let provider = loading
        .await
        .unwrap_or_else(|report| Err(format!("crashed on reading them:\n\n{report}").into()));
    for guest in provider.iter().flat_map(Provider::schemas) {
        log::info!("serving {} {} at {address}", guest.name, guest.version);
    }

    let shutdown = Arc::new(Notify::new());
    let server = router(provider, shutdown.clone()).serve_with_incoming(connections);
    tokio::select! {
        outcome = server => outcome?,
        () = shutdown.notified() => {}
        () = abandoned => {}
    }
    Ok(())
}

struct Controller(Arc<Notify>);

#[tonic::async_trait]
impl GrpcController for Controller {
    async fn shutdown(&self, _: Request<Empty>) -> Result<Response<Empty>, Status> {
        self.0.notify_one();
        Ok(Response::new(Empty {}))
    }
}

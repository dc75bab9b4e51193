//! Serves a Terraform that attaches to a running provider, as `TF_REATTACH_PROVIDERS` tells it to.

use std::sync::Arc;
use std::{io, thread};

use serde_json::{Value as Json, json};
use tokio::sync::oneshot;
use tokio_stream::{Pending, StreamExt};
use tonic::{Request, Response, Status};

use crate::proto::plugin::Empty;
use crate::proto::plugin::grpc_stdio_server::{GrpcStdio, GrpcStdioServer};
use crate::{LoadError, Provider, router, runtime, transport};

/// Serves until it is dropped.
pub struct Attached {
    /// What the variable must hold under the provider's address.
    pub entry: Json,
    stop: Option<(oneshot::Sender<()>, thread::JoinHandle<()>)>,
}

/// Terraform opens a connection for each configuration of a provider, so each gets one of its own.
pub fn attach(
    load: impl Fn() -> Result<Provider, LoadError> + Send + 'static,
) -> io::Result<Attached> {
    let runtime = runtime()?;
    let listener = runtime.block_on(transport::Listener::bind())?;
    let address = listener.address()?;
    let (network, address) = address.split_once('|').unwrap_or_default();
    let entry = json!({
        "Protocol": "grpc",
        "ProtocolVersion": 6,
        "Pid": std::process::id(),
        "Test": true,
        "Addr": { "Network": network, "String": address },
    });
    let (stop, stopped) = oneshot::channel();
    let accept = async move {
        let mut connections = listener.connections(None);
        while let Some(connection) = connections.next().await {
            let router = router(load(), Arc::default()).add_service(GrpcStdioServer::new(Silence));
            tokio::spawn(router.serve_with_incoming(tokio_stream::once(connection)));
        }
    };
    let thread = thread::Builder::new().spawn(move || {
        runtime.spawn(accept);
        let _ = runtime.block_on(stopped);
        runtime.shutdown_background();
    })?;
    Ok(Attached {
        entry,
        stop: Some((stop, thread)),
    })
}

/// gRPC closes a connection that has had no call under way for 30 minutes, and the next one would get
/// a provider that was never configured. Terraform opens this stream at once, and it never ends.
struct Silence;

#[tonic::async_trait]
impl GrpcStdio for Silence {
    type StreamStdioStream = Pending<Result<Empty, Status>>;

    async fn stream_stdio(
        &self,
        _: Request<Empty>,
    ) -> Result<Response<Self::StreamStdioStream>, Status> {
        Ok(Response::new(tokio_stream::pending()))
    }
}

/// Waits for the socket to be removed.
impl Drop for Attached {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.stop.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

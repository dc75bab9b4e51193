//! Serves a Terraform that attaches to a running provider, as `TF_REATTACH_PROVIDERS` tells it to.

use std::sync::Arc;
use std::{io, thread};

use serde_json::{Value as Json, json};
use tokio::sync::oneshot;
use tokio_stream::StreamExt;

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
            tokio::spawn(
                router(load(), Arc::default()).serve_with_incoming(tokio_stream::once(connection)),
            );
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

/// Waits for the socket to be removed.
impl Drop for Attached {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.stop.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

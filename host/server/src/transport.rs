//! Where the provider listens: a Unix socket, or else loopback TCP.

use std::net::Ipv4Addr;
use std::time::Duration;
use std::{env, io};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::server::Connected;

use crate::platform::LocalSocket;

/// With no file descriptors left, `accept` fails at once until one is closed.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub(crate) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

type Connection = Box<dyn Duplex>;

impl Connected for Connection {
    type ConnectInfo = ();
    fn connect_info(&self) {}
}

pub(crate) enum Listener {
    Local(LocalSocket),
    Tcp(TcpListener),
}

impl Listener {
    pub async fn bind() -> io::Result<Self> {
        let tcp_wanted = env::var("TFWASM_TRANSPORT").is_ok_and(|transport| transport == "tcp");
        if let Some(socket) = (!tcp_wanted).then(LocalSocket::bind).flatten() {
            return Ok(Self::Local(socket));
        }
        let port = |name| {
            env::var(name)
                .ok()
                .and_then(|port| port.parse::<u16>().ok())
        };
        let (first, last) = port("PLUGIN_MIN_PORT")
            .zip(port("PLUGIN_MAX_PORT"))
            .unwrap_or_default();
        for port in first..=last {
            if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                return Ok(Self::Tcp(listener));
            }
        }
        Err(io::Error::other(format!(
            "no loopback port from {first} to {last} is free"
        )))
    }

    /// The network and the address, as the handshake line has them.
    pub fn address(&self) -> io::Result<String> {
        Ok(match self {
            Self::Local(socket) => format!("unix|{}", socket.path().display()),
            Self::Tcp(listener) => format!("tcp|{}", listener.local_addr()?),
        })
    }

    async fn accept(&self) -> io::Result<Connection> {
        Ok(match self {
            Self::Local(socket) => Box::new(socket.accept().await?),
            Self::Tcp(listener) => {
                let (stream, _) = listener.accept().await?;
                stream.set_nodelay(true)?;
                Box::new(stream)
            }
        })
    }

    /// Each handshake is a task of its own, so that a silent client holds up no other.
    pub fn connections(self, tls: Option<TlsAcceptor>) -> ReceiverStream<io::Result<Connection>> {
        let (sender, receiver) = mpsc::channel(1);
        tokio::spawn(async move {
            loop {
                let accepted = match self.accept().await {
                    Ok(accepted) => accepted,
                    Err(error) => {
                        log::warn!("cannot accept a connection: {error}");
                        tokio::time::sleep(ACCEPT_PAUSE).await;
                        continue;
                    }
                };
                let (tls, sender) = (tls.clone(), sender.clone());
                tokio::spawn(async move {
                    match secure(accepted, tls).await {
                        Ok(connection) => drop(sender.send(Ok(connection)).await),
                        Err(error) => log::warn!("refused a connection: {error}"),
                    }
                });
            }
        });
        ReceiverStream::new(receiver)
    }
}

async fn secure(accepted: Connection, tls: Option<TlsAcceptor>) -> io::Result<Connection> {
    match tls {
        Some(tls) => Ok(Box::new(tls.accept(accepted).await?)),
        None => Ok(accepted),
    }
}

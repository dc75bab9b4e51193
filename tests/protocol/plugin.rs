//! Starts the provider as go-plugin does, and connects to it.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use hyper_util::rt::TokioIo;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::SingleCertAndKey;
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;
use tonic::transport::{Channel, Endpoint};

use crate::support::{Identity, provider_executable};

pub fn command(plugins: &Path) -> Command {
    let mut command = Command::new(provider_executable(plugins));
    command
        .env_clear()
        .env(tfwasm_server::COOKIE_NAME, tfwasm_server::COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6");
    command
}

pub struct Plugin {
    pub child: Child,
    pub handshake: Vec<String>,
}

trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

impl Plugin {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        Self {
            child,
            handshake: line.trim_end().split('|').map(str::to_owned).collect(),
        }
    }

    pub fn channel(&self, identity: Option<&Identity>) -> Channel {
        let [_, _, network, address, _, certificate] =
            <[String; 6]>::try_from(self.handshake.clone()).unwrap();
        let tls = (!certificate.is_empty()).then(|| connector(&certificate, identity));
        let connect = tower::service_fn(move |_| {
            let (network, address, tls) = (network.clone(), address.clone(), tls.clone());
            async move {
                let mut stream: Box<dyn Duplex> = match network.as_str() {
                    "unix" => Box::new(UnixStream::connect(address).await?),
                    _ => Box::new(TcpStream::connect(address).await?),
                };
                if let Some(tls) = tls {
                    stream = Box::new(tls.connect("localhost".try_into().unwrap(), stream).await?);
                }
                io::Result::Ok(TokioIo::new(stream))
            }
        });
        Endpoint::from_static("http://localhost").connect_with_connector_lazy(connect)
    }
}

impl Drop for Plugin {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        // A provider that is killed cannot remove its socket.
        if let [_, _, network, socket, ..] = self.handshake.as_slice()
            && network == "unix"
        {
            let _ = fs::remove_file(socket);
            let _ = fs::remove_dir(Path::new(socket).parent().unwrap());
        }
    }
}

fn connector(certificate: &str, identity: Option<&Identity>) -> TlsConnector {
    let mut roots = RootCertStore::empty();
    roots
        .add(BASE64_STANDARD_NO_PAD.decode(certificate).unwrap().into())
        .unwrap();
    #[allow(deprecated, reason = "ring is the only provider in this build")]
    let builder = ClientConfig::builder().with_root_certificates(roots);
    let mut config = match identity {
        None => builder.with_no_client_auth(),
        Some(Identity(own)) => {
            let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der()).into();
            let key = builder
                .crypto_provider()
                .key_provider
                .load_private_key(key)
                .unwrap();
            let pair = rustls::sign::CertifiedKey::new(vec![own.cert.der().clone()], key);
            builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(pair)))
        }
    };
    config.alpn_protocols = vec![b"h2".to_vec()];
    Arc::new(config).into()
}

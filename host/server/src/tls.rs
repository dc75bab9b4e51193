//! go-plugin's mutual TLS: each side makes a certificate, and trusts exactly the other's.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use p521::ecdsa::signature::Verifier;
use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, PrivatePkcs8KeyDer,
    SignatureVerificationAlgorithm, UnixTime, alg_id,
};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, ServerConfig, SignatureScheme,
};
use tokio_rustls::TlsAcceptor;

use crate::ServeError;

pub(crate) struct Tls {
    pub acceptor: TlsAcceptor,
    /// Ours, as the handshake line has it.
    pub certificate: String,
}

impl Tls {
    pub fn for_client(pem: &str) -> Result<Self, ServeError> {
        let failed = |error: &dyn std::error::Error| ServeError::Tls(error.to_string());
        let client = CertificateDer::from_pem_slice(pem.as_bytes()).map_err(|error| {
            ServeError::Tls(format!(
                "PLUGIN_CLIENT_CERT is not a PEM certificate ({error})"
            ))
        })?;
        // rcgen's default curve takes ring several milliseconds a start, and this one does not.
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).map_err(|e| failed(&e))?;
        let ours = CertificateParams::new(["localhost".to_owned()])
            .and_then(|subject| subject.self_signed(&key))
            .map_err(|e| failed(&e))?;
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        #[allow(
            deprecated,
            reason = "it lacks post-quantum key exchange, and this link never leaves the machine"
        )]
        let provider = ring::default_provider();
        let pinned = Pinned {
            client,
            others: provider.signature_verification_algorithms,
        };
        let mut config = ServerConfig::builder_with_provider(Arc::new(provider))
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(|e| failed(&e))?
            .with_client_cert_verifier(Arc::new(pinned))
            .with_single_cert(vec![ours.der().clone()], key.into())
            .map_err(|e| failed(&e))?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        config.send_tls13_tickets = 0;
        Ok(Self {
            acceptor: Arc::new(config).into(),
            certificate: BASE64_STANDARD_NO_PAD.encode(ours.der()),
        })
    }
}

/// Terraform's certificate is its own authority, which the stock verifier refuses for a client.
#[derive(Debug)]
struct Pinned {
    client: CertificateDer<'static>,
    others: WebPkiSupportedAlgorithms,
}

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        presented: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        if *presented == self.client {
            Ok(ClientCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = match signature.scheme {
            SignatureScheme::ECDSA_NISTP521_SHA512 => &P521_ONLY,
            _ => &self.others,
        };
        verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        [
            P521_ONLY.supported_schemes(),
            self.others.supported_schemes(),
        ]
        .concat()
    }
}

/// Terraform's key is on P-521, which ring lacks. aws-lc has it, but spends 69 ms of each start on
/// jitter entropy unless a build setting says otherwise, and `cargo install --git` reads none.
#[derive(Debug)]
struct P521;

static P521_ONLY: WebPkiSupportedAlgorithms = WebPkiSupportedAlgorithms {
    all: &[&P521],
    mapping: &[(SignatureScheme::ECDSA_NISTP521_SHA512, &[&P521])],
};

impl SignatureVerificationAlgorithm for P521 {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let key = p521::ecdsa::VerifyingKey::from_sec1_bytes(key);
        let signature = p521::ecdsa::Signature::from_der(signature);
        key.and_then(|key| key.verify(message, &signature?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}

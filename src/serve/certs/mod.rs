//! The served certificate, which is swapped while running and comes from files or from our own CA.

mod authority;
mod files;
mod managed;

use std::sync::RwLock;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

use super::metrics::Metrics;
use crate::prelude::*;

pub enum CertificateSource {
    Files {
        certificate: PathBuf,
        key: PathBuf,
    },
    /// Our own CA, in the Secret `<name>-certs`, for the webhook configurations called `name`.
    Managed {
        namespace: String,
        name: String,
        lifetime: Duration,
    },
}

pub struct Certificates {
    /// The certificate and key, or the reason why there are none yet.
    served: RwLock<Result<Arc<CertifiedKey>, String>>,
    metrics: Arc<Metrics>,
}

/// Fails if files are named and cannot be served. Our own CA is set up in the background.
pub fn start(
    source: CertificateSource,
    client: kube::Client,
    metrics: Arc<Metrics>,
) -> anyhow::Result<Arc<Certificates>> {
    let certificates = Arc::new(Certificates { served: RwLock::new(Err("no certificate yet".into())), metrics });
    match source {
        CertificateSource::Files { certificate, key } => files::follow(certificate, key, Arc::clone(&certificates))?,
        CertificateSource::Managed { namespace, name, lifetime } => {
            tokio::spawn(managed::Manager::new(client, &namespace, name, lifetime).run(Arc::clone(&certificates)));
        }
    }
    Ok(certificates)
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, and the alternative is a large C build")]
fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

impl Certificates {
    pub fn server_config(self: Arc<Self>) -> Result<rustls::ServerConfig, rustls::Error> {
        let builder = rustls::ServerConfig::builder_with_provider(provider().into());
        let mut config = builder.with_safe_default_protocol_versions()?.with_no_client_auth().with_cert_resolver(self);
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(config)
    }

    /// Why we are not ready.
    pub fn obstacle(&self) -> Option<String> {
        self.served.read().unwrap_or_else(PoisonError::into_inner).as_ref().err().cloned()
    }

    fn explain_absence(&self, reason: String) {
        if let Err(old) = &mut *self.served.write().unwrap_or_else(PoisonError::into_inner) {
            *old = reason;
        }
    }

    /// Serves the pair from the next handshake on, or leaves the last good one in place.
    fn serve(&self, certificate: &[u8], key: &[u8]) -> anyhow::Result<()> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(certificate)
            .collect::<Result<_, _>>()
            .context("the certificate is not PEM")?;
        let leaf = chain.first().context("the certificate file contains no certificate")?;
        let expiry =
            x509_parser::parse_x509_certificate(leaf).context("the certificate cannot be read")?.1.validity.not_after;
        let key = PrivateKeyDer::from_pem_slice(key).context("the key is not a PEM private key")?;
        let pair = CertifiedKey::from_der(chain, key, &provider())
            .context("the key does not belong to the certificate, or cannot be used")?;
        *self.served.write().unwrap_or_else(PoisonError::into_inner) = Ok(Arc::new(pair));
        self.metrics.set_certificate_expiry(expiry.timestamp());
        tracing::info!(%expiry, "serving a new certificate");
        Ok(())
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.served.read().unwrap_or_else(PoisonError::into_inner).as_ref().ok().cloned()
    }
}

impl std::fmt::Debug for Certificates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Certificates").finish_non_exhaustive()
    }
}

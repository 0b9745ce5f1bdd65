//! `serve`: the I/O around admission.

pub mod admission;
mod api_access;
mod cache;
mod certs;
mod contents;
mod events;
mod gate;
pub mod keeping;
mod lane;
mod last_decisions;
mod live;
mod metrics;
mod routes;
mod watches;

use std::net::SocketAddr;

use tokio_util::sync::CancellationToken;

pub use certs::CertificateSource;

use crate::cluster::Connection;
use crate::daemon::health;
pub use crate::daemon::http;
use crate::prelude::*;
use admission::Settings;
use api_access::ApiAccess;
use gate::Gate;
use metrics::Metrics;

pub struct Options {
    pub listen: SocketAddr,
    pub health_listen: SocketAddr,
    pub certificates: CertificateSource,
    /// How long to keep serving after the signal, while endpoints and API servers learn that we are stopping.
    pub shutdown_delay: Duration,
    pub settings: Settings,
    pub keep_deleted: Option<KeepPolicy>,
}

/// Serves until `shutdown` resolves and the calls under way are answered.
pub(crate) async fn run(
    options: Options,
    connection: Connection,
    shutdown: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let metrics = Arc::new(Metrics::default());
    let access = ApiAccess::connect(connection).await?;
    let certificates = certs::start(options.certificates, access.reader().client, Arc::clone(&metrics))?;
    let listener = http::bind("--listen", options.listen).await.context(
        "the webhooks need a free port (ports.webhook in the chart); with hostNetwork or on EKS Fargate the kubelet \
        uses 10250",
    )?;
    let health_listener = http::bind("--health-listen", options.health_listen).await?;
    tracing::info!(listen = %listener.local_addr()?, health = %health_listener.local_addr()?, "listening");

    let gate = Arc::new(Gate::start(options.settings, options.keep_deleted, access, metrics));
    let evictions = gate.metrics.eviction_counter("connection");
    let (leaving, closing) = (CancellationToken::new(), CancellationToken::new());
    let readiness = routes::readiness(Arc::clone(&gate), Arc::clone(&certificates), leaving.clone());
    let metrics = Arc::clone(&gate.metrics);
    health::start(health_listener, readiness, move || metrics.encode(), evictions.clone());
    let webhooks = routes::webhooks(Arc::clone(&gate), leaving.clone());
    let webhooks =
        tokio::spawn(http::serve(listener, Some(certificates.server_config()?), webhooks, closing.clone(), evictions));

    shutdown.await;
    tracing::info!(delay = ?options.shutdown_delay, "shutting down");
    leaving.cancel();
    tokio::time::sleep(options.shutdown_delay).await;
    closing.cancel();
    webhooks.await?;
    Ok(())
}

//! `storage-gate audit`: `doctor` on a timer.
//!
//! ```text
//! doctor's problems ─> notices, one for each object ─> ledger ─> gauges, Events, reports
//! ```

mod auditor;
mod events;
mod hash;
mod ledger;
mod note;
mod notice;
mod reports;
mod status;
mod stored;
mod tenants;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;

use self::auditor::Auditor;
use self::status::Status;
use crate::cluster::Connection;
use crate::daemon::{health, http};
use crate::prelude::*;

pub struct Options {
    pub interval: Duration,
    pub health_listen: SocketAddr,
    pub config: Config,
    pub connection: Connection,
}

/// Audits until `shutdown` resolves. A pass may stop at any point, because the next process continues from the stored
/// Events and reports.
pub async fn run(options: Options, shutdown: impl Future<Output = ()>) -> anyhow::Result<()> {
    let Options { interval, health_listen, config, connection } = options;
    let listener = http::bind("--health-listen", health_listen).await?;
    tracing::info!(health = %listener.local_addr()?, ?interval, "listening");
    let status = Arc::new(Status::new(interval));
    let (for_probes, for_metrics) = (Arc::clone(&status), Arc::clone(&status));
    // Always ready, so that a failing audit does not block an upgrade of storage-gate.
    health::start(listener, move || Ok(for_probes.describe()), move || for_metrics.encode(), Default::default());

    // A diagnosis does not yield, so on this runtime it would delay the handling of a signal.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (report, ended) = tokio::sync::oneshot::channel();
    std::thread::Builder::new().name("audit".into()).stack_size(8 << 20).spawn(move || {
        let _ = report.send(runtime.block_on(Auditor::new(connection, config, interval, status).run()));
    })?;
    tokio::select! {
        () = shutdown => tracing::info!("shutting down"),
        outcome = ended => outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("the audit has crashed")))?,
    }
    Ok(())
}

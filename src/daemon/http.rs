//! Connections, with a bound on how many there are and how long each may be idle.
//!
//! HTTP/1.1 only: that is what the API server speaks to a Service, and it falls back to it for a URL.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use prometheus_client::metrics::counter::Counter;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::capacity::{Capacity, Lease};
use crate::prelude::*;

/// The API server opens one connection for each concurrent call.
const MAX_CONNECTIONS: usize = 1024;
/// For the TLS handshake and the first request's headers together.
const FIRST_REQUEST: Duration = Duration::from_secs(10);
/// Above Go's 90 s, so that the API server closes an idle connection first and never writes into one that we close.
const IDLE: Duration = Duration::from_secs(100);
const DRAIN: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 32 * 1024;

/// `flag` is the one that gave the address.
pub(crate) async fn bind(flag: &str, address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address} ({flag})"))
}

/// Accepts until `closing`, then waits for the requests under way.
pub async fn serve(
    listener: TcpListener,
    tls: Option<rustls::ServerConfig>,
    router: Router,
    closing: CancellationToken,
    evictions: Counter,
) {
    let tls = tls.map(|config| TlsAcceptor::from(Arc::new(config)));
    let table = Capacity::new("connection", MAX_CONNECTIONS, Duration::ZERO, evictions);
    while let Some(accepted) = closing.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, _)) => {
                let (lease, tls, router, closing) =
                    (table.lease(1).await, tls.clone(), router.clone(), closing.child_token());
                tokio::spawn(async move { lease.until_evicted(connect(stream, tls, router, &lease, closing)).await });
            }
            Err(error) => {
                // Out of file descriptors, most likely. Trying again at once would spin.
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    let _ = timeout(DRAIN, table.until_unused()).await;
}

async fn connect(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    router: Router,
    lease: &Lease,
    closing: CancellationToken,
) {
    let deadline = Instant::now() + FIRST_REQUEST;
    let _ = stream.set_nodelay(true);
    let Some(tls) = tls else { return converse(stream, router, lease, deadline, closing).await };
    match timeout_at(deadline, tls.accept(stream)).await {
        Ok(Ok(stream)) => converse(stream, router, lease, deadline, closing).await,
        Ok(Err(error)) => tracing::debug!(%error, "TLS handshake failed"),
        Err(_) => tracing::debug!("TLS handshake timed out"),
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    router: Router,
    lease: &Lease,
    deadline: Instant,
    closing: CancellationToken,
) {
    let asked = AtomicBool::new(false);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        asked.store(true, Ordering::Relaxed);
        lease.touch();
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE).max_buf_size(MAX_HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));

    // The connection is pinned outside, so losing a race here loses none of its state.
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = sleep_until(deadline) => if !asked.load(Ordering::Relaxed) { return },
        () = closing.cancelled() => {}
    }
    if closing.run_until_cancelled(&mut connection).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}

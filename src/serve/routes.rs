//! The endpoints, and the limits on request bodies.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use http_body_util::BodyExt;
use tokio_util::sync::CancellationToken;

use super::admission::Webhook;
use super::certs::Certificates;
use super::gate::Gate;
use super::keeping;
use crate::cluster::gate_protocol;
use crate::daemon::capacity::{Capacity, Lease};

/// An update carries two objects of up to 3 MiB each.
const MAX_BODY: usize = 8 << 20;
/// Bodies up to this size are read at once. Larger ones queue for `LARGE_BODY_BUDGET`, so they cannot crowd out the
/// rest.
const SMALL_BODY: usize = 32 << 10;
const LARGE_BODY_BUDGET: usize = 16 << 20;
/// A large body that gains less than `PROGRESS` in `STALL` loses its share to one that is waiting.
const PROGRESS: usize = 128 << 10;
const STALL: Duration = Duration::from_millis(500);
/// The API server has given up by then.
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

type HttpError = (StatusCode, String);

#[derive(Clone, Copy)]
enum Endpoint {
    Judge(Webhook),
    Keep,
}

struct Webhooks {
    gate: Arc<Gate>,
    budget: Arc<Capacity>,
    leaving: CancellationToken,
}

pub fn webhooks(gate: Arc<Gate>, leaving: CancellationToken) -> Router {
    let route = |endpoint| post(move |State(state), request: Request| review(endpoint, state, request.into_body()));
    let budget = Capacity::new("upload", LARGE_BODY_BUDGET, STALL, gate.metrics.eviction_counter("upload"));
    Router::new()
        .route("/mutate", route(Endpoint::Judge(Webhook::Mutate)))
        .route("/validate", route(Endpoint::Judge(Webhook::Validate)))
        .route("/keep", route(Endpoint::Keep))
        .with_state(Arc::new(Webhooks { gate, budget, leaving }))
}

async fn review(endpoint: Endpoint, state: Arc<Webhooks>, body: Body) -> Response {
    let answer = async {
        let read = tokio::time::timeout(BODY_TIMEOUT, read_body(body, &state.budget)).await;
        let (body, _lease) =
            read.map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the body did not arrive within 10 s\n".to_owned()))??;
        let answer = match endpoint {
            Endpoint::Judge(webhook) => state.gate.review(webhook, &body).await,
            Endpoint::Keep => Box::pin(keeping::review(state.gate.keeper.as_ref(), &body)).await,
        };
        answer.map_err(|error| (StatusCode::BAD_REQUEST, format!("{error}\n")))
    };
    let mut response = answer
        .await
        .map(|json| ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], json))
        .into_response();
    // Moves the API server's pooled connections to another replica before this one stops listening.
    if state.leaving.is_cancelled() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

async fn read_body(mut body: Body, budget: &Arc<Capacity>) -> Result<(Vec<u8>, Option<Lease>), HttpError> {
    let too_large = || (StatusCode::PAYLOAD_TOO_LARGE, format!("the body is larger than {} MiB\n", MAX_BODY >> 20));
    let declared =
        usize::try_from(body.size_hint().lower()).ok().filter(|size| *size <= MAX_BODY).ok_or_else(too_large)?;
    let mut bytes = Vec::with_capacity(declared.min(SMALL_BODY));
    let mut lease: Option<Lease> = None;
    loop {
        let frame = match &lease {
            None => body.frame().await,
            Some(lease) => lease.until_evicted(body.frame()).await.ok_or_else(|| {
                (StatusCode::REQUEST_TIMEOUT, "the body stalled, and another request needed its memory\n".to_owned())
            })?,
        };
        let Some(frame) = frame else { break };
        let frame =
            frame.map_err(|_| (StatusCode::BAD_REQUEST, "the body ended before its declared length\n".to_owned()))?;
        let Ok(chunk) = frame.into_data() else { continue };
        let length = bytes.len() + chunk.len();
        match &lease {
            _ if length > MAX_BODY => return Err(too_large()),
            None if length > SMALL_BODY => {
                // One allocation for all of it: growing in steps would leave several times as much behind.
                let most = if declared == 0 { MAX_BODY } else { declared };
                lease = Some(budget.lease(most).await);
                bytes.reserve_exact(most.saturating_sub(bytes.len()));
            }
            Some(lease) if length / PROGRESS > bytes.len() / PROGRESS => lease.touch(),
            _ => {}
        }
        bytes.extend_from_slice(&chunk);
    }
    lease.iter().for_each(Lease::keep);
    Ok((bytes, lease))
}

pub fn readiness(
    gate: Arc<Gate>,
    certificates: Arc<Certificates>,
    leaving: CancellationToken,
) -> impl Fn() -> Result<String, String> + Clone {
    move || {
        let obstacle = if leaving.is_cancelled() {
            Some("shutting down".to_owned())
        } else {
            certificates.obstacle().or_else(|| gate.cache.obstacle())
        };
        // Still ready, or both replicas would leave the Service at once and nobody would be told.
        let troubles: String = gate.cache.down().map(|kind| gate_protocol::unreadable(kind) + "\n").collect();
        let state = if troubles.is_empty() { "ok\n".into() } else { format!("degraded\n{troubles}") };
        obstacle.map_or(Ok(state), |reason| Err(reason + "\n"))
    }
}

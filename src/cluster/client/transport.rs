//! kube's client, built again when its credentials expire or are refused.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use hyper::{Request, Response, StatusCode, Uri, header::RETRY_AFTER};
use k8s_openapi::jiff::Timestamp;
use kube::client::{AuthError, Body, RustlsTlsError, retry::RetryPolicy};
use kube::{Client, Error, config::KubeconfigError};
use tokio::sync::Mutex;
use tower::{BoxError, retry::Policy};

use super::{credentials, kubeconfig::Endpoint};
use crate::cluster::reader::ReadError;

/// Blocks while a credential plugin runs.
pub fn client(endpoint: Endpoint) -> anyhow::Result<Client> {
    let (current, endpoint) = (Arc::new(Mutex::new(log_in(&endpoint)?)), Arc::new(endpoint));
    let namespace = endpoint.config.default_namespace.clone();
    Ok(Client::new(tower::service_fn(move |request| send(endpoint.clone(), current.clone(), request)), namespace))
}

fn log_in(endpoint: &Endpoint) -> anyhow::Result<Client> {
    let (mut config, (user, expiry)) = (endpoint.config.clone(), credentials::resolve(endpoint)?);
    (config.auth_info, config.default_retry) = (user, false);
    if config.accept_invalid_certs || (config.cluster_url.scheme_str() == Some("http") && config.proxy_url.is_none()) {
        // kube would load the system's roots, and an image may have none.
        config.root_cert = Some(Vec::new());
    }
    let client = Client::try_from(config).map_err(|error| match error {
        Error::RustlsTls(RustlsTlsError::InvalidPrivateKey(rustls::Error::InvalidCertificate(_))) => anyhow!(
            "the client certificate is not X.509 v3 (MicroK8s issues v1). Use a token from `kubectl create token`, \
             or run `kubectl proxy` and use its address as the server"
        ),
        // These would quote a damaged key, or a secret that was written in place of a path.
        Error::RustlsTls(RustlsTlsError::InvalidIdentityPem(_)) => anyhow!("the client certificate or key is not PEM"),
        Error::InferKubeconfig(KubeconfigError::LoadClientKey(_)) => anyhow!("cannot read the client-key"),
        Error::Auth(AuthError::ReadTokenFile(cause, _)) => anyhow!("cannot read the tokenFile: {cause}"),
        other => anyhow!("{other}"),
    })?;
    Ok(client.with_valid_until(expiry))
}

async fn send(to: Arc<Endpoint>, current: Arc<Mutex<Client>>, mut request: Request<Body>) -> Reply {
    let mut retries = RetryPolicy::server_retry();
    loop {
        let copy = Policy::<_, Response<Body>, _>::clone_request(&mut retries, &request);
        let client = renewed(to.clone(), current.clone()).await.context("cannot renew the cluster's credentials")?;
        let response = client.send(request).await.map_err(ReadError::from).with_context(|| no_answer(&to.config))?;
        if response.status() == StatusCode::UNAUTHORIZED {
            *current.lock().await = client.with_valid_until(Some(Timestamp::MIN));
        }
        // That is how a dead aggregated API answers, every time. kube would retry it for a minute.
        let is_dead =
            response.status() == StatusCode::SERVICE_UNAVAILABLE && !response.headers().contains_key(RETRY_AFTER);
        let mut answer = Ok(response);
        let Some(mut copy) = copy.filter(|_| !is_dead) else { return answer };
        let Some(delay) = retries.retry(&mut copy, &mut answer) else { return answer };
        delay.await;
        request = copy;
    }
}

type Reply = Result<Response<Body>, BoxError>;

async fn renewed(endpoint: Arc<Endpoint>, current: Arc<Mutex<Client>>) -> anyhow::Result<Client> {
    let mut client = current.lock_owned().await;
    if client.valid_until().is_none_or(|expiry| Timestamp::now() < expiry) {
        return Ok(client.clone());
    }
    // The task keeps the lock, so that a request that times out does not lead to a second run of the plugin.
    tokio::task::spawn_blocking(move || log_in(&endpoint).inspect(|new| *client = new.clone())).await?
}

/// kube's errors name no address. This one leaves out any password.
fn no_answer(config: &kube::Config) -> String {
    let address = |url: &Uri| url.authority().and_then(|it| it.as_str().rsplit('@').next()).unwrap_or("").to_owned();
    let proxy = config.proxy_url.as_ref().map(|url| format!(" through the proxy {}", address(url)));
    format!("no answer from {}{}", address(&config.cluster_url), proxy.unwrap_or_default())
}

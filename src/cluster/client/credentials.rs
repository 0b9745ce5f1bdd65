//! Turning the logins that kube gets wrong into a plain token or certificate. No error shows a program's output.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use k8s_openapi::jiff::Timestamp;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::kubeconfig::{self, Endpoint};
use crate::model::text::quoted;

/// The user to give to kube, and when its credentials expire.
pub fn resolve(endpoint: &Endpoint) -> anyhow::Result<(AuthInfo, Option<Timestamp>)> {
    let (mut user, mut expiry) = (endpoint.config.auth_info.clone(), None);
    if let Some(Ok(text)) = user.token_file.as_ref().map(std::fs::read_to_string) {
        // kube re-reads the file as it rotates, but cannot send a token that ends in a newline.
        user.token = (text.trim() != text).then(|| text.trim().into());
    }
    user.token.take_if(|token| token.expose_secret().is_empty());
    let exec = user.exec.take();
    if let Some(provider) = user.auth_provider.take() {
        ensure!(
            provider.name == "oidc",
            "the auth-provider {} is not supported; use its plugin",
            quoted(&provider.name)
        );
        let (token, until) = oidc_token(endpoint)?;
        (user.token, expiry) = (Some(token.into()), Some(until));
    } else if let Some(exec) = exec.filter(|_| user.token.is_none() && user.token_file.is_none()) {
        let status = run_plugin(&exec)?;
        let field = |name: &str| status[name].as_str().filter(|value| !value.is_empty());
        ensure!(
            field("token").or(field("clientKeyData")).is_some(),
            "the plugin gave neither a token nor a certificate"
        );
        user.token = field("token").map(Into::into);
        if let Some((certificate, key)) = field("clientCertificateData").zip(field("clientKeyData")) {
            user.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
            user.client_key_data = Some(BASE64_STANDARD.encode(key).into());
        }
        expiry = field("expirationTimestamp").and_then(|time| time.parse().ok());
    }
    let would_panic = user.token.as_ref().is_some_and(|token| token.expose_secret().contains(char::is_control));
    ensure!(!would_panic, "the token has a line break or a control character in it");
    Ok((user, expiry))
}

/// Gives the ExecCredential's status. kube would run the plugin three times, and quote its output in errors.
fn run_plugin(exec: &ExecConfig) -> anyhow::Result<Value> {
    let program = exec.command.as_deref().unwrap_or_default();
    let interactive = exec.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    let spec = json!({"interactive": interactive, "cluster": exec.cluster});
    let request = json!({"apiVersion": exec.api_version, "kind": "ExecCredential", "spec": spec});
    let hint = exec.install_hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
    let output = Command::new(program)
        .args(exec.args.iter().flatten())
        .envs(exec.env.iter().flatten().filter_map(|entry| entry.get("name").zip(entry.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| anyhow!("cannot run the credential plugin {program:?}: {error}{hint}"))?;
    ensure!(output.status.success(), "the credential plugin {program:?} failed ({})", output.status);
    let status = serde_json::from_slice::<Value>(&output.stdout).ok().and_then(|it| it.get("status").cloned());
    status.with_context(|| format!("the credential plugin {program:?} printed no ExecCredential"))
}

/// kube's refresh does not save a rotated refresh token, which logs the user out. So kubectl does it.
fn oidc_token(endpoint: &Endpoint) -> anyhow::Result<(String, Timestamp)> {
    let Endpoint { file, context, .. } = endpoint;
    let stored = || anyhow::Ok(unexpired_id_token(&kubeconfig::load(file.clone(), Some(context.clone()))?));
    if let Some(valid) = unexpired_id_token(endpoint).or(stored()?) {
        return Ok(valid);
    }
    Command::new("kubectl")
        .args(file.iter().flat_map(|file| ["--kubeconfig".as_ref(), file.as_os_str()]))
        .args(["--context", context, "--request-timeout=30s", "get", "--raw=/version"])
        .output()
        .context("the OIDC token has expired, and kubectl, which refreshes it, cannot be run")?;
    stored()?.context("the OIDC token has expired, and kubectl could not refresh it; `kubectl version` shows why")
}

fn unexpired_id_token(endpoint: &Endpoint) -> Option<(String, Timestamp)> {
    /// Less than kubectl's ten seconds, so that kubectl refreshes any token that we count as expired.
    const MARGIN_SECONDS: f64 = 5.0;
    let token = endpoint.config.auth_info.auth_provider.as_ref()?.config.get("id-token")?;
    let claims: Value = serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?).ok()?;
    let until = Timestamp::from_second((claims["exp"].as_f64()? - MARGIN_SECONDS) as i64).ok()?;
    (until > Timestamp::now()).then(|| (token.clone(), until))
}

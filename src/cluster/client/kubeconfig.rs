//! From kubeconfig files to a `kube::Config`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster, Kubeconfig, KubeconfigError};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use secrecy::ExposeSecret;

use super::proxy;
use crate::model::text::{did_you_mean, near_miss, quoted};

/// A config, with the `--kubeconfig` and `--context` that lead kubectl to the same one.
pub struct Endpoint {
    pub(super) config: Config,
    pub(super) file: Option<PathBuf>,
    pub(super) context: String,
}

impl Endpoint {
    pub fn server(&self) -> String {
        self.config.cluster_url.to_string()
    }
}

pub fn load(file: Option<PathBuf>, context: Option<String>) -> anyhow::Result<Endpoint> {
    let file = file.filter(|file| !file.as_os_str().is_empty());
    let merged = read(file.as_deref())?;
    let context = context.filter(|name| !name.is_empty()).or(merged.current_context.clone());
    let config = match &context {
        Some(context) => select(merged, context)?,
        None if file.is_none() && env::var_os("KUBERNETES_SERVICE_HOST").is_some() => Config::incluster()?,
        None if merged.contexts.is_empty() => bail!("no kubeconfig has a context; set KUBECONFIG or pass --kubeconfig"),
        None => bail!("the kubeconfig has no current-context; pass --context"),
    };
    Ok(Endpoint { config, file, context: context.unwrap_or_default() })
}

/// `Kubeconfig::read` fails on a missing file, takes `current-context: ""` for a name, and quotes the file in errors.
fn read(explicit: Option<&Path>) -> anyhow::Result<Kubeconfig> {
    let paths: Vec<_> = match (explicit, env::var_os("KUBECONFIG").filter(|list| !list.is_empty())) {
        (Some(path), _) => vec![path.to_owned()],
        (None, Some(list)) => env::split_paths(&list).collect(),
        (None, None) => env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
    };
    let mut merged = Kubeconfig::default();
    for path in paths.iter().filter(|path| explicit.is_some() || !matches!(path.try_exists(), Ok(false))) {
        let mut next = Kubeconfig::read_from(path).map_err(|error| {
            let KubeconfigError::Parse(error) = error else { return anyhow!("{error}") };
            let line = error.location().map(|at| format!(" (line {})", at.line())).unwrap_or_default();
            anyhow!("{} is not a valid kubeconfig{line}", path.display())
        })?;
        next.current_context.take_if(|name| name.is_empty());
        merged = merged.merge(next)?;
    }
    Ok(merged)
}

/// kube's `Config::try_from` reads the environment, and behind a proxy it fails on a `NO_PROXY` with a spare comma.
/// So that no field is forgotten here, the patterns name them all, and a test compares the result with kube's.
fn select(merged: Kubeconfig, name: &str) -> anyhow::Result<Config> {
    let Some(context) = merged.contexts.iter().find(|entry| entry.name == name).and_then(|it| it.context.clone())
    else {
        let hint = did_you_mean(near_miss(name, merged.contexts.iter().map(|entry| entry.name.as_str())));
        bail!("the kubeconfig has no context {}.{hint}", quoted(name));
    };
    let kube::config::Context { cluster: cluster_name, user, namespace, extensions: _, other: _ } = context;
    let cluster = merged.clusters.into_iter().find(|entry| entry.name == cluster_name).and_then(|it| it.cluster);
    let mut cluster = cluster.with_context(|| format!("the kubeconfig has no cluster {}", quoted(&cluster_name)))?;
    drop_if_blank(&mut cluster.certificate_authority);
    cluster.certificate_authority_data = cluster.certificate_authority_data.as_deref().and_then(unwrapped);
    let loaded = ExecAuthCluster::try_from(&cluster).map_err(|error| anyhow!("{error}"))?;
    let Cluster {
        server,
        proxy_url,
        tls_server_name,
        insecure_skip_tls_verify,
        disable_compression,
        certificate_authority: _,
        certificate_authority_data: _,
        extensions: _,
        other: _,
    } = cluster;

    let server = proxy::parse_url(server.as_deref().unwrap_or_default(), &["http", "https"]);
    let mut config = Config::new(server.context("the cluster's server must be a URL such as https://HOST:PORT")?);
    if let Some(namespace) = namespace.filter(|name| !name.is_empty()) {
        config.default_namespace = namespace;
    }
    config.proxy_url = proxy::choose(&config.cluster_url, proxy_url.as_deref(), |name| env::var(name).ok())?;
    config.tls_server_name = tls_server_name.filter(|name| !name.is_empty());
    config.accept_invalid_certs = insecure_skip_tls_verify.unwrap_or_default();
    config.disable_compression = disable_compression.unwrap_or_default();
    let roots = |pem: &[u8]| CertificateDer::pem_slice_iter(pem).flatten().map(|root| root.to_vec()).collect();
    config.root_cert = loaded.certificate_authority_data.as_deref().map(roots);
    let user = merged.auth_infos.into_iter().find(|entry| Some(&entry.name) == user.as_ref());
    config.auth_info = user.and_then(|entry| entry.auth_info).unwrap_or_default();
    let AuthInfo { client_certificate, client_key, token_file, client_certificate_data, client_key_data, .. } =
        &mut config.auth_info;
    [client_certificate, client_key, token_file].into_iter().for_each(drop_if_blank);
    *client_certificate_data = client_certificate_data.as_deref().and_then(unwrapped);
    *client_key_data = client_key_data.as_ref().and_then(|key| unwrapped(key.expose_secret())).map(Into::into);
    if let Some(exec) = config.auth_info.exec.as_mut().filter(|exec| exec.provide_cluster_info) {
        exec.cluster = Some(loaded);
    }
    if config.cluster_url.scheme_str() == Some("http") {
        // kube would send the credentials in the clear.
        let AuthInfo { impersonate, impersonate_uid, impersonate_groups, impersonate_user_extra, .. } =
            config.auth_info;
        config.auth_info = AuthInfo {
            impersonate,
            impersonate_uid,
            impersonate_groups,
            impersonate_user_extra,
            ..AuthInfo::default()
        };
    }
    Ok(config)
}

/// To kubectl an empty path is no path. kube has made it the kubeconfig's folder by now.
fn drop_if_blank(path: &mut Option<String>) {
    path.take_if(|path| path.is_empty() || path.ends_with(std::path::is_separator));
}

/// kubectl takes base64 with line breaks, and an empty string for none.
fn unwrapped(base64: &str) -> Option<String> {
    Some(base64.replace(['\r', '\n'], "")).filter(|data| !data.is_empty())
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_context_gives_the_config_that_kube_would_build() {
        let cluster = json!({
            "server": "https://api.cluster.invalid:6443",
            "certificate-authority-data":
                BASE64_STANDARD.encode("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"),
            "tls-server-name": "api",
            "insecure-skip-tls-verify": true,
            "disable-compression": true,
        });
        let exec = json!({"command": "made-up-login", "provideClusterInfo": true});
        let file = json!({
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "a", "user": "b", "namespace": "shop"}}],
            "clusters": [{"name": "a", "cluster": cluster}],
            "users": [{"name": "b", "user": {"as": "visitor", "exec": exec}}],
        });
        let file = Kubeconfig::from_yaml(&file.to_string()).unwrap();
        let (ours, mut kubes) = (select(file.clone(), "test").unwrap(), Config::try_from(file).unwrap());
        kubes.proxy_url.clone_from(&ours.proxy_url);
        assert_eq!(ours.default_namespace, "shop");
        assert_eq!(format!("{ours:#?}"), format!("{kubes:#?}"));
    }
}

//! Keeps the CA's Secret, the webhook configurations' `caBundle` and the served certificate in step. Every write
//! is conditional, so replicas need no leader.

use k8s_openapi::ByteString;
use k8s_openapi::api::admissionregistration::v1::WebhookClientConfig;
use k8s_openapi::api::core::v1::Secret;
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams, PostParams};
use serde::Deserialize;
use time::OffsetDateTime;

use super::Certificates;
use super::authority::{Authorities, Certificate, SecretData};
use crate::prelude::*;

/// `helm upgrade --force` erases `caBundle`, and calls fail until we notice.
const POLL: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(200);
const STEP_TIMEOUT: Duration = Duration::from_secs(10);
const FIELD_MANAGER: &str = "storage-gate";

pub struct Manager {
    secrets: Api<Secret>,
    secret_name: String,
    configurations: [Api<DynamicObject>; 2],
    name: String,
    lifetime: Duration,
    /// With the Secret's UID. Written back if that same Secret is emptied, as `helm upgrade --force` does.
    last_stored: Option<(Option<String>, Authorities)>,
    leaf: Option<Leaf>,
}

struct Leaf {
    certificate: Certificate,
    issuer: Certificate,
    hosts: BTreeSet<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Webhook {
    name: String,
    client_config: WebhookClientConfig,
}

struct Configuration {
    api: Api<DynamicObject>,
    resource_version: Option<String>,
    webhooks: Vec<Webhook>,
}

impl Manager {
    pub fn new(client: kube::Client, namespace: &str, name: String, lifetime: Duration) -> Self {
        let configurations = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"].map(|kind| {
            let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("admissionregistration.k8s.io", "v1", kind));
            Api::all_with(client.clone(), &resource)
        });
        let (secrets, secret_name) = (Api::namespaced(client, namespace), format!("{name}-certs"));
        Self { secrets, secret_name, configurations, name, lifetime, last_stored: None, leaf: None }
    }

    pub async fn run(mut self, certificates: Arc<Certificates>) {
        let poll = POLL.min(self.lifetime / 10);
        let (mut last_error, mut retry) = (None, RETRY);
        loop {
            let step = tokio::time::timeout(STEP_TIMEOUT, self.step(&certificates)).await;
            let error = step.context("the API server did not answer").flatten().err();
            // A conflict means that another replica wrote first, which is expected.
            let is_conflict = |error: &anyhow::Error| matches!(error.downcast_ref(), Some(kube::Error::Api(status)) if status.code == 409);
            let pause = if error.is_some() { retry.min(poll) } else { poll };
            retry = if error.is_some() { (retry * 2).min(POLL) } else { RETRY };
            let error = error.filter(|error| !is_conflict(error)).map(|error| format!("{error:#}"));
            if let Some(error) = error.as_ref().filter(|_| error != last_error) {
                tracing::warn!(error, "cannot keep the certificate up to date");
                certificates.explain_absence(error.clone());
            }
            last_error = error;
            tokio::time::sleep(pause).await;
        }
    }

    async fn step(&mut self, certificates: &Certificates) -> anyhow::Result<()> {
        // Read before the Secret, so that a patch from an older Secret always loses to one from a newer.
        let configurations = self.read_configurations().await?;
        let now = OffsetDateTime::now_utc();
        let authorities = self.update_secret(&configurations, now).await?;
        let bundle = authorities.bundle();
        for configuration in configurations.iter().filter(|configuration| !configuration.trusts(&bundle)) {
            configuration.publish(&self.name, &bundle).await?;
        }

        let hosts =
            configurations.iter().flat_map(|configuration| &configuration.webhooks).filter_map(Webhook::host).collect();
        let issuer = &authorities.current;
        let is_good = |leaf: &Leaf| {
            leaf.issuer == issuer.certificate && leaf.hosts == hosts && !leaf.certificate.is_half_spent(now)
        };
        if !self.leaf.as_ref().is_some_and(is_good) {
            let (certificate, key) = issuer.issue(Vec::from_iter(hosts.iter().cloned()), now, self.lifetime)?;
            certificates.serve(certificate.pem.as_bytes(), key.as_bytes())?;
            self.leaf = Some(Leaf { certificate, issuer: issuer.certificate.clone(), hosts });
        }
        Ok(())
    }

    async fn read_configurations(&self) -> anyhow::Result<Vec<Configuration>> {
        let mut found = Vec::new();
        for api in &self.configurations {
            let object = api.get_opt(&self.name).await.context("cannot read the webhook configurations")?;
            let Some(mut object) = object else { continue };
            let webhooks: Option<_> = serde_json::from_value(object.data["webhooks"].take())?;
            let resource_version = object.metadata.resource_version;
            found.push(Configuration { api: api.clone(), resource_version, webhooks: webhooks.unwrap_or_default() });
        }
        // The chart creates them. Stopping here also keeps us from creating the Secret again after an uninstall.
        let needed = if self.leaf.is_some() { 1 } else { self.configurations.len() };
        anyhow::ensure!(
            found.len() >= needed,
            "the webhook configurations {:?} do not exist; install the chart",
            self.name
        );
        Ok(found)
    }

    async fn update_secret(
        &mut self,
        configurations: &[Configuration],
        now: OffsetDateTime,
    ) -> anyhow::Result<Authorities> {
        let name = &self.secret_name;
        let mut secret =
            match self.secrets.get_opt(name).await.with_context(|| format!("cannot read the Secret {name}"))? {
                Some(secret) => secret,
                None => {
                    // Deleting the Secret is how users ask for a new CA. RBAC can limit an apply to one name, unlike a
                    // create.
                    let empty = Patch::Apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}));
                    let created = self.secrets.patch(name, &PatchParams::apply(FIELD_MANAGER), &empty).await;
                    created.with_context(|| format!("cannot create the Secret {name}"))?
                }
            };
        let data: SecretData = secret.data.take().into_iter().flatten().map(|(key, value)| (key, value.0)).collect();
        let stored = Authorities::read(&data)
            .with_context(|| format!("cannot use the Secret {name}; delete it to get a new CA"))?;
        let remembered =
            || self.last_stored.clone().filter(|(uid, _)| *uid == secret.metadata.uid).map(|(_, known)| known);
        let known = stored.clone().or_else(remembered).map_or_else(|| Authorities::generate(now, self.lifetime), Ok)?;
        let published = configurations.iter().all(|configuration| configuration.trusts(&known.bundle()));
        let wanted = known.advanced(now, self.lifetime, published)?;
        if stored.as_ref() != Some(&wanted) {
            secret.data = Some(wanted.write().into_iter().map(|(key, value)| (key, ByteString(value))).collect());
            let params = PostParams { field_manager: Some(FIELD_MANAGER.into()), ..PostParams::default() };
            self.secrets
                .replace(name, &params, &secret)
                .await
                .with_context(|| format!("cannot write the Secret {name}"))?;
            tracing::info!(secret = name, "stored the certificate authorities");
        }
        self.last_stored = Some((secret.metadata.uid, wanted.clone()));
        Ok(wanted)
    }
}

impl Configuration {
    fn trusts(&self, bundle: &str) -> bool {
        self.webhooks
            .iter()
            .all(|webhook| webhook.client_config.ca_bundle.as_ref().is_some_and(|own| own.0 == bundle.as_bytes()))
    }

    /// Touches nothing but `caBundle`, as some platforms rewrite the selectors and would undo our changes to them.
    async fn publish(&self, name: &str, bundle: &str) -> anyhow::Result<()> {
        let entry =
            |webhook: &Webhook| json!({"name": webhook.name, "clientConfig": {"caBundle": ByteString(bundle.into())}});
        let webhooks: Vec<_> = self.webhooks.iter().map(entry).collect();
        let patch =
            Patch::Strategic(json!({"metadata": {"resourceVersion": self.resource_version}, "webhooks": webhooks}));
        let params = PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
        self.api.patch(name, &params, &patch).await.context("cannot fill in caBundle")?;
        tracing::info!(configuration = name, "filled in caBundle");
        Ok(())
    }
}

impl Webhook {
    /// The name that the API server checks the certificate for.
    fn host(&self) -> Option<String> {
        if let Some(service) = &self.client_config.service {
            return Some(format!("{}.{}.svc", service.name, service.namespace));
        }
        let url: hyper::Uri = self.client_config.url.as_ref()?.parse().ok()?;
        Some(url.host()?.trim_matches(['[', ']']).to_owned())
    }
}

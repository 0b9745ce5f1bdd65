//! The webhook configuration of storage-gate, as a client finds it.

use kube::api::ListParams;
use serde::Deserialize;
use serde_json::Value;

use super::reader::{ReadError, Reader};
use crate::model::{Meta, Selector};

const CONFIGURATIONS: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

pub struct Installed {
    /// The name of the configuration, which can be any name.
    pub metadata: Meta,
    pub entry: Entry,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    name: String,
    pub namespace_selector: Selector,
    pub client_config: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration {
    metadata: Meta,
    webhooks: Vec<Entry>,
}

/// The validating entry of this name.
pub async fn find(reader: &Reader, name: &str) -> Result<Option<Installed>, ReadError> {
    let mut found = None;
    let each = |json: &str| {
        let Configuration { metadata, webhooks } = serde_json::from_str(json).unwrap_or_default();
        let entry = webhooks.into_iter().find(|entry| entry.name == name);
        found = found.take().or(entry.map(|entry| Installed { metadata, entry }));
    };
    reader.list_path(CONFIGURATIONS, ListParams::default(), false, each).await?;
    Ok(found)
}

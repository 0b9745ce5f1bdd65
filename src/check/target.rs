//! What we must know about the cluster before we build anything for it.

use super::build::argocd::CLUSTER_SECRETS;
use super::build::plain;
use super::options::{Mode, Options};
use crate::cluster::{Listing, ReadError, Reader, ServedKinds, runtime};
use crate::model::Version;
use crate::prelude::*;

const FAILED: &str = "cannot read the cluster";

pub struct Target {
    pub version: Version,
    /// For the objects that have no namespace. If this is `None`, they may end up in any namespace.
    pub namespace: Option<String>,
    /// Only with a live cluster, and where charts are asked for.
    pub served: Option<ServedKinds>,
    /// With `--argocd`, the stored Secrets that may describe its clusters.
    pub argocd_secrets: Option<Vec<Value>>,
    pub notes: Vec<String>,
    pub live: Option<Live>,
}

/// One connection for the whole run.
pub struct Live {
    reader: Reader,
    runtime: tokio::runtime::Runtime,
}

impl Live {
    pub fn read<T>(&self, requests: impl AsyncFnOnce(&Reader) -> anyhow::Result<T>) -> anyhow::Result<T> {
        self.runtime.block_on(requests(&self.reader)).context(FAILED)
    }
}

impl Target {
    pub fn of(options: &Options) -> anyhow::Result<Self> {
        let (is_argocd, has_stored) = (matches!(options.mode, Mode::ArgoCd(_)), !options.stored.is_empty());
        let mut target = Self {
            version: options.version.unwrap_or(Version::CURRENT),
            namespace: options.namespace.clone().or(has_stored.then(|| "default".into())),
            served: None,
            argocd_secrets: (is_argocd && has_stored).then(|| stored_secrets(options)),
            notes: Vec::new(),
            live: None,
        };
        let Some(connection) = &options.cluster else { return Ok(target) };
        let runtime = runtime()?;
        let live = Live { reader: runtime.block_on(connection.connect())?, runtime };
        live.read(async |reader| {
            target.version = options.version.unwrap_or(reader.version().await?);
            target.namespace.get_or_insert_with(|| reader.client.default_namespace().into());
            if !options.charts.is_empty() || options.pull || is_argocd {
                target.served = Some(reader.discover().await?);
            }
            if is_argocd {
                let (labels, mut secrets) = (Some(format!("{}={}", CLUSTER_SECRETS.0, CLUSTER_SECRETS.1)), Vec::new());
                let add = |json: &str| secrets.extend(serde_json::from_str::<Value>(json));
                match reader.list_json(&Listing { labels, ..Listing::all(Kind::Secret) }, add).await {
                    Err(ReadError::Forbidden(why)) => target.notes.push(format!("Not read: Argo CD's clusters. {why}")),
                    listed => target.argocd_secrets = listed.map(|_| Some(secrets))?,
                }
            }
            Ok(())
        })?;
        Ok(Self { live: Some(live), ..target })
    }
}

fn stored_secrets(options: &Options) -> Vec<Value> {
    let trees = plain::objects(&options.source, &options.stored).trees(|_, it| it.object.kind == Kind::Secret);
    BTreeMap::from_iter(trees).into_values().collect()
}

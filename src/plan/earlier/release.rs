//! The revision of a Helm release that an upgrade would start from.

use serde::Deserialize;

use crate::cluster::{Listing, ReadError, Reader, helm_record};
use crate::model::{Meta, Named};
use crate::prelude::*;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Deployed {
    pub manifest: String,
    hooks: Option<Vec<Hook>>,
    /// The values that it was given.
    pub config: Value,
    pub version: u32,
}

#[derive(Deserialize)]
struct Hook {
    manifest: String,
}

impl Deployed {
    /// Helm takes the last revision that is deployed, or else the last one.
    pub async fn read(reader: &Reader, namespace: &str, name: &str) -> anyhow::Result<Self> {
        let (mut records, mut forbidden) = (Vec::new(), None);
        for kind in [Kind::Secret, Kind::ConfigMap] {
            let listing =
                Listing { labels: Some(helm_record::SELECTOR.into()), metadata_only: true, ..Listing::all(kind) };
            let add = |json: &str| records.extend(serde_json::from_str(json).map(|it: Named| (kind, it.metadata)));
            match reader.list_json(&listing.within(namespace), add).await {
                Err(ReadError::Forbidden(reason)) => forbidden = forbidden.or(Some(reason)),
                listed => drop(listed?),
            }
        }
        let rank = |meta: &Meta| {
            (meta.label("status") == Some("deployed"), meta.label("version").and_then(|it| it.parse::<u32>().ok()))
        };
        let own = records
            .iter()
            .filter(|(_, meta)| meta.label("name") == Some(name) && meta.label("status") != Some("uninstalled"));
        let Some((kind, meta)) = own.max_by_key(|(_, meta)| rank(meta)) else {
            let near = text::near_miss(name, records.iter().filter_map(|(_, meta)| meta.label("name")));
            match forbidden {
                Some(reason) => bail!("you do not have permission to read Helm's records of the release: {reason}"),
                None => bail!(
                    "the namespace {} has no Helm release {}.{}",
                    quoted(namespace),
                    quoted(name),
                    text::did_you_mean(near)
                ),
            }
        };
        let mut found = None;
        let listing = Listing::all(*kind).within(namespace).named(&meta.name);
        reader.list_json(&listing, |json| found = helm_record::decode(*kind, json)).await?;
        found.with_context(|| format!("the record {} is not in Helm's format", quoted(&meta.name)))
    }

    /// With its hooks, as `helm template` prints them.
    pub fn manifests(&self) -> String {
        let hooks = self.hooks.iter().flatten().map(|hook| format!("\n---\n{}", hook.manifest));
        self.manifest.clone() + &hooks.collect::<String>()
    }
}

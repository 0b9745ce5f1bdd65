//! The configuration file.

use std::collections::HashMap;

use anyhow::anyhow;
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::exemptions::Allowed;
use super::policy::{Action, Policy, RuleId};
use crate::catalogue::{Catalogue, Driver, Image, KnownChart};
use crate::model::Mode;

const RECONCILERS: [&str; 6] = [
    "kustomize-controller",
    "helm-controller",
    "flux-operator",
    "argocd-controller",
    "argocd-application-controller",
    "fleetagent",
];

/// Everything that users can set, for all commands.
pub struct Config {
    pub(super) policy: Policy,
    pub catalogue: Catalogue,
    /// Field managers whose PVCs without a StorageClass are admitted if Kubernetes can give them a class later.
    pub reconcilers: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct File {
    mode: Mode,
    rules: Option<HashMap<RuleId, Action>>,
    allow_ignore_annotation: Option<Allowed>,
    reconcilers: Option<Vec<String>>,
    drivers: Option<Vec<Spanned<Driver>>>,
    makers: Option<Vec<Spanned<KnownChart>>>,
    images: Option<Vec<Spanned<Image>>>,
}

/// The user's entries for one part of the catalogue. The first that is wrong is reported with its line.
fn checked<T>(
    noun: &str,
    entries: Option<Vec<Spanned<T>>>,
    name: fn(&T) -> &String,
    validate: fn(&T) -> Result<(), String>,
) -> anyhow::Result<Vec<T>> {
    let check = |entry: Spanned<T>| match validate(&entry.value) {
        Ok(()) => Ok(entry.value),
        Err(problem) => Err(anyhow!("line {}: {noun} {:?}: {problem}", entry.referenced.line(), name(&entry.value))),
    };
    entries.into_iter().flatten().map(check).collect()
}

impl Config {
    /// An empty text gives the defaults.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let mut documents: Vec<File> = serde_saphyr::from_str_multiple(text).map_err(|error| anyhow!("{error}"))?;
        anyhow::ensure!(documents.len() <= 1, "it contains {} YAML documents; merge them into one", documents.len());
        let file = documents.pop().unwrap_or_default();
        let mut catalogue = Catalogue::with(checked("driver", file.drivers, |it| &it.name, Driver::validate)?)?;
        catalogue.charts.add(checked("maker", file.makers, |it| &it.name, KnownChart::validate)?);
        catalogue.images.add(checked("image", file.images, |it| &it.name, Image::validate)?);
        Ok(Self {
            policy: Policy {
                mode: file.mode,
                rules: file.rules.unwrap_or_default(),
                allow_ignore_annotation: file.allow_ignore_annotation.unwrap_or_default(),
            },
            catalogue,
            reconcilers: file.reconcilers.unwrap_or_else(|| RECONCILERS.map(String::from).into()),
        })
    }
}

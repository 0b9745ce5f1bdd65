//! Flux's HelmRelease. The fields that we read are the same in v2, v2beta2 and v2beta1.

use serde::Deserialize;
use serde_json::Value;

use super::{ChartSource, FluxStatus, Kind, Meta, Reference, text};
use crate::model::FieldPath;
use crate::path;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Release {
    pub metadata: Meta,
    pub spec: ReleaseSpec,
    pub status: FluxStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ReleaseSpec {
    chart: Option<ChartTemplate>,
    chart_ref: Option<Reference>,
    pub depends_on: Vec<Reference>,
    pub release_name: String,
    pub target_namespace: String,
    pub storage_namespace: String,
    pub service_account_name: String,
    pub install: HelmAction,
    upgrade: HelmAction,
    pub kube_config: Option<Value>,
    pub values_from: Vec<ValuesSource>,
    pub values: Value,
    pub suspend: bool,
    pub post_renderers: PostRenderers,
}

/// Of `spec.postRenderers`, only whether a patch may reach a StorageClass or a VolumeSnapshotClass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Value")]
pub struct PostRenderers {
    pub names_class: bool,
    /// Whether a patch is for more than one kind.
    is_broad: bool,
}

impl PostRenderers {
    pub fn may_patch_classes(self) -> bool {
        self.names_class || self.is_broad
    }
}

impl From<Value> for PostRenderers {
    fn from(renderers: Value) -> Self {
        let patches = renderers.as_array().into_iter().flatten().filter_map(|it| it["kustomize"]["patches"].as_array());
        // A target's kind is a regular expression.
        let is_one_kind = |kind: &str| !kind.is_empty() && kind.chars().all(char::is_alphanumeric);
        let mut targets = patches.flatten().filter_map(|patch| patch.get("target"));
        let text = renderers.to_string();
        let names_class = text.contains("StorageClass") || text.contains("VolumeSnapshotClass");
        Self { names_class, is_broad: targets.any(|target| !target["kind"].as_str().is_some_and(is_one_kind)) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct ChartTemplate {
    spec: ChartSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ChartSpec {
    chart: String,
    version: String,
    source_ref: Option<Reference>,
    values_files: Vec<String>,
    /// From Flux 2.10, the template may describe an OCIRepository. The URL may contain credentials, so it is never
    /// shown.
    url: Option<String>,
    r#ref: Value,
}

/// `spec.install` or `spec.upgrade`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HelmAction {
    pub create_namespace: bool,
    disable_wait: bool,
    force: bool,
    /// Text under `upgrade`, and a boolean under `install`.
    server_side_apply: Value,
    remediation: Remediation,
    strategy: Strategy,
    chart_name_change_strategy: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Remediation {
    retries: i64,
    remediate_last_failure: Option<bool>,
    strategy: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Strategy {
    name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ValuesSource {
    pub kind: String,
    pub name: String,
    values_key: String,
    pub target_path: String,
    pub optional: bool,
    pub literal: bool,
}

fn or<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    if text.is_empty() { fallback } else { text }
}

/// Helm accepts 53 characters. If the name is longer, Flux keeps 40 characters and adds 12 digits of the name's
/// SHA-256.
fn shortened(name: String) -> String {
    let Some(start) = name.get(..40).filter(|_| name.len() > 53 && !text::is_placeholder(&name)) else { return name };
    let digest = ring::digest::digest(&ring::digest::SHA256, name.as_bytes());
    digest.as_ref().iter().take(6).fold(format!("{start}-"), |short, byte| format!("{short}{byte:02x}"))
}

impl HelmAction {
    fn remediates(&self) -> bool {
        self.strategy.name != "RetryOnFailure"
    }
}

impl ValuesSource {
    pub fn object_kind(&self) -> Option<Kind> {
        [Kind::ConfigMap, Kind::Secret].into_iter().find(|kind| kind.name() == self.kind)
    }

    /// The path of the one value that it sets, if it has a `targetPath` that Helm can follow.
    pub fn target(&self) -> Option<FieldPath> {
        FieldPath::from_helm_set(&self.target_path)
    }

    pub fn key(&self) -> &str {
        or(&self.values_key, "values.yaml")
    }
}

impl Release {
    /// Where the chart comes from, and the field that says so.
    pub fn source(&self) -> Option<(FieldPath, &Reference)> {
        match (&self.spec.chart_ref, &self.spec.chart) {
            (Some(source), _) => Some((path!["spec", "chartRef"], source)),
            (None, chart) => {
                Some((path!["spec", "chart", "spec", "sourceRef"], chart.as_ref()?.spec.source_ref.as_ref()?))
            }
        }
    }

    /// The OCIRepository that `spec.chart` describes, which Flux then creates.
    pub fn own_source(&self) -> Option<ChartSource> {
        let spec = &self.spec.chart.as_ref()?.spec;
        Some(ChartSource::of_oci(spec.url.as_ref()?, &spec.r#ref))
    }

    /// The chart's name or path, as `spec.chart` has it. [`super::Chart`] also follows a `chartRef`.
    pub fn written_chart(&self) -> Option<&str> {
        self.spec.chart.as_ref().map(|chart| chart.spec.chart.as_str())
    }

    pub fn chart_version(&self) -> Option<&str> {
        self.spec.chart.as_ref().map(|chart| chart.spec.version.as_str()).filter(|version| !version.is_empty())
    }

    /// Whether files of the chart's source take the place of its defaults.
    pub fn has_values_files(&self) -> bool {
        self.spec.chart.as_ref().is_some_and(|chart| !chart.spec.values_files.is_empty())
    }

    pub fn target_namespace(&self) -> &str {
        or(&self.spec.target_namespace, &self.metadata.namespace)
    }

    pub fn storage_namespace(&self) -> &str {
        or(&self.spec.storage_namespace, &self.metadata.namespace)
    }

    /// The Helm release's name.
    pub fn release_name(&self) -> String {
        match (self.spec.release_name.as_str(), self.spec.target_namespace.as_str()) {
            ("", "") => shortened(self.metadata.name.clone()),
            ("", target) => shortened(format!("{target}-{}", self.metadata.name)),
            (name, _) => name.to_owned(),
        }
    }

    /// Whether it installs into another cluster, which we know nothing about.
    pub fn is_remote(&self) -> bool {
        self.spec.kube_config.is_some()
    }

    /// Whether its next Helm action waits for what it creates to be ready.
    pub fn waits(&self) -> bool {
        !if self.is_deployed() { &self.spec.upgrade } else { &self.spec.install }.disable_wait
    }

    pub fn is_ready(&self) -> bool {
        self.status.condition("Ready", "True").is_some()
    }

    /// Whether a revision has been deployed, so that Flux's next Helm action is an upgrade.
    pub fn is_deployed(&self) -> bool {
        self.status.history.iter().any(|revision| ["deployed", "superseded"].contains(&revision.status.as_str()))
    }

    /// Whether an upgrade replaces objects whole. Server-side apply ignores `force`.
    pub fn replaces_on_upgrade(&self) -> bool {
        let ReleaseSpec { install, upgrade, .. } = &self.spec;
        let is_server_side = match upgrade.server_side_apply.as_str() {
            Some("enabled") => true,
            Some("disabled") => false,
            // An upgrade applies as the install did, and from 2.8 on Flux installs server-side by default.
            _ => install
                .server_side_apply
                .as_bool()
                .unwrap_or_else(|| self.status.history.first().is_some_and(|newest| !newest.action.is_empty())),
        };
        upgrade.force && !is_server_side
    }

    /// Whether Flux may uninstall the release if its next Helm action fails.
    pub fn uninstalls_on_failure(&self) -> bool {
        let install = &self.spec.install;
        let on_install = install.remediation.retries != 0 || install.remediation.remediate_last_failure == Some(true);
        (on_install && install.remediates() && !self.is_deployed()) || self.uninstalls_after_failed_upgrade()
    }

    /// Without retries, Flux leaves the failed upgrade as it is, unless it is told to remediate the last failure.
    pub fn uninstalls_after_first_failed_upgrade(&self) -> bool {
        let Remediation { retries, remediate_last_failure, .. } = self.spec.upgrade.remediation;
        self.uninstalls_after_failed_upgrade() && (retries != 0 || remediate_last_failure == Some(true))
    }

    /// Whether a chart of another name is an upgrade, and not a new install.
    pub fn upgrades_to_other_chart(&self) -> bool {
        self.spec.upgrade.chart_name_change_strategy == "InPlaceUpdate"
    }

    pub fn uninstalls_after_failed_upgrade(&self) -> bool {
        self.spec.upgrade.remediation.strategy == "uninstall" && self.spec.upgrade.remediates()
    }
}

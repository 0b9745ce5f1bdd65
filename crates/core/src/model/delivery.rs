//! What brings charts and manifests to a cluster besides a HelmRelease.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Meta, Reference};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct HelmRepository {
    pub metadata: Meta,
    pub spec: RepositorySpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct RepositorySpec {
    r#type: String,
    /// It may contain credentials, so it is never shown.
    pub url: String,
}

impl HelmRepository {
    pub fn has_oci_type(&self) -> bool {
        self.spec.r#type == "oci"
    }
}

/// Flux's Kustomization.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Kustomization {
    pub metadata: Meta,
    pub spec: KustomizationSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KustomizationSpec {
    pub path: String,
    pub source_ref: Option<Reference>,
    pub depends_on: Vec<Reference>,
    pub target_namespace: String,
    health_checks: Vec<HealthCheck>,
    wait: bool,
    kube_config: Option<IgnoredAny>,
    /// These are JSON values, because a file may have variables here.
    prune: Value,
    force: Value,
    suspend: Value,
    deletion_policy: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HealthCheck {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Kustomization {
    /// A Kustomization that a repository relies on but does not contain. `flux bootstrap` and the Flux Operator create
    /// it with pruning on.
    pub fn of_bootstrap(metadata: Meta) -> Self {
        Self { metadata, spec: KustomizationSpec { prune: true.into(), ..KustomizationSpec::default() } }
    }

    /// A variable may turn out to be true.
    pub fn prunes(&self) -> bool {
        self.spec.prune == true || self.spec.prune.is_string()
    }

    pub fn forces(&self) -> bool {
        self.spec.force == true
    }

    pub fn is_suspended(&self) -> bool {
        self.spec.suspend == true
    }

    pub fn deletion_policy(&self) -> &str {
        self.spec.deletion_policy.as_str().unwrap_or("MirrorPrune")
    }

    /// The health checks that Flux runs in this cluster. With `wait`, Flux checks everything that it applied instead.
    pub fn health_checks(&self) -> &[HealthCheck] {
        if self.spec.wait || self.is_remote() { &[] } else { &self.spec.health_checks }
    }

    /// Whether it applies to another cluster, which we know nothing about.
    pub fn is_remote(&self) -> bool {
        self.spec.kube_config.is_some()
    }
}

/// The HelmChart of k3s and RKE2, or the HelmChartConfig that overrides some of its fields.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct K3sChart {
    pub metadata: Meta,
    pub spec: K3sChartSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct K3sChartSpec {
    pub repo: String,
    pub chart: String,
    pub chart_content: Option<IgnoredAny>,
    pub target_namespace: String,
    pub create_namespace: bool,
    failure_policy: String,
}

impl K3sChart {
    pub fn target_namespace(&self) -> &str {
        if self.spec.target_namespace.is_empty() { &self.metadata.namespace } else { &self.spec.target_namespace }
    }

    /// Whether its policy is to uninstall a failed release before the next try. That is the default of both kinds.
    pub fn reinstalls(&self) -> bool {
        matches!(&*self.spec.failure_policy, "" | "reinstall")
    }
}

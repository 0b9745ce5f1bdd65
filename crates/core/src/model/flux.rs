//! What HelmReleases, Kustomizations and Flux's sources have in common.

use serde::Deserialize;

use super::{Kind, ObjectRef};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    pub kind: String,
    pub name: String,
    pub namespace: String,
    /// On a dependency: replaces the test that it is ready.
    pub ready_expr: String,
}

impl Reference {
    pub fn namespace_or<'a>(&'a self, own: &'a str) -> &'a str {
        if self.namespace.is_empty() { own } else { &self.namespace }
    }

    /// The Flux source that it names, from an object in this namespace.
    pub fn source_in(&self, namespace: &str) -> Option<ObjectRef> {
        Some(ObjectRef::new(Kind::flux_source(&self.kind)?, self.namespace_or(namespace), &self.name))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FluxStatus {
    pub conditions: Vec<Condition>,
    pub observed_generation: Option<i64>,
    /// A HelmRelease's Helm revisions, the newest first.
    pub history: Vec<PastRevision>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Condition {
    pub r#type: String,
    pub status: String,
    pub reason: String,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PastRevision {
    pub name: String,
    pub status: String,
    /// Flux records it from 2.8 on, and drops it when the revision is superseded.
    pub action: String,
}

impl FluxStatus {
    pub fn condition(&self, r#type: &str, status: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.r#type == r#type && condition.status == status)
    }

    /// Whether Flux has stopped trying.
    pub fn is_stalled(&self) -> bool {
        self.condition("Stalled", "True").is_some()
    }

    /// The condition that says why it failed.
    pub fn failure(&self) -> Option<&Condition> {
        let not_ready = self.condition("Ready", "False").filter(|ready| ready.reason != "Progressing");
        // After a rollback or uninstall, Ready reports that action, and another condition still has the cause.
        let remedied = not_ready.filter(|ready| ready.reason.ends_with("Succeeded"));
        let cause = self.condition("Released", "False").or(self.condition("TestSuccess", "False"));
        remedied.and(cause).or(not_ready).or(self.condition("Stalled", "True"))
    }
}

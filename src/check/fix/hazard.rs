//! The edits that are right for the file, but could lose data once the file is applied.

use super::change::{Change, Refusal};
use crate::check::objects::Manifest;
use crate::prelude::*;

const RECLAIM_POLICY: &str = "persistentVolumeReclaimPolicy";

/// Whether the object of a manifest is in the cluster.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Stored,
    Unknown,
    New,
}

pub struct Hazards<'a, 'n> {
    kind: Kind,
    root: &'a Node<'n>,
    presence: Presence,
    /// The required fields that the object does not have, and their parents.
    missing: HashSet<FieldPath>,
}

impl<'a, 'n> Hazards<'a, 'n> {
    pub fn new(manifest: &Manifest, root: &'a Node<'n>, presence: Presence) -> Self {
        let missing = manifest.findings.iter().filter(|finding| finding.rule.has(Trait::LacksRequired));
        let missing = missing.flat_map(|it| (1..=it.path.0.len()).map(|length| FieldPath(it.path.0[..length].into())));
        Self { kind: manifest.object.kind, root, presence, missing: missing.collect() }
    }

    pub fn of(&self, finding: &Finding, change: &Change) -> Option<Refusal> {
        if self.decides_on_data(change) {
            return Some(Refusal::Decisive);
        }
        // A field that is only unknown does not count: a client that drops such fields may have applied the file.
        let cannot_be_applied = finding.rule.has(Trait::RefusedAsWritten)
            || change.destination().is_some_and(|to| self.missing.contains(to));
        match self.presence {
            _ if cannot_be_applied || !self.may_replace_data(change) => None,
            Presence::Stored => Some(Refusal::Stored),
            Presence::Unknown => Some(Refusal::MaybeStored),
            Presence::New => None,
        }
    }

    /// Whether the field says where the data is, or what deletes it. Only a person may set these fields.
    fn decides_on_data(&self, change: &Change) -> bool {
        let keys: Vec<_> = change.to.iter().flat_map(FieldPath::keys).collect();
        match (self.kind, &keys[..]) {
            (kind, ["metadata", "namespace"]) => kind.is_namespaced(),
            (Kind::PersistentVolume, ["spec", RECLAIM_POLICY]) => {
                let old = change.from.as_ref().and_then(|from| self.root.at(from)?.written());
                let new = change.value.as_ref().map_or(old, |value| value.as_str());
                !new.is_some_and(|policy| policy.eq_ignore_ascii_case("Retain"))
            }
            (Kind::HelmRelease, ["spec", "releaseName" | "targetNamespace" | "storageNamespace"])
            | (Kind::HelmRelease, ["spec", "install" | "upgrade", "remediation", ..])
            | (Kind::Kustomization, ["spec", "path" | "prune" | "targetNamespace"])
            | (Kind::StatefulSet, ["spec", "persistentVolumeClaimRetentionPolicy", ..])
            | (_, [.., "volumeMounts", "subPath" | "subPathExpr"]) => true,
            _ => false,
        }
    }

    /// Whether a stored object, or what it deploys, could be deleted when the edited file is applied over it.
    fn may_replace_data(&self, change: &Change) -> bool {
        let keys: Vec<_> = change.to.iter().chain(&change.from).take(1).flat_map(FieldPath::keys).collect();
        match (self.kind, &keys[..]) {
            (_, ["metadata", "labels"]) | (Kind::PersistentVolume, ["spec", RECLAIM_POLICY | "mountOptions"]) => false,
            (Kind::PersistentVolumeClaim | Kind::PersistentVolume | Kind::Custom, _)
            | (Kind::StatefulSet, ["spec", "volumeClaimTemplates" | "replicas", ..]) => true,
            // Edits within the values affect classes and pods. The upgrade may fail, because a class cannot be changed.
            (Kind::HelmRelease, ["spec", "values", _, ..]) => {
                self.root.text_at(&["spec", "upgrade", "remediation", "strategy"]) == "uninstall"
            }
            // Any other field, once it takes effect, may change which PVCs the chart or the build has.
            (Kind::HelmRelease | Kind::Kustomization, [.., key]) => {
                !["interval", "retryInterval", "dependsOn", "healthChecks", "wait", "createNamespace"].contains(key)
            }
            _ => keys.contains(&"volumeClaimTemplate"),
        }
    }
}

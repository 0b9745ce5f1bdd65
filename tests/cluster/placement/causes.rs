//! Which rules explain each thing that Kubernetes says of a stuck pod. A finding under another rule does not count.

use std::collections::BTreeSet;

const SHARING: &[&str] = &["volume-not-shareable", "rollout-deadlock"];
const LOCATION: &[&str] = &["no-node-for-volumes", "too-few-nodes-for-volumes", "zonal-volume-bound-early"];
const SUPPLY: &[&str] = &["no-matching-volume", "too-few-volumes", "volume-cannot-bind"];
const DRIVER: &[&str] = &["node-cannot-mount", "no-node-for-volumes"];

/// A part of what Kubernetes says, and the rules that explain it.
/// `doctor`'s own rules are not listed, as they may only quote the symptom.
const CAUSES: &[(&str, &[&str])] = &[
    ("Multi-Attach error", SHARING),
    ("Multi-Attach error", &["too-few-nodes-for-volumes"]),
    ("ReadWriteOncePod", SHARING),
    // The first pod has tied a shared volume to a place where the next pod may not run.
    ("PersistentVolume's node affinity", SHARING),
    ("PersistentVolume's node affinity", LOCATION),
    ("volume zone", LOCATION),
    ("exceed max volume count", LOCATION),
    ("enough free storage", LOCATION),
    ("didn't find available persistent volumes", LOCATION),
    ("didn't find available persistent volumes", SUPPLY),
    ("unbound immediate PersistentVolumeClaims", SUPPLY),
    ("does not contain driver", DRIVER),
    ("not found in the list of registered CSI drivers", DRIVER),
    // Only a pod that skipped the scheduler gets as far as this.
    ("no matching NodeSelectorTerms", &["no-node-for-volumes", "node-name-skips-binding"]),
    ("no topology key found", DRIVER),
    ("storageclass.storage.k8s.io", &["class-not-found"]),
    ("persistentvolumeclaim \"", &["claim-not-found"]),
    ("quota", &["exceeds-quota"]),
    ("storage usage per PersistentVolumeClaim", &["outside-limit-range"]),
    ("volumeMode", &["volume-mode-mismatch"]),
    ("second name", &["volume-listed-twice"]),
    ("PVC is not bound", &["node-name-skips-binding"]),
];

pub fn rules_for<'a>(said: impl Iterator<Item = &'a String>) -> BTreeSet<&'static str> {
    let causes = said.flat_map(|line| CAUSES.iter().filter(|(words, _)| line.contains(words)));
    causes.flat_map(|(_, rules)| *rules).copied().collect()
}

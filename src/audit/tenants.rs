//! The audit reads every namespace. A user who reads its Events and reports in one namespace must learn nothing about
//! another namespace.

use std::collections::HashSet;

use crate::doctor::{Facts, Problem};
use crate::model::{Kind, ObjectRef, Volume, VolumeSnapshotContent};

const HIDDEN: &str = "<in another namespace>";

/// The objects on which we may show the problem: its subject, and the objects that wait for it through a chain that
/// does not leave a namespace.
pub fn insiders(problem: &Problem) -> HashSet<&ObjectRef> {
    let mut insiders = HashSet::from([&problem.subject]);
    for blocked in &problem.blocked {
        let stays_inside = blocked.by.namespace.is_empty() || blocked.by.namespace == blocked.subject.namespace;
        if stays_inside && insiders.contains(&blocked.by) {
            insiders.insert(&blocked.subject);
        }
    }
    insiders
}

/// The `namespace/name` of the objects that are a tenant's own. Flux's sources and Kustomizations are shared.
pub struct PrivateNames(HashSet<String>);

impl PrivateNames {
    pub fn of(facts: &Facts) -> Self {
        let (store, mut names) = (&facts.cluster.store, HashSet::new());
        let mut add = |namespace: &str, name: &str| names.extend([format!("{namespace}/{name}")]);
        for kind in
            [Kind::PersistentVolumeClaim, Kind::VolumeSnapshot, Kind::HelmRelease].iter().chain(&Kind::WORKLOADS)
        {
            store.all(*kind).objects().iter().for_each(|object| add(&object.meta().namespace, &object.meta().name));
        }
        facts.pods.iter().for_each(|pod| add(&pod.id.namespace, &pod.id.name));
        // A PV or a snapshot content can be reserved for an object that does not exist.
        for volume in store.all(Kind::PersistentVolume).iter::<Volume>() {
            volume.spec.claim_ref.iter().for_each(|to| add(&to.namespace, &to.name));
        }
        for content in store.all(Kind::VolumeSnapshotContent).iter::<VolumeSnapshotContent>() {
            add(&content.spec.volume_snapshot_ref.namespace, &content.spec.volume_snapshot_ref.name);
        }
        Self(names)
    }

    /// The text without the private names of other namespaces, whether a rule or another program wrote them.
    pub fn hidden_from(&self, namespace: &str, text: &str) -> String {
        let is_foreign = |path: &str| {
            let mut pairs = path.split('/').zip(path.split('/').skip(1));
            pairs.any(|(of, name)| of != namespace && self.0.contains(&format!("{of}/{name}")))
        };
        let mut shown = String::new();
        for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.' | '/')) {
            let (word, end) = piece.split_at(piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len());
            shown.extend([if is_foreign(word) { HIDDEN } else { word }, end]);
        }
        shown
    }
}

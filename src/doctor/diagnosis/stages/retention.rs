//! PersistentVolumes that would be deleted with their PVC, although their class is meant to keep them.

use super::prelude::*;
use crate::model::Class;
use crate::rules::stuck::volume_not_retained;

/// Only the PVs whose PVC is in scope.
pub fn not_retained(analysis: &Analysis<'_>) -> Vec<Problem> {
    let (cluster, mut problems) = (&analysis.cx.cluster, Vec::new());
    for class in cluster.all(Kind::StorageClass).iter::<Class>() {
        let Some(says) = retain_intent(class, analysis) else { continue };
        let message = format!(
            "The class {} {says} Retain, but the PersistentVolume says Delete, so deleting its PVC deletes the data.",
            text::quoted(class.name())
        );
        let volumes = cluster.filtered(Kind::PersistentVolume, Filter::OfClass, "", class.name());
        for volume in volumes.iter::<Volume>().filter(|volume| is_deleted_with_claim(volume)) {
            let (namespace, name) = volume.spec.claim_ref.as_ref().map_or(("", ""), |to| (&to.namespace, &to.name));
            if !analysis.facts.is_in_scope(namespace) {
                continue;
            }
            let (id, claim) =
                (ObjectRef::of(Kind::PersistentVolume, &volume.metadata), cluster.claim(namespace, name).present());
            let problem = Problem::new(&volume_not_retained::RULE, Severity::Warn, &id, &message)
                .at(path!["spec", "persistentVolumeReclaimPolicy"])
                .with_evidence(claim.as_ref().map(|_| format!("Its PVC is {}.", text::qualified(namespace, name))))
                .fix(
                    "A change to the class does not affect existing PVs, so patch each PV:",
                    [Command::retain(&id.name)],
                );
            let may_exempt: Vec<_> = claim.iter().map(|claim| &claim.metadata).chain([&class.metadata]).collect();
            problems.push(analysis.apply_policy(problem, &may_exempt));
        }
    }
    problems
}

/// How the class asks for `Retain`, if it does.
fn retain_intent(class: &Class, analysis: &Analysis<'_>) -> Option<&'static str> {
    if class.reclaim_policy() == "Retain" {
        return Some("says");
    }
    let retain = Edit::set(path!["reclaimPolicy"], "Retain");
    analysis
        .findings
        .has(&ObjectRef::class(class.name()), |finding| finding.fix.edits.contains(&retain))
        .then_some("was meant to say")
}

fn is_deleted_with_claim(volume: &Volume) -> bool {
    !volume.is_static() && volume.spec.persistent_volume_reclaim_policy == "Delete"
}

//! A finding on a PersistentVolume is a prediction, which the pods of its PVC confirm or disprove.

use super::symptoms::Symptom;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{Pod, volume_named_in};

/// Drops the findings that say a PV stops pods, if the PV has pods and all of them run.
pub fn drop_refuted(out: &mut Builder<'_>) {
    let analysis = out.analysis;
    let live = || analysis.facts.pods.iter().filter(|pod| pod.is_live());
    let volumes = |pod: &Pod| Vec::from_iter(of(pod, analysis).map(|(_, volume)| volume));
    let has_findings = |volume: &ObjectRef| analysis.findings.on(volume).next().is_some();
    let mut refuted: HashSet<_> = live().flat_map(volumes).filter(has_findings).collect();
    for volume in live().filter(|pod| pod.is_waiting()).flat_map(volumes) {
        refuted.remove(&volume);
    }
    for volume in refuted {
        out.explain(&volume, |finding| matches!(finding.effect, Effect::PodUnschedulable | Effect::PodCannotStart));
    }
}

/// Each PVC of the pod that the symptom can be about, with its PV.
pub fn suspects(pod: &Pod, symptom: &Symptom<'_>, analysis: &Analysis<'_>) -> Vec<(ObjectRef, ObjectRef)> {
    let may_be_meant = |(claim, volume): &(ObjectRef, ObjectRef)| match symptom {
        Symptom::NotAttached(unattached, _) => unattached == claim,
        Symptom::AttachFailed(error) | Symptom::MountFailed(error) => {
            volume_named_in(error).is_none_or(|named| named == volume.name)
        }
        _ => true,
    };
    of(pod, analysis).filter(may_be_meant).collect()
}

fn of(pod: &Pod, analysis: &Analysis<'_>) -> impl Iterator<Item = (ObjectRef, ObjectRef)> {
    pod.claims().filter_map(|claim| {
        let volume = analysis.volume_of(&claim)?;
        Some((claim, ObjectRef::of(Kind::PersistentVolume, &volume.metadata)))
    })
}

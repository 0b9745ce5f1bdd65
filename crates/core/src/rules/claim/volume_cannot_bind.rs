use crate::rules::binding::{shortfalls, take_class_of, unfit_reservation};
use crate::rules::prelude::*;
use crate::rules::shared::released::reuse;

pub static RULE: Rule = Rule {
    id: "volume-cannot-bind",
    summary: "The PVC cannot bind to the PV in `volumeName`, or to the PV that is reserved for it",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[Trait::LacksVolume],
    explanation: "The PV is missing, belongs to another PVC, or differs in StorageClass, size, modes or \
        VolumeAttributesClass. A PVC that leaves out `storageClassName` gets the default class, so it does not match \
        a PV without a class. If a PV's `claimRef` names the PVC but the PV does not fit, the PVC gets a new, empty \
        PV. This is a warning because PVs can be edited.",
    example: Example(&[
        VOLUME,
        NFS,
        "  capacity: {storage: 10G} # bad\n  capacity: {storage: 10Gi} # good\n",
        CLAIM,
        TEN_GI,
        PINNED,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check_named), Check::Claim(check_reserved)];

const MATCH_IT: &str = "Change the PVC to match the PV.";

fn check_named(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (claim, name) = (resolved.claim, &resolved.claim.spec.volume_name);
    if name.is_empty() {
        return;
    }
    let mut warn = |reason: &str, fix: Fix| {
        let message = format!("The PersistentVolume {} cannot bind to the PVC: {reason}", text::quoted(name));
        out.warn(path!["spec", "volumeName"], message, fix).involving(ObjectRef::new(Kind::PersistentVolume, "", name));
    };
    let volume = match cx.cluster.volume(name) {
        Known::Present(volume) => volume,
        Known::Absent => {
            let hint = cx.cluster.likely_match(Kind::PersistentVolume, "", name);
            return warn(
                &format!("it does not exist.{hint}"),
                Fix::in_cluster("Create the PV, or correct volumeName."),
            );
        }
        Known::Unknown => return,
    };
    let uid = &claim.metadata.uid;
    match &volume.spec.claim_ref {
        Some(to) if cx.hides(&to.namespace, &claim.metadata) => {
            warn("it is reserved for a PVC in another namespace.", "Name another PV.".into());
        }
        Some(to) if volume.is_released() && !volume.names(claim) => {
            let reason = format!(
                "it is Released, with the data of the deleted PVC {}, which its claimRef still names.",
                text::qualified(&to.namespace, &to.name)
            );
            warn(&reason, reuse(&volume, claim));
        }
        Some(to) if !volume.names(claim) => warn(
            &format!("its claimRef reserves it for {}.", text::qualified(&to.namespace, &to.name)),
            "Name another PV, or remove that claimRef if the other PVC was deleted.".into(),
        ),
        // In a file without a UID, this may be the very PVC that the PV is bound to.
        Some(to) if !to.uid.is_empty() && to.uid != *uid && (!uid.is_empty() || volume.status.phase != "Bound") => {
            let state = if volume.is_released() { "it is Released, and " } else { "" };
            warn(
                &format!("{state}its claimRef still has the UID of an earlier PVC of this name."),
                reuse(&volume, claim),
            );
        }
        // When both sides name each other, Kubernetes checks nothing else.
        Some(_) => {}
        None => {
            let has = volume.class_name();
            if let Some(wants) = resolved.volume_class().filter(|wants| *wants != has && !cx.value(has).is_unknown()) {
                let is_default = cx.cluster.for_advice().default_class().present().as_deref() == Some(wants);
                let how = if is_default { ", the default," } else { "" };
                let (wants, has) = (text::quoted(wants), text::quoted(has));
                warn(
                    &format!("the PVC's storageClassName is {wants}{how} and the PV's is {has}."),
                    take_class_of(&volume, resolved),
                );
            }
            let reasons = shortfalls(&volume, claim);
            if !reasons.is_empty() {
                warn(&format!("{}.", reasons.join("; ")), MATCH_IT.into());
            }
        }
    }
}

/// If the PVC would stay Pending instead, other rules report the PV.
fn check_reserved(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let Some(class) = resolved.provisioning(cx).filter(|class| !class.never_provisions()) else { return };
    let Some(volume) = unfit_reservation(claim, cx) else { return };
    let instead = match matching_volume(claim, class.class.name(), cx) {
        Known::Absent => "a new, empty volume",
        _ => "another PV",
    };
    let message = format!(
        "The PersistentVolume {} is reserved for the PVC, but {}. The PVC would get {instead}.",
        text::quoted(&volume.metadata.name),
        shortfalls(&volume, claim).join("; ")
    );
    out.warn(path!["spec"], message, MATCH_IT).involving(volume_ref(&volume)).effect(Effect::Unnoticed);
}

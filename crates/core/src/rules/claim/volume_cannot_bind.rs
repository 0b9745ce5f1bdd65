use crate::rules::binding::{shortfalls, take_class_of, unfit_reservation};
use crate::rules::prelude::*;
use crate::rules::shared::released::reuse;

pub static RULE: Rule = Rule {
    id: "volume-cannot-bind",
    summary: "The volume in `volumeName`, or the one reserved for the PVC, cannot take it",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[Trait::LacksVolume],
    explanation: "The volume is missing, belongs to another PVC, or differs in class, size, modes or attributes class. A PVC \
        that leaves out `storageClassName` gets the default class and then no longer matches a class-less volume. Where a \
        volume's `claimRef` names the PVC and it does not fit, the PVC is given a new, empty one. Volumes can be edited, so \
        this is a warning.",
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

const MATCH_IT: &str = "Change the PVC to match the volume.";

fn check_named(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (claim, name) = (resolved.claim, &resolved.claim.spec.volume_name);
    if name.is_empty() {
        return;
    }
    let mut warn = |reason: &str, fix: Fix| {
        let message = format!("The PersistentVolume {} cannot take the PVC: {reason}", text::quoted(name));
        out.warn(path!["spec", "volumeName"], message, fix).involving(ObjectRef::new(Kind::PersistentVolume, "", name));
    };
    let volume = match cx.cluster.volume(name) {
        Known::Present(volume) => volume,
        Known::Absent => {
            let hint = cx.cluster.likely_match(Kind::PersistentVolume, "", name);
            return warn(
                &format!("it does not exist.{hint}"),
                Fix::in_cluster("Create the volume, or correct volumeName."),
            );
        }
        Known::Unknown => return,
    };
    let uid = &claim.metadata.uid;
    match &volume.spec.claim_ref {
        Some(to) if cx.hides(&to.namespace, &claim.metadata) => {
            warn("it is reserved for a PVC in another namespace.", "Name another volume.".into());
        }
        Some(to) if volume.is_released() && !volume.names(claim) => {
            let reason = format!(
                "it is Released, with the data of the deleted PVC {}, which its claimRef still names.",
                text::qualified(&to.namespace, &to.name)
            );
            warn(&reason, reuse(&volume, claim));
        }
        Some(to) if !volume.names(claim) => warn(
            &format!("its claimRef gives it to {}.", text::qualified(&to.namespace, &to.name)),
            "Name another volume, or remove that claimRef if the other PVC is gone.".into(),
        ),
        // In a file without a UID, this may be the very claim that the volume is bound to.
        Some(to) if !to.uid.is_empty() && to.uid != *uid && (!uid.is_empty() || volume.status.phase != "Bound") => {
            let state = if volume.is_released() { "it is Released, and " } else { "" };
            warn(
                &format!("{state}its claimRef still holds the UID of an earlier PVC of this name."),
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
                    &format!("the PVC's storageClassName is {wants}{how} and the volume's is {has}."),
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

/// Other rules name the volume where the claim then stays Pending.
fn check_reserved(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let Some(class) = resolved.provisioning(cx).filter(|class| !class.never_provisions()) else { return };
    let Some(volume) = unfit_reservation(claim, cx) else { return };
    let instead = match matching_volume(claim, class.class.name(), cx) {
        Known::Absent => "a new, empty volume",
        _ => "another volume",
    };
    let message = format!(
        "The PersistentVolume {} is reserved for the PVC, but {}. The PVC would get {instead}.",
        text::quoted(&volume.metadata.name),
        shortfalls(&volume, claim).join("; ")
    );
    out.warn(path!["spec"], message, MATCH_IT).involving(volume_ref(&volume)).effect(Effect::Unnoticed);
}

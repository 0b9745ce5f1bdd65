use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "claim-unusable",
    summary: "A pod's PVC is being deleted, or has lost its PV",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "A deleted PVC stays in `Terminating` while existing pods use it, and no new pod that uses it is \
        scheduled. You cannot undo a deletion.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        "status: {phase: Lost} # bad\n",
        DEPLOYMENT,
        RECREATE,
        POD,
        USES_DATA,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    for disk in pods.disks().filter(|disk| !disk.is_new) {
        let Some(claim) = &disk.claim else { continue };
        let (state, fix) = if claim.metadata.deletion_timestamp.is_some() {
            (
                "is being deleted",
                format!(
                    "To keep its data, first set its PV's persistentVolumeReclaimPolicy to Retain. Then stop the pods \
                     that use the PVC. Once the PVC is deleted, `{}` creates it again with the same PV.",
                    Command::ours(
                        "restore",
                        &ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata),
                        ["--create"]
                    )
                ),
            )
        } else if claim.status.phase == "Lost" {
            ("has lost its volume", "Restore the PersistentVolume under its old name, or use another PVC.".into())
        } else {
            continue;
        };
        let message = format!("No new pod can be scheduled, as {} {state}.", disk.name());
        pods.warn_of(disk, message, Fix::in_cluster(fix), out);
    }
}

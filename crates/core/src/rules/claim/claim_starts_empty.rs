use crate::rules::binding::unfit_reservation;
use crate::rules::prelude::*;
use crate::rules::shared::released;

pub static RULE: Rule = Rule {
    id: "claim-starts-empty",
    summary: "A new PVC gets an empty PV, while the data of an earlier PVC of the same name still exists",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "Kubernetes never gives a Released PV to a new PVC, so an app that is installed again starts without \
        its data. The command `restore` reserves the old PV for the PVC. If the app has already started, `restore` \
        also prints the steps to replace the empty PVC. A PVC with a data source and a pod's ephemeral volume are not \
        reported.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "\
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pvc-5d0e7c52, annotations: {pv.kubernetes.io/provisioned-by: ebs.csi.aws.com}}
status: {phase: Released} # bad
spec:
  claimRef: {namespace: shop, name: data, uid: 5d0e7c52} # bad
  claimRef: {namespace: shop, name: data} # good
  storageClassName: gp3
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-0a1b2c3d}
",
        CLAIM,
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let volumes = released::left_by_earlier(claim, cx);
    let Some(volume) = volumes.first() else { return };
    if claim.origin().is_some() || claim.is_ephemeral() || claim.metadata.namespace.is_empty() {
        return;
    }
    let Some(class) = resolved.provisioning(cx).filter(|class| !class.never_provisions()) else { return };
    // A PV that is reserved and does not fit is reported by `volume-cannot-bind`.
    if !matching_volume(claim, class.class.name(), cx).is_absent() || unfit_reservation(claim, cx).is_some() {
        return;
    }
    let lead = "To get the old data back";
    let (which, fix) = match volumes.len() {
        1 => (
            format!("The PersistentVolume {} still has", text::quoted(&volume.metadata.name)),
            Fix::run(lead, [Command::ours("restore", &volume_ref(volume), [])]),
        ),
        count => {
            let id = ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata);
            (format!("{count} Released PVs still have"), Fix::run(lead, [Command::ours("restore", &id, [])]))
        }
    };
    let marks = volumes.iter().filter_map(|volume| Some((KeepMark::in_force_on(volume)?, volume)));
    let deadlines = marks.filter_map(|(mark, volume)| match mark.state {
        KeepState::Released { since } => Some(mark.deadline(volume, since)),
        _ => None,
    });
    let until = deadlines.min().map(|deadline| format!(", until {}", text::time(deadline))).unwrap_or_default();
    let message = format!("The PVC gets a new, empty volume. {which} the data of an earlier PVC of this name{until}.");
    out.warn(path!["metadata", "name"], message, fix).involving(volume_ref(volume));
}

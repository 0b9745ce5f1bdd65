use crate::rules::placement::Backing;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-listed-twice",
    summary: "Two of a pod's volumes use the same PVC, or the same `volumeHandle`",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "Before Kubernetes 1.35, the kubelet mounts the volume under one name and keeps waiting for the other \
        name. From 1.35 the pod starts, so the rule does not report one PVC under two names. But the kubelet still \
        treats two PVs with the same driver and handle as one volume, even if their attributes differ. Both mounts \
        then show the same files.",
    example: Example(&[
        DEPLOYMENT,
        RECREATE,
        "  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
      - name: db
        image: db
        volumeMounts:
        - {name: data, mountPath: /data, subPath: data}
        - {name: logs, mountPath: /logs, subPath: logs} # bad
        - {name: data, mountPath: /logs, subPath: logs} # good
      volumes:
      - {name: data, persistentVolumeClaim: {claimName: data}}
      - {name: logs, persistentVolumeClaim: {claimName: data}} # bad
---
",
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(one_claim), Check::Pods(one_handle)];

const FIXED_IN: Version = Version { minor: 35 };

fn one_claim(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    if cx.version >= FIXED_IN || !workload.runs_pods() {
        return;
    }
    let mut seen = HashMap::new();
    for (claim, volume) in workload.named_claims().filter(|(claim, volume)| volume.is_used && !claim.is_empty()) {
        let Some(first) = seen.insert(claim, text::quoted(&volume.name)) else { continue };
        let message = format!(
            "The volumes {first} and {} both name the PVC {}. Before Kubernetes {FIXED_IN} the kubelet mounts one and \
             waits for the other, so the pod does not start.",
            text::quoted(&volume.name),
            text::quoted(claim)
        );
        out.warn(
            workload.path_of(volume),
            message,
            format!("Keep the volume {first}, and use it in all those mounts."),
        )
        .involving(ObjectRef::new(Kind::PersistentVolumeClaim, &workload.metadata.namespace, claim));
    }
}

fn one_handle(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (outcome, effect) = match cx.version >= FIXED_IN {
        true => ("shows the same files in both places", Effect::Unnoticed),
        false => ("mounts only one", RULE.effect),
    };
    for (index, group) in pods.groups.iter().enumerate() {
        let mut seen = HashMap::new();
        for disk in group.disks().filter(|disk| disk.volume.is_used) {
            let Backing::Volume(volume) = &disk.backing else { continue };
            let Some(csi) = &volume.spec.csi else { continue };
            let first = *seen.entry((&csi.driver, &csi.volume_handle)).or_insert(&volume.metadata.name);
            if *first != volume.metadata.name && (index == 0 || !disk.volume.is_listed()) {
                let message = format!(
                    "The PersistentVolumes {} and {} have the same driver and volumeHandle, so the kubelet treats them \
                     as one volume and {outcome}.",
                    text::quoted(first),
                    text::quoted(&volume.metadata.name)
                );
                let fix = "First set persistentVolumeReclaimPolicy: Retain on both. If they are one volume, use one \
                    PVC and mount it twice. If not, create a PV with a volumeHandle of its own, and a PVC for it, \
                    under new names.";
                pods.warn_of(disk, message, Fix::in_cluster(fix), out).effect(effect);
            }
        }
    }
}

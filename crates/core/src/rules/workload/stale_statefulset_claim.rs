use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "stale-statefulset-claim",
    summary: "A StatefulSet reuses a stuck PVC from before its template was fixed",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "PVCs stay when their StatefulSet is deleted, even by `helm uninstall`. A new StatefulSet finds them \
        by name and reuses them, even if its template is different.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        POD,
        "--- # bad
apiVersion: v1 # bad
kind: PersistentVolumeClaim # bad
metadata: {name: data-db-0, namespace: shop} # bad
spec: {storageClassName: gp2, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}} # bad
status: {phase: Pending} # bad
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Pods(check)];

fn check(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    for disk in pods.disks().filter(|disk| !disk.is_new && !disk.volume.is_listed()) {
        let (Some(claim), Some(template)) = (&disk.claim, pods.workload.template_of(disk.volume)) else { continue };
        let Some(field) = differing_field(claim, &template.claim).filter(|_| is_stuck(claim, cx)) else { continue };
        let message = format!(
            "The StatefulSet reuses the existing PVC {}, which cannot bind and differs from the template in {field}.",
            text::quoted(&claim.metadata.name)
        );
        let fix = "Check that the PVC is still Pending, which means that it has no data. Then delete the PVC, and then \
            its pod. The StatefulSet creates both again from the template.";
        pods.warn_of(disk, message, Fix::in_cluster(fix), out);
    }
}

fn differing_field(claim: &Claim, template: &Claim) -> Option<&'static str> {
    let fields = [
        ("storageClassName", claim.class_name() != template.class_name()),
        ("accessModes", claim.spec.access_modes != template.spec.access_modes),
        ("volumeMode", claim.volume_mode() != template.volume_mode()),
        ("selector", claim.spec.selector != template.spec.selector),
        ("size", claim.size().bytes() != template.size().bytes()),
    ];
    // If the template names no class, its PVCs get the name of the default class.
    let differing = fields.into_iter().filter(|(_, differs)| *differs).map(|(field, _)| field);
    differing.into_iter().find(|field| *field != "storageClassName" || template.class_name().is_some())
}

fn is_stuck(claim: &Arc<Claim>, cx: &Context<'_>) -> bool {
    let object = Object { kind: Kind::PersistentVolumeClaim, body: Body::Claim(Arc::clone(claim)) };
    let keeps_pending = |effect| matches!(effect, Effect::ClaimPending | Effect::NoProvisioner);
    // A Lost PVC had data, and the PV that a PVC names may have data too.
    let is_empty = !claim.is_bound() && claim.spec.volume_name.is_empty();
    is_empty && crate::rules::evaluate(&object, cx).iter().any(|finding| keeps_pending(finding.effect))
}

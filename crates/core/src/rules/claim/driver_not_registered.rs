use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "driver-not-registered",
    summary: "The PVC's CSI driver is installed, but runs on no node",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "There is a CSIDriver object, but no CSINode lists the driver. A driver that uses topology then \
        cannot provision, and no pod can mount the driver's volumes. This is not reported for a StorageClass that \
        waits for a pod, because the pod may cause a new node to start.",
    example: Example(&[
        EBS_DRIVER,
        "apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: worker}
spec: {drivers: []} # bad
spec: {drivers: [{name: ebs.csi.aws.com, nodeID: worker}]} # good
---
",
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let provisions_now = |class: &ResolvedClass<'_>| !class.class.binds_late() && !class.never_provisions();
    let Some(class) = resolved.provisioning(cx).filter(provisions_now) else { return };
    let name = class.provisioner();
    let Known::Present(driver) = cx.cluster.get::<CsiDriver>(Kind::CSIDriver, "", name) else { return };
    if !cx.cluster.filtered(Kind::CSINode, Filter::WithDriver, "", name).is_absent() {
        return;
    }
    // A stored node cannot list a driver that is still in a file.
    let could_list = |node: &Object| node.meta().uid.is_empty() || !driver.metadata.uid.is_empty();
    if cx.cluster.all(Kind::CSINode).objects().first().is_some_and(could_list)
        && matching_volume(resolved.claim, class.class.name(), cx).present().is_none()
    {
        out.warn(
            resolved.class_field(),
            format!(
                "No CSINode lists the driver {}, so the PVC may stay Pending, and no pod can mount it.",
                text::quoted(name)
            ),
            Fix::in_cluster(
                "Get the driver's node pods running: check its DaemonSet's node selector, tolerations and kubelet \
                directory.",
            ),
        )
        .involving(ObjectRef::new(Kind::CSIDriver, "", name));
    }
}

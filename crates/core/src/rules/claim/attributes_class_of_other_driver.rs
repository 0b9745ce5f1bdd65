use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "attributes-class-of-other-driver",
    summary: "The PVC's VolumeAttributesClass and StorageClass are for different drivers",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The provisioner rejects the combination, and you cannot edit `driverName` or a Pending PVC. This is \
        only a warning, because a provisioner ignores the VolumeAttributesClass if its feature gate \
        VolumeAttributesClass is off. It is not reported if the PVC would bind to a static PV.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: fast}
parameters: {iops: \"4000\"}
driverName: pd.csi.storage.gke.io # bad
driverName: ebs.csi.aws.com # good
",
        CLAIM,
        TEN_GI,
        "  volumeAttributesClassName: fast\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(name) = resolved.claim.attributes_class() else { return };
    let Some(class) = resolved.provisioning(cx).filter(ResolvedClass::has_sidecar) else { return };
    let Known::Present(attributes) = cx.cluster.get::<AttributesClass>(Kind::VolumeAttributesClass, "", name) else {
        return;
    };
    let (own, other) = (class.provisioner(), attributes.driver_name.as_str());
    if !cx.differ(own, other) {
        return;
    }
    if matching_volume(resolved.claim, class.class.name(), cx).present().is_some() {
        return;
    }
    let attributes = ObjectRef::new(Kind::VolumeAttributesClass, "", name);
    out.warn(
        path!["spec", "volumeAttributesClassName"],
        format!(
            "The {attributes} has the driverName {}, but the PVC's class is provisioned by {}. The provisioner refuses \
             that, unless it has VolumeAttributesClasses turned off and ignores the class.",
            text::quoted(other),
            text::quoted(own)
        ),
        "Name a VolumeAttributesClass of that driver, or remove volumeAttributesClassName.",
    )
    .involving(attributes);
}

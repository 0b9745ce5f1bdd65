use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-field",
    summary: "A StorageClass, PVC, pod volume or HelmRelease is missing a required field",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::LacksRequired],
    explanation: "A StorageClass needs a name and a `provisioner`. A PVC needs a name, `accessModes` and a size. A \
        pod's volume needs its `claimName` or a similar field, and a mount needs its path. A HelmRelease needs its \
        chart's name and source. This is not reported for a Kustomize patch, or for a field that a patch in the input \
        supplies.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  resources: {requests: {storage: 10Gi}}\n  accessModes: [ReadWriteOnce] # good\n",
    ]),
};

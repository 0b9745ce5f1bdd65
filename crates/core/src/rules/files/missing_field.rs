use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-field",
    summary: "A StorageClass, PVC, pod volume or HelmRelease lacks a required field",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::LacksRequired],
    explanation: "A class needs a name and a `provisioner`; a PVC needs a name, `accessModes` and a size; a pod's volume \
        needs its `claimName` or the like, and a mount its path; a HelmRelease needs its chart's name and source. Not reported for \
        a Kustomize patch, or for a field that a patch in the input supplies.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  resources: {requests: {storage: 10Gi}}\n  accessModes: [ReadWriteOnce] # good\n",
    ]),
};

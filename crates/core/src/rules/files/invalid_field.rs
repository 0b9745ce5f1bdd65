use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-field",
    summary: "A value that the API server refuses",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[
        Trait::RefusedAsWritten,
        Trait::Fixable(
            "missing or needless quotes, a word for a list, and a misspelt choice, unit, `kind` or `apiVersion`",
        ),
    ],
    explanation: "In a StorageClass, PV, PVC or PVC template: a value of the wrong type, such as an unquoted `true` or `3000` under \
        `parameters`; a word that is not among a field's choices; an invalid name, such as `storageClassName: \"-\"`; a \
        size that is not a quantity. In a workload: a quoted `replicas`, a file mode such as `755` with no leading zero, a \
        mount that names no volume, a repeated volume name or mount path, a \
        volume with two sources, a `subPath` that leaves its volume, a device that is also mounted or is no PVC. Before \
        Kubernetes 1.34 such a StatefulSet may be stored, and its pods are refused. In a HelmRelease: a wrong type, choice or \
        duration, both `chart` and `chartRef`, and `chartRef` alone in v2beta1. In all of these and in a VolumeSnapshot: a \
        typo in `apiVersion` or `kind`. A warning for an invalid label, annotation or finalizer in a StatefulSet's PVC \
        template, which is stored and then gets no PVC.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, "parameters:\n  encrypted: true # bad\n  encrypted: \"true\" # good\n"]),
};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-field",
    summary: "The API server rejects a field's value",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[
        Trait::RefusedAsWritten,
        Trait::Fixable(
            "missing or needless quotes, a single word instead of a list, and a misspelt choice, unit, `kind` or \
            `apiVersion`",
        ),
    ],
    explanation: "In a StorageClass, PV, PVC or claim template, the rule reports a value of the wrong type (such as \
        an unquoted `true` or `3000` under `parameters`), a word that is not one of the field's choices, an invalid \
        name (such as `storageClassName: \"-\"`), and a size that is not a quantity. In a workload, it reports a \
        quoted `replicas`, a file mode with no leading zero (such as `755`), a mount that names no volume, a repeated \
        volume name or mount path, a volume with two sources, a `subPath` that points outside its volume, and a \
        device that is also mounted or is not a PVC. Before Kubernetes 1.34, the API server may store such a \
        StatefulSet and then reject its pods. In a HelmRelease, the rule reports a wrong type, choice or duration, \
        `chart` together with `chartRef`, and `chartRef` alone in v2beta1. In all of these objects and in a \
        VolumeSnapshot, it reports a typo in `apiVersion` or `kind`. An invalid label, annotation or finalizer in a \
        StatefulSet's claim template is a warning. Kubernetes stores that StatefulSet, but cannot create its PVCs.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, "parameters:\n  encrypted: true # bad\n  encrypted: \"true\" # good\n"]),
};

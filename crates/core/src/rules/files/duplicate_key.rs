use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "duplicate-key",
    summary: "A StorageClass, PVC or PVC template gives one key twice",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AboutKey, Trait::SeenOnlyInText],
    explanation: "kubectl and Helm silently keep the last one. Kustomize, and so Flux, refuses the file.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, "reclaimPolicy: Retain\nreclaimPolicy: Delete # bad\n"]),
};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "duplicate-key",
    summary: "A StorageClass, PVC or claim template has the same key twice",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::AboutKey, Trait::SeenOnlyInText],
    explanation: "kubectl and Helm silently keep the last value. Kustomize rejects the file, and so does Flux, which \
        uses Kustomize.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, "reclaimPolicy: Retain\nreclaimPolicy: Delete # bad\n"]),
};

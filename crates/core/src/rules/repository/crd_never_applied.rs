use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "crd-never-applied",
    summary: "A custom resource blocks the release that would bring its CRD",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Flux tries all of a Kustomization before it applies any. If the release is in the same one, or in one that \
        waits for it, no retry helps on a cluster that lacks the CRD. An order that a retry fixes is not reported. Nor are \
        CRDs that are likely installed before Flux: those of Prometheus and the Gateway API, those of a chart that a \
        helmfile or Terraform file names, and those that a script, a Talos file or the README mentions.",
    example: Example::NONE,
};

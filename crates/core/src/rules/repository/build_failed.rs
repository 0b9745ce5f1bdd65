use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "build-failed",
    summary: "A Kustomization does not build",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "A `kustomization.yaml` lists a file that is not in the source, a patch finds no target, or a folder without \
        a `kustomization.yaml` has a YAML file that is no Kubernetes object. Flux then applies nothing of that Kustomization. \
        Without `--flux`, a listed file that is absent is a warning, as the folder may be unused or the file generated.",
    example: Example::NONE,
};

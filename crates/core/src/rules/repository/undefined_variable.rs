use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "undefined-variable",
    summary: "A `${VARIABLE}` has no value and no default",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "From Flux 2.9 the build fails, and before that the variable is empty. It is an error where the repository \
        installs such a Flux. Where variables also come from outside the repository, it takes evidence: a near miss of \
        another variable, or another Kustomization that defines it for the same file. Without `postBuild` nothing is \
        substituted, defaults included. Write `$${NAME}` to keep the text.",
    example: Example::NONE,
};

use super::impossible_dependency::is_possible;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-dependency",
    summary: "A release or Kustomization depends on one that does not exist",
    severities: Severities::Warn,
    effect: Effect::DependencyNotReady,
    traits: &[Trait::NamesMissingObject],
    explanation: "`dependsOn` can name only objects of the same kind. By default, Flux looks in the object's own \
        namespace, not in its `targetNamespace`. The dependency may be part of the same apply. So in admission, a \
        Kustomization that Flux applies is reported only if another Kustomization has nearly the missing name, or has \
        that name in another namespace.",
    example: Example(&[
        SOURCE,
        OTHER_RELEASE,
        RELEASE,
        "  dependsOn: [{name: databse}] # bad\n  dependsOn: [{name: database}] # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Dependent(check)];

fn check(dependent: &Dependent<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (kind, noun) = (dependent.kind, dependent.noun());
    for (index, on) in dependent.depends_on.iter().enumerate() {
        let namespace = on.namespace_or(&dependent.metadata.namespace);
        if !is_possible(on) || dependent.is_itself(on) || !cx.cluster.is_absent(kind, namespace, &on.name) {
            continue;
        }
        let hint = cx.cluster.likely_match(kind, namespace, &on.name);
        if !hint.is_empty() || !has_siblings_to_come(dependent, cx) {
            out.warn(
                path!["spec", "dependsOn", index],
                format!(
                    "The {noun} waits for the {kind} {}, which does not exist.{hint}",
                    text::qualified(namespace, &on.name)
                ),
                "Create it, or correct the name and namespace in dependsOn.",
            )
            .involving(dependent.target(on));
        }
    }
}

/// Flux applies a folder of Kustomizations in name order and before their sources. So an object that a Kustomization is
/// missing usually comes later in the same apply.
pub(super) fn has_siblings_to_come(dependent: &Dependent<'_>, cx: &Context<'_>) -> bool {
    cx.more_may_follow()
        && dependent.kind == Kind::Kustomization
        && dependent.metadata.label("kustomize.toolkit.fluxcd.io/name").is_some()
}

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "impossible-dependency",
    summary: "A release or Kustomization depends on itself, or on a name that no object can have",
    severities: Severities::DenyOrWarn,
    effect: Effect::DependencyNotReady,
    traits: &[Trait::AppliesToFragment],
    explanation: "Flux would wait forever. The usual mistake is `namespace/name` in the `name` field. If an object \
        lists itself with a `readyExpr`, the result is only a warning. In admission, a Kustomization always gets only \
        a warning.",
    example: Example(&[
        SOURCE,
        OTHER_RELEASE,
        RELEASE,
        "  dependsOn: [{name: shop/database}] # bad\n  dependsOn: [{namespace: shop, name: database}] # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Dependent(check)];

fn check(dependent: &Dependent<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (kind, noun) = (dependent.kind, dependent.noun());
    // A denial would stop Flux from applying the other objects that come with the Kustomization.
    let may_deny = kind == Kind::HelmRelease || !cx.more_may_follow();
    for (index, on) in dependent.depends_on.iter().enumerate() {
        let path = path!["spec", "dependsOn", index];
        if dependent.is_itself(on) {
            out.add(
                // A custom `readyExpr` can count the object as ready.
                Severity::deny_if(may_deny && on.ready_expr.is_empty()),
                path,
                format!("The {noun} lists itself in dependsOn, so it can never become ready."),
                format!("Remove the entry, or give the namespace of the {noun} that you mean."),
            )
            .involving(dependent.target(on));
        } else if !is_possible(on) {
            let fix = match on.name.split_once('/') {
                Some((namespace, name)) => {
                    format!("Write {{namespace: {}, name: {}}}", text::yaml(namespace), text::yaml(name))
                }
                None => format!("Use the {kind}'s own name and namespace: lower-case letters, digits and dashes."),
            };
            let name = text::qualified(&on.namespace, &on.name);
            out.add(
                Severity::deny_if(may_deny),
                path,
                format!("dependsOn names {name}, which is not a valid name, so the {noun} would wait forever."),
                fix,
            )
            .involving(dependent.target(on));
        }
    }
}

pub(super) fn is_possible(on: &Reference) -> bool {
    is_dns_subdomain(&on.name) && (on.namespace.is_empty() || is_dns_label(&on.namespace))
}

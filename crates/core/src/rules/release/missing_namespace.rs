use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-namespace",
    summary: "The target or storage namespace does not exist",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::NamesMissingObject],
    explanation: "An install into a missing `targetNamespace` stalls, and does not recover when the namespace is \
        created. `install.createNamespace` creates only the `targetNamespace`, never the `storageNamespace`. `check` \
        also reports the `targetNamespace` of a k3s HelmChart without `createNamespace`. A Kustomization may create \
        its own `targetNamespace`. So on a live cluster, it is reported only if another namespace has nearly the same \
        name.",
    example: Example(&[SOURCE, RELEASE, "  targetNamespace: web\n  install: {createNamespace: true} # good\n"]),
};

pub(super) const CHECKS: &[Check] =
    &[Check::Release(check), Check::AnyObject(check_k3s), Check::AnyObject(check_kustomization)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let spec = &release.spec;
    let created = |name: &str| spec.install.create_namespace && name == spec.target_namespace;
    for (field, name) in [("targetNamespace", &spec.target_namespace), ("storageNamespace", &spec.storage_namespace)] {
        if !release.is_remote() && !created(name) {
            report(field, name, (*name == spec.target_namespace).then_some("install.createNamespace"), cx, out);
        }
    }
}

fn check_k3s(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some(chart) = object.as_a::<K3sChart>().filter(|chart| !chart.spec.create_namespace) {
        report("targetNamespace", &chart.spec.target_namespace, Some("createNamespace"), cx, out);
    }
}

fn check_kustomization(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(kustomization) = object.as_a::<Kustomization>().filter(|own| !own.is_remote()) else { return };
    let name = &kustomization.spec.target_namespace;
    if let Some(hint) = absence(name, cx).filter(|hint| cx.sees_repository || !hint.is_empty()) {
        out.warn(
            path!["spec", "targetNamespace"],
            format!(
                "The namespace {} does not exist, and Flux does not create a targetNamespace.{hint}",
                text::quoted(name)
            ),
            "Correct the name, or add the Namespace to what this Kustomization or an earlier one applies.",
        )
        .involving(ObjectRef::new(Kind::Namespace, "", name));
    }
}

/// `None` unless the namespace is missing. The text suggests a likely match, and may be empty.
fn absence(name: &str, cx: &Context<'_>) -> Option<String> {
    let is_absent = !name.is_empty() && cx.cluster.namespace(name).is_absent();
    is_absent.then(|| cx.cluster.likely_match(Kind::Namespace, "", name))
}

/// `option` is the field that tells the install to create the namespace.
fn report(field: &'static str, name: &str, option: Option<&str>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(hint) = absence(name, cx) else { return };
    let lead = option.map_or("Run".into(), |option| format!("Set {option}: true, or run"));
    // The name may be a typo.
    let create = Command::create_namespace(name);
    let create = if hint.is_empty() { create } else { create.as_example() };
    out.warn(
        path!["spec", field],
        format!("The namespace {} does not exist, so the install fails.{hint}", text::quoted(name)),
        Fix::run(lead, [create]),
    )
    .involving(ObjectRef::new(Kind::Namespace, "", name));
}

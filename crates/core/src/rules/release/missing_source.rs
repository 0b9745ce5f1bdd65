use super::missing_dependency::has_siblings_to_come;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-source",
    summary: "The source of a release or Kustomization does not exist",
    severities: Severities::Warn,
    effect: Effect::SourceNotReady,
    traits: &[Trait::NamesMissingObject],
    explanation: "`sourceRef` and `chartRef` look in the object's own namespace unless they name another namespace. \
        `check` assumes that an ExternalArtifact and the source `flux-system/flux-system` are created outside the \
        input. In admission, a Kustomization that Flux applies is reported only if an existing source is a likely \
        match.",
    example: Example(&[
        "apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: app, namespace: flux-system} # bad
metadata: {name: app, namespace: shop} # good
",
        RELEASE,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Dependent(check)];

fn check(dependent: &Dependent<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((path, source)) = &dependent.source else { return };
    let Some(kind) = Kind::flux_source(&source.kind) else { return };
    let namespace = source.namespace_or(&dependent.metadata.namespace);
    let is_generated = cx.lacks_generated() && kind == Kind::ExternalArtifact;
    if is_generated || !cx.cluster.is_absent(kind, namespace, &source.name) {
        return;
    }
    let mut hint = cx.cluster.likely_match(kind, namespace, &source.name);
    let exists_as =
        |other: &Kind| !cx.cluster.for_advice().ask(&Query::key(*other, namespace, &source.name)).objects().is_empty();
    if hint.is_empty() {
        let others = [Kind::HelmRepository, Kind::OCIRepository, Kind::GitRepository];
        hint.extend(
            others.into_iter().find(exists_as).map(|other| format!(" That is the name of {}.", other.with_article())),
        );
    }
    // `flux bootstrap`, Terraform or the Flux Operator creates this source.
    let is_bootstrapped =
        cx.lacks_generated() && source.name == "flux-system" && ["", "flux-system"].contains(&namespace);
    if hint.is_empty() && (is_bootstrapped || has_siblings_to_come(dependent, cx)) {
        return;
    }
    if hint.is_empty() {
        let siblings = cx.cluster.for_advice().filtered(kind, Filter::InNamespace, namespace, "");
        let is_similar = |name: &&str| text::extends(name, &source.name) || text::extends(&source.name, name);
        hint = text::did_you_mean(siblings.names().filter(is_similar).min());
    }
    out.warn(
        path.join(path!["name"]),
        format!("The {kind} {} does not exist.{hint}", text::qualified(namespace, &source.name)),
        "Create it, or correct the reference's kind, name and namespace.",
    )
    .involving(ObjectRef::new(kind, namespace, &source.name));
}

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "duplicate-release",
    summary: "Two HelmReleases manage one Helm release",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "The two HelmReleases have the same release name and storage namespace. Each one overwrites the \
        other's upgrades, and deleting either one uninstalls the release for both. This also happens for a while when \
        you rename a HelmRelease.",
    example: Example(&[SOURCE, OTHER_RELEASE, RELEASE, "  releaseName: database # bad\n"]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (name, namespace, meta) = (release.release_name(), release.storage_namespace(), &release.metadata);
    // If the files set no namespace, the two releases may end up in different namespaces.
    if namespace.is_empty() {
        return;
    }
    let managers = cx.cluster.filtered(Kind::HelmRelease, Filter::OfHelmRelease, namespace, &name);
    let competitor = managers.iter::<Release>().find(|other| {
        (&other.metadata.name, &other.metadata.namespace) != (&meta.name, &meta.namespace)
            && other.spec.kube_config == release.spec.kube_config
            && (!release.is_remote() || other.metadata.namespace == meta.namespace)
            && other.metadata.deletion_timestamp.is_none()
    });
    if let Some(competitor) = competitor {
        let competitor = ObjectRef::of(Kind::HelmRelease, &competitor.metadata);
        out.warn(
            path!["spec", "releaseName"],
            format!(
                "The {competitor} also manages the Helm release {}, so they overwrite each other.",
                text::qualified(namespace, &name)
            ),
            "Give the new HelmRelease another releaseName before you apply it. If both are applied, suspend one and \
             then delete it. Flux uninstalls the release, with its PVCs, if you rename one or delete it without \
             suspending it.",
        )
        .involving(competitor);
    }
}

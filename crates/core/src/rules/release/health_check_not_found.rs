use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "health-check-not-found",
    summary: "A Flux Kustomization waits for an object that does not exist",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "The health check times out, and everything that depends on the Kustomization never starts. The rule \
        reports a missing workload if there is a similar workload that no other health check names. Similar means \
        nearly the same name, the same name with a prefix or suffix, or the same name and another kind. With `--flux` \
        or `--whole-cluster`, the same name in another namespace also counts, and a missing HelmRelease or \
        Kustomization is always reported. The webhook does not report this, because the workloads are created later.",
    example: Example(&[
        "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  healthChecks:
  - {apiVersion: apps/v1, kind: StatefulSet, name: db, namespace: shop} # bad
  - {apiVersion: apps/v1, kind: Deployment, name: db, namespace: shop} # good
",
        DEPLOYMENT,
        POD,
        "      volumes: [{name: data, emptyDir: {}}]\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::File, Stage::Stored], &Check::AnyObject(check))];

/// Jobs are left out, because a Job may be deleted after it has run.
const LASTING: [Kind; 3] = [Kind::Deployment, Kind::StatefulSet, Kind::DaemonSet];
const OF_FLUX: [Kind; 2] = [Kind::HelmRelease, Kind::Kustomization];
/// The limit applies to each kind in a namespace.
const MAX_SEARCHED: usize = 500;

fn check(object: &Object, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(kustomization) = object.as_a::<Kustomization>() else { return };
    let awaited = kustomization.health_checks().iter().enumerate().filter_map(|(index, check)| {
        let kind = LASTING.into_iter().chain(OF_FLUX).find(|kind| kind.name() == check.kind)?;
        let group = check.api_version.split('/').next().unwrap_or_default();
        let is_ours = ["", kind.group()].contains(&group) && !check.namespace.is_empty();
        is_ours.then(|| (index, ObjectRef::new(kind, &check.namespace, &check.name)))
    });
    let checked: HashSet<_> = awaited.clone().map(|(_, id)| id).collect();
    for (index, id) in awaited.filter(|(_, id)| cx.cluster.is_absent(id.kind, &id.namespace, &id.name)) {
        let meant = likely_meant(&id, &checked, cx);
        let is_missing = match id.kind.is_flux() {
            true => cx.sees_repository,
            false => meant.is_some() && !chart_may_make(&id, cx),
        };
        if is_missing {
            let field =
                if meant.as_ref().is_some_and(|it| it.namespace != id.namespace) { "namespace" } else { "name" };
            let hint = meant.map(|meant| format!(" Did you mean the {meant}?")).unwrap_or_default();
            out.warn(
                path!["spec", "healthChecks", index, field],
                format!("There is no {id}, so the health check times out.{hint}"),
                "Correct the entry in healthChecks, or set wait: true to check everything that the Kustomization \
                 applies.",
            )
            .involving(id);
        }
    }
}

fn likely_meant(id: &ObjectRef, checked: &HashSet<ObjectRef>, cx: &Context<'_>) -> Option<ObjectRef> {
    let is_similar = |other: &ObjectRef| match other.kind == id.kind && other.namespace == id.namespace {
        true => text::extends(&other.name, &id.name) || text::near_miss(&id.name, [&*other.name]).is_some(),
        false => other.name == id.name,
    };
    let (cluster, own) = (cx.cluster.for_advice(), [id.kind]);
    let kinds = if id.kind.is_flux() { &own[..] } else { &LASTING };
    let neighbours = kinds.iter().map(|kind| cluster.filtered(*kind, Filter::InNamespace, &id.namespace, ""));
    // In a live cluster, another namespace often has a workload of the same name.
    let elsewhere = cx.sees_repository.then(|| cluster.filtered(id.kind, Filter::Name, "", &id.name));
    let answers: Vec<_> = neighbours.chain(elsewhere).collect();
    let others = answers.iter().flat_map(|answer| answer.objects().iter().take(MAX_SEARCHED));
    others.map(Object::reference).filter(|other| is_similar(other) && !checked.contains(other)).min()
}

/// Charts start the names of their workloads with the release name, and files do not show what a chart creates.
fn chart_may_make(id: &ObjectRef, cx: &Context<'_>) -> bool {
    let mut stems = id.name.match_indices('-').map(|(dash, _)| &id.name[..dash]).chain([&*id.name]);
    let is_release =
        |name| !cx.cluster.filtered(Kind::HelmRelease, Filter::OfHelmRelease, &id.namespace, name).is_absent();
    cx.lacks_generated() && stems.any(is_release)
}

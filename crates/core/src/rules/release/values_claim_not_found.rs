use crate::rules::placement::{Users, maker};
use crate::rules::prelude::*;
use crate::rules::shared::chart_claims::{ChartClaims, is_named_after, runs_of};

pub static RULE: Rule = Rule {
    id: "values-claim-not-found",
    summary: "An `existingClaim` in the values names no PVC",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "Covers `existingClaim`, `existingClaimName`, `existingVolumeClaim`, `existingPvc` and the like. A PVC that \
        is named after a release may come from its chart, so it is reported only if a PVC that nothing uses has nearly that \
        name, or has that name in another namespace. Only `check` reports this.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        "---\n",
        SOURCE,
        RELEASE,
        "  values:\n    persistence: {existingClaim: date} # bad\n    persistence: {existingClaim: data} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Values(check)];

/// More than any release has. Each missing one is compared with all the others.
const MAX_CLAIMS: usize = 100;

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    // In a cluster, the workload that names the PVC gets the finding.
    if release.is_remote() || cx.stage != Stage::File {
        return;
    }
    let ChartClaims { existing: named, spelt_out, makes_claims } = ChartClaims::of(release);
    let namespace = release.target_namespace();
    for (path, name) in named.iter().take(MAX_CLAIMS).filter(|(_, name)| !spelt_out.contains(name)) {
        if !cx.cluster.claim(namespace, name).is_absent() || !maker(namespace, name, cx).is_absent() {
            continue;
        }
        let advice = cx.for_advice();
        let neighbours = advice.cluster.filtered(Kind::PersistentVolumeClaim, Filter::InNamespace, namespace, "");
        let meant = text::near_miss(name, neighbours.names()).filter(|meant| {
            named.iter().all(|(_, other)| other != meant) && Users::of(namespace, meant, &advice).workloads.is_empty()
        });
        if meant.is_some() || !may_come_from_chart(name, release, makes_claims, cx) || is_misplaced(name, &advice) {
            let hint = cx.cluster.likely_match(Kind::PersistentVolumeClaim, namespace, name);
            let message = format!("There is no PVC {}, so the pod cannot be scheduled.{hint}", text::quoted(name));
            out.warn(path.clone(), message, "Correct the name, or create the PVC in the release's namespace.")
                .involving(ObjectRef::new(Kind::PersistentVolumeClaim, namespace, name));
        }
    }
}

/// Whether a PVC of this name is in a namespace where no workload or release could use it.
fn is_misplaced(claim: &str, cx: &Context<'_>) -> bool {
    let elsewhere = cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::Name, "", claim);
    elsewhere.objects().iter().map(|object| &object.meta().namespace).any(|namespace| {
        let may_use = |release: &Release| {
            release.target_namespace() == namespace
                && (is_named_after(claim, release) || ChartClaims::of(release).existing.iter().any(|it| it.1 == claim))
        };
        Users::of(namespace, claim, cx).workloads.is_empty()
            && !cx.cluster.all(Kind::HelmRelease).iter::<Release>().any(may_use)
    })
}

/// Charts name their claims after the release.
fn may_come_from_chart(claim: &str, release: &Release, makes_claims: bool, cx: &Context<'_>) -> bool {
    let is_other_release = |run: String| {
        let exists =
            |namespace: &&str| !cx.cluster.ask(&Query::key(Kind::HelmRelease, namespace, &run)).objects().is_empty();
        run != release.metadata.name
            && [release.metadata.namespace.as_str(), release.target_namespace()].iter().any(exists)
    };
    (makes_claims && is_named_after(claim, release)) || runs_of(claim).into_iter().any(is_other_release)
}

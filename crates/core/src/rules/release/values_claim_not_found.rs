use crate::rules::placement::{Users, creating_set};
use crate::rules::prelude::*;
use crate::rules::shared::chart_claims::{ChartClaims, is_named_after, runs_of};

pub static RULE: Rule = Rule {
    id: "values-claim-not-found",
    summary: "An `existingClaim` in the values names a PVC that does not exist",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "The rule covers `existingClaim`, `existingClaimName`, `existingVolumeClaim`, `existingPvc` and \
        similar keys. If the missing PVC is named after a release, the chart of that release may create it. In that \
        case, the rule reports it only if an unused PVC has nearly the same name, or has the same name in another \
        namespace. Only `check` reports this.",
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

/// In a cluster, the workload that names the PVC gets the finding.
pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::File], &Check::Install(check))];

/// No real release has this many. Each missing PVC is compared with all the other PVCs.
const MAX_CLAIMS: usize = 100;

fn check(install: &Install<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if install.is_remote {
        return;
    }
    let ChartClaims { existing: named, spelt_out, makes_claims } = ChartClaims::of(&install.values.merged);
    let namespace = &install.namespace;
    for (path, name) in named.iter().take(MAX_CLAIMS).filter(|(_, name)| !spelt_out.contains(name)) {
        if !cx.cluster.claim(namespace, name).is_absent() || !creating_set(namespace, name, cx).is_absent() {
            continue;
        }
        let advice = cx.for_advice();
        let neighbours = advice.cluster.filtered(Kind::PersistentVolumeClaim, Filter::InNamespace, namespace, "");
        let meant = text::near_miss(name, neighbours.names()).filter(|meant| {
            named.iter().all(|(_, other)| other != meant) && Users::of(namespace, meant, &advice).workloads.is_empty()
        });
        if meant.is_some() || !may_come_from_chart(name, install, makes_claims, cx) || is_misplaced(name, &advice) {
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
            let names_it = || ChartClaims::of(&release.spec.values).existing.iter().any(|it| it.1 == claim);
            release.target_namespace() == namespace
                && (is_named_after(claim, &Install::of_release(release)) || names_it())
        };
        Users::of(namespace, claim, cx).workloads.is_empty()
            && !cx.cluster.all(Kind::HelmRelease).iter::<Release>().any(may_use)
    })
}

/// Charts name their PVCs after the release.
fn may_come_from_chart(claim: &str, install: &Install<'_>, makes_claims: bool, cx: &Context<'_>) -> bool {
    let is_other_release = |run: String| {
        let exists =
            |namespace: &&str| !cx.cluster.ask(&Query::key(Kind::HelmRelease, namespace, &run)).objects().is_empty();
        run != install.owner.name && [&*install.owner.namespace, &install.namespace].iter().any(exists)
    };
    (makes_claims && is_named_after(claim, install)) || runs_of(claim).into_iter().any(is_other_release)
}

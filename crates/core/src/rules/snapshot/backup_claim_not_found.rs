use crate::rules::placement::creating_set;
use crate::rules::prelude::*;
use crate::rules::shared::chart_claims::{ChartClaims, is_named_after};

pub static RULE: Rule = Rule {
    id: "backup-claim-not-found",
    summary: "A backup or a restore names a PVC that does not exist",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "The rule checks `sourcePVC` and `destinationPVC` in VolSync's resources. A chart or an operator may \
        create the PVC. So a missing PVC is reported only if another PVC has a similar name, or if the releases in \
        that namespace create no PVC. Only `check` reports this.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        "---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: nightly, namespace: shop}
spec:
  sourcePVC: date # bad
  sourcePVC: data # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::NamedClaim(check)];

fn check(id: &ObjectRef, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (namespace, name) = (id.namespace.as_str(), id.name.as_str());
    if !cx.cluster.claim(namespace, name).is_absent() || !creating_set(namespace, name, cx).is_absent() {
        return;
    }
    let cluster = cx.cluster.for_advice();
    let releases = cluster.all(Kind::HelmRelease);
    let releases = releases.iter::<Release>().filter(|release| release.target_namespace() == namespace);
    let charts: Vec<_> = releases.map(|release| (release, ChartClaims::of(&release.spec.values))).collect();
    let may_make = |(release, chart): &(&Release, ChartClaims<'_>)| {
        chart.spelt_out.contains(name) || (chart.makes_claims && is_named_after(name, &Install::of_release(release)))
    };
    // StatefulSets and operators number their PVCs.
    let is_numbered = name.rsplit('-').next().is_some_and(|last| last.parse::<u32>().is_ok());
    let neighbours = cluster.filtered(id.kind, Filter::InNamespace, namespace, "");
    let longer = || neighbours.names().filter(|other| text::extends(other, name)).min();
    let meant = text::near_miss(name, neighbours.names()).or_else(longer);
    let sees_all = !charts.is_empty() && charts.iter().all(|(_, chart)| !chart.makes_claims);
    if !is_numbered && !charts.iter().any(may_make) && (meant.is_some() || sees_all) {
        out.warn(
            path!["metadata", "name"],
            format!("There is no PVC {}, so no data is copied.{}", text::quoted(name), text::did_you_mean(meant)),
            "Name the PVC that the application uses.",
        )
        .involving(id.clone());
    }
}

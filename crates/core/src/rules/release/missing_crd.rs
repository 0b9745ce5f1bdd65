use crate::catalogue::BringsCrds;
use crate::rules::prelude::*;
use crate::rules::shared::helm_values::{each_section, switch};

pub static RULE: Rule = Rule {
    id: "missing-crd",
    summary: "The values turn on a well-known kind whose CRD is missing",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Helm fails with `no matches for kind`, or the chart silently leaves the object out. The rule covers \
        ServiceMonitor, PodMonitor, PrometheusRule, Certificate, HTTPRoute, IngressRoute, VirtualService, \
        ExternalSecret, ScaledObject and VerticalPodAutoscaler. It reports nothing for the chart that installs the \
        CRD, or while a dependency that could install the CRD is not ready yet.",
    example: Example(&[
        SOURCE,
        RELEASE,
        "  values:\n    serviceMonitor: {enabled: true} # bad\n    serviceMonitor: {enabled: false} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    if release.is_remote() {
        return;
    }
    let brings = |crd: &str| {
        let chart = cx.cluster.for_advice().chart_of(&Install::of_release(release)).name.unwrap_or_default();
        cx.catalogue.charts.brings_crds(&chart, crd.split_once('.').unwrap_or_default().1) != BringsCrds::No
    };
    let is_ordered = || {
        release.spec.depends_on.iter().any(|on| {
            let other =
                cx.cluster.get::<Release>(Kind::HelmRelease, on.namespace_or(&release.metadata.namespace), &on.name);
            !other.present().is_some_and(|other| other.is_ready())
        })
    };
    let mut seen = BTreeSet::new();
    each_section(&release.spec.values, &mut |place, section| {
        let Some(switch) = switch(section) else { return };
        let key = text::folded(place.name());
        let Some(known) = CONVENTIONS.switched_kinds.iter().find(|known| known.keys.contains(&key)) else { return };
        if seen.insert(&known.kind)
            && !brings(&known.crd)
            && cx.cluster.is_absent(Kind::CustomResourceDefinition, "", &known.crd)
            && !is_ordered()
        {
            out.warn(
                place.field(switch),
                format!(
                    "The values turn on a {}, but its CRD {} is not installed, and no dependsOn waits for it.",
                    known.kind, known.crd
                ),
                "Add the release that installs the CRD to dependsOn, or turn the setting off.",
            )
            .involving(ObjectRef::new(Kind::CustomResourceDefinition, "", &known.crd));
        }
    });
}

use std::collections::BTreeSet;

use crate::rules::prelude::*;
use crate::rules::shared::helm_values::{each_section, switch};

pub static RULE: Rule = Rule {
    id: "missing-crd",
    summary: "The values turn on a well-known kind whose CRD is missing",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Helm fails with `no matches for kind`, or the chart silently leaves the object out. Covers ServiceMonitor, \
        PodMonitor, PrometheusRule, Certificate, HTTPRoute, IngressRoute, VirtualService, ExternalSecret, ScaledObject and \
        VerticalPodAutoscaler. Not reported while a dependency that could bring the CRD is still to become ready, or for \
        the chart that brings it.",
    example: Example(&[
        SOURCE,
        RELEASE,
        "  values:\n    serviceMonitor: {enabled: true} # bad\n    serviceMonitor: {enabled: false} # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

struct WellKnown {
    kind: &'static str,
    crd: &'static str,
    /// The values keys that turn it on, without case or separators.
    keys: &'static [&'static str],
    /// Part of the name of any chart that brings the CRD.
    providers: &'static [&'static str],
}

const PROMETHEUS: &[&str] = &["kube-prometheus", "prometheus-operator", "rancher-monitoring", "kube-stack"];

#[rustfmt::skip]
const WELL_KNOWN: [WellKnown; 10] = [
    WellKnown { kind: "ServiceMonitor", crd: "servicemonitors.monitoring.coreos.com", keys: &["servicemonitor", "servicemonitors"], providers: PROMETHEUS },
    WellKnown { kind: "PodMonitor", crd: "podmonitors.monitoring.coreos.com", keys: &["podmonitor", "podmonitors"], providers: PROMETHEUS },
    WellKnown { kind: "PrometheusRule", crd: "prometheusrules.monitoring.coreos.com", keys: &["prometheusrule", "prometheusrules"], providers: PROMETHEUS },
    WellKnown { kind: "Certificate", crd: "certificates.cert-manager.io", keys: &["certmanager", "certificate"], providers: &["cert-manager"] },
    WellKnown { kind: "HTTPRoute", crd: "httproutes.gateway.networking.k8s.io", keys: &["httproute", "httproutes"], providers: &["gateway", "traefik"] },
    WellKnown { kind: "IngressRoute", crd: "ingressroutes.traefik.io", keys: &["ingressroute"], providers: &["traefik"] },
    WellKnown { kind: "VirtualService", crd: "virtualservices.networking.istio.io", keys: &["virtualservice"], providers: &["istio"] },
    WellKnown { kind: "ExternalSecret", crd: "externalsecrets.external-secrets.io", keys: &["externalsecret", "externalsecrets"], providers: &["external-secrets"] },
    WellKnown { kind: "ScaledObject", crd: "scaledobjects.keda.sh", keys: &["keda", "scaledobject"], providers: &["keda"] },
    WellKnown { kind: "VerticalPodAutoscaler", crd: "verticalpodautoscalers.autoscaling.k8s.io", keys: &["vpa", "verticalpodautoscaler"], providers: &["vpa", "vertical-pod", "goldilocks"] },
];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    if release.is_remote() {
        return;
    }
    let names = [
        release.chart_name(),
        release.source().map(|(_, source)| source.name.as_str()).filter(|_| release.chart_name().is_none()),
    ];
    let brings =
        |known: &WellKnown| names.iter().flatten().any(|name| known.providers.iter().any(|part| name.contains(part)));
    let is_ordered = || {
        release.spec.depends_on.iter().any(|on| {
            let other =
                cx.cluster.get::<Release>(Kind::HelmRelease, on.namespace_or(&release.metadata.namespace), &on.name);
            !other.present().is_some_and(|other| other.is_ready())
        })
    };
    let mut seen = BTreeSet::new();
    each_section(release, &mut |place, section| {
        let Some(switch) = switch(section) else { return };
        let key = text::folded(place.name());
        let Some(known) = WELL_KNOWN.iter().find(|known| known.keys.contains(&key.as_str())) else { return };
        if seen.insert(known.kind)
            && !brings(known)
            && cx.cluster.is_absent(Kind::CustomResourceDefinition, "", known.crd)
            && !is_ordered()
        {
            out.warn(
                place.field(switch),
                format!(
                    "The values turn on a {}, but its CRD {} is not installed, and no dependsOn waits for it.",
                    known.kind, known.crd
                ),
                "Add the release that brings the CRD to dependsOn, or turn the setting off.",
            )
            .involving(ObjectRef::new(Kind::CustomResourceDefinition, "", known.crd));
        }
    });
}

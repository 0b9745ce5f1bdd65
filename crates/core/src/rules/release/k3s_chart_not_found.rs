use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "k3s-chart-not-found",
    summary: "A k3s HelmChart's `repo` and `chart` do not go together",
    severities: Severities::Warn,
    effect: Effect::SourceNotReady,
    traits: &[],
    explanation: "k3s adds `repo` with `helm repo add`, uses the HelmChart's own name as the alias, and puts this \
        alias before `chart`. So if `repo` is set, `chart` must not contain an alias or a URL. For an OCI registry, \
        use only `chart`. Only `check` reads these objects.",
    example: Example(&["apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata: {name: app, namespace: kube-system}
spec:
  repo: https://charts.example.com
  chart: vendor/app # bad
  chart: app # good
"]),
};

pub(super) const CHECKS: &[Check] = &[Check::AnyObject(check)];

fn check(object: &Object, _: &Context<'_>, out: &mut Findings<'_>) {
    let Some(K3sChart { spec, .. }) = object.as_a() else { return };
    if spec.repo.is_empty() || spec.chart_content.is_some() {
        return;
    }
    // Either field may contain a URL with credentials, so the findings do not quote the fields.
    let (message, fix) = match spec.chart.rsplit_once('/') {
        _ if spec.repo.starts_with("oci://") => (
            "With an oci:// repo, k3s does not find the chart: Helm cannot add a registry as a repository.",
            "Remove repo, and write the whole oci://REGISTRY/PATH/NAME in chart.".into(),
        ),
        Some(_) if spec.chart.contains("://") => (
            "With repo set, k3s treats the URL in chart as a chart name, and does not find the chart.",
            "Remove repo.".into(),
        ),
        Some((_, name)) => (
            "With repo set, k3s puts its own alias before chart. This chart already has an alias, so k3s does not find \
             it.",
            Fix::new(format!("Write chart: {}", text::yaml(name)))
                .suggesting([Edit::set(path!["spec", "chart"], name)]),
        ),
        None => return,
    };
    out.warn(path!["spec", "chart"], message, fix);
}

use crate::rules::prelude::*;
use crate::rules::shared::chart_source::repository;

pub static RULE: Rule = Rule {
    id: "wrong-repository-url",
    summary: "The HelmRepository's `url` does not fit its `type`, or already ends in the chart's name",
    severities: Severities::Warn,
    effect: Effect::SourceNotReady,
    traits: &[],
    explanation: "An `oci://` URL needs `type: oci`, and `type: oci` needs an `oci://` URL. Flux appends the chart's \
        name to an `oci://` URL. An organisation or a project often has the same name as its chart. So the rule \
        reports a repeated name in only two places: below a folder with `chart` or `helm` in its name, and on Docker \
        Hub, which has no deeper level.",
    example: Example(&[
        "apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: shop}
spec:
  type: oci
  url: oci://registry.example.com/charts/app # bad
  url: oci://registry.example.com/charts # good
",
        CHART_RELEASE,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((path, repository)) = repository(release, cx) else { return };
    let (url, chart) = (&repository.spec.url, release.written_chart().unwrap_or_default());
    let (problem, fix) = match (url.strip_prefix("oci://"), repository.has_oci_type()) {
        (Some(_), false) => ("has an oci:// url without type: oci, which Flux refuses", "Set type: oci in it."),
        (None, true) if url.starts_with("http") => (
            "has type: oci and an HTTP url, which Flux refuses",
            "Begin its url with oci:// for a registry, or remove its type for a repository with an index.yaml.",
        ),
        (Some(location), true) if ends_in_chart(location, chart) && !release.is_ready() => (
            "has a url that ends in the chart's name, and Flux appends that name again",
            "Remove the chart's name from the end of its url.",
        ),
        _ => return,
    };
    let id = ObjectRef::of(Kind::HelmRepository, &repository.metadata);
    out.warn(path, format!("The {id} {problem}."), Fix::in_cluster(fix)).involving(id);
}

fn ends_in_chart(location: &str, chart: &str) -> bool {
    let steps: Vec<_> = location.trim_end_matches('/').split('/').collect();
    let [host, .., parent, last] = steps[..] else { return false };
    last == chart && (host.ends_with("docker.io") || parent.contains("chart") || parent.contains("helm"))
}

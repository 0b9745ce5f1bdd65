//! Where Flux and k3s look for a chart, and what a Kustomization waits for.

use serde_json::json;
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Object, Version};
use storage_gate::rules::{self, Context, Stage};
use storage_gate::view::Store;

use crate::{assert_verdict, object, rows, yaml};

#[track_caller]
fn assert_among(others: Vec<Object>, subject: &Object, line: &str, expected: &str) {
    let (config, mut store) = (Config::parse("").unwrap(), Store::from_iter(others));
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
    let cx = Context::new(&store, &config.catalogue, Version::CURRENT, Stage::File);
    assert_verdict(line, &rules::evaluate(subject, &cx), expected);
}

fn in_shop(kind: Kind, name: &str, spec: &str) -> Object {
    object(kind, &json!({"metadata": {"namespace": "shop", "name": name}, "spec": yaml(&format!("{{{spec}}}"))}))
}

#[test]
fn a_release_needs_a_version_and_a_url_that_flux_takes() {
    let table = "
url: 'https://example.com' | v1.2.3-rc.1+b7 |
url: 'https://example.com' | >= 1.2, <2.0.0-0 OR ~> 3.x OR 4 - 4.5 |
url: 'https://example.com' | ${VERSION} |
url: 'https://example.com' | 2024.01.5 |
url: 'https://example.com' | latest | warn invalid-chart-version \"latest\"
url: 'https://example.com' | 1.2.3.4 | warn invalid-chart-version not a SemVer
url: 'https://example.com' | ==1.2.3 | warn invalid-chart-version not a SemVer
url: 'https://example.com' | 1.2.3@sha256:0a | warn invalid-chart-version not a SemVer
url: 'oci://example.com', type: oci | 2024.01.5 | warn invalid-chart-version leading zero
url: 'oci://example.com', type: oci | 1.0.0-01a |
url: 'oci://example.com' | 1 | warn wrong-repository-url Set type: oci
url: 'https://example.com', type: oci | 1 | warn wrong-repository-url an HTTP url
url: 'oci://example.com/team/charts/app/', type: oci | 1 | warn wrong-repository-url appends
url: 'oci://registry-1.docker.io/team/app', type: oci | 1 | warn wrong-repository-url appends
url: 'oci://registry-1.docker.io/app', type: oci | 1 |
url: 'oci://example.com/team/app', type: oci | 1 |
";
    let release = |kind: Kind, version: &str| {
        let chart = format!("chart: app, version: '{version}', sourceRef: {{kind: {kind}, name: charts}}");
        in_shop(Kind::HelmRelease, "app", &format!("chart: {{spec: {{{chart}}}}}"))
    };
    for (line, cells) in rows(table) {
        let subject = release(Kind::HelmRepository, &cells[1].replace("OR", "||"));
        assert_among(vec![in_shop(Kind::HelmRepository, "charts", cells[0])], &subject, line, cells[2]);
    }
    let git = vec![in_shop(Kind::GitRepository, "charts", "")];
    assert_among(git, &release(Kind::GitRepository, "main"), "git has no versions", "");
}

#[test]
fn k3s_needs_a_plain_chart_name_and_a_namespace() {
    let table = "
chart: stable/app |
chart: 'oci://example.com/app' |
repo: 'https://example.com', chart: vendor/app | warn k3s-chart-not-found Write chart: app
repo: 'https://example.com', chart: vendor/app, chartContent: H4sI |
repo: 'https://example.com', chart: 'https://example.com/app.tgz' | warn k3s-chart-not-found Remove repo.
repo: 'oci://example.com', chart: app | warn k3s-chart-not-found whole oci://
targetNamespace: web | warn missing-namespace Set createNamespace: true
targetNamespace: web, createNamespace: true |
";
    for (line, cells) in rows(table) {
        assert_among(Vec::new(), &in_shop(Kind::K3sHelmChart, "app", cells[0]), line, cells[1]);
    }
}

#[test]
fn a_health_check_is_reported_only_with_a_likely_match() {
    let table = "
shop-web | |
web | | warn health-check-not-found Deployment \"shop/shop-web\"
shop-wbe | | warn health-check-not-found Did you mean
web | wait: true |
web | kubeConfig: {} |
mail | |
web shop-web | |
api | |
";
    for (line, cells) in rows(table) {
        let checks = cells[0].split(' ').map(|name| format!("{{kind: Deployment, namespace: shop, name: {name}}}"));
        let spec = format!("healthChecks: [{}], {}", checks.collect::<Vec<_>>().join(", "), cells[1]);
        let others = [(Kind::Deployment, "shop-web"), (Kind::Deployment, "api-cache"), (Kind::HelmRelease, "api")];
        let others = others.map(|(kind, name)| in_shop(kind, name, "")).into();
        assert_among(others, &in_shop(Kind::Kustomization, "apps", &spec), line, cells[2]);
    }
}

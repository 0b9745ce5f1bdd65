//! `check --pull`, against an HTTP repository and a real OCI registry on loopback.

use std::fs;

use super::checkout::{CLASS, Checkout, application};
use rig::{ChartRepository, Helm, LOGIN, Port, Registry, Run, assert_contains, repository, tools};

const WRONG: &str = "{server: {persistence: {size: 1GB}}, password: canary}";

fn with_wiki() -> ChartRepository {
    let server = ChartRepository::start();
    server.add(&repository("tests/fixtures/charts/wiki"), "1.0.0");
    server
}

/// The values are on line 12.
fn release(name: &str, url: &str, version: &str, values: &str) -> String {
    format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {{name: {name}, namespace: shop}}\n\
        spec: {{url: '{url}'}}\n---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n\
        metadata: {{name: {name}, namespace: shop}}\nspec:\n  chart:\n    \
        spec: {{chart: wiki, version: '{version}', sourceRef: {{kind: HelmRepository, name: {name}}}}}\n  values: {values}\n"
    )
}

fn cached_bytes(ops: &Checkout) -> Vec<u8> {
    let files = walkdir::WalkDir::new(ops.home.path(".cache")).into_iter().flatten().filter(|it| it.path().is_file());
    files.flat_map(|it| [it.path().as_os_str().as_encoded_bytes(), &fs::read(it.path()).unwrap()].concat()).collect()
}

#[test]
fn every_kind_of_install_is_pulled_only_when_asked_and_only_once() {
    let (ops, server) = (Checkout::new(), with_wiki());
    let url = &server.url;
    ops.write("flux/wiki.yaml", &release("wiki", url, "1.0.0", WRONG));
    let source = format!(
        "source:\n  {{repoURL: '{url}', chart: wiki, targetRevision: 1.0.0,\n   helm: {{valuesObject: {WRONG}}}}}"
    );
    ops.write("argo/wiki.yaml", &application("wiki", &source));
    ops.write(
        "kustomize/kustomization.yaml",
        &format!("helmCharts:\n  - {{name: wiki, repo: '{url}', version: 1.0.0, valuesFile: v.yaml}}\n"),
    );
    ops.write("kustomize/v.yaml", WRONG);
    let k3s = format!("spec:\n  repo: {url}\n  chart: wiki\n  version: 1.0.0\n  valuesContent: |\n    {WRONG}\n");
    ops.write(
        "k3s/wiki.yaml",
        &format!("apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {{name: wiki, namespace: shop}}\n{k3s}"),
    );
    let needs = format!("dependencies: [{{name: wiki, version: ^1, repository: '{url}'}}]\n");
    ops.write("site/Chart.yaml", &format!("apiVersion: v2\nname: site\nversion: 1.0.0\n{needs}"));
    ops.write("site/Chart.lock", &needs.replace("^1", "1.0.0")).write("site/values.yaml", &format!("wiki: {WRONG}"));
    let ways = [
        ("flux", "flux/wiki.yaml:12"),
        ("--flux flux", "flux/wiki.yaml:12"),
        ("argo", "argo/wiki.yaml:8"),
        ("--argocd argo", "argo/wiki.yaml:8"),
        ("-k kustomize", "kustomize/v.yaml:1"),
        ("k3s", "k3s/wiki.yaml:9"),
        ("--chart site", "site/values.yaml:1"),
    ];
    for (flags, _) in ways {
        assert_eq!(ops.check(flags).notes(&["--pull"]).rules(), [""; 0], "{flags}");
    }
    assert_eq!(server.take_requests(), [""; 0]);

    for (index, (flags, place)) in ways.into_iter().enumerate() {
        let checked = ops.check(&format!("{flags} --pull"));
        checked.finds_at(&format!("invalid-field {place}"), "1GB");
        assert_eq!(checked.output.stderr.contains("Pulling the chart \"wiki\" 1.0.0"), index == 0);
        assert!(!checked.output.text().contains("canary"));
    }
    assert_eq!(server.take_requests(), ["/index.yaml", "/wiki-1.0.0.tgz"]);
    assert!(!String::from_utf8_lossy(&cached_bytes(&ops)).contains("canary"));
    assert!(!fs::exists(ops.path("site/charts")).unwrap() && !fs::exists(ops.path("kustomize/charts")).unwrap());
}

#[test]
fn a_range_is_asked_for_again_and_one_index_serves_all_charts() {
    let (ops, server) = (Checkout::with(Helm::V4), with_wiki());
    ops.write("apps/a.yaml", &release("a", &server.url, "1.x", "{}"))
        .write("apps/b.yaml", &release("b", &server.url, "1.0.0", "{}"));
    ops.check("apps --pull").is_clean();
    assert_eq!(server.take_requests().iter().filter(|path| *path == "/index.yaml").count(), 1);
    ops.write(
        "charts/wiki/values.yaml",
        &fs::read_to_string(ops.path("charts/wiki/values.yaml")).unwrap().replace("8Gi", "8GB"),
    );
    server.add(&ops.path("charts/wiki"), "1.1.0");
    ops.check("apps --pull").finds_at("invalid-field apps/a.yaml:12", "8GB");
    assert_eq!(server.take_requests(), ["/index.yaml", "/wiki-1.1.0.tgz"]);
}

#[test]
fn a_chart_that_cannot_be_had_is_named_and_the_rest_goes_on() {
    let (server, closed) = (with_wiki(), Port::reserve());
    let with_password =
        |password: &str| format!("{}/private", server.url.replace("//", &format!("//robot:{password}@")));
    for helm in [Helm::V3_9, Helm::V3_19, Helm::V4] {
        let ops = Checkout::with(helm);
        let cases = [
            (server.url.clone(), "2.0.0", "its repository does not have it"),
            (format!("{}/absent", server.url), "2.0.1", "its repository has no index.yaml"),
            (format!("http://{closed}"), "2.0.2", "its server cannot be reached"),
            (with_password("canary"), "2.0.3", "its server requires a login"),
            ("s3://bucket/charts".into(), "2.0.4", "only HTTP and OCI repositories are supported"),
            (server.url.clone(), "${VERSION}", "its address has a variable"),
        ];
        for (index, (url, version, _)) in cases.iter().enumerate() {
            ops.write(&format!("apps/{index}.yaml"), &release(&format!("r{index}"), url, version, "{}"));
        }
        let checked = ops
            .write("apps/wiki.yaml", &release("wiki", &with_password(LOGIN[1]), "1.0.0", WRONG))
            .check("apps --pull");
        checked.finds_at("invalid-field apps/wiki.yaml:12", "1GB");
        for (_, version, cause) in cases {
            checked.notes(&[&format!("Not checked against the chart \"wiki\" {version}: cannot pull it, as {cause}")]);
        }
        assert!(
            !checked.output.text().contains("canary")
                && !String::from_utf8_lossy(&cached_bytes(&ops)).contains("canary")
        );
    }
}

#[test]
fn the_users_logins_are_used() {
    let (server, registry) = (with_wiki(), Registry::start());
    registry.push(&server.folder.path("wiki-1.0.0.tgz"));
    let (private, oci) = (format!("{}/private", server.url), registry.url());
    for helm in [Helm::V3_9, Helm::V3_19, Helm::V4] {
        let ops = Checkout::with(helm);
        ops.write("apps/http.yaml", &release("http", &private, "1.0.0", WRONG));
        let by_reference =
            release("oci", &format!("{oci}/wiki"), "", WRONG).replace("'}\n---", "', ref: {tag: 1.0.0}}\n---");
        let chart = by_reference.lines().find(|line| line.contains("sourceRef")).unwrap();
        let by_reference =
            by_reference.replace(chart, "    {kind: OCIRepository, name: oci}").replace("  chart:", "  chartRef:");
        ops.write("apps/oci.yaml", &by_reference.replace("HelmRepository", "OCIRepository"));
        let source = format!("repoURL: '{}', chart: wiki, targetRevision: 1.0.0", oci.trim_start_matches("oci://"));
        ops.write(
            "apps/argo.yaml",
            &application("argo", &format!("source: {{{source}, helm: {{valuesObject: {WRONG}}}}}")),
        );
        let anonymous = ops.check("apps --pull");
        assert_eq!(
            anonymous.is_clean().stderr.matches("its server requires a login").count(),
            1,
            "{}",
            anonymous.output.stderr
        );
        assert_eq!(anonymous.output.stderr.matches("Not checked against").count(), 1, "{}", anonymous.output.stderr);

        registry.log_in(&ops.home);
        let add = ["repo", "add", "team", &private, "--username", LOGIN[0], "--password", LOGIN[1]];
        ops.home.command(tools::helm(helm)).args(add).run().succeeds();
        let places = ["argo.yaml:6", "http.yaml:12", "oci.yaml:12"].map(|place| format!("invalid-field apps/{place}"));
        let checked = ops.check("apps --pull");
        assert_eq!(checked.places(), places, "{helm:?}: {}", checked.output.stderr);
        let (requests, _) = (registry.requests(), server.take_requests());
        assert_eq!(ops.check("apps --pull").places(), places);
        assert_eq!((registry.requests(), server.take_requests().len()), (requests, 0));
    }
}

#[test]
fn a_rendering_replaces_our_guess_at_the_chart() {
    let (ops, server) = (Checkout::new(), with_wiki());
    // With existingClaim, the chart no longer creates the PVC of that name.
    let values = "{server: {persistence: {existingClaim: wiki-pages}}, legacy: {color: blue}}";
    let own_claim = "{server: {persistence: {existingClaim: wiki-pages}}, cache: {persistence: {enabled: true}}}";
    ops.write("apps/class.yaml", CLASS).write("apps/wiki.yaml", &release("wiki", &server.url, "1.0.0", own_claim));
    ops.check("apps --whole-cluster").is_clean();
    ops.check("apps --whole-cluster --pull")
        .finds_at("claim-not-found apps/wiki.yaml:12", "There is no PVC \"wiki-pages\"");

    // Most releases have values that their chart has dropped. Only those about storage are worth a warning.
    ops.write("apps/wiki.yaml", &release("wiki", &server.url, "1.0.0", values));
    assert_contains(
        &ops.check("apps --pull").is_clean().stderr,
        &["Not reported: 1 release with values that the chart does not read"],
    );
    ops.check("apps --chart charts/wiki").finds_at("chart-unknown-value apps/wiki.yaml:12", "no value legacy");
    ops.write("apps/wiki.yaml", &release("wiki", &server.url, "1.0.0", &values.replace("legacy", "legacyVolumes")));
    ops.check("apps --pull").finds_at("chart-unknown-value apps/wiki.yaml:12", "no value legacy");
}

#[test]
fn a_chart_in_another_git_repository_comes_from_its_checkout() {
    let (ops, other) = (Checkout::new(), Checkout::new());
    fs::remove_dir_all(ops.path("charts")).unwrap();
    let in_git = release("wiki", "https://git.example/charts", "", WRONG).replace("HelmRepository", "GitRepository");
    ops.write("cluster/wiki.yaml", &in_git.replace("chart: wiki", "chart: charts/wiki"));
    assert_contains(
        &ops.check("--flux cluster --pull").is_clean().stderr,
        &["1 release whose chart source is not in the input"],
    );
    let checked = ops.check(&format!("--flux cluster --source shop/wiki={}", other.path("")));
    assert!(!checked.finds_at("invalid-field cluster/wiki.yaml:12", "1GB").output.stderr.contains("--source"));
}

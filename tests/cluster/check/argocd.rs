//! `check --argocd` on Applications. No Argo CD runs here: its rules are taken from its source.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::checkout::{CLASS, Checkout, application, claim};
use rig::{Run, assert_contains};

/// A cluster that creates its own class, so that any other class counts as missing.
pub fn with_storage() -> Checkout {
    let ops = Checkout::new();
    ops.write("apps/storage.yaml", &application("storage", "source: {repoURL: \"HERE\", path: storage}"));
    ops.write("storage/class.yaml", CLASS);
    ops
}

#[test]
fn a_directory_is_read_as_argo_cd_reads_it() {
    let ops = with_storage();
    ops.write("shop/claim.yaml", &claim("data", "fast")).write("shop/old/claim.yaml", &claim("old", "slow"));
    ops.write("shop/skipped.yaml", &format!("# +argocd:skip-file-rendering\n{}", claim("skipped", "other")));
    let check = |options: &str| {
        let source = format!("source: {{repoURL: \"HERE\", path: shop, directory: {options}}}");
        ops.write("apps/shop.yaml", &application("shop", &source)).check("--argocd apps")
    };
    let top = check("{}");
    assert_eq!(top.finds_at("class-not-found shop/claim.yaml:6", "\"fast\"").findings[0]["namespace"], "shop");
    assert_eq!(check("{recurse: true}").findings.len(), 2);
    check("{recurse: true, include: \"{old/*,none}\"}").finds_at("class-not-found shop/old/claim.yaml:6", "\"slow\"");
    check("{recurse: true, exclude: \"*claim.yaml\"}").is_clean();
    assert_contains(
        &ops.check("apps").output.stderr,
        &["To check what Argo CD deploys, run: storage-gate check --argocd apps"],
    );
}

#[test]
fn a_charts_values_come_in_argo_cds_order() {
    let ops = with_storage();
    let class = |name: &str| format!("server:\n  persistence:\n    storageClass: {name}\n");
    ops.write("charts/wiki/values-prod.yaml", &class("first")).write("env/wiki.yaml", &class("second"));
    let mut source =
        "source:\n  repoURL: HERE\n  path: charts/wiki\n  helm:\n    ignoreMissingValueFiles: true".to_owned();
    for (more, place, name) in [
        ("\n    valueFiles:\n      - values-prod.yaml\n      - absent.yaml", "charts/wiki/values-prod.yaml:3", "first"),
        ("\n      - /env/$ARGOCD_APP_NAME.yaml", "env/wiki.yaml:3", "second"),
        ("\n    values: |\n      server:\n        persistence: {storageClass: third}", "apps/wiki.yaml:17", "third"),
        (
            "\n    valuesObject:\n      server:\n        persistence: {storageClass: fourth}",
            "apps/wiki.yaml:20",
            "fourth",
        ),
        (
            "\n    parameters:\n      - name: server.persistence.storageClass\n        value: fifth",
            "apps/wiki.yaml:23",
            "fifth",
        ),
    ] {
        source += more;
        ops.write("apps/wiki.yaml", &application("wiki", &source));
        ops.check("--argocd apps").finds_at(&format!("values-class-not-found {place}"), name);
    }
}

#[test]
fn a_second_source_lends_its_values_and_another_repository_needs_a_checkout() {
    let ops = with_storage();
    let sources = "sources:\n  - {repoURL: \"https://robot:canary@git.example/other/charts\", path: wiki, \
        helm: {valueFiles: [$ops/env/wiki.yaml]}}\n  - {repoURL: \"HERE\", ref: ops}";
    ops.write("apps/wiki.yaml", &application("wiki", sources))
        .write("env/wiki.yaml", "server:\n  persistence: {size: 1GB}\n");
    let alone = ops.check("--argocd apps");
    assert_contains(
        &alone.is_clean().stderr,
        &["Not built: the Application \"wiki\", as \"git.example/other/charts\" is not this"],
    );
    assert!(!alone.output.text().contains("canary"));
    ops.check("--argocd apps --source git@git.example:other/charts.git=charts")
        .finds_at("invalid-field env/wiki.yaml:2", "1GB");
}

#[test]
fn kustomize_gets_the_applications_settings() {
    let ops = with_storage();
    ops.write("shop/kustomization.yaml", "resources: [claim.yaml]\n").write("shop/claim.yaml", &claim("data", "fast"));
    let check = |options: &str| {
        let source = format!("source: {{repoURL: \"HERE\", path: shop, kustomize: {options}}}");
        ops.write("apps/shop.yaml", &application("shop", &source)).check("--argocd apps")
    };
    assert_eq!(
        check("{namePrefix: a-}").finds_at("class-not-found shop/claim.yaml:6", "fast").findings[0]["name"],
        "a-data"
    );
    let patch = "- {op: replace, path: /spec/storageClassName, value: gp3}";
    check(&format!("{{patches: [{{target: {{kind: PersistentVolumeClaim}}, patch: \"{patch}\"}}]}}")).is_clean();
}

#[test]
fn what_argo_cd_cannot_build_is_an_error_at_its_line() {
    let ops = with_storage();
    ops.write("shop/kustomization.yaml", "resources:\n  - claim.yaml\n").write("env/broken.yaml", "a: canary\nb: [\n");
    let check = |source: &str| ops.write("apps/shop.yaml", &application("shop", source)).check("--argocd apps");
    let chart =
        |file: &str| format!("source:\n  repoURL: HERE\n  path: charts/wiki\n  helm:\n    valueFiles: [{file}]");
    for (source, place, words) in [
        ("source:\n  repoURL: HERE\n  path: shopp", "missing-path apps/shop.yaml:8", "Did you mean \"shop\"?"),
        ("source:\n  repoURL: HERE\n  path: ../..", "missing-path apps/shop.yaml:8", "There is no folder"),
        (
            "source: {repoURL: \"HERE\", path: shop}",
            "build-failed shop/kustomization.yaml:2",
            "\"claim.yaml\" is not in the source",
        ),
        (&chart("values-prod.yaml"), "build-failed apps/shop.yaml:10", "no values file \"values-prod.yaml\""),
        (
            &chart("").replace("valueFiles: []", "values: 'a: ['"),
            "build-failed apps/shop.yaml:10",
            "line 1 of its values",
        ),
        (&chart("/env/broken.yaml"), "build-failed apps/shop.yaml:10", "env/broken.yaml:2"),
    ] {
        assert_eq!(check(source).finds_at(place, words).output.code, Some(1));
    }
    // The folder may be there at that tag.
    let pinned = check("source: {repoURL: \"HERE\", path: shopp, targetRevision: v1.2.0}");
    assert_contains(&pinned.is_clean().stderr, &["Not built: the Application \"shop\"", "at another revision"]);
}

#[test]
fn nothing_is_run_from_the_repository_or_read_outside_it() {
    let ops = with_storage();
    let outside = ops.home.write("outside/values.yaml", "server: {persistence: {size: 1GB}}\n");
    ops.home.write("outside/claim.yaml", claim("canary", "fast"));
    symlink(ops.home.path("outside"), ops.path("linked")).unwrap();
    symlink(&outside, ops.path("storage/linked.yaml")).unwrap();
    ops.write("tool/run.sh", &format!("touch {}", ops.home.path("ran"))).write("jsonnet/main.jsonnet", "{}");
    let files = "[../../../outside/values.yaml, /linked/values.yaml, /storage/linked.yaml]";
    let chart = format!("path: charts/wiki, helm: {{valueFiles: {files}, ignoreMissingValueFiles: true}}");
    for (name, source) in
        [("tool", "path: tool, plugin: {name: made-up}"), ("jsonnet", "path: jsonnet"), ("wiki", &chart)]
    {
        ops.write(
            &format!("apps/{name}.yaml"),
            &application(name, &format!("source: {{repoURL: \"HERE\", {source}}}")),
        );
    }
    let notes = ops.check("--argocd apps").is_clean().stderr.clone();
    assert_eq!(
        notes.matches("Not built: the Application \"tool\", as its source needs the plugin \"made-up\"").count(),
        1
    );
    assert_contains(&notes, &["the Jsonnet file \"main.jsonnet\""]);
    assert!(!Path::new(&ops.home.path("ran")).exists());
    ops.write("apps/tool.yaml", &application("tool", "source: {repoURL: \"HERE\", path: linked}"));
    ops.check("--argocd apps").finds_at("missing-path apps/tool.yaml:6", "There is no folder \"linked\"");
}

#[test]
fn a_plugins_kustomization_gives_only_warnings() {
    let ops = with_storage();
    ops.write("shop/kustomization.yaml", "resources: [claim.yaml]\n");
    ops.write("shop/claim.yaml", &claim("data", "gp3").replace("1Gi", "1GB"));
    ops.write(
        "apps/shop.yaml",
        &application("shop", "source: {repoURL: \"HERE\", path: shop, plugin: {name: made-up}}"),
    );
    let checked = ops.check("--argocd apps");
    checked
        .finds_at("invalid-field shop/claim.yaml:8", "1GB")
        .notes(&["in place of the plugin \"made-up\", which is never run"]);
    assert_eq!(checked.output.code, Some(0));
}

#[test]
fn a_chart_of_applications_is_followed_for_each_clusters_values() {
    let ops = Checkout::new();
    let source = "source:\n  repoURL: HERE\n  path: charts/wiki\n  helm:\n    valuesObject:\n      \
        server:\n        persistence:\n          size: {{ .Values.size }}";
    ops.write("root/Chart.yaml", "apiVersion: v2\nname: root\nversion: 1.0.0\n");
    ops.write("root/templates/wiki.yaml", &application("wiki", source));
    ops.write("root/values-prod.yaml", "size: 9GB\n").write("root/values-test.yaml", "size: 1Gi\n");
    ops.check("--argocd .")
        .finds_at("invalid-field root/values-prod.yaml:1", "9GB")
        .notes(&["\"values-prod.yaml\", \"values-test.yaml\""]);
    ops.check("--argocd root -f root/values-test.yaml").is_clean();

    // Once an Application names the chart, only its values count. It may manage itself.
    let root = "source: {repoURL: \"HERE\", path: root, helm: {valueFiles: [values-test.yaml]}}";
    ops.write("bootstrap/root.yaml", &application("root", root));
    ops.write("bootstrap/self.yaml", &application("self", "source: {repoURL: \"HERE\", path: bootstrap}"));
    ops.check("--argocd .").is_clean();
    ops.write("root/values-test.yaml", "size: 2GB\n")
        .check("--argocd .")
        .finds_at("invalid-field root/values-test.yaml:1", "2GB");
    assert_eq!(ops.check("--argocd charts").notes(&["it has no Application or ApplicationSet"]).output.code, Some(2));
}

#[test]
fn each_destination_and_each_installation_is_a_cluster_of_its_own() {
    let ops = with_storage();
    ops.write("edge/class.yaml", &CLASS.replace("gp3", "edge")).write("shop/claim.yaml", &claim("data", "edge"));
    let to_edge = |text: String| text.replace("name: in-cluster", "server: \"https://edge.example\"");
    ops.write("apps/edge.yaml", &to_edge(application("edge", "source: {repoURL: \"HERE\", path: edge}")));
    let shop = application("shop", "source: {repoURL: \"HERE\", path: shop}");
    ops.write("apps/shop.yaml", &to_edge(shop.clone())).check("--argocd apps").is_clean();
    ops.write("apps/shop.yaml", &shop).check("--argocd apps").finds_at("class-not-found shop/claim.yaml:6", "\"edge\"");

    // Two default classes are no fault where the same Application gives each to another cluster.
    ops.write("apps/shop.yaml", "");
    ops.write("other/storage.yaml", &application("storage", "source: {repoURL: \"HERE\", path: edge}"));
    ops.check("--argocd . --whole-cluster").is_clean();
    ops.write("other/storage.yaml", &application("more", "source: {repoURL: \"HERE\", path: edge}"));
    assert_eq!(ops.check("--argocd . --whole-cluster").rules(), ["second-default-class"; 2]);
}

#[test]
fn the_rules_know_that_argo_cd_applies_the_objects() {
    let ops = with_storage();
    let shop = application("shop", "source: {repoURL: \"HERE\", path: shop}");
    let cascading =
        shop.replace("namespace: argocd}", "namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}");
    let protected =
        claim("data", "gp3").replace("spec:", "  annotations: {argocd.argoproj.io/sync-options: Prune=false}\nspec:");
    ops.write("shop/claim.yaml", &protected).write("apps/shop.yaml", &shop).check("--argocd apps").is_clean();
    let checked = ops.write("apps/shop.yaml", &cascading).check("--argocd apps");
    checked.finds_at("argocd-deletes-claim shop/claim.yaml:5", "when the Application \"shop\" is deleted");

    ops.write(
        "storage/class.yaml",
        &CLASS.replace("provisioner:", "volumeBindingMode: WaitForFirstConsumer\nprovisioner:"),
    );
    let checked = ops.write("apps/shop.yaml", &shop).check("--argocd apps");
    checked.finds_at("claim-bound-too-late shop/claim.yaml:7", "before it calls the Application Healthy");
    // An Application that was not built may mount the PVC.
    let other = application("other", "source: {repoURL: \"https://git.example/other\", path: .}");
    ops.write("apps/other.yaml", &other.replace("namespace: other", "namespace: shop"))
        .check("--argocd apps")
        .is_clean();
}

#[test]
fn without_helm_and_kustomize_the_rest_is_still_checked() {
    let ops = with_storage();
    ops.write("shop/kustomization.yaml", "resources: []\n").write("storage/claim.yaml", &claim("data", "fast"));
    ops.write("apps/shop.yaml", &application("shop", "source: {repoURL: \"HERE\", path: shop}"));
    ops.write("apps/wiki.yaml", &application("wiki", "source: {repoURL: \"HERE\", path: charts/wiki}"));
    let output = ops.command().env("PATH", "/nowhere").args(["check", "--argocd", "apps"]).run();
    output.succeeds_with(&[
        "storage/claim.yaml:6",
        "neither kustomize nor kubectl is on PATH",
        "it needs `helm` on PATH",
    ]);
}

#[test]
fn a_sources_own_patch_and_version_count() {
    let ops = with_storage();
    ops.write("shop/kustomization.yaml", "resources: [claim.yaml]\n").write("shop/claim.yaml", &claim("data", "gp3"));
    let source = "source:\n  repoURL: HERE\n  path: shop\n  kustomize:\n    patches:\n      - target: {name: data}\n        \
        patch: |\n          - {op: replace, path: /spec/storageClassName, value: fast}";
    ops.write("apps/shop.yaml", &application("shop", source))
        .check("--argocd apps")
        .finds_at("class-not-found apps/shop.yaml:13", "fast");

    ops.write("charts/wiki/Chart.yaml", "apiVersion: v2\nname: wiki\nversion: 1.0.0\nkubeVersion: \">=1.90.0\"\n");
    let chart =
        |helm: &str| application("shop", &format!("source: {{repoURL: HERE, path: charts/wiki, helm: {helm}}}"));
    ops.write("apps/shop.yaml", &chart("{}"))
        .check("--argocd apps")
        .finds_at("chart-render apps/shop.yaml:6", "requires kubeVersion");
    ops.write("apps/shop.yaml", &chart("{kubeVersion: 1.90.1}")).check("--argocd apps").is_clean();
}

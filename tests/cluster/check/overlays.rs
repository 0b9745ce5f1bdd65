//! `check -k`. No cluster runs here.

use std::fs;

use super::checkout::{CLASS, Checkout, claim};
use rig::{Helm, Run, assert_contains, tools};

fn with_base() -> Checkout {
    let ops = Checkout::new();
    ops.write("base/kustomization.yaml", "resources: [class.yaml, claim.yaml]\n");
    ops.write("base/class.yaml", &CLASS.replace("gp3", "general")).write("base/claim.yaml", &claim("data", "general"));
    ops
}

#[test]
fn a_finding_is_at_the_patch_that_causes_it() {
    let ops = with_base();
    let merge = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec:\n  accessModes:\n    - ReadWriteMany\n";
    ops.write("prod/kustomization.yaml", "resources: [../base]\nnamePrefix: prod-\npatches: [{path: modes.yaml}]\n");
    ops.write("prod/modes.yaml", merge);
    let inline = "resources: [../base]\npatches:\n  - target: {kind: PersistentVolumeClaim}\n    patch: |\n      \
        - op: replace\n        path: /spec/storageClassName\n        value: generel\n";
    ops.write("test/kustomization.yaml", inline);
    ops.check("-k base").is_clean();
    ops.check("-k test").finds_at("class-not-found test/kustomization.yaml:7", "Did you mean \"general\"?");
    ops.write("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: modes.yaml}]\n");
    ops.check("-k prod").finds_at("driver-refuses-claim prod/modes.yaml:5", "ReadWriteMany");
    assert_eq!(ops.check("-k prod -k test -k base").rules(), ["driver-refuses-claim", "class-not-found"]);

    // An overlay is a part of a cluster, and needs no checkout.
    fs::remove_dir_all(ops.path(".git")).unwrap();
    ops.write("test/kustomization.yaml", &inline.replace("generel", "fast"));
    ops.check("-k test").is_clean();
    let whole = ops.check("-k test --whole-cluster -n shop");
    assert_eq!(
        whole.finds_at("class-not-found test/kustomization.yaml:7", "\"fast\"").findings[0]["namespace"],
        "shop"
    );
}

#[test]
fn a_build_that_fails_is_a_finding_and_one_that_cannot_be_made_is_exit_2() {
    let ops = with_base();
    ops.write("prod/kustomization.yaml", "resources:\n  - ../base\n  - ../../outside.yaml\n");
    ops.home.write("outside.yaml", claim("canary", "general"));
    ops.check("-k prod").finds_at("build-failed prod/kustomization.yaml:3", "is outside the source");
    ops.write("prod/kustomization.yaml", "resources: [\"https://git.example/base.git\"]\n");
    for (flags, cause) in [("-k prod", "without the remote base"), ("-k charts", "it has no kustomization.yaml")] {
        assert_eq!(ops.check(flags).notes(&[cause]).output.code, Some(2));
    }
}

#[test]
fn a_namespace_that_moves_a_source_away_from_its_release_is_found() {
    let ops = Checkout::new();
    let objects = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: wiki, namespace: flux-system}\n\
        spec: {url: \"https://charts.example\"}\n---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n\
        metadata: {name: wiki, namespace: wiki}\nspec:\n  chart:\n    spec:\n      chart: wiki\n      \
        sourceRef: {kind: HelmRepository, name: wiki, namespace: flux-system}\n";
    ops.write("app/all.yaml", objects).write("app/kustomization.yaml", "resources: [all.yaml]\n");
    assert_contains(&ops.check("-k app").is_clean().stderr, &["Not rendered: 1 release", "--pull"]);
    ops.write("app/kustomization.yaml", "resources: [all.yaml]\nnamespace: wiki\n");
    ops.check("-k app").finds_at("missing-source app/all.yaml:13", "in the namespace \"wiki\"");
}

/// The size that wins is the only one that is not a quantity, so our finding must name the one that kustomize prints.
#[test]
fn helm_charts_get_the_values_that_kustomize_gives_them() {
    let ops = Checkout::new();
    let size = |size: &str| format!("server:\n  persistence:\n    size: {size}\n");
    ops.write("values.yaml", &size("1GB")).write("more.yaml", &size("3GB"));
    for (fields, place) in [
        ("", "kustomization.yaml:5"),
        ("    valuesMerge: merge\n", "values.yaml:3"),
        ("    valuesMerge: replace\n", "kustomization.yaml:5"),
        ("    additionalValuesFiles: [more.yaml]\n", "more.yaml:3"),
    ] {
        let chart = "  - name: wiki\n    valuesFile: values.yaml\n    valuesInline:\n      server: {persistence: {size: 2GB}}\n";
        ops.write("kustomization.yaml", &format!("helmCharts:\n{chart}{fields}namePrefix: team-\n"));
        let mut kustomize = ops.home.command(tools::kubectl());
        kustomize
            .args(["kustomize", "--enable-helm", "--helm-command"])
            .arg(tools::helm(Helm::V3_19))
            .arg(ops.path(""));
        let built = kustomize.run().succeeds_with(&["name: team-release-name-pages"]).stdout;
        let size = built.lines().find_map(|line| line.trim().strip_prefix("storage: ")).unwrap();
        let checked = ops.check("-k .");
        checked
            .finds_at(&format!("invalid-field {place}"), size)
            .finds_at(&format!("invalid-field {place}"), "team-release-name-pages");
    }
}

#[test]
fn a_patch_changes_what_a_chart_renders() {
    let ops = Checkout::new();
    let kustomization = "helmCharts:\n  - {name: wiki, releaseName: wiki, valuesInline: {server: {persistence: {size: SIZE}}}}\n\
        patches: [{path: patch.yaml}]\n";
    let patch = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: wiki-pages}\nspec:\n  resources:\n    requests:\n      storage: SIZE\n";
    ops.write("kustomization.yaml", &kustomization.replace("SIZE", "1GB"))
        .write("patch.yaml", &patch.replace("SIZE", "1Gi"));
    ops.check("-k .").is_clean();
    ops.write("kustomization.yaml", &kustomization.replace("SIZE", "1Gi"))
        .write("patch.yaml", &patch.replace("SIZE", "5GB"));
    ops.check("-k .").finds_at("invalid-field patch.yaml:7", "5GB");
}

#[test]
fn the_hook_builds_as_check_does() {
    let ops = with_base();
    ops.write("base/claim.yaml", &claim("data", "generel"));
    let hook = |flags: &str| {
        ops.command().args(["pre-commit", "--strict"]).args(flags.split(' ')).arg("base/class.yaml").run()
    };
    // The finding is in a file that the commit leaves alone.
    hook("-k base").fails_with(&["class-not-found", "base/claim.yaml:6"]);
    hook("--chart charts/wiki --set server.persistence.size=1GB").fails_with(&["invalid-field"]);
    assert_eq!(hook("--chart charts/wiki").succeeds().text(), "");
    ops.write("apps/base.yaml", &super::checkout::application("base", "source: {repoURL: \"HERE\", path: base}"));
    let unbuilt = super::checkout::application("far", "source: {repoURL: \"https://git.example/far\", path: .}");
    ops.write("far/app.yaml", &unbuilt);
    hook("--argocd --path far").succeeds_with(&["Not built: the Application \"far\""]);
    hook("--argocd --path apps").fails_with(&["class-not-found", "base/claim.yaml:6"]);
}

#[test]
fn each_kind_of_patch_is_traced_to_its_own_line() {
    let ops = with_base();
    ops.write("base/claim.yaml", &["a", "b"].map(|name| claim(name, "general")).join("---\n"));
    let entry = |name: &str, patch: &str| {
        format!("  - target: {{name: {name}}}\n    patch: |\n      {}\n", patch.replace('\n', "\n      "))
    };
    let check = |entries: &str| {
        ops.write("prod/kustomization.yaml", &format!("resources: [../base]\npatches:\n{entries}")).check("-k prod")
    };
    let size = "- op: replace\n  path: /spec/resources/requests/storage\n  value: 1GB";
    let both = check(&(entry("a", size) + &entry("b", size)));
    assert_eq!(both.places(), [7, 12].map(|line| format!("invalid-field prod/kustomization.yaml:{line}")));
    check(&entry("\"[ab]\"", size))
        .finds_at("invalid-field prod/kustomization.yaml:7", "also reports \"b\" at this line");
    check(&entry("a", "- op: remove\n  path: /spec/accessModes"))
        .finds_at("missing-field prod/kustomization.yaml:6", "accessModes");
    let modes = "- op: replace\n  path: /spec/accessModes\n  value:\n    - ReadWriteMany";
    check(&entry("a", modes)).finds_at("driver-refuses-claim prod/kustomization.yaml:7", "ReadWriteMany");
    let more = "- {op: add, path: /spec/accessModes/-, value: ReadWriteMany}";
    check(&entry("a", more)).finds_at("driver-refuses-claim prod/kustomization.yaml:5", "ReadWriteMany");
    let copy = "  []\nreplacements:\n  - source: {kind: CSIDriver}\n    targets:\n      - select: {name: a}\n        fieldPaths:\n          - spec.volumeMode\n        options: {create: true}\n";
    check(copy).finds_at("invalid-field prod/kustomization.yaml:9", "ebs.csi.aws.com");
    ops.write(
        "prod/patch.json",
        "[\n  {\n    \"op\": \"add\",\n    \"path\": \"/spec/volumeMode\",\n    \"value\": \"Blok\"\n  }\n]\n",
    );
    check("  - {target: {name: a}, path: patch.json}\n").finds_at("invalid-field prod/patch.json:5", "Blok");
}

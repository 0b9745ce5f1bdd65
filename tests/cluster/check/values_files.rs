//! `check --chart` with `-f` and `--set`. No cluster runs here.

use serde_json::Value;

use super::checkout::{CLASS, Checkout};
use rig::{Helm, Run, assert_contains};

const WIKI: &str = "--chart charts/wiki";

#[test]
fn a_finding_is_at_the_value_that_wins() {
    for helm in [Helm::V3_9, Helm::V4] {
        let ops = Checkout::with(helm);
        ops.write("base.yaml", "server:\n  persistence:\n    size: 1GB\n");
        ops.write("prod.yaml", "\u{feff}# Production\r\nserver:\r\n  persistence:\r\n    size: 2GB\r\n");
        ops.check(WIKI).is_clean();
        let checked = ops.check(&format!("{WIKI} -f base.yaml -f prod.yaml"));
        checked.finds_at("invalid-field prod.yaml:4", "PersistentVolumeClaim \"release-name-pages\"");
        assert_eq!((checked.output.code, &checked.findings[0]["path"]), (Some(1), &"server.persistence.size".into()));
        ops.check(&format!("{WIKI} -f prod.yaml -f base.yaml")).finds_at("invalid-field base.yaml:3", "1GB");
        ops.check(&format!("{WIKI} -f base.yaml --set server.replicas=1,server.persistence.size=1Gi")).is_clean();
        let set = ops.check(&format!("{WIKI} --set server.persistence.size=3GB --release-name docs"));
        set.finds_at("invalid-field <--set>:1", "\"docs-pages\"");
    }
}

#[test]
fn sarif_points_at_the_values_file() {
    let ops = Checkout::new();
    ops.write("prod.yaml", "password: canary\nserver:\n  persistence: {size: 2GB}\n");
    let output = ops.command().args(["check", "-o", "sarif", "--chart", "charts/wiki", "-f", "prod.yaml"]).run();
    let sarif: Value = serde_json::from_str(&output.stdout).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!((&place["artifactLocation"]["uri"], &place["region"]["startLine"]), (&"prod.yaml".into(), &3.into()));
    assert!(!output.text().contains("canary"));
}

#[test]
fn what_no_given_value_causes_is_at_the_charts_own_line() {
    let ops = Checkout::new();
    let read = |name: &str| std::fs::read_to_string(ops.path(name)).unwrap();
    let (values, template) = (read("charts/wiki/values.yaml"), read("charts/wiki/templates/claim.yaml"));
    ops.write("charts/wiki/values.yaml", &values.replace("8Gi", "8GB"));
    ops.check(WIKI).finds_at("invalid-field charts/wiki/values.yaml:10", "8GB");
    ops.write("charts/wiki/values.yaml", &values);
    ops.write("charts/wiki/templates/claim.yaml", &template.replace("[{{ .accessMode }}]", "[ReadWriteOne]"));
    ops.check(WIKI).finds_at("invalid-field charts/wiki/templates/claim.yaml:8", "ReadWriteOne");
}

#[test]
fn the_chart_joins_the_other_input_in_its_namespace() {
    let ops = Checkout::new();
    let claim = super::checkout::claim("old", "gp3").replace("name: old", "name: old\n  namespace: shop");
    ops.write("cluster.yaml", &format!("{CLASS}---\n{claim}"));
    ops.write("prod.yaml", "server:\n  persistence:\n    existingClaim: old\n");
    ops.check(&format!("{WIKI} -f prod.yaml -n shop --stored cluster.yaml")).is_clean();
    let elsewhere = ops.check(&format!("{WIKI} -f prod.yaml -n blog --whole-cluster cluster.yaml"));
    elsewhere.finds_at("values-claim-not-found prod.yaml:3", "There is no PVC \"old\"");
}

#[test]
fn a_storage_setting_that_the_chart_never_reads_is_found_by_rendering() {
    let ops = Checkout::new();
    for (values, place, words) in [
        ("persistence:\n  size: 50Gi", "chart-unknown-value v.yaml:2", "the chart has a key \"cache.persistence\""),
        ("server:\n  fsGroup: 2000", "chart-unknown-value v.yaml:2", "never reads server.fsGroup"),
        ("server:\n  storage:\n    storageClass: fast", "chart-unknown-value v.yaml:3", "renders the same objects"),
        (
            "cache:\n  persistence:\n    size: 5Gi",
            "chart-unknown-value v.yaml:3",
            "Set cache.persistence.enabled: true",
        ),
        ("securityContext:\n  fsGroup: 2000", "unknown-field v.yaml:2", "Move it to the pod's securityContext"),
    ] {
        ops.write("v.yaml", values).check(&format!("{WIKI} -f v.yaml")).finds_at(place, words);
    }
    for values in [
        "podSecurityContext: {fsGroup: 2000}",
        "server: {persistence: {size: 50Gi}}",
        "server: {persistence: {existingClaim: old, size: 50Gi}}",
        "cache: {persistence: {enabled: false, size: 5Gi}}",
        "server: {storage: {size: \"${SIZE}\"}}",
    ] {
        ops.write("v.yaml", values).check(&format!("{WIKI} -f v.yaml")).is_clean();
    }
}

#[test]
fn advice_that_makes_a_storage_setting_take_effect_says_to_copy_the_data_first() {
    let ops = Checkout::new();
    for (values, is_cautioned) in [
        ("persistence: {size: 50Gi}", true),
        ("server: {storage: {storageClass: fast}}", true),
        ("cache: {persistence: {size: 5Gi}}", true),
        ("podSecurityContxt: {runAsUser: 1}", false),
    ] {
        let checked = ops.write("v.yaml", values).check(&format!("{WIKI} -f v.yaml"));
        assert_eq!(checked.rules(), ["chart-unknown-value"], "{values}");
        let advice = checked.findings[0]["alternatives"].to_string();
        assert_eq!(advice.contains("copy its data before you make this setting take effect"), is_cautioned, "{values}");
    }
}

#[test]
fn a_wrappers_values_are_checked_against_its_dependency() {
    let ops = Checkout::new();
    let needs = "dependencies: [{name: wiki, version: 1.0.0, repository: \"file://../wiki\"}]";
    ops.write("charts/site/Chart.yaml", &format!("apiVersion: v2\nname: site\nversion: 1.0.0\n{needs}\n"));
    ops.write("charts/site/values.yaml", "wiki:\n  server:\n    persistence: {size: 20Gi}\n");
    ops.check("--chart charts/site").is_clean();
    ops.write("charts/site/values.yaml", "wiki:\n  server:\n    storage: {size: 20Gi}\n");
    ops.check("--chart charts/site")
        .finds_at("chart-unknown-value charts/site/values.yaml:3", "wiki.server.storage.size");
}

#[test]
fn what_keeps_it_from_rendering_is_exit_2_with_the_cause() {
    let ops = Checkout::new();
    ops.write("broken.yaml", "password: canary\nserver: [\n").write("list.yaml", "- a\n");
    for (flags, cause) in [
        ("--chart charts/wiki -f absent.yaml", "values file absent.yaml"),
        ("--chart charts/wiki -f broken.yaml", "values file broken.yaml: line 2"),
        ("--chart charts/wiki -f list.yaml", "it is not a map"),
        ("--chart charts/wiki --set password=canary,x", "write --set as KEY=VALUE"),
        ("--chart charts/wiki --chart charts/wiki -f list.yaml", "give --chart once"),
        ("--chart charts/wiki --fix", "--fix cannot be used with"),
        ("list.yaml -f list.yaml", "need --chart or --argocd"),
    ] {
        let output = ops.check(flags).output;
        assert_contains(&output.stderr, &[cause]);
        assert!(output.code == Some(2) && !output.text().contains("canary"), "{flags}: {}", output.text());
    }
}

#[test]
fn of_equal_values_the_one_for_that_object_is_blamed() {
    let ops = Checkout::new();
    let dependency = |alias: &str| {
        format!(
            "  - {{name: wiki, alias: {alias}, condition: {alias}.enabled, version: 1.0.0, repository: \"file://../wiki\"}}\n"
        )
    };
    let all = ["off", "docs", "notes"].map(|alias| dependency(&format!("{alias}-wiki"))).concat();
    ops.write("charts/site/Chart.yaml", &format!("apiVersion: v2\nname: site\nversion: 1.0.0\ndependencies:\n{all}"));
    let values =
        |alias: &str, is_on| format!("{alias}-wiki:\n  enabled: {is_on}\n  server: {{persistence: {{size: 1GB}}}}\n");
    // Helm merges the documents.
    ops.write("v.yaml", &[values("off", false), values("docs", true), values("notes", true)].join("---\n"));
    assert_eq!(
        ops.check("--chart charts/site -f v.yaml").places(),
        ["invalid-field v.yaml:7", "invalid-field v.yaml:11"]
    );
}

#[test]
fn a_class_in_the_values_that_another_overrules_is_no_finding() {
    let ops = Checkout::new();
    let template = std::fs::read_to_string(ops.path("charts/wiki/templates/claim.yaml")).unwrap();
    ops.write(
        "charts/wiki/templates/claim.yaml",
        &template.replace("with .storageClass", "with $.Values.global.storageClass | default .storageClass"),
    );
    ops.write("cluster.yaml", CLASS);
    let check =
        |set: &str| ops.check(&format!("{WIKI} --stored cluster.yaml --set server.persistence.storageClass=old,{set}"));
    check("global.storageClass=gp3").is_clean();
    check("global.other=a").finds_at("values-class-not-found <--set>:1", "\"old\"");
    let misspelt = ops.check(&format!("{WIKI} --set global.storageClassName=gp3"));
    misspelt.finds_at("chart-unknown-value <--set>:1", "never reads global.storageClassName");
}

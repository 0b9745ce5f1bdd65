//! `check --chart` puts values together as Flux does.

use serde_json::json;

use super::Checked;
use super::user::User;
use rig::objects::{self, With};
use rig::{Helm, Run, assert_contains, repository, tools};

fn check(user: &User, chart: &str, spec: &str, data: &str) -> Checked {
    let spec = objects::from_yaml(spec).remove(0);
    let release = objects::helm_release("shop", "app").with(json!({"spec": spec}));
    let data = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {data}}}");
    user.check_chart(&repository(&format!("tests/fixtures/charts/{chart}")), &format!("{release}\n---\n{data}"))
}

fn target(path: &str) -> String {
    format!("{{kind: ConfigMap, name: a, valuesKey: one, targetPath: {path}}}")
}

const WHOLE: &str = "{kind: ConfigMap, name: a}";

#[test]
fn values_from_applies_in_its_order_with_or_without_a_target_path() {
    let user = User::with(Helm::V4);
    let spec = format!("valuesFrom: [{}, {WHOLE}]", target("replicas"));
    check(&user, "values", &spec, "{one: '0', values.yaml: 'replicas: 2'}").is_clean();
    check(&user, "values", &spec, "{one: '2', values.yaml: 'replicas: 0'}").finds(
        "chart-schema",
        "data[\"values.yaml\"].replicas",
        "minimum: 1",
    );
}

#[test]
fn a_target_path_wins_over_inline_values_only_where_it_does_in_flux() {
    let user = User::with(Helm::V4);
    let refused = |chart: &str, spec: &str, data: &str| {
        let findings = check(&user, chart, spec, data).findings.into_iter();
        findings
            .filter(|finding| finding["rule"] == "chart-schema")
            .map(|finding| finding["path"].clone())
            .collect::<Vec<_>>()
    };
    let top_level = format!("{{valuesFrom: [{}], values: {{replicas: 0}}}}", target("replicas"));
    assert_eq!(refused("values", &top_level, "{one: '2'}"), ["spec.values.replicas"]);
    let nested = |before: &str| {
        format!("{{valuesFrom: [{before}{}], values: {{backup: {{schedule: 1}}}}}}", target("backup.schedule"))
    };
    assert_eq!(refused("shop", &nested(""), "{one: '2'}"), ["spec.valuesFrom[0]"]);
    let data = "{one: daily, values.yaml: 'backup: {enabled: false}'}";
    assert!(refused("shop", &nested(""), data).is_empty());
    assert_eq!(refused("shop", &nested(&format!("{WHOLE}, ")), data), ["spec.values.backup.schedule"]);
}

#[test]
fn the_value_of_a_target_path_is_refused_where_helms_own_parser_refuses_it() {
    let user = User::with(Helm::V4);
    let spec = format!("valuesFrom: [{}]", target("auth.password"));
    for text in [
        "left,right",
        "left\\,right",
        "left,",
        "a,,b=c",
        "a,auth.user=b",
        "a,replicas=0",
        "{a,b}",
        "{a",
        "{{a}}",
        "",
        "a=b",
    ] {
        let mut helm = user.home.command(tools::helm(user.helm));
        helm.args(["template", &repository("tests/fixtures/charts/values"), &format!("--set=auth.password={text}")]);
        let checked = check(&user, "values", &spec, &json!({"one": text}).to_string());
        assert_eq!(checked.output.success(), helm.run().success(), "{text}: {}", checked.output.text());
    }
    for text in ["{one: 'left,right'}", "{one: '\"left,right\"'}"] {
        let checked = check(&user, "values", &spec, text);
        checked.finds("chart-render", "spec.valuesFrom[0]", "a comma ends the value");
        assert!(!checked.output.text().contains("left"));
        check(&user, "values", &spec.replace('}', ", literal: true}"), text).is_clean();
    }
}

#[test]
fn values_files_replace_the_charts_defaults() {
    for user in User::each() {
        let with = |fields: &str| check(&user, "values", &format!("chart: {{spec: {{{fields}}}}}"), "{}");
        with("valuesFiles: [values-prod.yaml]").finds(
            "chart-render",
            "spec.values",
            "<.Values.image.tag>: nil pointer",
        );
        let from_git = "chart: ./charts/app, sourceRef: {kind: GitRepository}, valuesFiles: ";
        for complete in [
            "valuesFiles: [values.yaml, ./values-prod.yaml]".into(),
            "valuesFiles: [values.yaml, none.yaml], ignoreMissingValuesFiles: true".into(),
            format!("{from_git}[charts/app/values.yaml]"),
        ] {
            assert_contains(&with(&complete).is_clean().stderr, &["Checked 3 objects"]);
        }
        assert_contains(&with(&format!("{from_git}[prod/values.yaml]")).is_clean().stderr, &["is not in the chart"]);
    }
}

#[test]
fn a_changelog_hides_no_typo_and_another_version_gets_a_note() {
    let user = User::with(Helm::V4);
    let spec = |version: &str| {
        format!("{{chart: {{spec: {{version: '{version}'}}}}, values: {{persistence: {{storageclass: a}}}}}}")
    };
    let checked = check(&user, "changelog", &spec("1.0.0"), "{}");
    checked.finds("chart-unknown-value", "spec.values.persistence.storageclass", "Did you mean \"storageClass\"?");
    assert_contains(&checked.output.stderr, &["version \"1.0.0\", but was checked against \"2.0.0\""]);
    assert!(!check(&user, "changelog", &spec(">=1.0.0 <3"), "{}").output.stderr.contains("was checked against"));
}

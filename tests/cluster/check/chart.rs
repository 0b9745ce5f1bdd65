//! `check --chart`, with each Helm that the rig has. No cluster runs here.

use std::fs::File;

use base64::prelude::{BASE64_STANDARD, Engine};
use storage_gate::rules;

use super::Checked;
use super::user::{RELEASE, User, shop};
use rig::{Helm, Run, assert_contains, binary, tools};

#[test]
fn the_examples_break_their_rules() {
    for user in User::each() {
        for rule in rules::all().filter(|rule| rule.example.bad().starts_with("# storage-gate check --chart")) {
            assert_eq!(user.check(&rule.example.bad()).rules(), [rule.id], "{:?}", user.helm);
            user.check(&rule.example.good()).is_clean();
        }
    }
}

#[test]
fn values_that_the_chart_takes_give_no_finding() {
    let values = r#"
    shared: &labels {team: shop}
    podAnnotations: *labels
    image: {digest: "sha256:0", tag: 2}
    settings: {currencies: all, language: "é \u0085"}
    persistence: {storageClass: fast, size: "${SIZE}"}
    banner: "{{ .Values.greeting }}"
    greeting: hello
    global: {region: eu, forAnotherChart: 1}
    cache: {enabled: true, memory: {limit: 1Gi}, global: {a: 1}}
    monitoring: {enabled: true}
    removed: null
    debug: "true""#;
    for user in User::each() {
        let checked = user.values(values);
        assert_contains(&checked.is_clean().stderr, &["Checked 4 objects in 1 file"]);
    }
}

#[test]
fn unknown_keys_are_named_with_the_nearest_known_one() {
    let user = User::with(Helm::V4);
    for (values, path, words) in [
        ("{image: {repositry: a}}", "image.repositry", "Did you mean \"repository\"?"),
        ("{persistence: {storageClassName: a}}", "persistence.storageClassName", "\"storageClass\""),
        ("{cache: {memroy: {limit: a}}}", "cache.memroy", "Did you mean \"memory\"?"),
        ("{redis: {memory: {limit: a}}}", "redis", "no value redis"),
        ("{size: 2Gi}", "size", "the chart has a key \"persistence.size\""),
        ("{settings: {curerncy: USD}}", "settings.curerncy", "Did you mean \"currency\"?"),
        ("{global: {regoin: eu}}", "global.regoin", "Did you mean \"region\"?"),
    ] {
        let checked = user.values(values);
        assert_eq!(checked.finds("chart-unknown-value", &format!("spec.values.{path}"), words)["severity"], "warn");
    }
    let checked = user.values("\n    image:\n      tag: a\n      tga: b");
    assert_eq!(checked.finds("chart-unknown-value", "spec.values.image.tga", "no effect")["line"], 9);
}

#[test]
fn types_and_schemas_are_checked() {
    for user in User::each() {
        let word = user.values("{replicaCount: two}");
        assert_eq!(word.rules(), ["chart-value-type", "invalid-field"]);
        assert_contains(&word.output.stdout, &["where the chart has a number", "accepts only a number there"]);
        user.values("{backup: {shedule: a}}").finds("chart-schema", "spec.values.backup.shedule", "\"schedule\"?");
        let in_subchart = user.values("{cache: {enabled: true, memory: {limit: 5}}}");
        in_subchart.finds("chart-schema", "spec.values.cache.memory.limit", "not of type \"string\"");
        assert_eq!(in_subchart.output.code, Some(1));
        assert_contains(&user.values("{logLevel: \"${LEVEL}\"}").is_clean().stderr, &["have variables"]);
    }
    let user = User::with(Helm::V4);
    user.values("{logLevel: loud}\n  install: {disableSchemaValidation: true}").is_clean();
    assert_eq!(user.values("{image: shop}").rules(), ["chart-render", "chart-value-type"]);
}

#[test]
fn storage_rules_run_on_what_is_rendered() {
    let class =
        "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}, provisioner: ebs.csi.aws.com}";
    let values = format!("\n    persistence:\n      storageClass: gp3\n      accessMode: ReadWriteMany\n---\n{class}");
    let user = User::with(Helm::V4);
    let checked = user.values(&values);
    let finding = checked.finds("driver-refuses-claim", "spec.values.persistence.accessMode", "\"app-uploads\"");
    assert_eq!((&finding["kind"], &finding["line"]), (&"HelmRelease".into(), &9.into()));
    user.values(&format!(
        "{{persistence: {{storageClass: gp3, accessMode: ReadWriteMany}}}}\n  kubeConfig: {{}}\n---\n{class}"
    ))
    .is_clean();
    user.values("{persistence: {size: 1GB}}").finds("invalid-field", "spec.values.persistence.size", "not a quantity");
}

#[test]
fn values_from_is_merged_as_flux_does_and_secrets_stay_secret() {
    let user = User::with(Helm::V4);
    let from = |entries: &str, inline: &str| format!("{RELEASE}  valuesFrom: [{entries}]\n  values: {inline}\n");
    let (map, secret) =
        ("{kind: ConfigMap, name: base}", "{kind: Secret, name: login, valuesKey: key, targetPath: licence}");
    let base = |yaml: &str| {
        format!("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: base}}, data: {{values.yaml: {yaml:?}}}}}")
    };

    user.check(&(from(map, "{}") + &base("logLevel: loud"))).finds(
        "chart-schema",
        "data[\"values.yaml\"].logLevel",
        "logLevel",
    );
    user.check(&(from(map, "{logLevel: info}") + &base("logLevel: loud"))).is_clean();
    user.check(&(from(map, "{ingress: {enabled: true}}") + &base("ingress: {host: a}"))).is_clean();

    // The host may be in the ConfigMap that we cannot see. The misspelt key is wrong in any case.
    let checked = user.check(&from(map, "{ingress: {enabled: true}, degub: true}"));
    checked.finds("chart-unknown-value", "spec.values.degub", "no effect");
    assert_contains(&checked.output.stderr, &["the ConfigMap \"base\" is not in the input"]);

    let key = BASE64_STANDARD.encode("hunter2");
    let login = format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{name: login}}, data: {{key: {key}}}}}");
    let checked = user.check(&(from(secret, "{}") + &login));
    checked.finds("chart-render", "spec.values", "*** is not a licence");
    assert!(!checked.output.text().contains("hunter2"));
}

#[test]
fn an_archive_is_read_like_its_folder() {
    let user = User::with(Helm::V4);
    user.home.command(tools::helm(user.helm)).args(["package", &shop(), "-d", &user.home.path("")]).run().succeeds();
    let checked =
        user.check_chart(&user.home.path("app-1.0.0.tgz"), &format!("{RELEASE}  values: {{cache: {{memroy: 1}}}}"));
    checked.finds("chart-unknown-value", "spec.values.cache.memroy", "\"memory\"");
}

#[test]
fn only_the_charts_own_releases_are_checked_against_it() {
    let user = User::with(Helm::V4);
    let other = |name: &str| format!("{}  values: {{foreign: 1}}\n---\n", RELEASE.replace("app", name));
    let checked = user.check(&(other("web") + &other("app")));
    assert_eq!(checked.finds("chart-unknown-value", "spec.values.foreign", "no value")["name"], "app");
    user.check(&(other("web") + &other("db"))).output.fails_with(&["no HelmRelease in the input installs \"app\""]);
}

#[test]
fn what_keeps_the_check_from_running_is_exit_2_with_the_cause() {
    let user = User::with(Helm::V4);
    let needs = "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies: [{name: redis, version: 1.0.0}]\n";
    user.home.write("unbuilt/Chart.yaml", needs);
    user.home.write("broken/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
    user.home.write("broken/values.yaml", "a: 1\nb: [\n");
    user.home.write("unversioned/Chart.yaml", "apiVersion: v2\nname: app\n");
    user.home.write("text.tgz", "not an archive");
    user.home.write("huge/Chart.yaml", needs);
    File::create(user.home.path("huge/blob")).unwrap().set_len(101 << 20).unwrap();
    for (chart, cause) in [
        ("missing", "No such file"),
        ("", "no Chart.yaml"),
        ("unbuilt", "helm dependency build"),
        ("broken", "values.yaml:2"),
        ("unversioned", "version is required"),
        ("text.tgz", "nor a usable .tgz"),
        ("huge", "limit of 100 MiB"),
    ] {
        assert_eq!(user.check_chart(&user.home.path(chart), RELEASE).output.fails_with(&[cause]).code, Some(2));
    }
    let mut without_helm = user.home.command(binary());
    without_helm.env("PATH", user.home.root());
    let output = Checked::of(without_helm, &["--chart", &shop()], RELEASE).output;
    assert_eq!(output.fails_with(&["needs `helm` on PATH"]).code, Some(2));
}

#[test]
fn each_helms_schema_error_is_located_without_its_values() {
    let schema = r##"{
        "required": ["need"],
        "properties": {
            "pattern": {"pattern": "^a$"},
            "mail": {"format": "email"},
            "a.b/c": {"type": ["integer", "null"]},
            "list": {"items": {"minimum": 1}},
            "either": {"anyOf": [{"type": "integer"}, {"type": "array"}]},
            "both": {"allOf": [{"properties": {"q": {"type": "integer"}}}]},
            "linked": {"$ref": "#/definitions/closed"}
        },
        "definitions": {"closed": {"additionalProperties": false, "properties": {"level": {"enum": ["a"]}}}},
        "$schema": "http://json-schema.org/draft-07/schema#"
    }"##;
    let values = r#"{pattern: "canary\n- x: y", mail: canary, a.b/c: canary, list: [1, 0], either: canary,
      both: {q: canary}, linked: {level: canary, levle: canary, "it's": canary}}"#;
    for user in User::each() {
        user.home.write("app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
        user.home.write("app/values.schema.json", schema);
        let checked = user.check_chart(&user.home.path("app"), &format!("{RELEASE}  values: {values}\n"));
        for (path, words) in [
            ("", "\"need\" is a required property"),
            (".pattern", "pattern: \"^a$\""),
            (".mail", "format: \"email\""),
            ("[\"a.b/c\"]", "\"integer\" or \"null\""),
            (".list[1]", "minimum: 1"),
            (".either", "one of the allowed forms"),
            (".both.q", "\"integer\""),
            (".linked.level", "enum: [\"a\"]"),
            (".linked.levle", "Did you mean \"level\"?"),
            (".linked[\"it's\"]", "no such key"),
        ] {
            let is_it = |finding: &serde_json::Value| {
                finding["rule"] == "chart-schema"
                    && finding["path"] == format!("spec.values{path}")
                    && finding["message"].as_str().unwrap().contains(words)
            };
            assert!(checked.findings.iter().any(is_it), "{:?} {path}: {}", user.helm, checked.output.text());
        }
        assert!(!checked.output.text().contains("canary"), "{}", checked.output.text());
    }
}

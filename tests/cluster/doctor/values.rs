//! Parameters and values are neither shown nor kept in bulk.

use std::fs;

use serde_json::{Map, json};

use super::{fail_provisioning, run};
use rig::objects::{self, With};
use rig::{Cluster, Helm, Kubernetes, Run, assert_contains, binary, flux, tools};

const JOB: &str = "{apiVersion: batch/v1, kind: Job, metadata: {name: '{{ .Release.Name }}'}, spec: {template: {spec: \
    {restartPolicy: Never, containers: [{name: a, image: a, env: [{name: A, value: {{ .Values.password }} }]}]}}}}";

/// Templates that fail on a password, and what is left of each error.
const TEMPLATES: [(&str, &str); 6] = [
    (JOB, "field is immutable"),
    (r#"{{ fail (printf "%s is too short" .Values.password) }}"#, "execution error at"),
    ("{{ range .Values.password }}{{ end }}", "can't iterate over"),
    (r#"{{ tpl (printf "%s %c%c" .Values.password 123 123) . }}"#, "error calling tpl"),
    ("a: *{{ .Values.password }}", "YAML parse error"),
    (
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: '{{ .Values.password }}!'}}}",
        "metadata.labels: Invalid value",
    ),
];

/// The error of a real upgrade, whose password is in no HelmRelease, as with `valuesFrom`.
fn helm_error(cluster: &Cluster, helm: Helm, name: &str, template: &str, schema: &str) -> String {
    let write = |file: &str, content: &str| cluster.scratch().write(&format!("{name}/{file}"), content);
    write("Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
    write("templates/a.yaml", JOB);
    let chart = cluster.scratch().path(name);
    cluster.helm_version(helm, &["install", name, &chart, "--set=password=first"]).succeeds();
    write("templates/a.yaml", template);
    write("values.schema.json", schema);
    let failed = cluster.helm_version(helm, &["upgrade", name, &chart, "--set=password=CANARY"]);
    failed.stderr.split_once("Error: UPGRADE FAILED: ").unwrap_or_else(|| panic!("{failed:?}")).1.to_owned()
}

#[test]
fn no_value_is_shown_and_large_ones_take_little_memory() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    flux::install(&cluster);
    let schema = r#"{"properties": {"password": {"pattern": "^[a-z]+$"}}}"#;
    let cases = TEMPLATES.map(|(template, kept)| (template, "{}", kept)).into_iter();
    for (index, (template, schema, _)) in cases.chain([(JOB, schema, "")]).enumerate() {
        for (major, helm) in [(3, Helm::V3_19), (4, Helm::V4)] {
            let name = format!("helm{major}-{index}");
            flux::create_stalled(
                api,
                &flux::release("default", &name),
                &helm_error(&cluster, helm, &name, template, schema),
            );
        }
    }
    let inline = flux::release("default", "inline")
        .with(json!({"spec": {"values": {"env": [{"name": "PIN", "value": 77770001}], "token": "CANARY"}}}));
    flux::create_stalled(
        api,
        &inline,
        "admission webhook \"policy.example.com\" denied the request: CANARY and 77770001",
    );
    api.create(&flux::release("default", "text").with(json!({"spec": {"values": "password: CANARY"}}))).succeeds();

    let parameters =
        json!({"reclaimPolicy": "Retain", "password": "CANARY", "mountFlags": "username=u,password=CANARY2"});
    api.create(&objects::class("share").with(json!({"parameters": parameters}))).succeeds();
    let claim = objects::claim_of_class("default", "data", "share");
    api.create(&claim).succeeds();
    fail_provisioning(
        &cluster,
        &claim,
        "2025-01-01T00:00:00Z",
        "cannot log in with CANARY and -o username=u,password=CANARY2",
    );

    for format in ["--format=text", "--format=json"] {
        let shown =
            run(&cluster, &[format]).fails_with(&["misplaced-field", "with <parameters.password>", "/password"]).text();
        assert_contains(&shown, &TEMPLATES.map(|(_, kept)| kept));
        assert!(!shown.contains("CANARY") && !shown.contains("77770001"), "{shown}");
    }

    let entry = |number| (format!("k{number}"), json!(1));
    // In a list, as the API server is slow to track the owner of each key of a map.
    let values =
        json!({"many": [(0..9700).map(entry).collect::<Map<_, _>>()], "persistence": {"storageClass": "gone"}});
    assert!(values.to_string().len() > 95_000);
    for number in 0..80 {
        api.create(&flux::release("default", &format!("large-{number}")).with(json!({"spec": {"values": values}})))
            .succeeds();
    }
    let (peak, input) = (cluster.scratch().path("peak"), cluster.scratch().write("claim.json", claim.to_string()));
    for (args, said) in [(&["doctor"][..], "... and 60 more"), (&["check", "--cluster", &input], "1 object")] {
        let mut measured = cluster.command(tools::everyday("time"));
        let output = measured.args(["--quiet", "--format=%M", "--output", &peak, binary()]).args(args).run();
        assert_contains(&output.text(), &[said]);
        let mib = fs::read_to_string(&peak).unwrap().trim().parse::<u32>().unwrap() / 1024;
        println!("{args:?}: {mib} MiB");
        assert!(mib < 100, "{args:?} took {mib} MiB");
    }
}

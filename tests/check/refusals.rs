//! Objects that the API server would refuse. tests/cluster/check/replay.rs confirms this with a real API server.

use storage_gate::model::Kind;

use crate::support::{CLASS, check, claim};

#[test]
fn each_refusal_gives_one_denial_with_its_fix() {
    let tables = [include_str!("../fixtures/refusals.yaml"), include_str!("../fixtures/release-refusals.yaml")];
    for document in tables.into_iter().flat_map(|table| table.split("---\n").skip(1)) {
        let checked = check(&[], document);
        match document.lines().next().unwrap().trim_start_matches("# ").split_once(": ") {
            Some((rule, words)) => assert_eq!(checked.finds(rule, words).severity, "deny"),
            None => drop(checked.is_clean()),
        }
    }
}

#[test]
fn the_recorded_verdicts_of_kubernetes_are_ours() {
    // Older Kubernetes versions accept or drop these fields.
    let depend_on_the_version = ["c35", "c51", "c82", "c83"];
    let rows = include_str!("../fixtures/api-verdicts.jsonl").lines();
    let rows: Vec<serde_json::Value> = rows.map(|row| serde_json::from_str(row).unwrap()).collect();
    let checked = check(&[], &rows.iter().map(|row| row["object"].to_string()).collect::<String>());
    for row in &rows {
        let name = row["object"]["metadata"]["name"].as_str().unwrap();
        let is_denied = checked.findings.iter().any(|finding| finding.name == name && finding.severity == "deny");
        assert_eq!(is_denied, row["refused"] == true && !depend_on_the_version.contains(&name), "{row}");
    }
}

#[test]
fn claim_templates_are_checked_like_claims() {
    let set = r#"
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  template: {spec: {containers: [{name: db, image: db}]}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      storageClassName: "-"
"#;
    let checked = check(&["--whole-cluster"], set);
    let finding = checked.finds("invalid-field", "not a valid name");
    assert_eq!((&*finding.path, finding.line), ("spec.volumeClaimTemplates[0].spec.storageClassName", 12));
}

#[test]
fn a_wrong_type_does_not_hide_the_other_findings() {
    let checked = check(&[], &format!("{CLASS}allowVolumeExpansion: \"true\"\nparameters: {{encrypted: \"True\"}}\n"));
    assert_eq!(checked.rules(), ["invalid-field", "misread-parameter"]);
}

#[test]
fn the_last_of_two_keys_wins_and_gets_a_warning() {
    let checked = check(&[], &format!("{CLASS}parameters:\n  encrypted: \"True\"\n  encrypted: \"true\"\n"));
    assert_eq!(checked.finds("duplicate-key", "more than once").line, 7);
    assert!(checked.output.success());
}

#[test]
fn a_wrong_type_in_a_release_is_named() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app}\nspec:\n  \
        chartRef: {kind: OCIRepository, name: app}\n  dependsOn: [database]\n";
    assert_eq!(check(&[], release).finds("invalid-field", "accepts only a map").path, "spec.dependsOn[0]");
}

#[test]
fn a_namesake_kind_of_another_group_is_left_alone() {
    let foreign = claim("data", "Whenever").replace("apiVersion: v1", "apiVersion: example.com/v1");
    check(&["--whole-cluster"], &foreign).is_clean();
}

#[test]
fn a_typo_in_kind_or_api_version_is_named_for_every_judged_kind() {
    let pod = "{spec: {containers: [{name: a, image: a}]}}";
    let workload = format!("spec: {{template: {pod}, jobTemplate: {{spec: {{template: {pod}}}}}}}");
    for kind in Kind::ALL.iter().filter(|kind| kind.is_judged()) {
        let (version, rest) = match kind {
            Kind::StorageClass => ("storage.k8s.io/v1", "provisioner: ebs.csi.aws.com"),
            Kind::PersistentVolumeClaim => {
                ("v1", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
            }
            Kind::PersistentVolume => {
                ("v1", "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}")
            }
            Kind::HelmRelease => ("helm.toolkit.fluxcd.io/v2", "spec: {chartRef: {kind: OCIRepository, name: a}}"),
            Kind::Kustomization => ("kustomize.toolkit.fluxcd.io/v1", "spec: {path: ./apps}"),
            Kind::VolumeSnapshot => ("snapshot.storage.k8s.io/v1", "spec: {source: {persistentVolumeClaimName: a}}"),
            Kind::Job | Kind::CronJob => ("batch/v1", &*workload),
            _ => ("apps/v1", &*workload),
        };
        let (name, object) =
            (kind.name(), format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n{rest}\n"));
        check(&[], &object).is_clean();
        let (write_kind, write_version) = (format!("Write kind: {kind}"), format!("Write apiVersion: {version}"));
        for (right, typo, fix) in [
            (name, name.to_uppercase(), &*write_kind),
            (name, format!("{name}s"), &write_kind),
            ("kind", "Kind".into(), "Write kind."),
            ("kind", "knid".into(), "Write kind."),
            ("apiVersion", "apiversion".into(), "Write apiVersion."),
            ("apiVersion", "api_version".into(), "Write apiVersion."),
            (version, version.to_uppercase(), &write_version),
            (version, format!("{version}0"), &write_version),
            (&format!("apiVersion: {version}\n"), String::new(), &write_version),
        ] {
            assert_eq!(check(&[], &object.replacen(right, &typo, 1)).finds("invalid-field", fix).kind, name);
        }
    }
    for (version, kind) in [
        ("helm.fluxcd.io/v1", "HelmRelease"),
        ("helm.toolkit.fluxcd.io/v2beta1", "HelmRelease"),
        ("batch/v1beta1", "CronJob"),
        ("batch.volcano.sh/v1alpha1", "Job"),
        ("apps.kruise.io/v1beta1", "StatefulSet"),
    ] {
        check(&[], &format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n{workload}\n")).is_clean();
    }
}

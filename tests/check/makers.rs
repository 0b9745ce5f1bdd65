//! What charts and operators create and need. Each entry of tests/fixtures/makers is a whole cluster, with
//! [marks](crate::marks).

use std::fs;

use crate::marks::{marks, mismatch};
use crate::support::{Checked, Folder, check, check_over, gate, repository};
use rig::command::Run;

const FIXTURES: &str = "tests/fixtures/makers";

fn mistake(path: &str, flags: &[&str]) -> Option<String> {
    mismatch(path, Checked::of(gate().args(["check", path]).args(flags), ""))
}

#[test]
fn each_marked_line_has_its_finding_and_no_other_has_one() {
    let paths: Vec<_> = fs::read_dir(repository(FIXTURES)).unwrap().map(|entry| entry.unwrap().path()).collect();
    let wrong: String = paths.iter().filter_map(|path| mistake(path.to_str().unwrap(), &["--whole-cluster"])).collect();
    assert!(paths.len() > 10 && wrong.is_empty(), "{wrong}");
}

#[test]
fn a_misindented_field_in_values_needs_no_whole_cluster() {
    assert_eq!(mistake(&repository(&format!("{FIXTURES}/catch-misindent-in-values.yaml")), &[]), None);
}

#[test]
fn two_charts_defaults_clash_only_in_one_cluster() {
    let charts = "helmCharts:\n- {name: rook-ceph-cluster}\n- {name: longhorn, valuesInline: {persistence: {defaultClass: true}}}\n";
    check(&[], charts).is_clean();
    assert_eq!(check(&["--whole-cluster"], charts).finds("second-default-class", "\"ceph-block\"").line, 3);
}

#[test]
fn a_finding_names_the_object_and_path_that_have_the_value() {
    let place = |file: &str| {
        let checked =
            Checked::of(gate().args(["check", "--whole-cluster", &repository(&format!("{FIXTURES}/{file}"))]), "");
        let first = &checked.findings[0];
        format!("{} {}/{} {}", first.kind, first.namespace, first.name, first.path)
    };
    assert_eq!(place("catch-operator-cr.yaml"), "Cluster shop/db spec.storage.storageClass");
    assert_eq!(
        place("values-in-config-map.yaml"),
        "ConfigMap shop/values data[\"values.yaml\"].persistence.storageClass"
    );
}

#[test]
fn values_stay_hidden_wherever_they_are_written() {
    let text = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  source:\n    chart: a\n    \
        helm:\n      values: |\n        env:\n        - {name: PIN, value: 73914682}\n---\n\
        apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: b}\nspec:\n  chart: b\n  \
        valuesContent: \"podLabels: {pin: 73914682}\"\n";
    let output = gate().args(["check", "-"]).run_with_input(text);
    assert!(output.stdout.matches("value-not-text").count() == 2 && !output.stdout.contains("73914682"), "{output:#?}");
}

#[test]
fn a_values_file_outside_its_kustomization_is_not_read() {
    let values = "storageClasses: [{name: fast, parameters: {reclaimPolicy: Retain}}]\n";
    let kustomization = |file: &str| format!("helmCharts: [{{name: aws-ebs-csi-driver, valuesFile: {file}}}]\n");
    let folder = Folder::with(&[("outside.yaml", values), ("app/inside.yaml", values)]);
    folder.write("app/kustomization.yaml", kustomization("inside.yaml"));
    assert_eq!(folder.check(&["app"]).finds("misplaced-field", "one level up").file, "app/inside.yaml");
    folder.write("app/kustomization.yaml", kustomization("../outside.yaml"));
    folder.check(&["app"]).is_clean();
}

#[test]
fn the_example_of_the_manual_works() {
    let page = fs::read_to_string(repository("docs/configuration.md")).unwrap();
    let blocks = page.split_once("## Charts and operators").unwrap().1.split("```yaml\n").skip(1);
    let blocks: Vec<_> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let folder = Folder::with(&[("config", blocks[0]), ("input.yaml", blocks[1])]);
    let [config, input] = ["config", "input.yaml"].map(|name| folder.0.path().join(name).display().to_string());
    assert_eq!(marks(&input).len(), 2);
    assert_eq!(mistake(&input, &["--whole-cluster", "--config", &config]), None);
    folder.check(&["input.yaml", "--whole-cluster"]).is_clean();
}

#[test]
fn the_configuration_replaces_an_entry_and_names_a_wrong_one() {
    let input = repository(&format!("{FIXTURES}/catch-misindent-in-values.yaml"));
    let folder = Folder::with(&[("config", "makers: [{name: rook-ceph-cluster}]")]);
    folder.check(&[&input, "--config", "config"]).finds("misplaced-field", "\"share\"");
    for (entry, words) in [
        ("makes: [{kind: Pod, name: a}]", "the kind must be one of StorageClass"),
        ("makes: [{kind: Secret}]", "line 2: maker \"a\": a Secret under makes has no name"),
        ("resources: {Share: {}}", "GROUP/KIND"),
        ("resources: {a.io/B: {asks: [{kind: Secret, name: a}]}}", "asks takes"),
    ] {
        folder.write("config", format!("makers:\n- {{name: a, {entry}}}\n"));
        folder.command(&[&input, "--config", "config"]).run().fails_with(&[words]);
    }
}

/// A HelmRelease of the chart, with its source. `spec` has more fields in flow style.
fn release(chart: &str, version: &str, spec: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {chart}, namespace: rook-ceph}}\n\
        spec: {{interval: 1h, chartRef: {{kind: OCIRepository, name: {chart}}}, {spec}}}\n---\n\
        apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {{name: {chart}, namespace: rook-ceph}}\n\
        spec: {{interval: 1h, url: 'oci://charts.example.com/{chart}', ref: {{{version}}}}}\n---\n"
    )
}

fn claim_of(class: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: data, namespace: shop}}\n\
        spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}, {class}}}\n"
    )
}

/// `expected` is empty, or `SEVERITY RULE WORDS` for the only finding.
#[track_caller]
fn assert_verdict(text: &str, expected: &str) {
    let checked = check(&["--whole-cluster"], text);
    let is_it = |finding: &crate::support::Finding| {
        expected.strip_prefix(&format!("{} {} ", finding.severity, finding.rule)).is_some_and(|it| finding.says(it))
    };
    let is_right = checked.findings.len() == usize::from(!expected.is_empty()) && checked.findings.iter().all(is_it);
    assert!(is_right && checked.output.code != Some(2), "{text}\nexpected: {expected}\n{checked:#?}");
}

#[test]
fn the_version_decides_what_a_chart_makes() {
    let missing = "warn provisioner-not-installed rook-ceph.rbd.csi.ceph.com";
    for (version, expected) in [
        ("tag: v1.19.3", ""),
        ("tag: v1.20.0-beta.0", missing),
        ("semver: 1.20.x", missing),
        ("semver: '>1.19'", missing),
        ("semver: '>=1.18.0 <1.20.0'", ""),
        ("semver: ^1.19.0", ""),
        ("tag: '${ROOK}'", ""),
        ("digest: 'sha256:0'", ""),
    ] {
        let rook = release("rook-ceph", version, "") + &release("rook-ceph-cluster", version, "");
        assert_verdict(&(rook + &claim_of("")), expected);
    }
    let drivers = release("ceph-csi-drivers", "", "values: {drivers: {rbd: {name: rook-ceph.rbd.csi.ceph.com}}}");
    assert_verdict(&(drivers + &release("rook-ceph-cluster", "tag: v1.20.1", "") + &claim_of("")), "");
}

#[test]
fn the_version_decides_which_values_are_read() {
    for (version, expected) in [
        ("tag: 1.8.2", ""),
        ("tag: 1.9.0", "deny values-class-refused Immediate or WaitForFirstConsumer"),
        ("semver: 1.x", "deny values-class-refused no such volumeBindingMode"),
        ("digest: 'sha256:0'", "warn values-class-refused no such volumeBindingMode"),
    ] {
        assert_verdict(&release("longhorn", version, "values: {persistence: {volumeBindingMode: Late}}"), expected);
    }
    let version_3 = "values: {localprovisioner: {hostpathClass: {isDefaultClass: true}}}";
    for (version, expected) in [("tag: 3.10.0", ""), ("", ""), ("tag: 4.1.0", "warn no-default-class openebs-hostpath")]
    {
        assert_verdict(&(release("openebs", version, version_3) + &claim_of("")), expected);
    }
}

#[test]
fn each_installer_gives_the_version() {
    for installer in [
        "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: a, namespace: shop}\nspec: {chart: openebs, version: V}",
        "helmCharts: [{name: openebs, releaseName: a, version: V}]",
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n\
        spec: {destination: {name: in-cluster, namespace: shop}, source: {chart: openebs, targetRevision: V}}",
    ] {
        let text = format!("{installer}\n---\n{}", claim_of("storageClassName: openebs-device"));
        assert_verdict(&text.replace(": V}", ": 3.10.0}"), "");
        assert_verdict(&text.replace(": V}", ": 4.1.0}"), "warn class-not-found openebs-device");
    }
}

#[test]
fn only_a_value_that_is_passed_on_is_denied() {
    let patch = "postRenderers: [{kustomize: {patches: [{target: {kind: KIND}, patch: '[]'}]}}], ";
    let typo = "values: {storageClasses: [{name: a, parameters: {tpye: gp3}}]}";
    for (chart, spec, expected) in [
        ("aws-ebs-csi-driver", typo, "deny unknown-parameter \"type\""),
        ("aws-ebs-csi-driver", &(patch.replace("KIND", "Deployment") + typo), "deny unknown-parameter \"type\""),
        ("aws-ebs-csi-driver", &(patch.replace("KIND", "'Storage.*'") + typo), "warn unknown-parameter \"type\""),
        (
            "aws-ebs-csi-driver",
            "values: {storageClasses: [{name: a, parameters: {iops: 4000}}]}",
            "deny values-class-refused quotes",
        ),
        ("longhorn", "values: {persistence: {defaultClassReplicaCount: 2, defaultFsType: ''}}", ""),
        ("longhorn", "values: {persistence: {dataEngine: v3}}", "deny invalid-parameter v3"),
        ("longhorn", "values: {persistence: {recurringJobSelector: {enable: false, jobList: daily}}}", ""),
        (
            "longhorn",
            "values: {persistence: {recurringJobSelector: {enable: true, jobList: [{name: a}]}}}",
            "warn invalid-parameter JSON",
        ),
        (
            "csi-driver-nfs",
            "values: {storageClass: {create: true, name: a}}",
            "warn driver-requirement do not set storageClass.parameters",
        ),
    ] {
        assert_verdict(&release(chart, "", spec), expected);
    }
}

#[test]
fn a_release_that_is_not_seen_into_may_bring_the_default() {
    let class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}}";
    let may_bring = "warn no-default-class was not rendered, and may create a default StorageClass";
    for (chart, spec, expected) in [
        ("cert-manager", "", "deny no-default-class would stay Pending"),
        ("web", "", may_bring),
        ("web", "values: {storageClass: {create: false, name: a}}", may_bring),
        ("cert-manager", "valuesFrom: [{kind: Secret, name: a, optional: true}]", may_bring),
        ("nfs-subdir-external-provisioner", "", may_bring),
        ("nfs-subdir-external-provisioner", "valuesFrom: [{kind: Secret, name: a, optional: true}]", ""),
        ("topolvm", "", ""),
        ("acme-csi", "", ""),
        ("platform", "values: {longhorn: {enabled: true}}", ""),
        ("openebs", "values: {openebs: {}}", ""),
        ("web", "values: {storageClasses: [{name: a}]}", ""),
        ("cert-manager", &format!("values: {{extraObjects: [{class}]}}"), ""),
        ("cert-manager", "values: {extraObjects: [\"kind: StorageClass\\nmetadata: {name: a}\"]}", ""),
    ] {
        assert_verdict(&(release(chart, "", spec) + &claim_of("")), expected);
    }
    let web = release("web", "", "");
    assert_eq!(
        check_over(&web, &[], &(web.clone() + &claim_of(""))).finds("no-default-class", "Pending").severity,
        "deny"
    );
    let topolvm = release("topolvm", "", "") + &claim_of("storageClassName: fast");
    check(&["--whole-cluster"], &topolvm).is_clean().notes(&["\"topolvm\" may create StorageClasses or drivers"]);
}

#[test]
fn a_class_must_name_the_provisioner_as_its_chart_does() {
    let class = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: a}\n\
        provisioner: rancher.io/local-path\nvolumeBindingMode: WaitForFirstConsumer\n";
    for (spec, expected) in [
        ("", "warn provisioner-not-installed Set provisioner: cluster.local/local-path-provisioner"),
        ("releaseName: a", "warn provisioner-not-installed \"cluster.local/a-local-path-provisioner\""),
        ("values: {storageClass: {provisionerName: rancher.io/local-path}}", ""),
        ("valuesFrom: [{kind: Secret, name: a, optional: true}]", ""),
    ] {
        assert_verdict(&(release("local-path-provisioner", "", spec) + class), expected);
    }
}

#[test]
fn an_unknown_operator_is_checked_for_the_class_of_its_volumes() {
    let check = |input: &str| crate::support::check(&["--whole-cluster"], input);
    let resource =
        |spec: &str| format!("apiVersion: example.com/v1\nkind: Archive\nmetadata: {{name: a}}\nspec:\n  {spec}\n");
    let checked = check(&resource("disk: {size: 5Gi, storageClass: fast}"));
    assert_eq!(
        checked.finds("class-not-found", "\"fast\", so the operator gets no storage").path,
        "spec.disk.storageClass"
    );
    for spec in [
        "classes: [{storageClassName: fast, fsType: xfs}]",
        "disk: {enabled: false, claim: {size: 5Gi, storageClass: fast}}",
        "bucket: {size: 5Gi, storageClass: STANDARD_IA}",
    ] {
        check(&resource(spec)).is_clean();
    }
    let monitoring = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cluster-monitoring-config}\ndata:\n  config.yaml: |\n    \
        prometheusK8s:\n      volumeClaimTemplate:\n        spec:\n          storageClassName: fast\n          resources: {}\n";
    let checked = check(monitoring);
    let finding = checked.finds("class-not-found", "\"fast\"");
    assert_eq!((&*finding.kind, finding.line), ("ConfigMap", 9));
}

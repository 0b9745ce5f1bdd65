//! Results that depend on the Kubernetes version or on what else is known, and fixes that must keep the data.

use crate::support::{CLASS, check, check_over};

const WHOLE: &str = "--whole-cluster";
const DRIVER: &str = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}";
const DISK: &str = "csi: {driver: ebs.csi.aws.com, volumeHandle: vol-0123456789abcdef0}";
const NFS: &str = "nfs: {server: files.example.com, path: /shop}";

fn cluster(objects: &[&str]) -> String {
    [&[DRIVER, CLASS], objects].concat().join("\n---\n")
}

fn volume(name: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: PersistentVolume, metadata: {{name: {name}}},
          spec: {{accessModes: [ReadWriteOnce], capacity: {{storage: 5Gi}}, {spec}}}}}"
    )
}

fn claim(namespace: &str, name: &str, size: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{namespace: '{namespace}', name: {name}}},
          spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}, {spec}}}}}"
    )
}

/// A workload named `db` that mounts one volume for each of these sources.
fn workload(kind: &str, namespace: &str, sources: &[&str], spec: &str) -> String {
    let each = |entry: &dyn Fn(usize) -> String| (0..sources.len()).map(entry).collect::<Vec<_>>().join(", ");
    let mounts = each(&|index| format!("{{name: v{index}, mountPath: /v{index}}}"));
    let volumes = each(&|index| format!("{{name: v{index}, {}}}", sources[index]));
    format!(
        "{{apiVersion: apps/v1, kind: {kind}, metadata: {{namespace: '{namespace}', name: db}}, spec: {{
          selector: {{matchLabels: {{app: db}}}}, template: {{metadata: {{labels: {{app: db}}}}, spec: {{
          containers: [{{name: db, image: db, volumeMounts: [{mounts}]}}], volumes: [{volumes}]}}}}, {spec}}}}}"
    )
}

fn deployment(namespace: &str, claims: &[&str]) -> String {
    let sources: Vec<_> = claims.iter().map(|name| format!("persistentVolumeClaim: {{claimName: '{name}'}}")).collect();
    let sources: Vec<_> = sources.iter().map(String::as_str).collect();
    workload("Deployment", namespace, &sources, "strategy: {type: Recreate}")
}

fn stateful_set(template_spec: &str) -> String {
    let template = claim("", "data", "1Gi", template_spec);
    workload("StatefulSet", "shop", &[], &format!("volumeClaimTemplates: [{template}]"))
}

fn autoscaler(kind: &str, minimum: usize) -> String {
    format!(
        "{{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{namespace: shop, name: load}}, spec: {{
          minReplicas: {minimum}, maxReplicas: 9, scaleTargetRef: {{apiVersion: apps/v1, kind: {kind}, name: db}}}}}}"
    )
}

#[test]
fn a_volume_that_does_not_fit_leaves_the_severity_alone() {
    for (namespace, severity) in [("${NS}", "warn"), ("shop", "deny")] {
        let checked = check(&[WHOLE], &cluster(&[&volume("small", NFS), &claim(namespace, "data", "10Gi", "")]));
        assert_eq!(checked.finds("no-default-class", "\"small\" does not fit").severity, severity);
    }
}

#[test]
fn taken_volumes_are_mentioned_and_their_claims_are_not() {
    let taken = |class: &str| {
        volume(
            "share",
            &format!("{NFS}, storageClassName: '{class}', claimRef: {{namespace: bank, name: ledger, uid: a}}"),
        )
    };
    for (class, subject, rule) in [
        ("", claim("shop", "data", "1Gi", ""), "no-default-class"),
        ("", stateful_set(""), "statefulset-no-default-class"),
        ("", claim("shop", "data", "1Gi", "storageClassName: ''"), "no-matching-volume"),
        ("manual", claim("shop", "data", "1Gi", "storageClassName: manual"), "class-not-found"),
    ] {
        let checked = check(&[WHOLE], &cluster(&[&taken(class), &subject]));
        let finding = checked.finds(rule, "are all taken by other PVCs");
        assert!(!finding.says("bank") && !finding.says("ledger"), "{finding:#?}");
        assert!(!check(&[WHOLE], &cluster(&[&subject])).finds(rule, "").says("taken"));
    }
}

#[test]
fn workloads_of_one_name_in_two_namespaces_can_share_a_disk() {
    let tenant = |name: &str| {
        let pinned = claim(name, "data", "1Gi", &format!("storageClassName: '', volumeName: pv-{}", name.len()));
        [volume(&format!("pv-{}", name.len()), DISK), pinned, deployment(name, &["data"])].join("\n---\n")
    };
    let checked = check(&[WHOLE], &cluster(&[&tenant("shop"), &tenant("accounts")]));
    assert_eq!(checked.rules(), ["volume-not-shareable"; 2]);
    assert!(checked.findings[0].says("of another namespace") && !checked.findings[0].says("accounts"), "{checked:#?}");
}

#[test]
fn a_stateful_set_makes_only_the_claims_of_its_ordinals() {
    let set = stateful_set("storageClassName: gp3");
    let is_missing = |name: &str, more: &str| {
        check(&[WHOLE], &cluster(&[&set, &deployment("shop", &[name]), more])).rules().contains(&"claim-not-found")
    };
    assert!(is_missing("data-db-00", "") && is_missing("data-db-+0", "") && is_missing("data-db-2", ""));
    assert!(!is_missing("data-db-0", "") && !is_missing("data-db-2", &autoscaler("StatefulSet", 3)));
}

#[test]
fn an_autoscaler_counts_in_the_input_and_among_stored_objects() {
    let (data, db) = (claim("shop", "data", "1Gi", "storageClassName: gp3"), deployment("shop", &["data"]));
    let rest = cluster(&[&data, &autoscaler("Deployment", 2)]);
    check(&[], &format!("{rest}\n---\n{db}")).finds("volume-not-shareable", "2 replicas share");
    check_over(&rest, &[], &db).finds("volume-not-shareable", "HorizontalPodAutoscaler \"shop/load\"");
}

#[test]
fn the_driver_checks_a_volume_that_is_bound() {
    let share = "{apiVersion: v1, kind: PersistentVolume, metadata: {name: share}, status: {phase: Bound}, spec: {
        accessModes: [ReadWriteMany], capacity: {storage: 10Gi}, csi: {driver: nfs.csi.k8s.io, volumeHandle: share}}}";
    let checked = check(&[], share);
    assert!(checked.findings.iter().any(|it| it.rule == "driver-refuses-volume" && it.says("server")), "{checked:#?}");
}

#[test]
fn git_repo_volumes_end_with_their_feature_gate() {
    let site = workload("Deployment", "shop", &["gitRepo: {repository: 'https://git.example.com/pages'}"], "");
    let on = |version| check(&["--kube-version", version], &site);
    on("1.32").is_clean();
    for (version, words) in
        [("1.33", "GitRepoVolumeDriver"), ("1.35", "GitRepoVolumeDriver"), ("1.36", "no feature gate")]
    {
        assert_eq!(on(version).finds("inline-volume-unsupported", words).severity, "warn");
    }
}

#[test]
fn node_affinity_is_fixed_while_its_feature_gate_is_off() {
    let on_node = |node: &str| {
        let term = format!("{{matchExpressions: [{{key: kubernetes.io/hostname, operator: In, values: [{node}]}}]}}");
        volume("disk", &format!("local: {{path: /mnt}}, nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}"))
    };
    for (version, severity) in [("1.34", "deny"), ("1.35", "deny"), ("1.37", "deny"), ("1.38", "warn")] {
        let checked = check_over(&on_node("a"), &["--kube-version", version], &on_node("b"));
        assert_eq!(checked.finds("volume-change-refused", "nodeAffinity").severity, severity, "{version}");
    }
}

#[test]
fn from_1_35_a_pod_starts_with_one_volume_under_two_names() {
    let pair = |name: &str| {
        format!("{}\n---\n{}", volume(name, DISK), claim("shop", name, "1Gi", &format!("volumeName: {name}")))
    };
    let on = |version, claims: &[&str]| {
        check(&[WHOLE, "--kube-version", version], &cluster(&[&pair("a"), &pair("b"), &deployment("shop", claims)]))
    };
    on("1.34", &["a", "a"]).finds("volume-listed-twice", "does not start");
    on("1.35", &["a", "a"]).is_clean();
    on("1.34", &["a", "b"]).finds("volume-listed-twice", "mounts only one");
    on("1.35", &["a", "b"]).finds("volume-listed-twice", "the same files in both places");
}

#[test]
fn a_fix_in_an_immutable_field_says_how_to_keep_what_exists() {
    let with = |spec: &str| claim("shop", "data", "1Gi", &format!("storageClassName: gp3, {spec}"));
    let restore = "dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: gone}";
    let snapshot =
        "{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {namespace: shop, name: a},
        spec: {source: {persistentVolumeClaimName: gone}}}";
    for (subject, rule, kind) in [
        (with(restore), "data-source-unavailable", "PVC"),
        (with("dataSource: {kind: VolumeSnapshot, name: a}"), "dropped-data-source", "PVC"),
        (claim("shop", "data", "1Gi", "storageClassName: gone"), "class-not-found", "PVC"),
        (stateful_set("storageClassName: gone"), "class-not-found", "StatefulSet"),
        (volume("share", "nfs: {server: nfs.storage.svc, path: /}"), "unresolvable-server", "PV"),
        (snapshot.into(), "snapshot-source-unavailable", "snapshot"),
    ] {
        check(&[WHOLE], &cluster(&[&subject])).finds(rule, &format!("If the {kind} exists already"));
    }
    let pending = with(restore).replace("name: data}", "name: data, uid: a}");
    assert!(!check(&[WHOLE], &cluster(&[&pending])).finds("data-source-unavailable", "").says("exists already"));
}

//! How often a 1.34 API server with a default class calls storage-gate.

use serde_json::{Value, json};

use super::create_default;
use rig::objects::{self, With};
use rig::{Cluster, Gate, Kubernetes, assert_contains};

#[test]
fn an_ordinary_claim_makes_one_and_a_workload_without_claims_none() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let label = json!({"metadata": {"labels": {"storage-gate.dev/default-class": "standard"}}});
    cluster.api().create(&objects::namespace("team").with(label)).succeeds();
    let gate = cluster.gate().through_service().start();
    create_default(&cluster, &gate, "standard");

    // The calls to /mutate and to /validate.
    let calls = |object: Value| {
        let before = gate.metrics();
        cluster.api().create(&object).succeeds();
        let after = gate.metrics();
        ["mutate", "validate"].map(|webhook| after.reviews(webhook) - before.reviews(webhook))
    };
    assert_eq!(calls(objects::claim("default", "defaulted")), [0, 1]);
    assert_eq!(calls(objects::claim_of_class("default", "named", "standard")), [0, 1]);
    assert_eq!(calls(objects::claim("team", "data")), [1, 1]);
    assert_eq!(calls(objects::claim("kube-system", "data")), [0, 0]);
    assert_eq!(calls(objects::deployment("default", "web")), [0, 0]);
    assert_eq!(calls(objects::deployment_mounting("default", "db", "named")), [0, 1]);

    let provisioned = json!({
        "metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": "example.com/nas"}},
        "spec": {"claimRef": {"namespace": "default", "name": "named", "uid": "1"}},
    });
    assert_eq!(calls(objects::volume("made").with(provisioned)), [0, 0]);
    a_hand_written_volume(&cluster, &gate);
    an_update_that_removes_the_last_claim(&cluster);

    let on_host = |name: &str, has_host_network: bool| {
        let mounts = json!([{"name": "data", "mountPath": "/var/lib/mysql"}]);
        let pod = json!({
            "hostNetwork": has_host_network,
            "containers": [{"name": "db", "image": "mysql:8.4", "volumeMounts": mounts}],
            "volumes": [{"name": "data", "hostPath": {"path": "/srv/db"}}],
        });
        objects::deployment("default", name).with(json!({"spec": {"template": {"spec": pod}}}))
    };
    let warnings = cluster.apply(on_host("on-host", false).to_string()).succeeds().stderr;
    assert_contains(&warnings, &["nothing keeps the pod on one node", "[host-volume-unpinned]"]);
    assert_eq!(calls(on_host("network", true)), [0, 0]);
    assert_eq!(calls(on_host("agent", false).with(json!({"kind": "DaemonSet", "spec": {"replicas": null}}))), [0, 0]);

    // Only /mutate sees this source, so the matchConditions must let it through.
    let restore = json!({"spec": {"dataSource": {"kind": "VolumeSnapshot", "name": "nightly"}}});
    cluster.api().create(&objects::claim("default", "restored").with(restore)).fails_with(403, &["apiGroup", "Fix:"]);
}

/// It has the provisioner's annotation, as in drivers' guides.
fn a_hand_written_volume(cluster: &Cluster, gate: &Gate) {
    let volume = "apiVersion: v1
kind: PersistentVolume
metadata: {name: share, annotations: {pv.kubernetes.io/provisioned-by: example.com/nas}}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  nfs: {server: nfs.shop.svc.cluster.local, path: /}
";
    let warnings = cluster.apply(volume).succeeds().stderr;
    assert_contains(&warnings, &["Warning:", "spec.nfs.server", "[unresolvable-server]"]);

    let patch = |patch: &str| cluster.kubectl(&["patch", "pv", "share", "--patch", patch]).succeeds().stderr;
    let before = gate.metrics().reviews("validate");
    assert_eq!(patch("spec: {claimRef: {namespace: default, name: share}}"), "");
    assert_eq!(gate.metrics().reviews("validate"), before);
    assert_contains(&patch("spec: {mountOptions: [dir_mode=0777]}"), &["dir_mode in nfs", "[invalid-mount-option]"]);
}

fn an_update_that_removes_the_last_claim(cluster: &Cluster) {
    let with_pod = |pod: Value| {
        objects::deployment("default", "orders").with(json!({"spec": {"template": {"spec": pod}}})).to_string()
    };
    let mount = json!({"name": "data", "mountPath": "/var/lib/mysql"});
    let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "defaulted"}});
    let containers = |mounts: Value| json!([{"name": "db", "image": "mysql:8.4", "volumeMounts": mounts}]);
    cluster.apply(with_pod(json!({"containers": containers(json!([mount])), "volumes": [volume]}))).succeeds();
    let warnings = cluster.apply(with_pod(json!({"containers": containers(Value::Null)}))).succeeds().stderr;
    assert_contains(&warnings, &["no longer mounts the PVC", "[update-drops-mount]"]);
}

//! `doctor pod/NAME` reads other namespaces only when the answer can depend on them.

use serde_json::{Value, json};

use super::pods::{pod, schedule};
use super::{doctor, run};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, PROVISIONER};

/// How often the API server has listed the Pods of all namespaces, and how many PVs its lists have returned.
fn listed(cluster: &Cluster) -> [u32; 2] {
    let metrics = cluster.kubectl(&["get", "--raw", "/metrics"]).succeeds().stdout;
    let pods = ["apiserver_request_total{", "resource=\"pods\",scope=\"cluster\"", "verb=\"LIST\""];
    [&pods[..], &["_list_returned_objects_total{", "persistentvolumes\""]].map(|parts| {
        let lines = metrics.lines().filter(|line| parts.iter().all(|part| line.contains(part)));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum()
    })
}

/// A running pod with a PVC of the same name, which is bound to the provisioned PV `pvc-NAME`.
fn start(cluster: &Cluster, namespace: &str, name: &str, node: &str, disk: &str) -> Value {
    let (api, volume) = (cluster.api(), format!("pvc-{name}"));
    let claim = objects::claim_of_class(namespace, name, "").with(json!({"spec": {"volumeName": volume}}));
    let volume = objects::volume(&volume).with(json!({
        "metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": PROVISIONER}},
        "spec": {"csi": {"volumeHandle": disk}, "claimRef": {"namespace": namespace, "name": name}},
    }));
    let pod = pod(name, name, Some(node)).with(json!({"metadata": {"namespace": namespace}}));
    for object in [&volume, &claim, &pod] {
        api.create(object).succeeds();
    }
    api.set_status(&claim, &json!({"phase": "Bound", "capacity": claim["spec"]["resources"]["requests"]})).succeeds();
    api.set_status(&pod, &json!({"phase": "Running"})).succeeds();
    pod
}

#[test]
fn one_pod_gets_the_cause_that_the_whole_cluster_shows() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    cluster.create_namespace("shop");
    for (namespace, node) in [("default", "one"), ("shop", "two")] {
        cluster.kubectl(&["create", "serviceaccount", "default", "-n", namespace]).succeeds();
        api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": node}})).succeeds();
    }
    let lists_of = |name: &str, words: &str| {
        let before = listed(&cluster);
        let text = run(&cluster, &[&format!("pod/{name}")]).text();
        assert!(text.contains(words), "{text}");
        let after = listed(&cluster);
        [after[0] - before[0], after[1] - before[1]]
    };
    start(&cluster, "default", "fine", "one", "disk-1");
    start(&cluster, "shop", "data", "two", "disk-2");
    assert_eq!(lists_of("fine", "Nothing is stuck."), [0, 1]);
    assert_eq!(lists_of("data", "\"shop\"; add -n"), [1, 2]);

    let lost = pod("lost", "data", None);
    api.create(&lost).succeeds();
    schedule(&cluster, &lost, Some("0/2 nodes are available: persistentvolumeclaim \"data\" not found."));
    assert_eq!(lists_of("lost", "\"shop\""), [0, 2]);

    // Its disk is attached to the other node, through the PV of the other namespace.
    let second = start(&cluster, "default", "second", "one", "disk-2");
    api.set_status(&second, &json!({"phase": "Pending"})).succeeds();
    schedule(&cluster, &second, None);
    let spec = json!({"attacher": PROVISIONER, "nodeName": "two", "source": {"persistentVolumeName": "pvc-data"}});
    let attachment =
        json!({"apiVersion": "storage.k8s.io/v1", "kind": "VolumeAttachment", "metadata": {"name": "a"}, "spec": spec});
    api.create(&attachment).succeeds();
    api.set_status(&attachment, &json!({"attached": true})).succeeds();
    assert_eq!(lists_of("second", "attaches to one node at a time"), [1, 6]);

    let whole = doctor(&cluster, &[]);
    for (name, rule) in [("lost", "claim-not-found"), ("second", "volume-not-attached")] {
        assert_eq!(doctor(&cluster, &[&format!("pod/{name}")]).finding(rule, name), whole.finding(rule, name));
    }
}

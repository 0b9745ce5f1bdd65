//! Pods that wait for storage, on the control planes of other tests. These have no scheduler or kubelet, so the
//! tests write what a scheduler or kubelet would write.

use serde_json::{Value, json};

use super::{blocked, commands, doctor, harmlessly, run, run_fix, text};
use rig::objects::{self, With};
use rig::{Cluster, PROVISIONER, assert_contains, eventually, eventually_some};

pub fn pod(name: &str, claim: &str, node: Option<&str>) -> Value {
    let mut pod = objects::deployment_mounting("default", name, claim)["spec"]["template"].take();
    pod["spec"]["containers"][0]["env"] = json!([{"name": "PASSWORD", "value": "CANARY"}]);
    let metadata = json!({"namespace": "default", "name": name});
    pod.with(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": node}}))
}

/// Without a message, the pod has been given its node.
pub fn schedule(cluster: &Cluster, pod: &Value, unschedulable: Option<&str>) {
    let status = if unschedulable.is_some() { "False" } else { "True" };
    let condition = json!({"type": "PodScheduled", "status": status, "message": unschedulable})
        .with(json!({"lastTransitionTime": "2025-01-01T00:00:00Z"}));
    cluster.api().set_status(pod, &json!({"conditions": [condition]})).succeeds();
}

pub fn a_dead_node_keeps_a_disk(cluster: &Cluster) {
    let api = cluster.api();
    cluster.kubectl(&["create", "serviceaccount", "default"]).succeeds();
    let node = |name| json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}});
    let claim = objects::claim_of_class("default", "moved", "").with(json!({"spec": {"volumeName": "moved"}}));
    let attachment = json!({
        "apiVersion": "storage.k8s.io/v1",
        "kind": "VolumeAttachment",
        "metadata": {"name": "csi-1"},
        "spec": {"attacher": PROVISIONER, "nodeName": "dead", "source": {"persistentVolumeName": "moved"}},
    });
    let pod = pod("moved", "moved", Some("alive"));
    for object in [&node("dead"), &node("alive"), &objects::volume("moved"), &claim, &attachment, &pod] {
        api.create(object).succeeds();
    }
    api.set_status(&claim, &json!({"phase": "Bound"})).succeeds();
    api.set_status(&attachment, &json!({"attached": true})).succeeds();
    api.set_status(&node("dead"), &json!({"conditions": [{"type": "Ready", "status": "Unknown"}]})).succeeds();
    let young = run(cluster, &[]).succeeds_with(&["1 pod may be waiting for storage"]).stdout;
    assert!(!young.contains("Nothing is stuck"), "{young}");

    schedule(cluster, &pod, None);
    let report = doctor(cluster, &["-n", "default"]);
    let dead = report.has_exactly(&["volume-not-detached dead"], &[]).error("dead", &["The node is not ready"]);
    assert_eq!((blocked(dead), commands(dead)), (vec!["moved"], vec!["kubectl describe node dead"]));
    assert_contains(text(dead, "fix"), &["powered off"]);
    assert!(!report.0.to_string().contains("CANARY"));
    harmlessly(cluster, text(dead, "fix").split('`').nth(1).unwrap()).succeeds_with(&["node/dead tainted"]);
}

pub fn a_deleted_claim_keeps_its_data(cluster: &Cluster, name: &str) {
    let (api, claim) = (cluster.api(), objects::claim("default", name));
    let volume = cluster.wait_until_bound("default", name)["spec"]["volumeName"].take();
    let volume = objects::volume(volume.as_str().unwrap());
    api.patch(&volume, &json!({"spec": {"persistentVolumeReclaimPolicy": "Delete"}})).succeeds();
    let (ended, new) = (pod("ended", name, Some("node")), pod("new", name, None));
    for pod in [&ended, &new] {
        eventually("the pod is stored", || api.create(pod).success());
    }
    api.set_status(&ended, &json!({"phase": "Succeeded"})).succeeds();
    api.delete(&claim).succeeds();
    schedule(
        cluster,
        &new,
        Some(&format!("0/1 nodes are available: persistentvolumeclaim {name:?} is being deleted.")),
    );

    let report = doctor(cluster, &[]);
    report.has_exactly(&[&format!("deletion-blocked {name}")], &[]);
    let deleted = report.error(name, &["Its pods: \"ended\". A pod that has ended counts too."]);
    assert_eq!(blocked(deleted), ["new"]);
    run_fix(cluster, deleted);
    api.delete(&ended).succeeds();
    eventually("the volume is released", || api.read(&volume).succeeds()["status"]["phase"] == "Released");

    // As the advice says, and then as `doctor` says again.
    let again = objects::claim_of_class("default", name, "standard");
    api.create(&again.with(json!({"spec": {"volumeName": volume["metadata"]["name"]}}))).succeeds();
    run_fix(cluster, doctor(cluster, &[]).error(text(&volume["metadata"], "name"), &["an earlier PVC"]));
    cluster.wait_until_bound("default", name);
    api.delete(&new).succeeds();

    // The same for a PVC of another name.
    api.delete(&claim).succeeds();
    eventually("the volume is released", || api.read(&volume).succeeds()["status"]["phase"] == "Released");
    let renamed = objects::claim_of_class("default", "renamed", "standard");
    api.create(&renamed.with(json!({"spec": {"volumeName": volume["metadata"]["name"]}}))).succeeds();
    run_fix(cluster, doctor(cluster, &[]).error("renamed", &["it is Released"]));
    cluster.wait_until_bound("default", "renamed");
}

pub fn a_statefulset_keeps_its_pending_pod(cluster: &Cluster) {
    let api = cluster.api();
    let set = |claim| {
        objects::deployment_mounting("default", "db", claim)
            .with(json!({"kind": "StatefulSet", "spec": {"serviceName": "db"}}))
    };
    let first = pod("db-0", "", None);
    let claim_name = || {
        let read = api.read(&first);
        read.success().then(|| read.json()["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"].take())
    };
    api.create(&set("absent")).succeeds();
    eventually_some("the pod exists", claim_name);
    schedule(cluster, &first, Some("0/1 nodes are available: persistentvolumeclaim \"absent\" not found."));
    doctor(cluster, &[]).has_exactly(&["claim-not-found db"], &[]);

    api.patch(&set("picky"), &json!({"spec": {"template": set("picky")["spec"]["template"]}})).succeeds();
    eventually("the update is seen", || api.read(&set("")).succeeds()["status"]["observedGeneration"] == 2);
    let report = doctor(cluster, &[]);
    report.has_exactly(&["pod-unschedulable db"], &[]);
    let [delete] = commands(report.error("db", &["\"absent\" does not exist"]))[..] else { panic!("{:#}", report.0) };
    run(cluster, &["--fix", "--yes"]).succeeds_with(&["Delete the Pod \"default/db-0\""]);
    eventually("the pod is created again", || claim_name() == Some(json!("picky")));
    harmlessly(cluster, delete).succeeds_with(&["No resources found"]);
}

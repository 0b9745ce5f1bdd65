//! One object, a drain, an upgrade, and what is read from kubelets. No kubelet answers here; tests/node has one.

use serde_json::{Value, json};

use super::pods::pod;
use super::{commands, doctor, harmlessly, run};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, Run, assert_contains, binary, eventually};

fn node(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name}}})
}

/// A running pod on the node "one", with a PVC and a PV of the same name.
fn start(cluster: &Cluster, name: &str, volume_spec: Value) -> Value {
    let api = cluster.api();
    let claim = objects::claim_of_class("default", name, "").with(json!({"spec": {"volumeName": name}}));
    let pod = pod(name, name, Some("one"));
    for object in [&objects::volume(name).with(json!({"spec": volume_spec})), &claim, &pod] {
        api.create(object).succeeds();
    }
    api.set_status(&claim, &json!({"phase": "Bound", "capacity": claim["spec"]["resources"]["requests"]})).succeeds();
    api.set_status(&pod, &json!({"phase": "Running"})).succeeds();
    pod
}

#[test]
fn doctor_answers_about_one_object_a_drain_and_an_upgrade() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let api = cluster.api();
    cluster.kubectl(&["create", "serviceaccount", "default"]).succeeds();
    for name in ["one", "two"] {
        api.create(&node(name)).succeeds();
        api.patch(&node(name), &json!({"spec": {"taints": null}})).succeeds();
    }
    let here = json!({"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["one"]}]});
    start(&cluster, "pinned", json!({"nodeAffinity": {"required": {"nodeSelectorTerms": [here]}}}));
    start(&cluster, "free", json!({}));
    let usage = "volume usage";
    run(&cluster, &[]).succeeds_with(&["Nothing is stuck.", usage, "the kubelet of 1 node did not answer"]);
    cluster.command(binary()).arg("volumes").run().succeeds_with(&["SIZE   USED", usage]);

    let drained = doctor(&cluster, &["node/one"]).0["cannotMove"].take();
    assert_eq!(
        drained,
        json!([{"namespace": "default", "name": "pinned", "reason": "the PVC \"pinned\" is on this node's own disk"}])
    );
    run(&cluster, &["node/two"]).succeeds_with(&["no volume would keep a pod from moving"]);

    a_crash_concerns_only_its_own_pod(&cluster);
    the_secret_of_a_waiting_pods_volume_is_looked_up(&cluster);
    an_upgrade_breaks_what_runs_today(&cluster);
    a_refused_resize_is_retried_once(&cluster);
}

fn a_crash_concerns_only_its_own_pod(cluster: &Cluster) {
    let pod = start(cluster, "full", json!({}));
    let container = &pod["spec"]["containers"][0];
    let path = format!("{}/x", container["volumeMounts"][0]["mountPath"].as_str().unwrap());
    let crash = |message: &str| {
        let last = json!({"terminated": {"exitCode": 1, "reason": "Error", "message": message}});
        let state = json!({"waiting": {"reason": "CrashLoopBackOff"}});
        let status = json!({"name": container["name"], "image": "", "imageID": "", "ready": false, "restartCount": 3, "state": state, "lastState": last});
        cluster.api().set_status(&pod, &json!({"containerStatuses": [status]})).succeeds();
    };
    crash("");
    let unread = doctor(cluster, &[]).0["notChecked"].take();
    assert!(
        unread
            .as_array()
            .unwrap()
            .contains(&json!({"kind": "logs of crashed containers", "reason": "the kubelet did not return 1 log"})),
        "{unread}"
    );

    crash(&format!("token CANARY\ndd: error writing '{path}': No space left on device"));
    for name in ["pod/full", "po/full", "pvc/full", "pv/full", "node/one"] {
        let report = doctor(cluster, &[name]);
        report.has_exactly(&["volume-full full"], &[]);
        assert!(!report.0.to_string().contains("CANARY"));
    }
    run(cluster, &["pod/free"]).succeeds_with(&["Nothing is stuck.", "Looked at the Pod \"default/free\""]);
    let brief = run(cluster, &["--brief"])
        .fails_with(&["error[volume-full]: PersistentVolumeClaim \"default/full\", blocking 1 object"]);
    assert_eq!(brief.stdout.lines().count(), 2, "{}", brief.stdout);
    for (name, words) in [
        ("pod/fulll", "Did you mean \"full\"?"),
        ("release/shop", "no Helm release \"default/shop\""),
        ("secret/a", "release/NAME"),
    ] {
        assert_eq!(run(cluster, &[name]).fails_with(&[words]).code, Some(2));
    }
    cluster.api().set_status(&pod, &json!({"phase": "Succeeded"})).succeeds();
}

fn the_secret_of_a_waiting_pods_volume_is_looked_up(cluster: &Cluster) {
    let csi = json!({"nodeStageSecretRef": {"namespace": "default", "name": "login"}});
    let pod = start(cluster, "share", json!({"csi": csi}));
    cluster.api().set_status(&pod, &json!({"phase": "Pending"})).succeeds();
    let text = || run(cluster, &["pod/share"]).stdout;
    assert_contains(&text(), &["[missing-secret]", "\"default/login\"", "PersistentVolume \"share\""]);
    cluster.kubectl(&["create", "secret", "generic", "login"]).succeeds();
    assert!(!text().contains("missing-secret"));
    cluster.api().set_status(&pod, &json!({"phase": "Succeeded"})).succeeds();
}

fn an_upgrade_breaks_what_runs_today(cluster: &Cluster) {
    let mut cloning = objects::deployment_mounting("default", "site", "none");
    let volume = &mut cloning["spec"]["template"]["spec"]["volumes"][0];
    *volume = json!({"name": volume["name"], "gitRepo": {"repository": "https://example.com/site.git"}});
    cluster.api().create(&cloning).succeeds();
    run(cluster, &["--kube-version", "1.35"]).succeeds_with(&["An upgrade to Kubernetes 1.35 would break no storage"]);
    run(cluster, &["--kube-version", "1.36"]).fails_with(&["would break 1 object.", "turned gitRepo volumes off"]);
    assert_eq!(
        doctor(cluster, &["--kube-version", "v1.36.1"]).error("site", &["After an upgrade"])["afterUpgrade"],
        true
    );
    assert_eq!(run(cluster, &["--kube-version", "1.30"]).fails_with(&["1.30 is not an upgrade"]).code, Some(2));
}

fn a_refused_resize_is_retried_once(cluster: &Cluster) {
    let (api, claim) = (cluster.api(), objects::claim("default", "free"));
    let failed = json!({"type": "NodeResizeError", "status": "True", "message": "rpc error: code = InvalidArgument"});
    let state = |state: Value| json!({"capacity": {"storage": "1Mi"}, "conditions": [failed], "allocatedResourceStatuses": {"storage": state}});
    api.set_status(&claim, &state(json!("NodeResizeInfeasible"))).succeeds();
    let report = doctor(cluster, &["pvc/free"]);
    let [retry] = commands(report.error("free", &["the node cannot grow its filesystem"]))[..] else {
        panic!("{:#}", report.0)
    };
    let stored = || api.read(&claim).succeeds()["status"]["allocatedResourceStatuses"]["storage"].take();
    harmlessly(cluster, retry).succeeds();
    eventually("the kubelet may try again", || stored() == "NodeResizePending");
    // Much later, with the resize done, it must not start another.
    api.set_status(&claim, &state(Value::Null)).succeeds();
    assert!(!harmlessly(cluster, retry).success() && stored().is_null());
}

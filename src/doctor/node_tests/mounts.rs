use super::*;

#[test]
fn an_error_that_can_pass_gets_two_minutes_from_the_reboot() {
    let run = |time| Run::of(&recorded("reboot-plugin-late")).at(time);
    run("2027-01-02T12:47:46Z").gives(&NONE, &["1 pod may be waiting for storage"]);
    run("2027-01-02T12:47:47Z").gives(&["volume-not-mounted Node"], &["is not registered"]);
    let typo = Run::of(&recorded("nfs-bad-mount-option")).at("2027-01-02T12:00:00Z");
    typo.gives(&["volume-not-mounted PersistentVolume"], &["kubectl edit pv nfs-bad-mount-option"]);
}

#[test]
fn a_late_read_of_the_token_volume_is_no_cause() {
    let cluster = recorded("nfs-server-absent");
    let late = "MountVolume.SetUp failed for volume \"kube-api-access-q275d\" : failed to sync configmap cache: timed out waiting for the condition";
    let mut quiet = Cluster::of("node/nfs-server-absent").warned("Pod", &cluster.pod(), "FailedMount", late);
    quiet
        .0
        .push(json!({"apiVersion": "v1", "kind": "Other", "metadata": {"creationTimestamp": "2027-01-03T00:00:00Z"}}));
    Run::of(&quiet).gives(&NONE, &["1 pod may be waiting for storage"]);
}

#[test]
fn without_the_right_to_read_secrets_both_causes_come_from_the_events() {
    let mut run = Run::of(&recorded("two-causes"));
    run.facts.cluster.store.set_complete(Kind::Secret, false);
    run.gives(
        &["volume-not-mounted PersistentVolume"],
        &["nowhere2\" does not exist", "second fault: A Secret or ConfigMap"],
    );
}

#[test]
fn volumes_of_one_dead_server_are_one_paragraph() {
    let mut cluster = recorded("nfs-server-refuses");
    let second = cluster.clone().replacing("nfs-server-refuses", "other").replacing("/srv/nfs/open", "/srv/nfs/other");
    cluster.0.extend(second.0);
    let roots = ["volume-not-mounted PersistentVolume"; 2];
    let text = Run::of(&cluster).gives(&roots, &["1 problem, affecting 4 objects.", "\"/srv/nfs/other\""]);
    assert_eq!([text.matches("Fix:").count(), text.matches("The kubelet says").count()], [1, 1], "{text}");
}

#[test]
fn a_second_fault_of_a_node_is_not_listed_under_the_first() {
    let mut cluster = recorded("nfs-helper-missing");
    cluster.0.extend(recorded("csi-node-plugin-absent").0);
    let text = Run::of(&cluster)
        .gives(&["volume-not-mounted Node", "volume-not-mounted Deployment"], &["about the Node \"n1\""]);
    assert!(text.contains("nfs-common") && text.contains("is not registered"), "{text}");
}

#[test]
fn a_drivers_server_and_path_are_shown_and_its_options_are_not() {
    let arguments = "-t xfs -o defaults /dev/loop1";
    let cluster = |source: &str| {
        let cluster =
            recorded("csi-wrong-fstype").replacing(arguments, &format!("-t cifs -o user=a,pass=CANARY {source}"));
        cluster.replacing("wrong fs type, bad option", "mount error(13): Permission denied")
    };
    let root = ["volume-not-mounted PersistentVolume"];
    let text = Run::of(&cluster("//nas.example.com/media"))
        .gives(&root, &["\"nas.example.com\" refuses the login", "\"/media\""]);
    let with_login =
        Run::of(&cluster("//a:CANARY@nas.example.com/media")).gives(&root, &["SMB server refuses the login"]);
    assert!(!text.contains("CANARY") && !with_login.contains("CANARY"), "{text}{with_login}");
}

#[test]
fn a_failed_start_is_still_seen_while_the_kubelet_backs_off() {
    let cluster = recorded("mount-inside-readonly").replacing("RunContainerError", "CrashLoopBackOff");
    let (mut cluster, pod) = (cluster.clone(), cluster.pod());
    cluster.find("Pod", &pod)["status"]["containerStatuses"][0]["state"]["waiting"]["message"] = json!("back-off 20s");
    Run::of(&cluster).gives(&["volume-not-mounted Deployment"], &["volumeMounts[1]", "inside a read-only volume"]);
}

#[test]
fn a_pod_without_storage_that_is_only_starting_is_not_counted() {
    let mut cluster = Cluster::of("node/configmap-missing");
    cluster.0.push(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "configmap-missing", "name": "conf"}}));
    Run::of(&cluster).gives(&NONE, &["Nothing is stuck."]);
}

#[test]
fn a_deleted_pod_is_the_nodes_fault_only_if_nothing_else_keeps_it() {
    let cluster = recorded("unmount-plugin-down");
    let claim = ["deletion-blocked PersistentVolumeClaim"];
    let finalized = cluster.clone().set_pod(json!({"metadata": {"finalizers": ["example.com/backup"]}}));
    Run::of(&finalized).at("2027-01-02T12:50:00Z").gives(&claim, &["Those pods are Terminating"]);
    Run::of(&cluster).at("2027-01-02T12:47:00Z").gives(&NONE, &[]);
    let policy = json!({"spec": {"persistentVolumeReclaimPolicy": "Delete"}});
    let deleting = Run::of(&cluster.set("PersistentVolume", "unmount-plugin-down", policy)).at("2027-01-02T12:50:00Z");
    deleting.gives(
        &["volume-not-unmounted Node"],
        &["its data is deleted with it", "persistentVolumeReclaimPolicy: Retain"],
    );
}

#[test]
fn an_eviction_is_reported_until_its_limit_changes() {
    let cluster = recorded("emptydir-over-limit");
    Run::of(&cluster)
        .at("2027-01-03T00:00:00Z")
        .gives(&["(evicted-for-disk Deployment)"], &["Nothing is stuck; 1 warning."]);
    let mut raised = cluster.clone();
    raised.find("Deployment", "app")["spec"]["template"]["spec"]["volumes"][0]["emptyDir"]["sizeLimit"] = json!("1Gi");
    Run::of(&raised).gives(&NONE, &[]);

    let words = "Usage of EmptyDir volume \\\"data\\\" exceeds the limit \\\"1Mi\\\". ";
    let of_pod = cluster
        .clone()
        .replacing(words, "Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. ");
    Run::of(&of_pod).gives(&["evicted-for-disk Deployment"], &["Raise the ephemeral-storage limit"]);
    let mut rolled_out = of_pod.clone();
    let running = rolled_out.0.iter_mut().find(|object| object["status"]["phase"] == "Running").unwrap();
    running["metadata"]["labels"]["pod-template-hash"] = json!("new");
    running["metadata"]["ownerReferences"][0]["name"] = json!("app-new");
    Run::of(&rolled_out).gives(&NONE, &[]);
    let of_node = cluster.clone().replacing(words, "The node was low on resource: ephemeral-storage. ");
    Run::of(&of_node).gives(&["evicted-for-disk Node"], &["Free space on the node", "was evicted"]);
    Run::of(&of_node).at("2027-01-03T00:00:00Z").gives(&NONE, &[]);
    Run::of(&cluster.replacing(words, "The node was low on resource: memory. ")).gives(&NONE, &[]);
}

#[test]
fn a_busy_driver_does_not_hide_its_earlier_error() {
    let mut cluster = recorded("csi-stage-error");
    let mut echo = cluster.0.iter().find(|object| object["reason"] == "FailedMount").unwrap().clone();
    let busy = "rpc error: code = Aborted desc = an operation with the given Volume ID nodev-1 already exists";
    echo["message"] = json!(format!("MountVolume.MountDevice failed for volume \"csi-stage-error\" : {busy}"));
    cluster.0.push(echo);
    Run::of(&cluster).gives(&["volume-not-mounted PersistentVolume"], &["does not find the volume's disk"]);
}

//! Recordings with something changed, for cases that need a kubelet, a driver or a clock.

use serde_json::{Value, json};

use super::problem::Diagnosis;
use super::recordings::{diagnosis, facts, objects, report};
use crate::model::Severity;

const OLD: &str = "app-64b8dd457f-bn2sn";
const NEW: &str = "app-64b8dd457f-pqn7w";
const VOLUME: &str = "pvc-c7ff76f6-a2c5-438f-991d-02c57f544a0f";
const CLAIM: &str = "PersistentVolumeClaim";
const THEN: &str = "2027-01-01T02:59:04Z";
const NONE: [&str; 0] = [];

#[derive(Clone)]
pub struct Cluster(pub Vec<Value>);

/// `RULE KIND` for each error, and the same in brackets for each warning.
pub fn labels(diagnosis: &Diagnosis) -> Vec<String> {
    let shown = diagnosis.problems.iter().map(|problem| match problem.severity {
        Severity::Deny => format!("{} {}", problem.rule.id, problem.subject.kind),
        Severity::Warn => format!("({} {})", problem.rule.id, problem.subject.kind),
    });
    shown.collect()
}

impl Cluster {
    pub fn of(recording: &str) -> Self {
        Self(objects(recording).into_iter().filter(|object| object["kind"] != "Event").collect())
    }

    /// A Deployment of one replica with a Bound PVC. Its pod `NEW` is on the node n1, and has not started.
    fn starting() -> Self {
        Self::of("csi/delete-claim-in-use")
            .without("Pod", OLD)
            .set(CLAIM, "data", json!({"metadata": {"deletionTimestamp": null}}))
            .set("Deployment", "app", json!({"spec": {"replicas": 1, "strategy": {"type": "Recreate"}}}))
            .set("Pod", NEW, json!({"spec": {"nodeName": "n1"}, "status": {"conditions": []}}))
    }

    /// The same with a rolling update and a disk that attaches to either of two nodes. The pod `OLD` runs on n2.
    fn rolling() -> Self {
        let mut cluster = Self::starting()
            .set("Deployment", "app", json!({"spec": {"strategy": {"type": "RollingUpdate"}}}))
            .set("PersistentVolume", VOLUME, json!({"spec": {"nodeAffinity": null}}))
            .set("CSIDriver", "hostpath.csi.k8s.io", json!({"spec": {"attachRequired": true}}));
        let labels = json!({"kubernetes.io/hostname": "n2"});
        for (kind, name, patch) in [
            ("Node", "n1", json!({"metadata": {"name": "n2", "labels": labels}})),
            ("CSINode", "n1", json!({"metadata": {"name": "n2"}})),
            (
                "Pod",
                NEW,
                json!({"metadata": {"name": OLD}, "spec": {"nodeName": "n2"}, "status": {"phase": "Running"}}),
            ),
        ] {
            let mut copy = cluster.find(kind, name).clone();
            json_patch::merge(&mut copy, &patch);
            cluster.0.push(copy);
        }
        cluster.attached("n2", json!({"attached": true}))
    }

    pub fn find(&mut self, kind: &str, name: &str) -> &mut Value {
        self.0.iter_mut().find(|object| object["kind"] == kind && object["metadata"]["name"] == name).unwrap()
    }

    pub fn set(mut self, kind: &str, name: &str, patch: Value) -> Self {
        json_patch::merge(self.find(kind, name), &patch);
        self
    }

    pub fn without(mut self, kind: &str, name: &str) -> Self {
        self.0.retain(|object| object["kind"] != kind || object["metadata"]["name"] != name);
        self
    }

    fn attached(mut self, node: &str, status: Value) -> Self {
        let spec =
            json!({"attacher": "hostpath.csi.k8s.io", "nodeName": node, "source": {"persistentVolumeName": VOLUME}});
        self.0.push(
            json!({"apiVersion": "storage.k8s.io/v1", "kind": "VolumeAttachment", "spec": spec, "status": status}),
        );
        self
    }

    pub fn warned(mut self, kind: &str, name: &str, reason: &str, message: &str) -> Self {
        let object = self.find(kind, name);
        let mut about = json!({"apiVersion": object["apiVersion"], "kind": kind});
        json_patch::merge(&mut about, &object["metadata"]);
        let mut event = json!({"apiVersion": "v1", "kind": "Event", "type": "Warning", "lastTimestamp": THEN});
        json_patch::merge(&mut event, &json!({"involvedObject": about, "reason": reason, "message": message}));
        self.0.push(event);
        self
    }

    fn unschedulable(self, reasons: &str) -> Self {
        let message = format!("0/2 nodes are available: {reasons}.");
        let condition = json!({"type": "PodScheduled", "status": "False", "message": message});
        self.set("Pod", NEW, json!({"spec": {"nodeName": null}, "status": {"conditions": [condition]}}))
    }

    pub fn after(&self, age: i64) -> Vec<String> {
        labels(&diagnosis(&self.0, age))
    }

    /// After three minutes. Returns the text.
    #[track_caller]
    pub fn gives(&self, problems: &[&str], words: &str) -> String {
        let text = report(&self.0, 180);
        assert!(self.after(180) == problems && text.contains(words), "{text}");
        text
    }
}

#[test]
fn an_unplaced_pod_is_ours_only_if_the_scheduler_names_its_volumes() {
    let cluster = |reasons| Cluster::starting().unschedulable(reasons);
    for other in ["2 Insufficient cpu", "2 node(s) didn't match Pod's node affinity/selector"] {
        cluster(other).gives(&[], "Nothing is stuck.");
    }
    for (reasons, advice) in [
        ("2 hostpath.csi.k8s.io CSI driver is not installed on the node", "Run the driver's node plugin"),
        ("2 node(s) exceed max volume count", "move other pods"),
        ("1 Insufficient cpu, 1 node(s) had volume node affinity conflict", "Make room"),
        ("2 node(s) didn't match PersistentVolume's node affinity", "Bring back or add a node"),
    ] {
        cluster(reasons).gives(&["pod-unschedulable Deployment"], advice);
        assert!(report(&cluster(reasons).0, 60).contains("1 pod may be waiting for storage"));
        assert_eq!(cluster(reasons).after(60), NONE);
    }
    // The PVC has bound since.
    cluster("pod has unbound immediate PersistentVolumeClaims").gives(&[], "1 pod may be waiting");
}

#[test]
fn a_prediction_is_an_error_only_while_a_pod_bears_it_out() {
    let elsewhere = json!({"spec": {"template": {"spec": {"nodeSelector": {"topology.hostpath.csi/node": "n2"}}}}});
    let cluster = Cluster::starting().set("Deployment", "app", elsewhere);
    // Kubernetes 1.29 does not name the volume.
    let stuck = cluster.clone().unschedulable("2 node(s) didn't match Pod's node affinity/selector");
    assert_eq!(stuck.after(0), ["no-node-for-volumes Deployment"]);
    assert_eq!(cluster.clone().unschedulable("2 Insufficient cpu").after(180), ["(no-node-for-volumes Deployment)"]);
    cluster.set("Pod", NEW, json!({"status": {"phase": "Running"}})).gives(&[], "Nothing is stuck.");

    let ignored = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "rollout-deadlock"}}});
    Cluster::rolling().gives(&["rollout-deadlock Deployment"], &format!("the pod \"{OLD}\" has the volume on \"n2\""));
    Cluster::rolling().without("Pod", NEW).gives(&["(rollout-deadlock Deployment)"], "Nothing is stuck");
    Cluster::rolling().set("Deployment", "app", ignored).gives(&[], "1 pod may be waiting");
}

#[test]
fn a_finding_on_a_volume_is_an_error_only_while_a_pod_bears_it_out() {
    let by_hand = |spec: Value| {
        Cluster::starting().set("PersistentVolume", VOLUME, json!({"metadata": {"annotations": null}, "spec": spec}))
    };
    let cluster = by_hand(json!({"csi": null, "nfs": {"server": "nfs.storage.svc.cluster.local", "path": "/"}}));
    let failed = |cluster: &Cluster, volume: &str| {
        let error = format!("MountVolume.SetUp failed for volume \"{volume}\" : mount failed: exit status 32");
        cluster.clone().warned("Pod", NEW, "FailedMount", &error)
    };
    let text = failed(&cluster, VOLUME).gives(&["unresolvable-server PersistentVolume"], "exit status 32");
    assert!(text.contains(&format!("/app\": its pod \"{NEW}\" cannot start")), "{text}");
    cluster.clone().set("Pod", NEW, json!({"status": {"phase": "Running"}})).gives(&[], "Nothing is stuck.");
    let warning = "(unresolvable-server PersistentVolume)";
    assert_eq!(cluster.clone().without("Pod", NEW).after(180), [warning]);
    assert_eq!(failed(&cluster, "another").after(180), ["volume-not-mounted Deployment", warning]);
    let ignored = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "unresolvable-server"}}});
    failed(&cluster.set("PersistentVolume", VOLUME, ignored), VOLUME).gives(&[], "1 pod may be waiting");

    let gone = json!({"key": "kubernetes.io/hostname", "operator": "In", "values": ["gone"]});
    by_hand(json!({"nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [gone]}]}}}))
        .unschedulable("2 node(s) had volume node affinity conflict")
        .gives(&["volume-node-not-found PersistentVolume"], "affecting 2 objects");
}

#[test]
fn a_bare_pod_is_judged_and_counts_as_a_user() {
    let bare = json!({"metadata": {"ownerReferences": null}});
    let recreate = json!({"spec": {"strategy": {"type": "Recreate"}}});
    let cluster = Cluster::rolling().set("Deployment", "app", recreate).set("Pod", OLD, bare.clone());
    cluster.gives(&["volume-not-shareable Deployment"], &format!("This Deployment and Pod \"{OLD}\" share"));
    cluster
        .without("Deployment", "app")
        .set("Pod", NEW, bare)
        .gives(&["volume-not-shareable Pod"], "create the object again");
}

#[test]
fn a_node_without_the_driver_is_the_cause_only_where_an_error_says_so() {
    let recreate = json!({"spec": {"strategy": {"type": "Recreate"}}});
    let mut cluster = Cluster::rolling().set("Deployment", "app", recreate).without("Pod", OLD);
    cluster.0.retain(|object| object["kind"] != "VolumeAttachment");
    let cluster = cluster.set("CSINode", "n2", json!({"spec": {"drivers": []}}));
    assert_eq!(cluster.after(180), ["(node-cannot-mount Deployment)"]);

    let cause = ["node-cannot-mount Deployment"];
    let failed = json!({"attachError": {"message": "CSINode n2 does not contain driver hostpath.csi.k8s.io"}});
    cluster.clone().set("Pod", NEW, json!({"spec": {"nodeName": "n2"}})).attached("n2", failed).gives(&cause, "\"n2\"");
    let error = "error generating accessibility requirements: no topology key found for node n2";
    cluster
        .without("PersistentVolume", VOLUME)
        .set("StorageClass", "delete-claim-in-use", json!({"volumeBindingMode": "WaitForFirstConsumer"}))
        .set(CLAIM, "data", json!({"spec": {"volumeName": null}, "status": {"phase": "Pending"}}))
        .set("Pod", NEW, json!({"spec": {"nodeName": null}}))
        .warned(CLAIM, "data", "ProvisioningFailed", error)
        .gives(&cause, "Pending until the scheduler places its pod");
}

#[test]
fn a_write_conflict_of_a_controller_is_no_error_of_the_claim() {
    let pending = json!({"spec": {"volumeName": null}, "status": {"phase": "Pending"}});
    let cluster =
        Cluster::starting().without("PersistentVolume", VOLUME).without("Pod", NEW).set(CLAIM, "data", pending);
    let conflict = "Error saving claim: Operation cannot be fulfilled on persistentvolumeclaims \"data\": the object has been modified";
    let after = |error| cluster.clone().warned(CLAIM, "data", "ProvisioningFailed", error).after(10);
    assert_eq!(after(conflict), [""; 0]);
    assert_eq!(after("no space left"), ["provisioning-failed PersistentVolumeClaim"]);
}

#[test]
fn a_disk_that_no_pod_needs_is_the_fault_of_its_node_and_not_of_the_rollout() {
    let down = json!({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}});
    let problems = ["volume-not-detached Node", "(rollout-deadlock Deployment)"];
    Cluster::rolling().set("Node", "n2", down).gives(&problems, "out-of-service");
    let text = Cluster::rolling().without("Pod", OLD).gives(&problems, "describe volumeattachment");
    assert!(!text.contains("out-of-service"), "{text}");
}

#[test]
fn errors_of_attaching_and_mounting_are_quoted_until_they_are_over() {
    let failed = json!({"attachError": {"message": "CSINode n1 does not contain driver hostpath.csi.k8s.io"}});
    let unattached = ["volume-not-attached Deployment"];
    Cluster::starting().attached("n1", failed).gives(&unattached, "does not contain driver");
    Cluster::starting().attached("n1", json!({})).gives(&unattached, "attacher is running");
    let multi = "Multi-Attach error for volume \"data\" Volume is already used by pod(s) app-0";
    let warned = Cluster::starting().warned("Pod", NEW, "FailedAttachVolume", multi);
    warned.gives(&unattached, multi);
    warned.attached("n1", json!({"attached": true})).gives(&[], "Nothing is stuck.");

    for (detail, advice) in [
        ("already used by pod(s) app-0", "a PVC of its own"),
        ("already exclusively attached to one node, waiting on detach", "still attached to another node"),
    ] {
        let waiting = format!("Waiting for detach for volume \"data\" Volume is {detail}");
        Cluster::starting().warned("Pod", NEW, "FailedAttachVolume", &waiting).gives(&unattached, advice);
    }

    let mount = "MountVolume.SetUp failed for volume \"data\" : mount failed: exit status 32\nMounting command: mount\n\
        Mounting arguments: -t cifs -o pass=CANARY //nas/share /mnt\nOutput: mount error(13): Permission denied";
    let timeout = "Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition";
    let failing =
        Cluster::starting().warned("Pod", NEW, "FailedMount", mount).warned("Pod", NEW, "FailedMount", timeout);
    assert!(!failing.gives(&["volume-not-mounted Deployment"], "Permission denied").contains("CANARY"));
    let pulling = json!({"status": {"containerStatuses": [{"state": {"waiting": {"reason": "ImagePullBackOff"}}}]}});
    failing.clone().set("Pod", NEW, pulling).gives(&[], "Nothing is stuck.");
    failing.clone().warned("Pod", NEW, "FailedCreatePodSandBox", "").gives(&[], "Nothing is stuck.");
    failing.set("Pod", NEW, json!({"metadata": {"uid": "another"}})).gives(&[], "Nothing is stuck.");
}

#[test]
fn a_failed_create_is_quoted_while_pods_are_missing() {
    let unexplained = Cluster(objects("csi/quota-statefulset")).without("ResourceQuota", "storage");
    unexplained.gives(&["pod-not-created StatefulSet"], "exceeded quota");
    unexplained.set("StatefulSet", "app", json!({"spec": {"replicas": 0}})).gives(&[], "Nothing is stuck.");
}

#[test]
fn a_resize_is_stuck_if_nothing_will_finish_it() {
    let stalled = ["resize-not-finished PersistentVolumeClaim"];
    let modest = json!({"spec": {"resources": {"requests": {"storage": "2Gi"}}}});
    let failed = Cluster::of("csi/grow-refused").set(CLAIM, "data", modest);
    failed.gives(&stalled, "lower the request to a size above 1Gi");
    let silent = failed.set(CLAIM, "data", json!({"status": {"conditions": null}}));
    silent.gives(&stalled, "no resizer has answered");
    assert_eq!(silent.after(60), NONE);
    let just_grown = json!({"metadata": {"managedFields": [{"time": "2027-01-01T03:01:00Z"}]}});
    silent.clone().set(CLAIM, "data", just_grown).gives(&[], "Nothing is stuck.");

    let secret = "csi.storage.k8s.io/controller-expand-secret-name";
    let parameters = json!({"parameters": {secret: "login", format!("{secret}space"): "default"}});
    let missed = silent.warned(CLAIM, "data", "VolumeResizeFailed", "secrets \"login\" not found");
    missed.set("StorageClass", "grow-refused", parameters).gives(&["missing-secret StorageClass"], "not resized");

    let pending = json!({"conditions": [{"type": "FileSystemResizePending", "status": "True"}]});
    let grown = json!({"spec": {"resources": {"requests": {"storage": "2Gi"}}}, "status": pending});
    let mounted =
        Cluster::starting().set(CLAIM, "data", grown).set("Pod", NEW, json!({"status": {"phase": "Running"}}));
    assert_eq!((mounted.after(180), mounted.after(3600)), (vec![], vec![stalled[0].to_owned()]));

    let status = json!({"modifyVolumeStatus": {"status": "Pending"}});
    let modified = json!({"spec": {"volumeAttributesClassName": "gold"}, "status": status});
    Cluster::starting()
        .set(CLAIM, "data", modified)
        .gives(&["modification-stalled PersistentVolumeClaim"], "not exist");
}

#[test]
fn a_snapshot_is_stuck_unless_the_driver_has_cut_it() {
    let cluster = |status: Value| {
        let mut cluster = Cluster::of("csi/restore-ref-kind-slip").without(CLAIM, "data");
        cluster.find("VolumeSnapshot", "nightly")["status"] = status;
        cluster
    };
    let stuck = ["snapshot-not-ready VolumeSnapshot"];
    cluster(json!({"error": {"message": "cannot get credentials"}})).gives(&stuck, "cannot get credentials");
    cluster(json!({})).set("VolumeSnapshot", "nightly", json!({"status": null})).gives(&stuck, "snapshot controller");
    assert_eq!(cluster(json!({"readyToUse": false})).after(3600), stuck);
    assert_eq!(cluster(json!({"readyToUse": false, "creationTime": THEN})).after(86_400), NONE);
}

#[test]
fn a_deletion_is_followed_to_what_keeps_the_object() {
    let (deleted, stuck) = (json!({"metadata": {"deletionTimestamp": THEN}}), ["deletion-blocked PersistentVolume"]);
    let idle = Cluster::starting().without("Pod", NEW).without("Deployment", "app");
    let volume = idle.clone().set("PersistentVolume", VOLUME, deleted.clone());
    volume.gives(&stuck, "stays while it is bound to the PersistentVolumeClaim");
    assert_eq!(volume.after(60), NONE);
    let both = volume.clone().set(CLAIM, "data", deleted);
    both.gives(&["deletion-blocked PersistentVolumeClaim"], "finalizers: \"kubernetes.io/pvc-protection\"");
    volume
        .without(CLAIM, "data")
        .attached("n1", json!({"attached": true}))
        .gives(&stuck, "attached to the node \"n1\"");
    let released =
        idle.without(CLAIM, "data").set("PersistentVolume", VOLUME, json!({"status": {"phase": "Released"}}));
    released.gives(&[], "Nothing is stuck.");
    released.warned("PersistentVolume", VOLUME, "VolumeFailedDelete", "rpc error").gives(&stuck, "cannot be deleted");
}

#[test]
fn a_claim_that_does_not_name_its_released_volume_is_still_traced_to_it() {
    let unnamed = Cluster::of("csi/released-same-name").set(CLAIM, "data", json!({"spec": {"volumeName": null}}));
    let by_hand = json!({"provisioner": "kubernetes.io/no-provisioner"});
    let cluster = unnamed.set("StorageClass", "released-same-name", by_hand);
    cluster.gives(&["volume-cannot-bind PersistentVolume"], "reserve the PV for it");
    let larger = json!({"spec": {"resources": {"requests": {"storage": "1Ti"}}}});
    assert_eq!(cluster.set(CLAIM, "data", larger).after(180), ["no-matching-volume PersistentVolumeClaim"]);
}

#[test]
fn mounted_secrets_are_read_only_for_a_workload_whose_pod_waits() {
    let secret = json!({"name": "login", "secret": {"secretName": "login"}});
    let mut cluster = Cluster::starting();
    let pod = &mut cluster.find("Deployment", "app")["spec"]["template"]["spec"];
    pod["volumes"].as_array_mut().unwrap().push(secret);
    pod["containers"][0]["volumeMounts"].as_array_mut().unwrap().push(json!({"name": "login", "mountPath": "/login"}));
    let is_read =
        |cluster: &Cluster, kind: &str| facts(&cluster.0).referrers().iter().any(|own| own.kind.name() == kind);
    assert!(is_read(&cluster, "Deployment"));
    cluster.gives(&["mounted-object-not-found Deployment"], "/login\" does not exist");
    assert!(!is_read(&cluster.set("Pod", NEW, json!({"status": {"phase": "Running"}})), "Deployment"));
    assert!(is_read(&Cluster::of("csi/restore-two-default-snapclasses"), "VolumeSnapshotClass"));
}

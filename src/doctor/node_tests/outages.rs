use super::*;

const LOST: &str = "2027-01-02T13:00:00Z";
const LATER: &str = "2027-01-02T13:10:00Z";
const ZONE: &str = "topology.kubernetes.io/zone";

pub fn node(name: &str, zone: &str, is_ready: bool) -> Value {
    let ready =
        json!({"type": "Ready", "status": if is_ready { "True" } else { "Unknown" }, "lastTransitionTime": LOST});
    let taints =
        Vec::from_iter((!is_ready).then(|| json!({"key": "node.kubernetes.io/unreachable", "effect": "NoExecute"})));
    let metadata = json!({"name": name, "labels": {ZONE: zone, "kubernetes.io/hostname": name}});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": {"taints": taints}, "status": {"conditions": [ready]}})
}

/// A workload of this name with one running pod, `NAME-0`, and a disk in the zone a.
pub fn app(kind: &str, name: &str, node: &str) -> Cluster {
    let (claim, labels) = (format!("data-{name}"), json!({"app": name}));
    let meta = |name: &str| json!({"namespace": "shop", "name": name, "creationTimestamp": "2027-01-01T00:00:00Z"});
    let container = json!({"name": "app", "image": "app", "volumeMounts": [{"name": "data", "mountPath": "/data"}]});
    let spec = json!({"containers": [container], "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]});
    let (owner_kind, owner) =
        if kind == "Deployment" { ("ReplicaSet", format!("{name}-h")) } else { (kind, name.into()) };
    let term = json!({"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["a"]}]});
    let storage = json!({"storage": "1Gi"});
    Cluster(vec![
        json!({"apiVersion": "apps/v1", "kind": kind, "metadata": meta(name), "spec": {"template": {"metadata": {"labels": labels}, "spec": spec}}}),
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": meta(&format!("{name}-0")), "spec": spec, "status": {"phase": "Running"}}),
        json!({"apiVersion": "v1", "kind": CLAIM, "metadata": meta(&claim), "status": {"phase": "Bound", "capacity": storage},
            "spec": {"volumeName": format!("pvc-{name}"), "accessModes": ["ReadWriteOnce"], "resources": {"requests": storage}}}),
        json!({"apiVersion": "v1", "kind": "PersistentVolume", "status": {"phase": "Bound"},
            "metadata": {"name": format!("pvc-{name}"), "annotations": {"pv.kubernetes.io/provisioned-by": "ebs.csi.aws.com"}},
            "spec": {"csi": {"driver": "ebs.csi.aws.com", "volumeHandle": name}, "accessModes": ["ReadWriteOnce"], "capacity": storage,
                "claimRef": {"namespace": "shop", "name": claim}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}}),
    ])
    .set_pod(json!({
        "metadata": {"labels": {"pod-template-hash": "h"}, "ownerReferences": [{"kind": owner_kind, "name": owner, "controller": true}]},
        "spec": {"nodeName": node},
    }))
}

pub fn together(nodes: impl IntoIterator<Item = Value>, apps: impl IntoIterator<Item = Cluster>) -> Cluster {
    Cluster(nodes.into_iter().chain(apps.into_iter().flat_map(|app| app.0)).collect())
}

fn terminating(app: Cluster) -> Cluster {
    app.set_pod(json!({"metadata": {"deletionTimestamp": "2027-01-02T13:05:30Z"}}))
}

fn unplaced(app: Cluster) -> Cluster {
    let message = "0/3 nodes are available: 1 node(s) didn't match PersistentVolume's node affinity, 2 node(s) had untolerated taint(s).";
    let condition = json!({"type": "PodScheduled", "status": "False", "message": message});
    app.set_pod(json!({"spec": {"nodeName": null}, "status": {"phase": "Pending", "conditions": [condition]}}))
}

#[test]
fn a_dead_node_that_holds_a_database_is_the_root() {
    let cluster =
        together([node("a1", "a", false), node("a2", "a", true)], [terminating(app("StatefulSet", "db", "a1"))]);
    let words = [
        "its pod \"db-0\" is Terminating on \"a1\"",
        "kubectl taint node a1",
        "only if the machine is powered off",
        LOST,
    ];
    let text = Run::of(&cluster).at(LATER).gives(&["node-down Node"], &words);
    assert!(!text.contains("No other node"), "{text}");
    assert!(
        Run::of(&cluster).at(LATER).diagnosis().problems[0]
            .fix
            .commands
            .iter()
            .all(|it| !it.as_str().contains("taint"))
    );
    Run::of(&cluster).at("2027-01-02T13:01:00Z").gives(&NONE, &[]);
    let alone = cluster.set("Node", "a2", node("a2", "b", true));
    Run::of(&alone).at(LATER).gives(&["node-down Node"], &["No other node can use some of its volumes"]);
}

#[test]
fn a_dead_node_whose_pods_have_moved_is_not_our_business() {
    let nodes = || [node("a1", "a", false), node("a2", "a", true)];
    let recreate = json!({"spec": {"strategy": {"type": "Recreate"}}});
    let old = terminating(app("Deployment", "web", "a1")).set("Deployment", "web", recreate);
    let new = app("Deployment", "web", "a2").replacing("web-0", "web-1").0.remove(1);
    Run::of(&together(nodes(), [old, Cluster(vec![new])])).at(LATER).gives(&NONE, &["Nothing is stuck."]);
    Run::of(&together(nodes(), [app("DaemonSet", "agent", "a1")])).at(LATER).diagnosis().problems.iter().for_each(
        |problem| {
            assert_ne!(problem.rule.id, "node-down");
        },
    );
}

fn sixteen(unplace_all: bool) -> Vec<Cluster> {
    let one = |index: usize| {
        let (name, node) = (format!("service-number-{index}"), format!("a{}", index % 3));
        let kind = if index < 8 { "StatefulSet" } else { "Deployment" };
        let of_helm = json!({"metadata": {"annotations": {"meta.helm.sh/release-name": name}}});
        let app = app(kind, &name, &node).set(kind, &name, of_helm);
        if index < 8 && !unplace_all { terminating(app) } else { unplaced(app) }
    };
    (0..16).map(one).collect()
}

#[test]
fn a_lost_zone_with_sixteen_workloads_is_one_root_on_one_screen() {
    let nodes = [node("a0", "a", false), node("a1", "a", false), node("a2", "a", false), node("b0", "b", true)];
    let diagnosis = Run::of(&together(nodes, sixteen(false))).at(LATER).diagnosis();
    let errors: Vec<_> = diagnosis.problems.iter().filter(|problem| problem.severity == Severity::Deny).collect();
    assert_eq!(
        errors.iter().map(|it| (it.rule.id, it.subject.to_string(), it.blocked.len())).collect::<Vec<_>>(),
        [("node-down", "Zone \"a\"".into(), 16)]
    );
    let text = text_of(&diagnosis);
    assert!(text.starts_with("1 problem, affecting 17 objects") && text.lines().count() <= 24, "{text}");
    insta::assert_snapshot!("lost_zone", text);
}

#[test]
fn a_zone_whose_nodes_were_removed_is_one_root_too() {
    let diagnosis = Run::of(&together([node("b0", "b", true)], sixteen(true))).at(LATER).diagnosis();
    let text = text_of(&diagnosis);
    assert!(
        text.starts_with("1 problem, affecting 17 objects") && text.contains("The zone \"a\" has no nodes"),
        "{text}"
    );
    assert!(!text.contains("taint"), "{text}");
}

use super::outages::{app, node, together};
use super::*;
use crate::doctor::{diagnose_upgrade, output};

fn about(kind: Kind, namespace: &str, name: &str, cluster: &Cluster) -> Run {
    Run::about(Some(ObjectRef::new(kind, namespace, name)), cluster)
}

fn two_faults_and_a_healthy_app() -> Cluster {
    together([], ["nfs-server-absent", "nonroot-no-fsgroup", "ok-optional"].map(recorded))
}

#[test]
fn one_object_gets_the_causes_that_concern_it() {
    let (cluster, nfs) = (two_faults_and_a_healthy_app(), "nfs-server-absent");
    let root = ["volume-not-mounted PersistentVolume"];
    for (kind, name) in
        [(Kind::Pod, &*recorded(nfs).pod()), (Kind::Deployment, "app"), (Kind::PersistentVolumeClaim, "data")]
    {
        about(kind, nfs, name, &cluster).gives(&root, &["cannot reach the server", &format!("Looked at the {kind}")]);
    }
    about(Kind::PersistentVolumeClaim, "nonroot-no-fsgroup", "data", &cluster)
        .gives(&["crash-on-new-volume Deployment"], &[]);
    about(Kind::Pod, "ok-optional", &recorded("ok-optional").pod(), &cluster).gives(&NONE, &["Nothing is stuck."]);
    about(Kind::Node, "", "n1", &cluster).gives(&[root[0], "crash-on-new-volume Deployment"], &[]);
}

#[test]
fn a_release_gets_the_causes_of_what_it_has_installed() {
    let mut cluster = recorded("nfs-server-absent");
    cluster =
        cluster.set("Deployment", "app", json!({"metadata": {"annotations": {"meta.helm.sh/release-name": "shop"}}}));
    about(Kind::HelmRecord, "nfs-server-absent", "shop", &cluster).gives(&["volume-not-mounted PersistentVolume"], &[]);
    about(Kind::HelmRecord, "nfs-server-absent", "other", &cluster).gives(&NONE, &[]);
}

#[test]
fn a_pod_is_not_told_the_fault_of_its_sibling() {
    let mut cluster = recorded("nonroot-no-fsgroup");
    let mut healthy = cluster.clone().set_pod(json!({"status": {"containerStatuses": null}}));
    let mut sibling = healthy.find("Pod", &cluster.pod()).clone();
    sibling["metadata"]["name"] = json!("healthy");
    cluster.0.push(sibling);
    about(Kind::Pod, "nonroot-no-fsgroup", "healthy", &cluster).gives(&NONE, &["Nothing is stuck."]);
}

#[test]
fn a_node_lists_the_pods_that_a_drain_would_strand() {
    let host = json!({"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["a1"]}]});
    let pinned = |affinity: Value| json!({"spec": {"nodeAffinity": affinity}});
    let apps = || {
        [
            app("StatefulSet", "zonal", "a1"),
            app("StatefulSet", "local", "a1").set(
                "PersistentVolume",
                "pvc-local",
                pinned(json!({"required": {"nodeSelectorTerms": [host]}})),
            ),
            app("StatefulSet", "free", "a1").set("PersistentVolume", "pvc-free", pinned(Value::Null)),
        ]
    };
    let stranded = |other: Value| {
        let cluster = together([node("a1", "a", true), node("b1", "b", true), other], apps());
        let pods = about(Kind::Node, "", "a1", &cluster).diagnosis().pinned_pods.unwrap();
        pods.iter().map(|pod| format!("{}: {}", pod.name, pod.reason)).collect::<Vec<_>>()
    };
    let local = "local-0: the PVC \"data-local\" is on this node's own disk";
    let zonal = "zonal-0: the PVC \"data-zonal\" is in the zone \"a\", where no other node can take the pod";
    assert_eq!(stranded(node("a2", "a", true)), [local]);
    assert_eq!(stranded(node("a2", "a", false)), [zonal, local]);
    let mut cordoned = node("a2", "a", true);
    cordoned["spec"]["unschedulable"] = json!(true);
    assert_eq!(stranded(cordoned), [zonal, local]);
}

#[test]
fn brief_is_the_summary_and_one_line_for_each_cause() {
    let mut text = anstream::StripStream::new(Vec::new());
    output::write_brief(&Run::of(&two_faults_and_a_healthy_app()).diagnosis(), &mut text).unwrap();
    let text = String::from_utf8(text.into_inner()).unwrap();
    let [summary, first, second] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert_eq!(summary, "2 problems, affecting 3 objects.");
    let nfs = "error[volume-not-mounted]: PersistentVolume \"nfs-server-absent\", blocking 1 object: The node cannot reach the server \"10.77.0.9\".";
    assert!(first == nfs && second.starts_with("error[crash-on-new-volume]: Deployment"), "{text}");
}

#[test]
fn an_upgrade_breaks_running_volumes_whose_plugin_goes_or_moves() {
    let broken = |source: Value, from: &str, to: &str| {
        let volume = app("StatefulSet", "db", "a1").set("PersistentVolume", "pvc-db", json!({"spec": {"csi": null}}));
        let mut run = Run::of(&together(
            [node("a1", "a", true)],
            [volume.set("PersistentVolume", "pvc-db", json!({"spec": source}))],
        ));
        run.facts.version = from.parse().unwrap();
        run.gives(&NONE, &[]);
        let upgrade = diagnose_upgrade(&run.facts, &Config::parse("").unwrap(), run.now, to.parse().unwrap());
        upgrade.problems.iter().map(|problem| format!("{} {}", problem.rule.id, problem.message)).collect::<String>()
    };
    let (rbd, ebs) = (json!({"rbd": {"image": "a"}}), json!({"awsElasticBlockStore": {"volumeID": "vol-1"}}));
    assert_eq!(broken(rbd.clone(), "1.29", "1.30"), "");
    assert!(
        broken(rbd, "1.29", "1.31")
            .starts_with("removed-volume-plugin After an upgrade to Kubernetes 1.31: The rbd plugin")
    );
    let migrated = broken(ebs.clone(), "1.22", "1.23");
    assert!(
        migrated.starts_with("volume-driver-not-installed") && migrated.contains("\"ebs.csi.aws.com\""),
        "{migrated}"
    );
    assert_eq!(broken(ebs, "1.23", "1.24"), "");
}

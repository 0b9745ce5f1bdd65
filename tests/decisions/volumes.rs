//! Checks hand-written PVs, and the zones and namespaces that a StorageClass names, against the cluster.

use std::sync::Arc;

use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Object};
use storage_gate::serve::admission::{Cached, Read, Sources, Webhook};
use storage_gate::view::{Query, Store};

use crate::server::{answer, review, settings};
use crate::{assert_verdict, class, findings, merged, object, rows, yaml};

fn volume(spec: &str) -> Value {
    merged(
        json!({"metadata": {"name": "share"}, "spec": {"accessModes": ["ReadWriteOnce"]}}),
        &format!("spec: {{{spec}}}"),
    )
}

fn node(name: &str, labels: &str) -> Object {
    object(Kind::Node, &json!({"metadata": {"name": name, "labels": yaml(&format!("{{{labels}}}"))}}))
}

fn whole(objects: impl IntoIterator<Item = Object>) -> Store {
    let mut store: Store = objects.into_iter().collect();
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
    store
}

fn cluster() -> Store {
    let drivers = ["ebs.csi.aws.com", "file.csi.azure.com", "storage.rbd.csi.ceph.com", "nas.example.com"];
    let drivers = drivers.map(|name| object(Kind::CSIDriver, &json!({"metadata": {"name": name}})));
    let labels = "kubernetes.io/hostname: a, topology.kubernetes.io/zone: eu-west-1a, example.com/rack: north1";
    whole(drivers.into_iter().chain([node("a.example.com", labels), Object::named(Kind::Namespace, "storage")]))
}

/// Each row has the text from which `subject` builds an object, and the expected result.
fn assert_table(store: &Store, subject: impl Fn(&str) -> Object, table: &str) {
    let config = Config::parse("").unwrap();
    for (line, cells) in rows(table) {
        assert_verdict(line, &findings(&subject(cells[0]), store, &config, 34), cells[1]);
    }
}

fn of_spec(spec: &str) -> Object {
    object(Kind::PersistentVolume, &volume(spec))
}

#[test]
fn drivers_and_secrets() {
    assert_table(
        &cluster(),
        of_spec,
        r#"
csi: {driver: ebs.csi.aws.com} |
csi: {driver: esb.csi.aws.com} | warn volume-driver-not-installed Did you mean "ebs.csi.aws.com"?
csi: {driver: efs.csi.aws.com} | warn volume-driver-not-installed "efs.csi.aws.com" is not installed
csi: {driver: ebs.csi.eks.amazonaws.com} | warn volume-driver-not-installed Did you mean "ebs.csi.aws.com"?
csi: {driver: nas.exmaple.com} | warn volume-driver-not-installed Did you mean "nas.example.com"?
csi: {driver: san.example.org} |
csi: {driver: nas.example.com, nodeStageSecretRef: {name: login, namespace: storage}} | warn missing-secret in the PV
glusterfs: {endpoints: a, path: b} | warn removed-volume-plugin removed in Kubernetes 1.26
"#,
    );
}

#[test]
fn plugins_of_kubernetes() {
    assert_table(
        &cluster(),
        of_spec,
        r#"
nfs: {server: nfs.shop.svc} | warn unresolvable-server cannot resolve "nfs.shop.svc"
iscsi: {targetPortal: 'san.shop.svc.cluster.local:3260'} | warn unresolvable-server fixed clusterIP
nfs: {server: nas.svc.example.com} |
nfs: {server: nas}, mountOptions: [hard, 'nfsvers=4.1,noatime', 'context="system_u:object_r:nfs_t:s0:c1,c2"'] |
nfs: {server: nas}, mountOptions: [-o hard] | warn invalid-mount-option supplies the -o
nfs: {server: nas}, mountOptions: [hard nfsvers=4.1] | warn invalid-mount-option its own list item
nfs: {server: nas}, mountOptions: ['nfsvers=4.1, hard'] | warn invalid-mount-option " hard" has a space
nfs: {server: nas}, mountOptions: ['hard,uid=1000'] | warn invalid-mount-option no mount option uid in nfs
nfs: {server: nas}, mountOptions: [sloppy, uid=1000] |
hostPath: {path: /data}, mountOptions: [noatime] | warn invalid-mount-option refuses to mount a hostPath volume
iscsi: {fsType: nfs} | warn unknown-filesystem cannot be formatted as "nfs"
local: {fsType: etx4} | warn unknown-filesystem Did you mean "ext4"?
"#,
    );
    let gke = whole([node("a", "cloud.google.com/gke-nodepool: default")]);
    assert_table(&gke, of_spec, "nfs: {server: nfs.shop.svc} |");
}

#[test]
fn a_pods_own_nfs_volume() {
    let pod = |server: &str| {
        let containers = json!([{"name": "web", "volumeMounts": [{"name": "share"}]}]);
        let spec = json!({"containers": containers, "volumes": [{"name": "share", "nfs": {"server": server}}]});
        object(Kind::Pod, &json!({"metadata": {"namespace": "shop", "name": "web"}, "spec": spec}))
    };
    assert_table(&cluster(), pod, "nfs.shop.svc.cluster.local | warn unresolvable-server cluster's DNS\n10.0.0.5 |");
}

#[test]
fn the_node_of_a_local_volume() {
    let local = |hosts: &str| {
        let term = format!("{{matchExpressions: [{{key: kubernetes.io/hostname, operator: In, values: [{hosts}]}}]}}");
        of_spec(&format!("local: {{path: /data}}, nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}"))
    };
    let table = r#"
a |
b, a |
b | warn volume-node-not-found No node has the kubernetes.io/hostname "b"
a.example.com | warn volume-node-not-found The node of that name has "a"
"#;
    assert_table(&cluster(), local, table);
    assert_table(&whole([]), local, "b |");
    assert_table(&[node("a", "kubernetes.io/hostname: a")].into_iter().collect(), local, "b |");
}

#[test]
fn zones_that_an_autoscaler_could_fill_are_left_alone() {
    let allowing = |label: &str| {
        let topologies = format!("allowedTopologies: [{{matchLabelExpressions: [{{{label}}}]}}]");
        object(
            Kind::StorageClass,
            &merged(class("ebs.csi.aws.com", ""), &topologies.replace('~', "topology.kubernetes.io/")),
        )
    };
    let table = r#"
key: ~zone, values: [eu-west-1a] |
key: ~zone, values: [eu-west-1c] |
key: ~zone, values: [eu-west-1-waw-1a] |
key: ~zone, values: [us-east-1a, eu-west-1a] |
key: ~zone, values: [eu-west-1] | warn unknown-zone That is a region
key: ~zone, values: [eu-west1-a] | warn unknown-zone Did you mean "eu-west-1a"?
key: ~zone, values: [us-east-1a, us-east-1b] | warn unknown-zone not in the nodes' region
key: example.com/rack, values: [north2] |
key: example.com/rack, values: [nroth1] | warn unknown-zone Did you mean "north1"?
"#;
    assert_table(&cluster(), allowing, table);
    assert_table(
        &whole([object(Kind::CSIDriver, &yaml("metadata: {name: ebs.csi.aws.com}"))]),
        allowing,
        "key: ~zone, values: [eu-west-1] |",
    );
}

#[test]
fn what_parameters_refer_to() {
    let of_class = |cell: &str| {
        let (provisioner, parameters) = cell.split_once(' ').unwrap();
        object(Kind::StorageClass, &class(provisioner, parameters))
    };
    let table = r#"
kubernetes.io/aws-ebs zones: 'eu-west-1a, eu-west-1b' |
kubernetes.io/aws-ebs zones: 'eu-west-1a, eu-west-1' | warn unknown-zone That is a region
file.csi.azure.com secretNamespace: storage |
file.csi.azure.com secretNamespace: '${pvc.metadata.namespace}' |
file.csi.azure.com secretNamespace: stroage | warn parameter-namespace-not-found Did you mean "storage"?
"#;
    assert_table(&cluster(), of_class, table);
}

struct Untouched;

impl Sources for Untouched {
    type Permit = ();

    fn cached(&self, query: &Query<'_>) -> Cached {
        panic!("asked for {query:?}")
    }

    async fn permit(&self, _: bool) -> Option<()> {
        panic!("asked to read")
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        panic!("read {read:?}")
    }

    fn is_outage(&self, _: Kind) -> bool {
        false
    }
}

/// Before Kubernetes 1.28 there are no matchConditions, so these requests reach the webhook.
#[test]
fn provisioning_and_binding_are_admitted_without_a_look_at_the_cluster() {
    let broken = volume("csi: {driver: efs.csi.aws.com, volumeHandle: fsap-1}");
    let bound = merged(broken.clone(), "spec: {claimRef: {name: data, uid: '1'}}");
    let provisioned =
        merged(bound.clone(), "metadata: {annotations: {pv.kubernetes.io/provisioned-by: efs.csi.aws.com}}");
    let binding = format!("request: {{operation: UPDATE, oldObject: {broken}}}");
    for body in [review(Kind::PersistentVolume, &provisioned), merged(review(Kind::PersistentVolume, &bound), &binding)]
    {
        let response = answer(Webhook::Validate, body.to_string().as_bytes(), &Untouched, &settings()).unwrap();
        assert_eq!((&response["allowed"], &response["warnings"]), (&json!(true), &Value::Null));
    }
}

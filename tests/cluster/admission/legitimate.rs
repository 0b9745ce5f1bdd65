//! Nothing that works is denied. storage-gate fails closed here, so a failed call would show.
//! On 1.24 storage-gate gets every call, and on 1.34 only those that pass the matchConditions.

use serde_json::{Value, json};

use super::{BLOG, as_kubectl, class_of, delete_default};
use rig::objects::{self, With};
use rig::{Cluster, Gate, Kubernetes, PROVISIONER, eventually, repository};

#[test]
fn on_1_24() {
    on(Kubernetes::V1_24);
}

#[test]
fn on_1_34() {
    on(Kubernetes::V1_34);
}

fn on(kubernetes: Kubernetes) {
    let cluster = Cluster::builder(kubernetes).controllers().start();
    let gate = cluster.gate().values(json!({"failurePolicy": "Fail"})).arg("--hold=10s").start();

    no_class_by_choice(&cluster);
    ready_made_volumes(&cluster);
    the_beta_annotations(&cluster, &gate);
    a_chart_that_brings_its_own_default(&cluster, &gate);
    if kubernetes == Kubernetes::V1_34 {
        a_reconcilers_claim(&cluster);
        a_snapshot_before_its_class(&cluster);
    }
}

fn no_class_by_choice(cluster: &Cluster) {
    let stored = as_kubectl(cluster).create(&objects::claim_of_class("default", "no-class", "")).succeeds();
    assert_eq!(class_of(&stored), Some(""));
    // This PVC would bind to the PVs that the next steps create.
    cluster.kubectl(&["delete", "pvc", "no-class"]).succeeds();
}

/// Each PVC is created right after its PV, so the webhook's watch may not have seen the PV yet.
fn ready_made_volumes(cluster: &Cluster) {
    let api = as_kubectl(cluster);
    let cases: [(&str, Value, Value); 4] = [
        ("pinned", json!({}), json!({"spec": {"volumeName": "pinned"}})),
        (
            "selected",
            json!({"metadata": {"labels": {"disk": "a"}}}),
            json!({"spec": {"selector": {"matchLabels": {"disk": "a"}}}}),
        ),
        ("reserved", json!({"spec": {"claimRef": {"namespace": "default", "name": "reserved"}}}), json!({})),
        ("fitting", json!({}), json!({})),
    ];
    for (name, volume, claim) in cases {
        api.create(&objects::volume(name).with(volume)).succeeds();
        api.create(&objects::claim("default", name).with(claim)).succeeds();
        assert_eq!(cluster.wait_until_bound("default", name)["spec"]["volumeName"], name);
    }
}

fn the_beta_annotations(cluster: &Cluster, gate: &Gate) {
    let api = as_kubectl(cluster);
    let annotated = |key: &str, value| json!({"metadata": {"annotations": {key: value}}});
    api.create(&objects::class("named")).succeeds();
    let claim =
        objects::claim("default", "beta-class").with(annotated("volume.beta.kubernetes.io/storage-class", "named"));
    assert_eq!(class_of(&api.create(&claim).succeeds()), None);
    cluster.wait_until_bound("default", "beta-class");

    let default = objects::class("beta").with(annotated("storageclass.beta.kubernetes.io/is-default-class", "true"));
    api.create(&default).succeeds_quietly();
    cluster.apply(objects::claim("default", "beta-default")).succeeds();
    assert_eq!(class_of(&cluster.wait_until_bound("default", "beta-default")), Some("beta"));
    delete_default(cluster, gate, "beta");
}

/// Helm creates the class a few milliseconds before the PVC, so any cache may lag.
fn a_chart_that_brings_its_own_default(cluster: &Cluster, gate: &Gate) {
    for round in 0..20 {
        let name = format!("own-{round}");
        cluster.helm(&["install", &name, BLOG, "--set", &format!("ownDefaultClass={name}")]).succeeds();
        for claim in [format!("{name}-uploads"), format!("data-{name}-db-0")] {
            assert_eq!(class_of(&cluster.wait_until_bound("default", &claim)), Some(name.as_str()));
        }
        delete_default(cluster, gate, &name);
    }
}

/// The PVC and the HelmRelease that installs storage may be in one Kustomization.
fn a_reconcilers_claim(cluster: &Cluster) {
    let flux = cluster.api().as_manager("kustomize-controller");
    let claim = objects::claim("default", "reconciled");
    flux.dry_run().apply(&claim).succeeds();
    flux.apply(&claim).warns_with(&["[no-default-class]"]);
    flux.apply(&objects::default_class("later")).succeeds();
    assert_eq!(class_of(&cluster.wait_until_bound("default", "reconciled")), Some("later"));
}

/// The snapshot is admitted with a warning. Once the class exists, the next snapshot gets no warning.
fn a_snapshot_before_its_class(cluster: &Cluster) {
    cluster.install_crds(&repository("tests/fixtures/crds/snapshots.yaml"));
    let create = |kind: &str, body: Value| {
        let object = json!({"apiVersion": "snapshot.storage.k8s.io/v1", "kind": kind}).with(body);
        cluster.kubectl(&["create", "-f", &cluster.scratch().write("snapshot.json", object.to_string())]).succeeds()
    };
    let of_pinned = json!({"source": {"persistentVolumeClaimName": "pinned"}});
    let take = || create("VolumeSnapshot", json!({"metadata": {"generateName": "nightly-"}, "spec": of_pinned})).stderr;
    eventually("kubectl shows the warning", || {
        let warning = take();
        warning.contains("[no-default-snapshot-class]") && warning.contains(PROVISIONER)
    });
    let default = json!({"name": "snaps", "annotations": {"snapshot.storage.kubernetes.io/is-default-class": "true"}});
    create("VolumeSnapshotClass", json!({"metadata": default, "driver": PROVISIONER}));
    assert_eq!(take(), "");
}

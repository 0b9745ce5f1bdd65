//! The class that `/mutate` gives a PVC.

use serde_json::{Value, json};

use super::{as_kubectl, class_of, create_default};
use rig::objects::{self, With};
use rig::{Cluster, Gate, Kubernetes, PROVISIONER, eventually};

#[test]
fn with_the_plugin_off_the_gate_gives_the_default_once() {
    let cluster =
        Cluster::builder(Kubernetes::V1_34).api_server_flag("--disable-admission-plugins=DefaultStorageClass").start();
    let api = as_kubectl(&cluster);
    api.create(&objects::csi_driver(PROVISIONER)).succeeds();
    api.create(&objects::default_class("standard")).succeeds();
    assert_eq!(class_of(&api.create(&objects::claim("default", "before")).succeeds()), None);

    let gate = cluster.gate().start();
    let stored = api.create(&objects::claim("default", "data")).succeeds_quietly();
    assert_eq!(class_of(&stored), Some("standard"));
    assert!(mutate(&gate, &objects::claim("default", "data"))["patch"].is_string());
    assert_eq!(mutate(&gate, &stored).get("patch"), None, "a second pass must change nothing");

    for spec in [json!({"volumeName": "disk"}), json!({"selector": {"matchLabels": {"disk": "a"}}})] {
        let pinned = objects::claim("default", "pinned").with(json!({"spec": spec}));
        assert_eq!(class_of(&api.dry_run().create(&pinned).succeeds()), None);
    }
}

/// The response of `/mutate` to the creation of a PVC.
fn mutate(gate: &Gate, claim: &Value) -> Value {
    let mut review = gate.client().post_json(&gate.url("/mutate"), objects::claim_review(claim).to_string()).succeeds();
    assert_eq!(review["response"]["allowed"], true);
    review["response"].take()
}

/// On 1.34, matchConditions decide whether storage-gate is called at all.
#[test]
fn a_namespace_default_comes_first_unless_the_user_chose() {
    for kubernetes in [Kubernetes::V1_24, Kubernetes::V1_34] {
        let cluster = Cluster::start(kubernetes);
        let api = as_kubectl(&cluster).dry_run();
        let label = json!({"metadata": {"labels": {"storage-gate.dev/default-class": "team-disks"}}});
        cluster.api().create(&objects::namespace("team").with(label)).succeeds();
        cluster.api().create(&objects::class("team-disks")).succeeds();
        let gate = cluster.gate().start();
        let given = |claim: Value| api.create(&claim).succeeds()["spec"]["storageClassName"].take();

        assert_eq!(given(objects::claim("team", "data")), "team-disks");
        // From here on, Kubernetes' own plugin fills in "standard" before storage-gate is called.
        create_default(&cluster, &gate, "standard");
        assert_eq!(given(objects::claim("team", "data")), "team-disks");
        let applied = api.apply(&objects::claim("team", "data")).succeeds();
        assert_eq!(class_of(&applied), Some("team-disks"));
        assert_eq!(given(objects::claim_of_class("team", "data", "standard")), "standard");
        assert_eq!(given(objects::claim_of_class("team", "data", "")), "");
        assert_eq!(given(objects::claim("default", "data")), "standard");
    }
}

#[test]
fn the_expected_class_binds_when_it_arrives_even_on_1_24() {
    let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
    let api = cluster.api().as_manager("helm");
    let gate = cluster.gate().arg("--expected-class=on-its-way").start();

    let early = api.create(&objects::claim("default", "early")).warns_with(&["[expected-class]", "on-its-way"]);
    assert_eq!(class_of(&early), Some("on-its-way"));
    api.create(&objects::class("on-its-way")).succeeds();
    cluster.wait_until_bound("default", "early");

    // If a static PV fits the PVC as it is, the PVC does not get the expected class.
    api.create(&objects::volume("ready-made")).succeeds();
    let fitting = objects::claim("default", "fitting");
    eventually("the gate has seen the volume", || class_of(&api.dry_run().create(&fitting).succeeds()).is_none());
    api.create(&fitting).succeeds();
    assert_eq!(cluster.wait_until_bound("default", "fitting")["spec"]["volumeName"], "ready-made");

    create_default(&cluster, &gate, "standard");
    assert_eq!(class_of(&api.create(&objects::claim("default", "late")).succeeds_quietly()), Some("standard"));
}

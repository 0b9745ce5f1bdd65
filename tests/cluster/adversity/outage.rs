//! storage-gate cannot see the cluster as it is. Kubernetes' own defaulting is off, so that every PVC without a class
//! depends on storage-gate's view.
//! On 1.34, matchConditions decide whether the webhook sees a PVC. Each version ends with a different fault.

use std::{fs, thread};

use serde_json::{Value, json};

use super::relay::Relay;
use rig::objects::{self, With};
use rig::{Api, Cluster, Gate, Kubernetes, NAME, Reply, assert_contains, eventually};

const CLAIMS: usize = 60;

#[test]
fn on_1_24() {
    faults(Kubernetes::V1_24);
}

#[test]
fn on_1_34() {
    faults(Kubernetes::V1_34);
}

fn faults(kubernetes: Kubernetes) {
    let mut cluster =
        Cluster::builder(kubernetes).api_server_flag("--disable-admission-plugins=DefaultStorageClass").start();
    let relay = Relay::to(cluster.port().address());
    // More than a page of PVs, none of which fits.
    for number in 0..300 {
        let other = json!({"spec": {"storageClassName": "other"}});
        cluster.api().create(&objects::volume(&format!("volume-{number}")).with(other)).succeeds();
    }
    // A call that times out on a busy machine would otherwise look like the webhook's answer.
    let mut gate = cluster.gate().values(json!({"timeoutSeconds": 30})).install();
    let direct = fs::read_to_string(&gate.kubeconfig).unwrap();
    gate.kubeconfig =
        cluster.scratch().write("relayed", direct.replace(&cluster.port().to_string(), &relay.port.to_string()));
    gate.spawn_replica();
    gate.wait_until_called();

    no_claim_slips_through_a_restart(&mut cluster, &gate);
    no_claim_gets_a_deleted_default(&cluster, &gate, &relay);
    if kubernetes == Kubernetes::V1_24 {
        a_lasting_silence_blocks_nothing(&cluster, &gate, &relay);
    } else {
        lost_rights_are_told(&cluster, &gate);
    }
}

fn watches(gate: &Gate, state: &str) -> usize {
    gate.metrics()
        .text
        .lines()
        .filter(|line| line.starts_with("storage_gate_watch_up") && line.ends_with(state))
        .count()
}

fn all_at_once(prefix: &str, send: impl Fn(&Value) -> Reply + Sync) -> Vec<Reply> {
    thread::scope(|scope| {
        let send = &send;
        let claims = (0..CLAIMS).map(|number| objects::claim("default", &format!("{prefix}-{number}")));
        let senders: Vec<_> = claims.map(|claim| scope.spawn(move || send(&claim))).collect();
        senders.into_iter().map(|sender| sender.join().unwrap()).collect()
    })
}

fn class_of(reply: &Reply) -> Option<String> {
    reply.succeeds()["spec"]["storageClassName"].as_str().map(str::to_owned)
}

fn no_claim_slips_through_a_restart(cluster: &mut Cluster, gate: &Gate) {
    let up = watches(gate, " 1");
    cluster.stop_api_server();
    eventually("the watches are reported down", || watches(gate, " 1") == 0);
    assert!(gate.replicas[0].is_ready(), "both replicas would leave the Service at once");
    cluster.start_api_server();
    for reply in all_at_once("early", |claim| cluster.api().as_manager("helm").create(claim)) {
        reply.fails_with(429, &["[no-default-class]"]);
    }
    eventually("the watches are up", || watches(gate, " 1") == up);
}

fn no_claim_gets_a_deleted_default(cluster: &Cluster, gate: &Gate, relay: &Relay) {
    let api = cluster.api().as_manager("helm");
    api.create(&objects::default_class("first")).succeeds();
    gate.wait_until_default_exists(true);
    // This also fills storage-gate's pool with connections that are about to go silent.
    for reply in all_at_once("before", |claim| api.create_with_retries(claim, |_| {})) {
        assert_eq!(class_of(&reply).as_deref(), Some("first"));
    }

    relay.silence_open_connections();
    api.delete(&objects::class("first")).succeeds();
    for reply in all_at_once("stale", |claim| api.create(claim)) {
        reply.fails_with(429, &["PersistentVolumeClaim"]);
    }
    gate.wait_until_default_exists(false);
    api.create(&objects::default_class("second")).succeeds();
    let reply = api.create_with_retries(&objects::claim("default", "after"), |_| {});
    assert_eq!(class_of(&reply).as_deref(), Some("second"));
}

/// The PVC gets 429 responses for 15 s, and is then admitted as it is.
fn is_admitted_unchecked(api: &Api, gate: &Gate, name: &str) {
    let reply = api.as_manager("kubectl").create_with_retries(&objects::claim("default", name), |_| {});
    reply.warns_with(&["storage-gate could not read", "storageclasses", "without the checks that need them"]);
    assert_eq!(class_of(&reply), None);
    assert!(gate.metrics().sum("storage_gate_decisions_total", &[("decision", "unchecked")]) > 0.0);
}

fn a_lasting_silence_blocks_nothing(cluster: &Cluster, gate: &Gate, relay: &Relay) {
    relay.silence_everything();
    is_admitted_unchecked(cluster.api(), gate, "unseen");
    eventually("the silent watches are reported down", || watches(gate, " 1") == 0);
}

fn lost_rights_are_told(cluster: &Cluster, gate: &Gate) {
    cluster.kubectl(&["delete", "clusterrolebinding", NAME]).succeeds();
    eventually("the watches are reported down", || watches(gate, " 1") == 0);
    let readiness = gate.replicas[0].get("/readyz");
    assert!(readiness.success());
    assert_contains(&readiness.text, &["degraded", "cannot read: storageclasses"]);
    cluster
        .api()
        .create(&objects::claim_of_class("default", "named", "missing"))
        .warns_with(&["could not read", "without the checks that need them"]);
    is_admitted_unchecked(cluster.api(), gate, "unseen");
}

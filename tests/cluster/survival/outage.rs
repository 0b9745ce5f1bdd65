//! The default class changes while the gate cannot see it. Kubernetes' own defaulting is off, so that
//! every class-less claim depends on the gate's view.

use std::fs;

use super::relay::Relay;
use crate::rig::{Api, Cluster, Gate, Kubernetes, eventually, objects};

fn cluster() -> Cluster {
    Cluster::builder(Kubernetes::V1_34).api_server_flag("--disable-admission-plugins=DefaultStorageClass").start()
}

fn class_given(api: &Api, claim: &str) -> Option<String> {
    let stored = api.as_manager("kubectl").create(&objects::claim("default", claim)).succeeds();
    stored["spec"]["storageClassName"].as_str().map(str::to_owned)
}

fn watches_up(gate: &Gate) -> f64 {
    gate.metrics().sum("storage_gate_watch_up", &[])
}

#[test]
fn watches_recover_from_a_restart_of_the_api_server() {
    let mut cluster = cluster();
    let mut gate = cluster.gate().start();
    assert_eq!(watches_up(&gate), 4.0);

    cluster.stop_api_server();
    eventually("the watches are reported down", || watches_up(&gate) == 0.0);
    assert!(gate.replicas[0].is_ready(), "both replicas would leave the Service at once");
    cluster.start_api_server();
    cluster.api().create(&objects::default_class("new")).succeeds();
    assert!(class_given(cluster.api(), "early").is_none_or(|class| class == "new"));

    eventually("the watches are up", || watches_up(&gate) == 4.0);
    gate.wait_until_default_exists(true);
    gate.wait_until_called();
    assert_eq!(class_given(cluster.api(), "late").as_deref(), Some("new"));
}

#[test]
fn a_silently_stale_view_neither_denies_nor_patches() {
    let cluster = cluster();
    let (api, relay) = (cluster.api(), Relay::to(cluster.port().address()));
    let mut gate = cluster.gate().install();
    let direct = fs::read_to_string(&gate.kubeconfig).unwrap();
    gate.kubeconfig =
        cluster.scratch().write("relayed", direct.replace(&cluster.port().to_string(), &relay.port.to_string()));
    gate.spawn_replica();
    gate.wait_until_called();
    cluster.apply(objects::claim("default", "none")).fails_with(&["[no-default-class]", "no default one"]);

    relay.fall_silent();
    api.create(&objects::default_class("first")).succeeds();
    assert_eq!(class_given(api, "unseen"), None);
    assert_eq!(gate.metrics().sum("storage_gate_default_class_exists", &[]), 0.0, "the view was not stale");
    assert!(gate.metrics().sum("storage_gate_live_reads_total", &[("outcome", "failed")]) > 0.0);

    relay.recover();
    gate.wait_until_default_exists(true);
    assert_eq!(class_given(api, "seen").as_deref(), Some("first"));

    relay.fall_silent();
    api.delete(&objects::class("first")).succeeds();
    api.create(&objects::default_class("second")).succeeds();
    assert_eq!(class_given(api, "changed"), None, "it was given a class that is gone");

    relay.recover();
    eventually("claims get the new default", || class_given(&api.dry_run(), "after").as_deref() == Some("second"));
}

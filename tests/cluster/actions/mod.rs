//! `grow` and `doctor --fix` against real controllers: as users run them, and with every kind of fault.

mod app;
mod grow;
mod meddling;
mod outdated;
mod relay;
mod repairs;
mod upgrades;

use std::thread;

use serde_json::json;

use rig::objects::{self, With};
use rig::{Cluster, Helm, Kubernetes, flux};
use upgrades::Tool;

/// A class that allows expansion and has the reclaim policy Delete.
const CLASS: &str = "disks";

fn cluster() -> Cluster {
    let cluster = Cluster::builder(Kubernetes::V1_34).resizer().start();
    cluster.api().create(&objects::default_class(CLASS).with(json!({"allowVolumeExpansion": true}))).succeeds();
    cluster
}

#[test]
fn grow_leaves_a_statefulset_that_every_tool_can_upgrade_and_stays_out_of_flux_and_argo() {
    let cluster = cluster();
    flux::install(&cluster);
    let _gate = cluster.gate().start();
    thread::scope(|scope| {
        let cluster = &cluster;
        for tool in [Tool::Helm(Helm::V3_19), Tool::Helm(Helm::V4), Tool::ClientSide, Tool::ServerSide] {
            scope.spawn(move || upgrades::keep_pods_and_claims(cluster, tool));
        }
        scope.spawn(|| grow::follows_the_warning(cluster));
        scope.spawn(|| grow::leaves_the_template_to_its_owner(cluster));
        scope.spawn(|| outdated::manifests_delete_nothing(cluster));
        scope.spawn(|| grow::checks_first_and_says_why_not(cluster));
    });
}

#[test]
fn no_action_loses_data_when_it_is_stopped_or_fails_or_is_meddled_with() {
    let cluster = cluster();
    let seed = std::env::var("STORAGE_GATE_SEED").map_or(1, |seed| seed.parse().expect("the seed is not a number"));
    thread::scope(|scope| {
        let cluster = &cluster;
        for (lane, fault) in relay::FAULTS.into_iter().enumerate() {
            scope.spawn(move || meddling::grow_meets(fault, seed + lane as u64, cluster));
        }
        scope.spawn(move || meddling::grow_meets_an_apply_at_every_write(seed, cluster));
        scope.spawn(move || meddling::grow_meets_other_changes(seed, cluster));
        scope.spawn(move || meddling::a_claim_grows_whatever_fails(cluster));
    });
}

/// This test has its own cluster, because each of its hundreds of runs reads the whole cluster.
#[test]
fn no_repair_loses_data_when_it_is_stopped_or_fails_or_is_meddled_with() {
    repairs::survive_each_fault(&cluster());
}

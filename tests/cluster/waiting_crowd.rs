//! Many PVCs are held at once, by a caller that shares its part of the API server's concurrency with storage-gate.
//! 1.24 has fixed shares of that concurrency, and on 1.34 the priority levels borrow from each other.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use rig::{Cluster, Kubernetes, Reply, Slot, eventually, objects};

const CLAIMS: usize = 300;

#[test]
fn three_hundred_held_claims_all_get_the_class() {
    // One after the other, and alone: storage-gate fails open if the API server is too short of CPU to call it.
    let _alone = Slot::take_all();
    [Kubernetes::V1_24, Kubernetes::V1_34].into_iter().for_each(crowd);
}

fn crowd(kubernetes: Kubernetes) {
    let cluster = Cluster::start(kubernetes);
    let gate = cluster.gate().through_service().start();
    let (api, held) = (cluster.workload_api("installer"), AtomicUsize::new(0));

    let claims: Vec<_> = thread::scope(|scope| {
        let create = |index| {
            let (api, held, mut counted) = (&api, &held, false);
            let on_retry = move |reply: &Reply| {
                let is_first = reply.message().contains("[no-default-class]") && !std::mem::replace(&mut counted, true);
                held.fetch_add(is_first.into(), SeqCst);
            };
            scope.spawn(move || api.create_with_retries(&objects::claim("default", &format!("data-{index}")), on_retry))
        };
        let creators: Vec<_> = (0..CLAIMS).map(create).collect();
        eventually("every claim is held", || {
            held.load(SeqCst) == CLAIMS || creators.iter().any(|thread| thread.is_finished())
        });
        api.create_with_retries(&objects::default_class("standard"), |_| {}).succeeds();
        creators.into_iter().map(|creator| creator.join().unwrap().succeeds()).collect()
    });

    let metrics = gate.metrics();
    let holds = metrics.sum("storage_gate_decisions_total", &[("decision", "hold")]);
    let reads = |outcome| metrics.sum("storage_gate_live_reads_total", &[("outcome", outcome)]);
    println!("{holds} holds; live reads: {} ok, {} failed, {} shed", reads("ok"), reads("failed"), reads("shed"));
    assert_eq!(claims.iter().filter(|claim| claim["spec"]["storageClassName"] == "standard").count(), CLAIMS);
    assert!(reads("shed") > 0.0, "the cap on live reads was never reached");
}

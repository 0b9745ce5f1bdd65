//! Many claims are held at once, by a caller that shares its seats in the API server with the gate.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::rig::{Api, Cluster, Kubernetes, eventually, objects};

const CLAIMS: usize = 300;
/// Several times the gate's cap on live reads. With no limit, two cores spend longer on the TLS handshakes than the
/// API server waits for a webhook.
const IN_FLIGHT: usize = 40;

/// Repeats a request as Go clients do, though more patiently, so that a slow machine cannot fail the test.
fn create_with_retries(api: &Api, lane: &Mutex<()>, object: &Value, mut on_hold: impl FnMut()) -> Value {
    for _ in 0..60 {
        let reply = lane.lock().map(|_turn| api.create(object)).unwrap();
        let (429, Some(seconds)) = (reply.status, reply.retry_after) else { return reply.succeeds() };
        if reply.message().contains("[no-default-class]") {
            on_hold();
        }
        thread::sleep(Duration::from_secs(seconds));
    }
    panic!("{} was never admitted", object["metadata"]["name"]);
}

#[test]
fn three_hundred_held_claims_all_get_the_class() {
    // Before 1.26, a claim that slipped through without a class would never get one.
    let cluster = Cluster::start(Kubernetes::V1_24);
    let gate = cluster.gate().through_service().start();
    let (api, held) = (cluster.workload_api("installer"), AtomicUsize::new(0));

    let lanes = [const { Mutex::new(()) }; IN_FLIGHT];
    let claims: Vec<_> = thread::scope(|scope| {
        let create = |index| {
            let (api, lane, held, mut counted) = (&api, &lanes[index % IN_FLIGHT], &held, false);
            let on_hold = move || {
                held.fetch_add(usize::from(!std::mem::replace(&mut counted, true)), SeqCst);
            };
            scope.spawn(move || {
                create_with_retries(api, lane, &objects::claim("default", &format!("data-{index}")), on_hold)
            })
        };
        let creators: Vec<_> = (0..CLAIMS).map(create).collect();
        eventually("every claim is held", || {
            held.load(SeqCst) == CLAIMS || creators.iter().any(|thread| thread.is_finished())
        });
        // One attempt, with no retry: a queue full of waiting claims would turn it away.
        api.create(&objects::default_class("standard")).succeeds();
        creators.into_iter().map(|creator| creator.join().unwrap()).collect()
    });

    let metrics = gate.metrics();
    let holds = metrics.sum("storage_gate_decisions_total", &[("decision", "hold")]);
    let reads = |outcome| metrics.sum("storage_gate_live_reads_total", &[("outcome", outcome)]);
    println!("{holds} holds; live reads: {} ok, {} failed, {} shed", reads("ok"), reads("failed"), reads("shed"));
    assert_eq!(claims.iter().filter(|claim| claim["spec"]["storageClassName"] == "standard").count(), CLAIMS);
    assert!(reads("shed") > 0.0, "the cap on live reads was never reached");
    assert!(reads("ok") <= 4.0 * (holds - reads("shed")), "a request over the cap read live");
}

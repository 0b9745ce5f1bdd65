//! A replica is stopped with SIGTERM or SIGKILL.

use super::traffic::{Traffic, bad_class, fail_closed};
use rig::{Cluster, Kubernetes, eventually, objects};

#[test]
fn sigterm_turns_unready_then_drains_with_no_failed_call() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let mut gate = cluster.gate().through_service().replicas(1).values(fail_closed()).start();

    Traffic::during(&cluster, |traffic| {
        // A rolling update: every connection so far leads to the replica that stops.
        gate.spawn_replica().wait_until_ready();
        let old = &mut gate.replicas[0];
        old.signal("TERM");
        eventually("it is not ready", || !old.is_ready());
        old.get("/readyz").fails_with(503, &["shutting down"]);
        assert!(old.get("/livez").success(), "it stopped before anyone could notice that it is not ready");
        traffic.keeps_flowing();
        assert!(old.wait_for_exit().success());
    });
    assert!(gate.replicas[1].metrics().reviews("validate") > 0);
}

#[test]
fn sigkill_blocks_nothing_under_the_default_policy() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let mut gate = cluster.gate().through_service().start();
    let claim = objects::claim("default", "data");
    cluster.apply(&claim).fails_with(&["[no-default-class]", "no default one"]);

    gate.replicas[0].signal("KILL");
    gate.replicas[0].wait_for_exit();
    for object in [claim, bad_class(), objects::stateful_set("default", "db")] {
        cluster.apply(object).succeeds();
    }

    gate.restart_with(&[]);
    cluster.apply(objects::claim("default", "more")).fails_with(&["[no-default-class]", "no default one"]);
}

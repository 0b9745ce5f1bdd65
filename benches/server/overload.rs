//! The largest cluster that Kubernetes supports, with a tenant who writes huge objects.

use std::thread;
use std::time::Instant;

use crate::report;
use rig::assert_contains;
use rig::large_cluster::{self, LargeCluster};

pub fn run() {
    let huge = LargeCluster::start([large_cluster::huge_deployments(70)]);
    report("Peak memory, 70 Deployments of 1.1 MB", format!("{:.0} MiB", huge.server.peak_mib()));
    drop(huge);

    let cluster =
        LargeCluster::start(large_cluster::nodes(5000).into_iter().chain([large_cluster::deployments(20_000)]));
    let (heavy, claim) = (large_cluster::stateful_set(500), large_cluster::claim("shop", "new"));
    let (start, mut slowest) = (Instant::now(), 0.0_f64);
    let seconds = thread::scope(|scope| {
        let review = || {
            assert_contains(&cluster.validate(&heavy).to_string(), &["unchecked"]);
            start.elapsed().as_secs_f64()
        };
        let sets = [scope.spawn(review), scope.spawn(review)];
        while sets.iter().any(|set| !set.is_finished()) {
            let sent = Instant::now();
            assert_eq!(cluster.validate(&claim)["allowed"], true);
            slowest = slowest.max(sent.elapsed().as_secs_f64());
        }
        sets.map(|set| set.join().unwrap())
    });
    let first = seconds.into_iter().fold(f64::MAX, f64::min);
    report("A StatefulSet with 500 affinity terms among 5,000 Nodes", format!("{:.0} ms", first * 1e3));
    report("The slowest claim beside two of those", format!("{:.1} ms", slowest * 1e3));

    report("Peak memory, 5,000 Nodes and 20,000 Deployments", format!("{:.0} MiB", cluster.server.peak_mib()));
    cluster.relist(|| drop(cluster.validate(&large_cluster::stateful_set(1))));
    report("The same after a relist, with reviews during it", format!("{:.0} MiB", cluster.server.peak_mib()));
}

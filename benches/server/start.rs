//! From starting the process to `/readyz`.

use std::time::{Duration, Instant};

use crate::{median, report};
use rig::{Cluster, Kubernetes};

pub fn run() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    report("Start to ready, empty cluster", format!("{:.0} ms", time_to_ready(&cluster)));
}

/// The median of five starts, in milliseconds.
pub fn time_to_ready(cluster: &Cluster) -> f64 {
    let mut gate = cluster.gate().install();
    let one_start = |_| {
        gate.replicas.clear();
        let start = Instant::now();
        let replica = gate.spawn_replica();
        while !replica.is_ready() {
            assert!(start.elapsed() < Duration::from_secs(60), "never ready:\n{}", replica.log_tail());
            std::thread::sleep(Duration::from_millis(2));
        }
        start.elapsed().as_secs_f64() * 1e3
    };
    median((0..5).map(one_start).collect())
}

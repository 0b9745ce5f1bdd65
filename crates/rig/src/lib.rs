//! Real control planes on loopback, for tests, the demo and benchmarks.
//!
//! Everything blocks, and panics with the cause when it cannot do its job.
//! Dropping a value ends its processes and removes its files. An API server may first serve another test.
//!
//! ```ignore
//! let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
//! let gate = cluster.gate().arg("--hold=10s").start();
//! cluster.apply(objects::claim("default", "data")).fails_with(&["[no-default-class]"]);
//! ```

mod api;
mod api_server;
mod audit;
mod balancer;
mod chart_servers;
mod cluster;
pub mod command;
mod control_plane;
mod daemon;
mod etcd;
pub mod flux;
mod gate;
mod http;
pub mod large_cluster;
mod listing;
pub mod markers;
mod metrics;
pub mod nodes;
pub mod objects;
mod port;
mod process;
mod prometheus;
mod replica;
mod scratch;
mod slot;
mod spares;
mod stand_ins;
pub mod tools;
mod usage;
mod wait;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use api::Api;
pub use audit::{AUDIT, Audit};
pub use chart_servers::{ChartRepository, LOGIN, Registry};
pub use cluster::{Cluster, ClusterBuilder};
pub use command::{Output, Run, assert_contains};
pub use daemon::Daemon;
pub use gate::{Gate, GateBuilder};
pub use http::{Http, Reply, crypto};
pub use listing::{Fields, Listing};
pub use metrics::Metrics;
pub use nodes::Driver;
pub use port::Port;
pub use process::Process;
pub use prometheus::Prometheus;
pub use replica::Replica;
pub use scratch::Scratch;
pub use slot::Slot;
pub use stand_ins::{Disks, FINALIZER, PROVISIONER};
pub use tools::{Helm, Kubernetes};
pub use wait::{eventually, eventually_some};
pub use wire::Wire;

pub const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../manifests/chart");
/// storage-gate's release, namespace, ServiceAccount and webhook configurations.
pub const NAME: &str = "storage-gate";

/// The binary under test. Cargo builds it beside the folder of the running test or benchmark.
pub fn binary() -> &'static str {
    static PATH: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join(NAME));
    PATH.to_str().unwrap()
}

/// The absolute form of a path in the repository.
pub fn repository(path: &str) -> String {
    format!("{}/{path}", Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().display())
}

//! Stand-ins for CSI sidecars and the kubelet. Their messages are worded as in those programs' source.

mod attacher;
mod disks;
mod kubelet;
mod provisioner;
mod reclaimer;
mod resizer;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::{Api, Fields, Listing};
pub use disks::Disks;
pub use reclaimer::FINALIZER;

/// The driver that the classes in [`super::objects`] name.
pub const PROVISIONER: &str = "stand-in.example.com";

/// A thread that makes a pass over the cluster four times a second. The next pass repeats a request that failed.
pub struct StandIns {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl StandIns {
    pub fn without_nodes(api: Api, drivers: Vec<String>, has_resizer: bool, disks: Disks) -> Self {
        Self::start(api, move |cluster| {
            provisioner::pass(cluster, &drivers, &disks);
            reclaimer::pass(cluster, &drivers, &disks);
            if has_resizer {
                resizer::pass(cluster, &drivers);
            }
        })
    }

    /// Only `drivers` have sidecars.
    pub fn all(api: Api, drivers: Vec<String>, disks: Disks) -> Self {
        Self::start(api, move |cluster| {
            // First, so that the PVCs it sees are no older than the pods.
            kubelet::pass(cluster);
            provisioner::pass(cluster, &drivers, &disks);
            reclaimer::pass(cluster, &drivers, &disks);
            attacher::pass(cluster, &drivers);
            resizer::pass(cluster, &drivers);
        })
    }

    fn start(api: Api, pass: impl Fn(&Listing<'_>) + Send + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                pass(&Listing::new(&api));
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for StandIns {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The driver's entry in the node's CSINode.
fn registration<'a>(cluster: &'a Listing<'_>, driver: &str, node: &str) -> Option<&'a Value> {
    cluster.get("CSINode", "", node)?.items("/spec/drivers").iter().find(|entry| entry["name"] == driver)
}

/// Records a Warning Event, once for each object and message.
fn warn(cluster: &Listing<'_>, component: &str, object: &Value, reason: &str, message: &str) {
    let uid = object.text("/metadata/uid");
    let name = format!("{}.{:x}", object.name(), hash((uid, message)));
    cluster.api.create(&json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": object.namespace(), "name": name},
        "involvedObject": {
            "apiVersion": object["apiVersion"],
            "kind": object["kind"],
            "namespace": object.namespace(),
            "name": object.name(),
            "uid": uid,
        },
        "source": {"component": component},
        "type": "Warning",
        "reason": reason,
        "message": message,
        "count": 1,
        "firstTimestamp": now(),
        "lastTimestamp": now(),
    }));
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

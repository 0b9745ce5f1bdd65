use serde_json::json;

use super::reader::Reader;
use super::{cluster_with_nodes, running_pod};
use rig::nodes::HOST;
use rig::objects::{self, With};

/// The rig runs no controller for nodes, so the test marks the node as down, and deletes the pod after the taint.
#[test]
fn the_page_can_be_followed() {
    let cluster = cluster_with_nodes();
    let a1 = objects::node_selector(HOST, "In", &["a1"])["nodeSelectorTerms"][0].take();
    let affinity = json!({"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference": a1}]});
    let prefers_a1 = json!({"spec": {"template": {"spec": {"affinity": {"nodeAffinity": affinity}}}}});
    cluster.api().create(&objects::stateful_set("shop", "db").with(prefers_a1)).succeeds();
    let (pod, volume) = (running_pod(&cluster), cluster.volume_of("shop", "data-db-0"));
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a1"}});
    let down = json!({"type": "Ready", "status": "Unknown", "lastTransitionTime": "2025-01-01T00:00:00Z"});
    cluster.api().set_status(&node, &json!({"conditions": [down]})).succeeds();

    let mut reader = Reader::of_task("dead-node").on(&cluster);
    reader.run_through("kubectl taint");
    cluster.kubectl(&["delete", "pod/db-0", "-n=shop", "--force"]).succeeds();
    assert_ne!(running_pod(&cluster), pod);
    reader.finish();
    assert_eq!(cluster.volume_of("shop", "data-db-0"), volume);
}

use super::*;

const NEARLY_FULL: [&str; 1] = ["(volume-nearly-full PersistentVolumeClaim)"];
const MI: u64 = 1 << 20;

/// A PVC of 64Mi in a class that can grow.
fn cluster() -> Cluster {
    recorded("ok-grown")
}

fn with_usage(cluster: &Cluster, figures: Value) -> Run {
    let mut volume = json!({
        "pvcRef": {"namespace": "ok-grown", "name": "data"},
        "capacityBytes": 60 * MI, "usedBytes": 10 * MI, "availableBytes": 50 * MI, "inodes": 1000, "inodesFree": 900,
    });
    json_patch::merge(&mut volume, &figures);
    let mut run = Run::of(cluster);
    run.facts.usage.add(serde_json::from_value(json!({"pods": [{"volume": [volume]}]})).unwrap());
    run
}

fn used(mebibytes: u64) -> Value {
    json!({"usedBytes": mebibytes * MI, "availableBytes": (60 - mebibytes) * MI})
}

#[test]
fn a_volume_that_fills_up_leads_to_grow() {
    with_usage(&cluster(), used(53)).gives(&NONE, &[]);
    let grow = "storage-gate grow pvc/data 96Mi -n ok-grown";
    with_usage(&cluster(), used(54)).gives(&NEARLY_FULL, &["90% full, with 6Mi free", grow]);
    with_usage(&cluster(), used(60)).gives(&["volume-full PersistentVolumeClaim"], &["The volume is full.", grow]);
    with_usage(&cluster(), json!({"inodesFree": 50})).gives(&NEARLY_FULL, &["95% of its 1000 inodes"]);
}

#[test]
fn grow_is_not_offered_where_it_gives_no_room() {
    let on_node = json!({"capacityBytes": 1000 * MI, "usedBytes": 950 * MI, "availableBytes": 50 * MI});
    let shared =
        with_usage(&cluster(), on_node).gives(&NEARLY_FULL, &["shares with others", "A larger PVC gives no more room"]);
    let classless = cluster().set(CLAIM, "data", json!({"spec": {"storageClassName": ""}}));
    let fixed = with_usage(&classless, used(58)).gives(&NEARLY_FULL, &["it has no StorageClass"]);
    assert!(!shared.contains("storage-gate grow") && !fixed.contains("storage-gate grow"), "{shared}{fixed}");
    let locked = cluster().set("StorageClass", "loop", json!({"allowVolumeExpansion": false}));
    with_usage(&locked, used(58)).gives(&NEARLY_FULL, &["allowVolumeExpansion: true", "storage-gate grow"]);
}

#[test]
fn a_volume_that_is_meant_to_be_full_draws_nothing() {
    let ignored = json!({"metadata": {"annotations": {"storage-gate.dev/ignore": "volume-nearly-full"}}});
    with_usage(&cluster().set(CLAIM, "data", ignored), used(58)).gives(&NONE, &["exempt[volume-nearly-full]"]);
    with_usage(&cluster().set(CLAIM, "data", json!({"spec": {"accessModes": ["ReadOnlyMany"]}})), used(60))
        .gives(&NONE, &[]);
    let network = cluster().set("PersistentVolume", "ok-grown", json!({"spec": {"csi": {"fsType": null}}}));
    with_usage(&network, json!({"inodesFree": 0})).gives(&NONE, &[]);
    with_usage(&cluster(), json!({"usedBytes": 0, "availableBytes": 0})).gives(&NONE, &[]);
}

#[test]
fn a_real_summary_is_read() {
    let mut usage = crate::cluster::usage::Usage::default();
    usage.add(serde_json::from_str(&from_kubelet("stats-summary.json")).unwrap());
    let percent =
        |namespace| usage.of(&ObjectRef::new(Kind::PersistentVolumeClaim, namespace, "app")).unwrap().percent_used();
    assert_eq!((usage.iter().count(), percent("postgres")), (2, 35));
    assert!(percent("full") >= 90);
}

//! `check --fix`, and then `kubectl apply --force`, which deletes an object whose update is refused.

use std::fs;

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Run, assert_contains, binary};

/// The cluster must not protect PVCs with finalizers, as it has no controller to remove them.
pub fn apply_keeps_a_bound_claim_after_a_fix(cluster: &Cluster) {
    cluster.create_namespace("forced");
    cluster.api().create(&objects::class("gp3")).succeeds();
    let source = |kind| json!({"dataSource": {"apiGroup": "snapshot.storage.k8s.io", "kind": kind, "name": "old"}});
    for (name, typo, right) in [
        ("restored", source("VolumeSnapShot"), source("VolumeSnapshot")),
        ("block", json!({"volumemode": "Block"}), json!({"volumeMode": "Block"})),
    ] {
        let claim = |spec: &Value| objects::claim_of_class("forced", name, "gp3").with(json!({"spec": spec}));
        let unplaced = |spec: &Value| claim(spec).with(json!({"metadata": {"namespace": null}})).to_string();
        let file = cluster.scratch().write("claim.json", unplaced(&typo));
        let fix = |flags: &[&str]| cluster.command(binary()).args(["check", "--fix", &file]).args(flags).run().text();
        let force = || {
            cluster.kubectl(&["apply", "--force", "--validate=false", "-n", "forced", "-f", &file]).succeeds();
            cluster.api().read(&claim(&typo)).succeeds()["metadata"]["uid"].take()
        };

        // The cluster shows that the PVC is new.
        assert_contains(&fix(&["--cluster", "-n", "forced"]), &["Fixed 1 finding"]);
        assert_eq!(objects::from_yaml(&fs::read_to_string(&file).unwrap()), objects::from_yaml(&unplaced(&right)));

        fs::write(&file, unplaced(&typo)).unwrap();
        let uid = force();
        cluster.api().patch(&claim(&typo), &json!({"spec": {"volumeName": name}})).succeeds();
        cluster.api().set_status(&claim(&typo), &json!({"phase": "Bound"})).succeeds();
        for flags in [&[][..], &["--whole-cluster"], &["--cluster"], &["--cluster", "-n", "forced"]] {
            assert_contains(&fix(flags), &["Fixed nothing."]);
            assert_eq!(force(), uid, "{name} is deleted after --fix {flags:?}");
        }

        fs::write(&file, unplaced(&right)).unwrap();
        assert_ne!(force(), uid, "the edit that was left out would have done no harm");
    }
}

//! On 1.34 with Helm 4, nobody creates a default class in time.

use serde_json::json;

use super::{BLOG, BLOG_CLAIMS, NO_DEFAULT, class_of};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, assert_contains};

/// The cause, the classes that exist, and the command that makes one the default.
const FULL_MESSAGE: [&str; 6] = [
    NO_DEFAULT,
    "PersistentVolumeClaim",
    "storageClassName",
    "Fix:",
    "slow-disks",
    "storageclass.kubernetes.io/is-default-class",
];

#[test]
fn kubectl_is_denied_at_once_and_helm_after_the_hold_and_an_upgrade_recovers() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.api().create(&objects::class("slow-disks")).succeeds();
    let gate = cluster.gate().through_service().arg("--hold=10s").start();
    let decisions = |decision| {
        gate.metrics().sum("storage_gate_decisions_total", &[("rule", "no-default-class"), ("decision", decision)])
    };

    cluster.apply(objects::claim("default", "notes")).fails_with(&FULL_MESSAGE).fails_with(&["Forbidden", "notes"]);
    assert_eq!((decisions("deny"), decisions("hold")), (1.0, 0.0));
    assert_contains(&cluster.wait_for_event("notes", "Denied"), &[NO_DEFAULT]);
    assert_eq!(
        gate.log().lines().filter(|line| line.contains("notes") && line.contains("no-default-class")).count(),
        1
    );

    let taken = json!({"spec": {"claimRef": {"namespace": "bank", "name": "ledger", "uid": "1"}}});
    cluster.api().create(&objects::volume("share").with(taken)).succeeds();
    let late = cluster.apply(objects::claim("default", "late")).fails_with(&[NO_DEFAULT, "all taken by other PVCs"]);
    assert!(!late.text().contains("bank") && !late.text().contains("ledger"), "{}", late.text());

    cluster.helm(&["install", "blog", BLOG]).fails_with(&FULL_MESSAGE).fails_with(&[
        BLOG_CLAIMS[0],
        "has held the PVC for",
        "of at most 10 s",
        "--hold",
    ]);
    assert!(decisions("hold") >= 2.0, "Helm should have been held before it was denied");
    assert_contains(&cluster.wait_for_event(BLOG_CLAIMS[0], "Held"), &[NO_DEFAULT]);
    cluster.kubectl(&["get", "events"]).succeeds_with(&["Denied", "Held", NO_DEFAULT]);

    cluster
        .kubectl(&["annotate", "storageclass", "slow-disks", "storageclass.kubernetes.io/is-default-class=true"])
        .succeeds();
    cluster.helm(&["upgrade", "--install", "blog", BLOG]).succeeds_with(&["STATUS: deployed"]);
    for name in BLOG_CLAIMS {
        assert_eq!(class_of(&cluster.wait_until_bound("default", name)), Some("slow-disks"));
    }
}

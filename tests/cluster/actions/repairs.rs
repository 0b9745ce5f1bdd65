//! Each kind of repair of `doctor --fix`, with a fault at each request in turn, and then again undisturbed.

use serde_json::{Value, json};

use super::CLASS;
use super::relay::{FAULTS, Relay, Trouble};
use rig::objects::{self, With};
use rig::{Cluster, Fields, eventually};

const NAMESPACE: &str = "repaired";

struct Case {
    /// The broken object.
    object: Value,
    /// What `doctor` is told to repair.
    named: &'static str,
    /// The object that then exists, and its fields.
    outcome: Value,
}

fn cases() -> [Case; 4] {
    let parameters = json!({"type": "gp3", "reclaimPolicy": "Retain"});
    let indented = objects::class("indented").with(json!({"provisioner": "ebs.csi.aws.com", "parameters": parameters}));
    let marked = objects::class("marked")
        .with(json!({"metadata": {"labels": {"storageclass.kubernetes.io/is-default-class": "true"}}}));
    [
        Case {
            outcome: indented.clone().with(json!({"reclaimPolicy": "Retain", "parameters": {"reclaimPolicy": null}})),
            object: indented,
            named: "storageclass/indented",
        },
        Case {
            object: objects::claim_of_class(NAMESPACE, "typo", "di-sks"),
            named: "pvc/typo",
            outcome: objects::claim_of_class(NAMESPACE, "typo", CLASS),
        },
        Case {
            object: objects::claim_of_class(NAMESPACE, "foreign", "premium"),
            named: "storageclass/premium",
            outcome: objects::class("premium").with(json!({"allowVolumeExpansion": true})),
        },
        Case {
            outcome: objects::class("marked").with(json!({"metadata": {"labels": null}})),
            object: marked,
            named: "storageclass/marked",
        },
    ]
}

pub fn survive_each_fault(cluster: &Cluster) {
    let (api, relay) = (cluster.api(), Relay::new(cluster));
    cluster.create_namespace(NAMESPACE);
    api.create(&objects::csi_driver("ebs.csi.aws.com")).succeeds();
    let remove = |object: &Value| eventually("the object is gone", || api.delete(object).status == 404);
    for Case { object, named, outcome } in cases() {
        let scope = if object.namespace().is_empty() { "-A".into() } else { format!("-n={NAMESPACE}") };
        let args = ["doctor", named, &scope, "--fix", "--yes"];
        for fault in FAULTS {
            for at in 0.. {
                api.create(&object).succeeds();
                let (first, has_struck) = relay.run(&args, Trouble::Fault(fault, at));
                let second = (!first.success()).then(|| relay.run(&args, Trouble::None).0.succeeds().text());
                let said = format!("{named}, {fault:?} at {at}:\n{}{}", first.text(), second.unwrap_or_default());
                let stored = api.read(&outcome).json();
                assert_eq!(stored.clone().with(outcome.clone()), stored, "{said}");
                assert!(
                    stored["parameters"]["reclaimPolicy"].is_null() && stored["metadata"]["labels"].is_null(),
                    "{said}"
                );
                assert_eq!(relay.saved_actions(), 0, "{said}");
                [&object, &outcome].into_iter().for_each(remove);
                if !has_struck {
                    assert!(at > 0, "{said}");
                    break;
                }
            }
        }
    }

    // Just before the deletion, the PVC binds to a PV that has data and the reclaim policy Delete.
    let claim = objects::claim_of_class(NAMESPACE, "late", "di-sks");
    api.create(&claim).succeeds();
    let bind = || {
        let spec = json!({"storageClassName": "di-sks", "persistentVolumeReclaimPolicy": "Delete"});
        api.create(&objects::volume("precious").with(json!({"spec": spec}))).succeeds();
        cluster.wait_until_bound(NAMESPACE, "late");
    };
    let args = ["doctor", "pvc/late", "-n", NAMESPACE, "--fix", "--yes"];
    relay.run(&args, Trouble::Meddle(&bind, 0)).0.fails_with(&["is kept, because it has a PV now"]);
    let kept = api.read(&claim).succeeds();
    assert_eq!(
        (kept.text("/spec/volumeName"), kept.text("/metadata/deletionTimestamp"), relay.saved_actions()),
        ("precious", "", 0)
    );
}

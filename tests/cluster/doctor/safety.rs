//! No suggested command loses an object, while the webhook enforces. The broken objects are created before it starts.

use serde_json::{Value, json};

use super::{commands, doctor, fix_by_hand, harmlessly, run_fix, text};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, assert_contains, eventually, flux};

const EBS: &str = "ebs.csi.aws.com";
const LONGHORN: &str = "driver.longhorn.io";
const MARKER: &str = "storageclass.kubernetes.io/is-default-class";

fn class(name: &str, provisioner: &str, parameters: Value) -> Value {
    objects::class(name).with(json!({"provisioner": provisioner, "parameters": parameters}))
}

fn stored_class(cluster: &Cluster, name: &str) -> Value {
    cluster.api().read(&objects::class(name)).succeeds()
}

/// A provisioned PV with the policy Delete, for the PVC of the same name.
fn create_volume(cluster: &Cluster, name: &str, class: &str, annotations: Value) {
    let spec = json!({
        "storageClassName": class,
        "persistentVolumeReclaimPolicy": "Delete",
        "claimRef": {"namespace": "default", "name": name},
    });
    let annotations = json!({"pv.kubernetes.io/provisioned-by": LONGHORN}).with(annotations);
    cluster
        .api()
        .create(&objects::volume(name).with(json!({"metadata": {"annotations": annotations}, "spec": spec})))
        .succeeds();
    cluster.api().create(&objects::claim_of_class("default", name, class)).succeeds();
    cluster.wait_until_bound("default", name);
}

#[test]
fn classes_are_fixed_and_never_lost() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    let secret = "csi.storage.k8s.io/provisioner-secret-name";
    for object in [
        objects::csi_driver(EBS),
        objects::csi_driver(LONGHORN),
        class("two-faults", EBS, json!({"type": "gp3", "reclaimPolicy": "Retain", "throughput": "250Mi"})),
        class("works-today", EBS, json!({"type": "gp3", "encrypted": "True"})),
        class("misspelt", EBS, json!({"kmsKeyld": "CANARY", "encrypted": "true", "reclaimPolicy": "Retain"})),
        class(
            "longhorn-old",
            LONGHORN,
            json!({"numberOfReplicas": "3", "reclaimPolicy": "Retain", "allowVolumeExpansion": "true"}),
        ),
        class("marker", EBS, json!({})).with(json!({"metadata": {"labels": {MARKER: "true"}}})),
        class("keep", EBS, json!({"type": "gp3", "reclaimPolicy": "Delete"}))
            .with(json!({"reclaimPolicy": "Retain", "mountOptions": ["noatime"]})),
        class("secured", "example.com/nas", json!({secret: "login", format!("{secret}space"): "default"})),
    ] {
        cluster.api().create(&object).succeeds();
    }
    create_volume(&cluster, "precious", "longhorn-old", json!({}));
    create_volume(&cluster, "scratch", "longhorn-old", json!({"storage-gate.dev/ignore": "volume-not-retained"}));
    create_volume(&cluster, "static", "longhorn-old", json!({"pv.kubernetes.io/provisioned-by": null}));
    let _gate = cluster.gate().start();
    let report = doctor(&cluster, &[]);
    assert!(!report.0.to_string().contains("CANARY"));
    assert_eq!(report.ids("warn"), ["missing-secret secured", "volume-not-retained precious"]);
    assert_eq!(commands(report.finding("missing-secret", "secured")), [""; 0]);
    assert_contains(text(report.finding("volume-not-retained", "precious"), "message"), &["was meant to say Retain"]);

    // An edit that leaves a fault is refused before anything is deleted.
    let two_faults = report.finding("misplaced-field", "two-faults");
    assert_eq!(commands(two_faults), commands(report.finding("invalid-parameter", "two-faults")));
    harmlessly(&cluster, &format!("EDITOR='sed -i s/250Mi/250Gi/' {}", commands(two_faults)[0]))
        .fails_with(&["[invalid-parameter]", "nothing was changed"]);
    fix_by_hand(&cluster, two_faults, &objects::class("two-faults"), r#"s/250Mi/\"250\"/"#);
    assert_eq!(stored_class(&cluster, "two-faults")["reclaimPolicy"], "Retain");

    run_fix(&cluster, report.finding("misread-parameter", "works-today"));
    assert_eq!(stored_class(&cluster, "works-today")["parameters"]["encrypted"], "true");

    run_fix(&cluster, report.finding("misplaced-field", "keep"));
    let keep = stored_class(&cluster, "keep");
    assert_eq!(
        json!([keep["reclaimPolicy"], keep["mountOptions"], keep["parameters"]]),
        json!(["Retain", ["noatime"], {"type": "gp3"}])
    );

    run_fix(&cluster, report.finding("unknown-parameter", "misspelt"));
    assert_eq!(stored_class(&cluster, "misspelt")["parameters"], json!({"kmsKeyId": "CANARY", "encrypted": "true"}));

    let marker = report.finding("ignored-default-marker", "marker");
    let uid = stored_class(&cluster, "marker")["metadata"]["uid"].take();
    run_fix(&cluster, marker);
    assert_eq!(stored_class(&cluster, "marker")["metadata"]["uid"], uid);
    assert_eq!(stored_class(&cluster, "marker")["metadata"]["annotations"][MARKER], "true");

    run_fix(&cluster, report.finding("misplaced-field", "longhorn-old"));
    let report = doctor(&cluster, &[]);
    report.has_exactly(&[], &["missing-secret secured", "volume-not-retained precious"]);
    assert_eq!(doctor(&cluster, &["-n", "default"]).ids("warn"), ["volume-not-retained precious"]);
    run_fix(&cluster, report.finding("volume-not-retained", "precious"));
    doctor(&cluster, &[]).has_exactly(&[], &["missing-secret secured"]);
}

#[test]
fn claims_are_fixed_and_never_lost() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    let api = cluster.api();
    flux::install(&cluster);
    let label = json!({"metadata": {"labels": {"storage-gate.dev/default-class": "gp33"}}});
    let static_claim = |name| {
        objects::claim_of_class("default", name, "")
            .with(json!({"spec": {"resources": {"requests": {"storage": "2Gi"}}}}))
    };
    let released = json!({"spec": {"storageClassName": "old", "claimRef": {"namespace": "default", "name": "again", "uid": "earlier"}}});
    let of_release = json!({"metadata": {"annotations": {"meta.helm.sh/release-name": "db"}}});
    let pod = objects::deployment_mounting("default", "placed", "placed")["spec"]["template"].take();
    let pod = pod.with(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "default", "name": "placed"}, "spec": {"nodeName": "node"}}));
    for object in [
        objects::default_class("gp3"),
        objects::default_class("second"),
        objects::namespace("team-a").with(label),
        static_claim("late"),
        static_claim("placed").with(json!({"spec": {"accessModes": ["ReadWriteMany"]}})),
        objects::volume("released").with(released),
        objects::claim_of_class("default", "again", "old").with(json!({"spec": {"volumeName": "released"}})),
        objects::claim_of_class("default", "db", "gp3").with(of_release),
        flux::release("default", "db").with(json!({"spec": {"values": {"persistence": {"size": "5Gi"}}}})),
    ] {
        api.create(&object).succeeds();
    }
    eventually("the pod is stored", || api.create(&pod).success());
    cluster.wait_until_bound("default", "db");
    let _gate = cluster.gate().start();
    cluster.apply(objects::claim("team-a", "lbl")).succeeds_with(&["[class-not-found]"]);

    let report = doctor(&cluster, &[]);
    let second_default = report.findings().find(|finding| finding["rule"] == "second-default-class").unwrap();
    for finding in [
        second_default,
        report.finding("claim-cannot-resize", "db"),
        report.error("released", &["an earlier PVC"]),
        report.error("lbl", &["the label storage-gate.dev/default-class"]),
    ] {
        run_fix(&cluster, finding);
    }
    assert_eq!(cluster.wait_until_bound("default", "again")["spec"]["volumeName"], "released");
    assert_eq!(cluster.wait_until_bound("team-a", "lbl")["spec"]["storageClassName"], "gp3");
    for name in ["released", "lbl"] {
        commands(report.error(name, &[])).into_iter().for_each(|command| drop(harmlessly(&cluster, command)));
    }
    cluster.wait_until_bound("default", "again");

    // The deletion of this PVC would be delayed until its pod is deleted.
    let edit =
        |editor: &str, name| format!("EDITOR='{editor}' {}", commands(report.finding("no-matching-volume", name))[0]);
    harmlessly(&cluster, &edit("sed -i s/2Gi/3Gi/", "placed")).fails_with(&["the pod \"placed\" is on a node"]);

    // This PVC binds while its editor is open.
    let volume = objects::volume("late").with(json!({"spec": {"capacity": {"storage": "2Gi"}}}));
    cluster.scratch().write("volume.json", volume.to_string());
    let slow =
        "kubectl create -f volume.json; kubectl wait pvc/late --for=jsonpath={.status.phase}=Bound; sed -i s/2Gi/3Gi/";
    harmlessly(&cluster, &edit(slow, "late")).fails_with(&["is kept, because it has a PV now"]);
    assert_eq!(cluster.wait_until_bound("default", "late")["spec"]["resources"]["requests"]["storage"], "2Gi");
    doctor(&cluster, &[]).has_exactly(&["no-matching-volume placed"], &[]);
}

//! `grow` as a user runs it.

use std::thread;

use serde_json::{Value, json};

use super::CLASS;
use super::app::{App, POLICIES, REPLICAS};
use rig::objects::{self, With};
use rig::{Cluster, Fields, Run, assert_contains, binary, eventually, flux, repository};

const SET: &str = "statefulset/db";

pub fn follows_the_warning(cluster: &Cluster) {
    let app = App::new(cluster, "warned", POLICIES[0]).install(json!({}));
    // The PVC of the last replica stays behind, and grows too.
    app.scale(REPLICAS - 1);
    app.settle();
    let (before, refused) = (app.pods_and_claims(), cluster.api().apply(&app.manifest("2Gi")));
    let command = "storage-gate grow statefulset/db 2Gi -n warned";
    let by_hand = "leave the template at 1Gi and grow only the PVCs: kubectl patch pvc data-db-0";
    assert_contains(&refused.warnings.concat(), &["[statefulset-change-refused]", command, by_hand]);
    assert!(!refused.warnings.concat().contains("delete"), "{:?}", refused.warnings);
    assert!(cluster.wait_for_event("db", "ChangeRefused").contains("storage-gate grow statefulset/db 2Gi"));
    let printed = cluster
        .command(binary())
        .args(["check", "--cluster", "--kubeconfig", cluster.kubeconfig(), "-"])
        .run_with_input(&app.manifest("2Gi").to_string());
    printed.fails_with(&[&format!("{command} --kubeconfig {}", cluster.kubeconfig()), "kubectl --kubeconfig "]);

    let steps = ["Grow the PersistentVolumeClaim \"warned/data-db-1\" from 1Gi to 2Gi", "and keep its pods and PVCs"];
    app.grow(&[SET, "2Gi", "--dry-run", "--yes"]).succeeds_with(&steps).succeeds_with(&["nothing was changed"]);
    let unasked = app.grow(&[SET, "2Gi"]).fails_with(&steps).fails_with(&["no terminal", "--yes"]);
    assert_eq!(
        (unasked.code, app.claim_sizes(), &*app.template_size()),
        (Some(2), vec!["1Gi".into(); REPLICAS], "1Gi")
    );

    app.grow(&[SET, "2048Mi", "--yes"]).succeeds_with(&["Its filesystem grows when a pod mounts it", "Done."]);
    app.settle();
    assert_eq!((app.pods_and_claims(), app.claim_sizes()), (before, vec!["2Gi".into(); REPLICAS]));
    let uid = app.set()["metadata"]["uid"].take();
    app.grow(&[SET, "2Gi"]).succeeds();
    assert_eq!(app.set()["metadata"]["uid"], uid);
    cluster.api().apply(&app.manifest("2Gi")).succeeds();
}

pub fn leaves_the_template_to_its_owner(cluster: &Cluster) {
    let (api, app) = (cluster.api(), App::new(cluster, "owned", POLICIES[1]).install(json!({})));
    let (mut gigabytes, uid) = (1, app.set()["metadata"]["uid"].take());
    let mut grows_only_claims = |marks: Value, words: &[&str]| {
        let unmarked = json!({"metadata": {"labels": null, "annotations": null, "ownerReferences": null}});
        [unmarked, json!({"metadata": marks})]
            .iter()
            .for_each(|patch| drop(api.patch(&app.manifest(""), patch).succeeds()));
        gigabytes += 1;
        let size = format!("{gigabytes}Gi");
        app.grow(&[SET, &size, "--yes", "--recreate"])
            .succeeds_with(&["Only the PVCs grow", "Keep 1Gi"])
            .succeeds_with(words);
        assert_eq!((app.claim_sizes(), app.set()["metadata"]["uid"].take()), (vec![size; REPLICAS], uid.clone()));
    };
    let of_flux = |group: &str, name: &str| json!({"labels": {format!("{group}.toolkit.fluxcd.io/name"): name, format!("{group}.toolkit.fluxcd.io/namespace"): flux::NAMESPACE}});
    let operator = api.create(
        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "owned", "name": "operator"}}),
    );
    let owner = json!({"apiVersion": "v1", "kind": "ConfigMap", "name": "operator", "uid": operator.succeeds()["metadata"]["uid"], "controller": true});
    grows_only_claims(json!({"ownerReferences": [owner]}), &["the ConfigMap \"operator\" controls"]);
    grows_only_claims(
        json!({"annotations": {"argocd.argoproj.io/tracking-id": "shop:apps/StatefulSet:owned/db"}}),
        &["Argo CD applies"],
    );
    let uninstalls = json!({"suspend": true, "upgrade": {"remediation": {"strategy": "uninstall"}}});
    api.create(&flux::release(flux::NAMESPACE, "db").with(json!({"spec": uninstalls}))).succeeds();
    grows_only_claims(of_flux("helm", "db"), &["deletes objects that it cannot update"]);
    let apps = flux::kustomization("apps", "./apps");
    api.create(&apps.clone().with(json!({"spec": {"suspend": true, "force": true}}))).succeeds();
    grows_only_claims(of_flux("kustomize", "apps"), &["deletes objects that it cannot update"]);
    api.patch(&apps, &json!({"spec": {"suspend": false, "force": false}})).succeeds();
    grows_only_claims(of_flux("kustomize", "apps"), &["Kustomization \"flux-system/apps\"", "suspend the sync"]);
    let warning = api.apply(&app.manifest("9Gi")).warnings.concat();
    assert_contains(&warning, &["Put the old size back in the repository"]);

    api.patch(&apps, &json!({"spec": {"suspend": true}})).succeeds();
    app.grow(&[SET, "9Gi", "--yes"]).succeeds_with(&["Set the size to 9Gi in the repository"]);
    assert_eq!(app.template_size(), "9Gi");

    // The next sync would ask a larger PVC to shrink, and a forced one would delete it.
    api.create(&objects::claim("owned", "uploads").with(json!({"metadata": of_flux("kustomize", "apps")}))).succeeds();
    cluster.wait_until_bound("owned", "uploads");
    app.grow(&["pvc/uploads", "2Gi", "--yes"]).fails_with(&["Set the size to 2Gi in the repository"]);
}

pub fn checks_first_and_says_why_not(cluster: &Cluster) {
    let (api, app) = (cluster.api(), App::new(cluster, "checked", POLICIES[0]));
    let claim = |name: &str, class: &str, source: Option<Value>| {
        let claim = objects::claim_of_class("checked", name, class);
        let reserved = json!({"storageClassName": class, "claimRef": {"namespace": "checked", "name": name}});
        if let Some(source) = source {
            api.create(&objects::volume(name).with(json!({"spec": reserved})).with(json!({"spec": source}))).succeeds();
        }
        api.create(&claim).succeeds();
        cluster.wait_until_bound("checked", name);
        claim
    };
    api.create(&objects::class("fixed")).succeeds();
    api.create(&objects::class("slow").with(json!({"provisioner": "slow.example.com", "allowVolumeExpansion": true})))
        .succeeds();
    claim("fixed", "fixed", None);
    claim("on-host", "slow", Some(json!({"csi": null, "hostPath": {"path": "/srv"}})));
    let ours = claim("ours", CLASS, None);
    for (args, words) in [
        (["pvc/fixed", "2Gi"], "kubectl patch storageclass fixed -p 'allowVolumeExpansion: true'"),
        (["pvc/on-host", "2Gi"], "[resize-stalls]"),
        (["pvc/ours", "500Mi"], "a PVC cannot shrink"),
        (["pvc/absent", "2Gi"], "there is no PersistentVolumeClaim \"checked/absent\""),
    ] {
        assert_eq!(app.grow(&[args[0], args[1], "--yes"]).fails_with(&[words]).code, Some(1));
    }
    assert_eq!(app.grow(&["pvc/ours", "2GB"]).fails_with(&["such as 40Gi"]).code, Some(2));
    assert_eq!(app.claim_sizes(), ["1Gi"; 3]);
    app.grow(&["pvc/ours", "2Gi", "--yes"]).succeeds_with(&["Set 2Gi in its manifest too"]);
    assert_eq!(api.read(&ours).json()["spec"]["resources"]["requests"]["storage"], "2Gi");

    // `grow` must not stay a field manager of the size, or a server-side apply of a larger size would conflict.
    let applied = |size: &str| {
        let request = json!({"spec": {"resources": {"requests": {"storage": size}}}});
        let claim = objects::claim_of_class("checked", "applied", CLASS).with(request);
        let file = cluster.scratch().write("applied.json", claim.to_string());
        cluster.kubectl(&["apply", "--server-side", "--validate=false", "-f", &file]).succeeds();
    };
    applied("1Gi");
    cluster.wait_until_bound("checked", "applied");
    app.grow(&["pvc/applied", "2Gi", "--yes"]).succeeds();
    ["2Gi", "3Gi"].into_iter().for_each(applied);

    // No resizer runs for this driver, so the test answers as the real one did.
    let slow = claim("slow", "slow", Some(json!({"csi": {"driver": "slow.example.com"}})));
    app.grow(&["pvc/slow", "2Gi", "--yes", "--timeout=1s"])
        .fails_with(&["has not grown to 2Gi", "no resizer has answered"]);
    let recording = std::fs::read_to_string(repository("tests/recordings/csi/grow-refused.json")).unwrap();
    let recording: Value = serde_json::from_str(&recording).unwrap();
    let refused = recording.items("/items").iter().find(|object| object["kind"] == "PersistentVolumeClaim").unwrap();
    api.set_status(&slow, &refused["status"]).succeeds();
    app.grow(&["pvc/slow", "2Gi"]).fails_with(&["the driver refuses", "exceeds maximum allowed"]);
    api.set_status(&slow, &json!({"conditions": null, "allocatedResourceStatuses": null})).succeeds();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| app.grow(&["pvc/slow", "3Gi", "--yes"]));
        eventually("the PVC asks for more", || {
            api.read(&slow).json()["spec"]["resources"]["requests"]["storage"] == "3Gi"
        });
        api.set_status(&slow, &json!({"capacity": {"storage": "3Gi"}})).succeeds();
        waiting.join().unwrap().succeeds_with(&["Wait until the disk has grown", "Done."]);
    });

    let mut two = app.manifest("1Gi").with(json!({"spec": {"replicas": 0}}));
    let log = two["spec"]["volumeClaimTemplates"][0].clone().with(json!({"metadata": {"name": "wal"}}));
    two["spec"]["volumeClaimTemplates"].as_array_mut().unwrap().push(log);
    api.create(&two).succeeds();
    app.grow(&[SET, "2Gi", "--yes"]).fails_with(&["\"data\", \"wal\". Choose one with --template"]);
    app.grow(&[SET, "2Gi", "--yes", "--template=wal"]).succeeds();
    assert_eq!(
        (&*app.template_size(), app.set().text("/spec/volumeClaimTemplates/1/spec/resources/requests/storage")),
        ("1Gi", "2Gi")
    );
}

//! The advice works for the tool that owns the object.

use serde_json::{Value, json};

use super::tests::{lines, problems};
use crate::doctor::Problem;
use crate::model::{DEFAULT_MARKER, Kind};

fn of_helm() -> Value {
    json!({"annotations": {"meta.helm.sh/release-name": "web"}})
}

fn of_flux() -> Value {
    json!({"labels": {"kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux-system"}})
}

fn object(kind: Kind, name: &str, mut body: Value, marks: Value) -> (Kind, Value) {
    json_patch::merge(&mut body, &json!({"metadata": marks}));
    body["metadata"]["name"] = name.into();
    (kind, body)
}

fn class(name: &str, marks: Value) -> (Kind, Value) {
    object(Kind::StorageClass, name, json!({"provisioner": "example.com/nfs"}), marks)
}

fn claim(spec: Value, marks: Value) -> (Kind, Value) {
    object(Kind::PersistentVolumeClaim, "data", json!({"spec": spec, "status": {"phase": "Pending"}}), marks)
}

#[track_caller]
fn problem(rule: &str, objects: impl IntoIterator<Item = (Kind, Value)>) -> Problem {
    let found = problems(0, objects);
    found.iter().find(|problem| problem.rule.id == rule).unwrap_or_else(|| panic!("no {rule} in {found:#?}")).clone()
}

fn is_run_unasked(problem: &Problem) -> bool {
    problem.fix.commands.iter().any(|command| command.repair.as_ref().is_some_and(|repair| !repair.is_on_request))
}

#[test]
fn kubectl_edit_is_offered_only_where_nothing_manages_the_object() {
    let block = claim(json!({"volumeMode": "Block", "storageClassName": "disk"}), json!({}));
    let pod = json!({
        "containers": [{"name": "app", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}],
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
    });
    let of_argo = json!({"annotations": {"argocd.argoproj.io/tracking-id": "store:apps/Deployment:shop/web"}});
    let of_operator = json!({"ownerReferences": [{"kind": "Wiki", "name": "docs", "controller": true}]});
    for (marks, place, commands) in [
        (json!({}), "", &["kubectl edit deployment web -n shop"][..]),
        (of_helm(), "the chart or the values of the Helm release \"shop/web\"", &[]),
        (of_argo, "the repository or the values of Application \"store\"", &[]),
        (of_operator, "the Wiki \"docs\", which controls it", &[]),
        (of_flux(), "the repository that", &["flux reconcile kustomization apps -n flux-system --with-source"]),
    ] {
        let deployment = object(Kind::Deployment, "web", json!({"spec": {"template": {"spec": pod}}}), marks);
        let found = problem("volume-mode-mismatch", [class("disk", json!({})), block.clone(), deployment]);
        assert!(found.fix.summary.contains(place) && lines(&found) == commands, "{found:#?}");
    }
}

#[test]
fn no_edit_is_offered_for_a_field_that_cannot_be_edited() {
    let spec = json!({"nfs": {"server": "nfs.storage.svc.cluster.local", "path": "/"}});
    let found =
        problem("unresolvable-server", [object(Kind::PersistentVolume, "files", json!({"spec": spec}), json!({}))]);
    assert!(
        found.fix.summary.contains("corrected PV and a PVC under new names") && lines(&found).is_empty(),
        "{found:#?}"
    );

    let spec = json!({"source": {"persistentVolumeClaimName": "data"}});
    let snapshot = object(Kind::VolumeSnapshot, "nightly", json!({"spec": spec}), json!({}));
    let (kind, mut on_nfs) = claim(json!({"volumeName": "files", "storageClassName": ""}), json!({}));
    on_nfs["status"]["phase"] = "Bound".into();
    let volume = object(Kind::PersistentVolume, "files", json!({"spec": {"nfs": {"server": "10.0.0.1"}}}), json!({}));
    let found = problem("snapshot-source-unavailable", [snapshot, (kind, on_nfs), volume]);
    assert!(!lines(&found).concat().contains("edit"), "{found:#?}");
}

#[test]
fn a_typo_is_fixed_and_only_a_name_that_is_no_typo_gets_a_copy() {
    let asking = |name: &str, marks| {
        problem("class-not-found", [class("gp3", json!({})), claim(json!({"storageClassName": name}), marks)])
    };
    let typo = asking("gp-3", of_helm());
    assert_eq!(lines(&typo), ["storage-gate doctor pvc/data --fix -n shop"]);
    assert!(
        typo.fix.summary.contains("the class is \"gp3\"") && typo.fix.summary.contains("values of the Helm release")
    );
    assert!(is_run_unasked(&typo));
    assert_eq!(lines(&asking("premium", json!({}))), ["storage-gate doctor storageclass/premium --fix"]);

    // A PVC that differs from the repository would be deleted, with its data, by a sync that forces.
    let synced = asking("gp-3", of_flux());
    assert!(
        synced.fix.summary.contains("First make the change in the repository") && !is_run_unasked(&synced),
        "{synced:#?}"
    );
}

#[test]
fn a_default_is_marked_in_the_cluster_only_where_that_lasts_and_is_no_guess() {
    let among = |classes: Vec<_>| problem("no-default-class", classes.into_iter().chain([claim(json!({}), json!({}))]));
    assert!(is_run_unasked(&among(vec![class("nfs", of_helm())])));
    let choice = among(vec![class("a", json!({})), class("b", json!({}))]);
    assert!(lines(&choice).len() == 1 && !is_run_unasked(&choice));

    let mut unmarked_by_chart = of_helm();
    unmarked_by_chart["annotations"][DEFAULT_MARKER] = "false".into();
    for (marks, place) in
        [(of_flux(), "the repository that Flux applies"), (unmarked_by_chart, "the values of its Helm release")]
    {
        let found = among(vec![class("nfs", marks)]);
        assert!(found.fix.summary.contains(place) && lines(&found).is_empty(), "{found:#?}");
    }
}

#[test]
fn a_released_volume_is_named_as_such_and_fix_does_not_restore_it() {
    let spec = json!({"persistentVolumeReclaimPolicy": "Retain", "claimRef": {"namespace": "shop", "name": "old", "uid": "1"}});
    let volume =
        object(Kind::PersistentVolume, "kept", json!({"spec": spec, "status": {"phase": "Released"}}), json!({}));
    let found = problem(
        "volume-cannot-bind",
        [volume, claim(json!({"volumeName": "kept", "storageClassName": ""}), json!({}))],
    );
    assert!(found.message.contains("it is Released, with the data of the deleted PVC \"shop/old\""), "{found:#?}");
    assert!(lines(&found) == ["storage-gate restore pv/kept --to data -n shop"] && !is_run_unasked(&found));
}

//! Answers that are hard to provoke on a real cluster.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use storage_gate::model::Kind;
use storage_gate::serve::admission::{Review, Webhook};
use storage_gate::view::Store;

use crate::server::{Healthy, Lagging, answer, review, settings};
use crate::{claim, class, cluster, merged, object};

fn validate(review: &Value, store: &Store) -> Value {
    answer(Webhook::Validate, review.to_string().as_bytes(), &Healthy(store), &settings()).unwrap()
}

fn cluster_with_a_default() -> Store {
    let default = merged(
        class("example.com/nas", ""),
        "metadata: {annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}",
    );
    cluster([object(Kind::StorageClass, &default)])
}

#[test]
fn a_release_gets_a_default_that_the_watch_has_not_seen_yet() {
    let annotations = json!({"storage-gate.dev/inject-class": "persistence.storageClass"});
    let release = json!({"metadata": {"namespace": "shop", "name": "app", "annotations": annotations}, "spec": {}});
    let body = review(Kind::HelmRelease, &release).to_string();
    let mutate = |truth| answer(Webhook::Mutate, body.as_bytes(), &Lagging { seen: cluster([]), truth }, &settings());

    let response = mutate(cluster_with_a_default()).unwrap();
    assert_eq!((&response["patchType"], &response["warnings"]), (&json!("JSONPatch"), &Value::Null));
    let response = mutate(cluster([])).unwrap();
    assert_eq!((&response["allowed"], &response["patchType"]), (&json!(true), &Value::Null));
    assert!(response["warnings"][0].as_str().unwrap().contains("only into a new release. [class-not-injected]"));
}

#[test]
fn a_default_that_has_just_appeared_gets_a_retry_after_one_second() {
    let store = cluster_with_a_default();
    let classless = review(Kind::PersistentVolumeClaim, &claim("storageClassName: null"));

    let status = validate(&classless, &store)["status"].take();
    assert_eq!((&status["code"], &status["details"]["retryAfterSeconds"]), (&json!(429), &json!(1)));
    assert!(status["message"].as_str().unwrap().contains("did not get it. [no-default-class]"));
    assert_eq!(validate(&merged(classless, "request: {dryRun: true}"), &store)["allowed"], true);
}

#[test]
fn a_denial_never_has_the_words_on_which_flux_deletes() {
    let sly = class("disk.csi.azure.com", "cachingMode: this is immutable, perfProfile: an immutable field");
    let status = validate(&review(Kind::StorageClass, &sly), &cluster([]))["status"].take();
    let message = status["message"].as_str().unwrap();
    assert_eq!((status["code"].as_u64(), message.matches("[invalid-parameter]").count()), (Some(403), 2));
    assert!(!message.contains("is immutable") && !message.contains("immutable field"), "{message}");
}

#[test]
fn a_warning_is_fit_for_a_header() {
    let odd = review(Kind::StorageClass, &class("driver.longhorn.io", r#"reclaimPolicy: Delete, "a\nb": "\e[2J""#));
    let warning = validate(&odd, &cluster([]))["warnings"][0].take();
    let warning = warning.as_str().unwrap();
    assert!(warning.contains("[misplaced-field]") && !warning.contains(char::is_control), "{warning}");
}

#[test]
fn kubernetes_own_controllers_are_warned_and_not_denied() {
    let store = cluster([object(Kind::StorageClass, &class("ebs.csi.aws.com", ""))]);
    let shared = review(Kind::PersistentVolumeClaim, &claim("accessModes: [ReadWriteMany]"));
    assert_eq!(validate(&shared, &store)["status"]["code"], 403);

    let controller = "request: {userInfo: {username: 'system:serviceaccount:kube-system:statefulset-controller'}}";
    let response = validate(&merged(shared, controller), &store);
    assert_eq!(response["allowed"], true);
    assert!(response["warnings"][0].as_str().unwrap().contains("[driver-refuses-claim]"));
}

#[test]
fn pods_deletions_and_subresources_are_not_judged() {
    let bad = review(Kind::StorageClass, &class("ebs.csi.aws.com", "reclaimPolicy: Retain"));
    for change in ["operation: DELETE", "subResource: status", "kind: {group: '', kind: Pod}"] {
        let body = merged(bad.clone(), &format!("request: {{{change}}}")).to_string();
        assert_eq!(Review::decode(body.as_bytes()).unwrap().kind(), None, "{change}");
    }
}

#[test]
fn no_damaged_review_panics_or_loses_its_uid() {
    let (settings, store) = (settings(), cluster([object(Kind::StorageClass, &class("ebs.csi.aws.com", ""))]));
    let release = crate::yaml(
        "{metadata: {name: a, annotations: {storage-gate.dev/inject-class: 'a.b,c'}}, spec: {dependsOn: [{name: a/b}], values: {a: {}}}}",
    );
    let samples = [
        review(
            Kind::StorageClass,
            &class("efs.csi.aws.com", "reclaimPolicy: Retain, uid: '1', csi.storage.k8s.io/secret-name: '${a}'"),
        ),
        review(Kind::PersistentVolumeClaim, &claim("dataSource: {kind: VolumeSnapshot, name: a}")),
        review(Kind::HelmRelease, &release),
    ];
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(2000) };
    proptest!(config, |(sample in 0..samples.len(), at: prop::sample::Index, cut in 0..6_usize, text in r#"[é${}."\\\[a0,:]{0,4}"#)| {
        let mut body = samples[sample].to_string().into_bytes();
        let at = at.index(body.len() - cut);
        body.splice(at..at + cut, text.bytes());
        for response in [Webhook::Mutate, Webhook::Validate].into_iter().filter_map(|webhook| answer(webhook, &body, &Healthy(&store), &settings)) {
            prop_assert_eq!(response["uid"].as_str(), Some(&*Review::decode(&body).unwrap().uid));
            prop_assert!(response["allowed"] == true || [403, 429].contains(&response["status"]["code"].as_u64().unwrap()));
        }
    });
}

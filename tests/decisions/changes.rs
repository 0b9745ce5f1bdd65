//! How the webhook answers an update, and which objects it reads to do so.

use std::sync::Arc;

use serde_json::{Value, json};
use storage_gate::model::Kind;
use storage_gate::serve::admission::{Cached, Read, Sources, Webhook};
use storage_gate::view::{Answer, Query, Store, View};

use crate::server::{Healthy, answer, review, settings};
use crate::{claim, class, cluster, merged, object, yaml};

/// Has no PVC, PV or StatefulSet in its cache, and fails the test on a live read.
struct NoReads(Store);

impl Sources for NoReads {
    type Permit = ();

    fn cached(&self, query: &Query<'_>) -> Cached {
        match query.kind {
            Kind::PersistentVolumeClaim | Kind::PersistentVolume | Kind::StatefulSet => {
                Cached::Partial(Answer::unknown())
            }
            _ => Cached::Current(self.0.ask(query)),
        }
    }

    async fn permit(&self, _: bool) -> Option<()> {
        Some(())
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        panic!("{read:?}")
    }

    fn is_outage(&self, _: Kind) -> bool {
        false
    }
}

fn update(kind: Kind, old: &Value, patch: &str) -> Value {
    let mut review = merged(review(kind, &merged(old.clone(), patch)), "request: {operation: UPDATE}");
    review["request"]["oldObject"] = old.clone();
    review
}

fn warnings(webhook: Webhook, review: &Value, sources: &impl Sources) -> Vec<String> {
    let mut response = answer(webhook, review.to_string().as_bytes(), sources, &settings()).unwrap();
    assert_eq!(response["allowed"], true, "{response}");
    serde_json::from_value(response["warnings"].take()).unwrap_or_default()
}

fn store() -> Store {
    let class = merged(
        class("hostpath.csi.k8s.io", ""),
        "{allowVolumeExpansion: true, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}",
    );
    cluster([object(Kind::StorageClass, &class), object(Kind::Namespace, &json!({"metadata": {"name": "shop"}}))])
}

fn bound_claim() -> Value {
    merged(claim("volumeName: disk"), "status: {phase: Bound, capacity: {storage: 200Gi}}")
}

fn stateful_set(replicas: usize) -> Value {
    let template = json!({"metadata": {"name": "data"}, "spec": claim("")["spec"]});
    json!({"metadata": {"namespace": "shop", "name": "db"}, "spec": {"replicas": replicas, "volumeClaimTemplates": [template]}})
}

#[test]
fn an_update_that_leaves_storage_alone_makes_no_live_read() {
    let release = yaml(
        "{metadata: {namespace: shop, name: app}, spec: {upgrade: {force: true}, values: {
            persistence: {enabled: true, size: 1Gi, accessMode: ReadWriteOnce},
            a: {persistence: {existingClaim: a}}, b: {persistence: {enabled: false}}}}}",
    );
    for (webhook, review) in [
        (Webhook::Mutate, update(Kind::PersistentVolumeClaim, &bound_claim(), "metadata: {labels: {a: b}}")),
        (Webhook::Mutate, update(Kind::StatefulSet, &stateful_set(1), "spec: {replicas: 3}")),
        (Webhook::Validate, update(Kind::HelmRelease, &release, "spec: {values: {image: {tag: v2}}}")),
    ] {
        assert_eq!(warnings(webhook, &review, &NoReads(store())), [""; 0]);
    }
}

#[test]
fn a_person_is_warned_and_a_controller_is_left_alone() {
    let volume = yaml("{metadata: {name: disk}, spec: {csi: {volumeAttributes: {a: b}}}}");
    for (review, words) in [
        (
            update(Kind::PersistentVolume, &volume, "spec: {csi: {volumeAttributes: {' is immutable': c}}}"),
            "is-immutable",
        ),
        (
            update(Kind::PersistentVolumeClaim, &bound_claim(), "spec: {resources: {requests: {storage: 2Ti}}}"),
            "[resize-stalls]",
        ),
    ] {
        let said = warnings(Webhook::Mutate, &review, &Healthy(&store())).concat();
        assert!(said.contains(words) && !said.contains("is immutable"), "no {words} in: {said}");
        let by_controller = merged(review, "request: {userInfo: {username: 'system:kube-controller-manager'}}");
        assert_eq!(warnings(Webhook::Mutate, &by_controller, &NoReads(store())), [""; 0]);
    }
}

#[test]
fn the_way_to_grow_fits_a_warning_however_many_replicas_there_are() {
    for (replicas, ending) in [(2, "grow only the PVCs: kubectl patch pvc"), (400, "these PVCs and the others")] {
        let mut review = update(Kind::StatefulSet, &stateful_set(replicas), "{}");
        review["request"]["object"]["spec"]["volumeClaimTemplates"][0]["spec"] =
            claim("resources: {requests: {storage: 300Gi}}")["spec"].take();
        let said = warnings(Webhook::Mutate, &review, &Healthy(&store())).concat();
        assert!(
            said.contains("storage-gate grow statefulset/") && said.contains(ending) && said.len() < 1024,
            "{said}"
        );
    }
}

#[test]
fn an_outdated_manifest_is_denied_only_where_force_would_take_data() {
    let sized = |size: &str| format!("spec: {{resources: {{requests: {{storage: {size}}}}}}}");
    let applied = |stored: Value, manifest: &Value| {
        let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": manifest.to_string()});
        merged(stored, &json!({"metadata": {"annotations": annotations}}).to_string())
    };
    let shrunk = |stored: Value, last: &str| {
        update(Kind::PersistentVolumeClaim, &applied(stored, &yaml(&sized(last))), &sized("1Gi"))
    };
    let set = |policy: &str| {
        let mut old = merged(stateful_set(1), &format!("spec: {{persistentVolumeClaimRetentionPolicy: {policy}}}"));
        let mut manifest = old.clone();
        manifest["spec"]["volumeClaimTemplates"][0] =
            merged(old["spec"]["volumeClaimTemplates"][0].clone(), &sized("1Gi"));
        old = applied(old, &manifest);
        update(Kind::StatefulSet, &old, &manifest.to_string())
    };
    let exempt = merged(bound_claim(), "metadata: {annotations: {storage-gate.dev/ignore: claim-change-refused}}");
    let also_changed = merged(shrunk(bound_claim(), "1Gi"), "request: {object: {spec: {volumeMode: Block}}}");
    for (review, is_denied) in [
        (shrunk(bound_claim(), "1024Mi"), true),
        (set("{whenDeleted: Delete}"), true),
        (shrunk(bound_claim(), "200Gi"), false),
        (shrunk(merged(claim(""), "status: {phase: Pending}"), "1Gi"), false),
        (shrunk(exempt, "1Gi"), false),
        (also_changed, false),
        (set("{whenScaled: Delete}"), false),
    ] {
        let response = answer(Webhook::Mutate, review.to_string().as_bytes(), &Healthy(&store()), &settings()).unwrap();
        let message = response["status"]["message"].as_str().unwrap_or_default();
        let says_why = message.contains("-change-refused]") && message.contains("a forced apply would delete");
        assert_eq!((response["allowed"] == false, says_why), (is_denied, is_denied), "{review}\n{response}");
    }
}

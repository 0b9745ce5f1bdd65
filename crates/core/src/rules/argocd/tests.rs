//! Tests the rules on Argo CD and on waiting for a PVC, with each way of knowing which tool applies an object.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::catalogue::Catalogue;
use crate::model::{ARGO_SYNC_OPTIONS, ARGO_TRACKING_ID, Applier, Kind, Object, Release, Version};
use crate::rules::{self, Context, Stage};
use crate::view::Store;

const PRUNES: &str = "argocd-prunes-storage";
const DELETES: &str = "argocd-deletes-claim";
const IGNORES: &str = "argocd-ignores-protection";
const LATE: &str = "claim-bound-too-late";

#[derive(Clone)]
struct Cluster {
    objects: Vec<Value>,
    stage: Stage,
    applier: Option<Applier>,
}

impl Cluster {
    fn of(objects: impl IntoIterator<Item = Value>) -> Self {
        Self { objects: objects.into_iter().collect(), stage: Stage::File, applier: None }
    }

    fn and(&self, object: Value) -> Self {
        Self { objects: [&self.objects[..], &[object]].concat(), ..self.clone() }
    }

    fn by(&self, applier: Applier) -> Self {
        Self { applier: Some(applier), ..self.clone() }
    }

    fn stored(self) -> Self {
        Self { stage: Stage::Stored, ..self }
    }

    fn findings(&self) -> Vec<(&'static str, String)> {
        let decode = |object: &Value| {
            Object::from_json(Kind::deserialize(&object["kind"]).unwrap(), &object.to_string()).unwrap()
        };
        let objects: Vec<_> = self.objects.iter().map(decode).collect();
        let mut store: Store = objects.iter().cloned().collect();
        Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
        let catalogue = Catalogue::with(Vec::new()).unwrap();
        let mut cx = Context::new(&store, &catalogue, Version::CURRENT, self.stage);
        cx.applied_by = self.applier.as_ref();
        let is_tested = |rule: &rules::Rule| [PRUNES, DELETES, IGNORES, LATE].contains(&rule.id);
        let findings = objects.iter().flat_map(|object| rules::evaluate_where(is_tested, object, &cx));
        findings.map(|finding| (finding.rule.id, format!("{} {}", finding.message, finding.fix.summary))).collect()
    }

    #[track_caller]
    fn gives(&self, rule: &str, words: &str) {
        let found = self.findings();
        assert!(matches!(&found[..], [(id, said)] if *id == rule && said.contains(words)), "{found:#?}");
    }

    #[track_caller]
    fn is_quiet(&self) {
        assert_eq!(self.findings(), []);
    }
}

fn with(mut object: Value, pointer: &str, value: Value) -> Value {
    *pointer.split(' ').fold(&mut object, |parent, key| &mut parent[key]) = value;
    object
}

fn annotated(object: Value, key: &str, value: &str) -> Value {
    with(object, &format!("metadata annotations {key}"), value.into())
}

fn application() -> Value {
    json!({
        "kind": "Application",
        "metadata": {"name": "shop", "namespace": "argocd", "finalizers": ["resources-finalizer.argocd.argoproj.io"]},
        "spec": {"destination": {"name": "in-cluster", "namespace": "shop"}, "syncPolicy": {"automated": {"prune": true}}},
    })
}

fn listing_claim(requires_pruning: bool) -> Value {
    let claim = json!({"kind": "PersistentVolumeClaim", "namespace": "shop", "name": "data-db-0", "requiresPruning": requires_pruning});
    with(application(), "status resources", json!([claim]))
}

fn argo() -> Applier {
    Applier::of_application(&application())
}

fn flux(spec: Value) -> Applier {
    Applier::of_release(&Release::deserialize(&json!({"spec": spec})).unwrap())
}

fn claim() -> Value {
    let metadata = json!({"name": "data-db-0", "namespace": "shop"});
    json!({"kind": "PersistentVolumeClaim", "metadata": metadata, "spec": {"storageClassName": "disks"}})
}

fn generated(label: &str) -> Value {
    with(with(claim(), "metadata labels", json!({label: "shop"})), "status phase", "Bound".into())
}

fn class(field: &str, value: &str) -> Value {
    json!({"kind": "StorageClass", "metadata": {"name": "disks"}, "provisioner": "example.com/nas", field: value})
}

fn stateful_set(template_labels: Value) -> Value {
    let spec =
        json!({"replicas": 0, "volumeClaimTemplates": [{"metadata": {"name": "data", "labels": template_labels}}]});
    json!({"kind": "StatefulSet", "metadata": {"name": "db", "namespace": "shop"}, "spec": spec})
}

fn user(kind: &str) -> Value {
    let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data-db-0"}}]);
    let pod = if kind == "CronJob" { "spec jobTemplate spec template spec" } else { "spec template spec" };
    with(json!({"kind": kind, "metadata": {"name": "app", "namespace": "shop"}}), pod, json!({"volumes": volumes}))
}

#[test]
fn a_copied_tracking_label_gets_a_claim_pruned() {
    let copied = || generated("app.kubernetes.io/instance");
    let cluster = Cluster::of([application(), copied()]);
    cluster.gives(PRUNES, "Application \"shop\". Unless it is in Git, Argo CD prunes it automatically");
    let hidden = annotated(copied(), "argocd.argoproj.io/compare-options", "IgnoreExtraneous");
    Cluster::of([with(application(), "spec syncPolicy", Value::Null), hidden]).gives(PRUNES, "a sync with --prune");

    cluster.by(argo()).is_quiet();
    cluster.and(stateful_set(json!({"app.kubernetes.io/instance": "shop"}))).is_quiet();
    cluster.and(annotated(user("Deployment"), ARGO_TRACKING_ID, "shop:apps/Deployment:shop/app")).is_quiet();
    for key in ["application.resourceTrackingMethod", "application.instanceLabelKey"] {
        cluster.and(json!({"kind": "ConfigMap", "metadata": {"name": "argocd-cm"}, "data": {key: "x"}})).is_quiet();
    }
    for spared in [
        with(copied(), "status", json!({})),
        with(copied(), "metadata ownerReferences", json!([{"kind": "VMSingle", "name": "db"}])),
        with(copied(), "metadata labels app.kubernetes.io/managed-by", "Helm".into()),
        annotated(copied(), ARGO_SYNC_OPTIONS, "Prune=false, Delete=false"),
        annotated(copied(), ARGO_TRACKING_ID, "shop:example.com/Database:shop/db"),
    ] {
        Cluster::of([application(), spared]).is_quiet();
    }
    Cluster::of([with(application(), "spec destination name", "edge".into()), copied()]).is_quiet();
    Cluster::of([listing_claim(false), copied()]).is_quiet();
}

#[test]
fn a_stateful_set_protects_its_claims_only_while_it_exists() {
    let cluster = Cluster::of([application(), stateful_set(json!({"argocd.argoproj.io/instance": "shop"}))]);
    cluster.gives(PRUNES, "prune them once the StatefulSet is deleted or renamed");
    cluster.and(generated("argocd.argoproj.io/instance")).gives(PRUNES, "Once the StatefulSet \"db\" is deleted");
}

#[test]
fn in_a_cluster_the_application_says_what_it_prunes() {
    let cluster = |application| Cluster::of([application, generated("example.com/own-tracking-label")]).stored();
    cluster(listing_claim(true)).gives(PRUNES, "The Application \"shop\" tracks it, and it is not in Git");
    cluster(listing_claim(false)).is_quiet();
    cluster(with(listing_claim(true), "spec syncPolicy syncOptions", json!(["Prune=confirm"]))).is_quiet();
}

#[test]
fn prune_false_does_not_outlast_the_application() {
    let unpruned = || annotated(claim(), ARGO_SYNC_OPTIONS, "Prune=false");
    let cluster = Cluster::of([unpruned()]);
    cluster.gives(DELETES, "its Application is deleted with cascade");
    cluster.by(argo()).gives(DELETES, "the Application \"shop\" is deleted. Add Delete=false");
    cluster.and(listing_claim(false)).stored().gives(DELETES, "the Application \"shop\" is deleted");

    let without_finalizer = with(application(), "metadata finalizers", Value::Null);
    let keeping = with(application(), "spec syncPolicy syncOptions", json!(["Delete=false"]));
    for application in [without_finalizer, keeping] {
        cluster.by(Applier::of_application(&application)).is_quiet();
        cluster.and(application).is_quiet();
    }
    cluster.by(flux(json!({}))).is_quiet();
    cluster.and(class("reclaimPolicy", "Retain")).is_quiet();
    Cluster::of([annotated(unpruned(), "helm.sh/resource-policy", "keep")]).is_quiet();
    Cluster::of([annotated(claim(), ARGO_SYNC_OPTIONS, "Delete=confirm,Prune=false")]).is_quiet();

    let set = json!({"kind": "ApplicationSet", "spec": {"template": {"metadata": {"name": "{{name}}"}}}});
    cluster.by(Applier::of_application(&set)).gives(DELETES, "when its Application is deleted.");
    let preserving = with(set, "spec syncPolicy preserveResourcesOnDeletion", true.into());
    cluster.by(Applier::of_application(&preserving)).is_quiet();
}

#[test]
fn protection_counts_only_as_argo_cd_spells_it() {
    let cluster = |key, value| Cluster::of([annotated(claim(), key, value)]);
    for (value, meant) in [
        ("prune=false", "Prune=false"),
        ("Prune=false,Delete=False", "Delete=false"),
        ("Delete: confirm", "Delete=confirm"),
        ("Delete=flase", "Delete=false"),
        ("Prune=false;Delete=false", "Prune=false,Delete=false"),
    ] {
        cluster(ARGO_SYNC_OPTIONS, value).gives(IGNORES, &format!("as {meant}, because options must be spelt"));
    }
    for key in ["argocd.argoproj.io/sync-option", "argoproj.io/syncOptions", "argocd.argoproj.io/compare-options"] {
        cluster(key, "Delete=false").gives(IGNORES, "an annotation of this name");
    }
    cluster(ARGO_SYNC_OPTIONS, "PruneLast=false,Replace=false,Validate=false,Prune=true").is_quiet();

    let labelled = |key: &str, value: &str| Cluster::of([with(claim(), "metadata labels", json!({key: value}))]);
    labelled(ARGO_SYNC_OPTIONS, "Prune=false").gives(IGNORES, "only from annotations");
    labelled("helm.sh/resource-policy", "keep").by(argo()).gives(IGNORES, "Move it to metadata.annotations");
}

#[test]
fn what_applies_a_late_binding_claim_waits_for_it() {
    let late = |claim| Cluster::of([class("volumeBindingMode", "WaitForFirstConsumer"), claim]);
    let unused = late(claim());
    unused.is_quiet();
    unused.by(argo()).gives(LATE, "calls the Application Healthy");
    unused.by(flux(json!({}))).gives(LATE, "Flux waits for the PVC \"data-db-0\" to bind");
    unused.by(flux(json!({"install": {"disableWait": true}}))).is_quiet();
    late(annotated(claim(), "argocd.argoproj.io/ignore-healthcheck", "true")).by(argo()).is_quiet();

    let rollouts = json!({"kind": "CustomResourceDefinition", "metadata": {"name": "rollouts.argoproj.io"}});
    unused.and(rollouts).by(argo()).is_quiet();
    let in_wave = late(annotated(claim(), "argocd.argoproj.io/sync-wave", "-1"));
    in_wave.gives(LATE, "no workload uses it");
    in_wave.and(application()).is_quiet();

    let of_chart = late(with(claim(), "metadata labels", json!({"app.kubernetes.io/managed-by": "Helm"})));
    of_chart.gives(LATE, "With --wait, Helm waits");
    let hook = annotated(user("Job"), "helm.sh/hook", "post-install,post-upgrade");
    of_chart.and(hook.clone()).by(argo()).gives(LATE, "this hook runs only after that. Add a Job");
    of_chart.and(hook).by(flux(json!({}))).gives(LATE, "the Job that uses it starts no pod in time");
    for applier in [argo(), flux(json!({}))] {
        let nightly = of_chart.and(user("CronJob")).by(applier);
        nightly.gives(LATE, "the CronJob that uses it starts no pod in time");
        nightly.and(user("Deployment")).is_quiet();
    }
    let in_later_wave = unused.and(annotated(user("Deployment"), "argocd.argoproj.io/sync-wave", "1"));
    in_later_wave.and(user("CronJob")).by(argo()).gives(LATE, "in a later sync-wave");
    in_later_wave.by(flux(json!({}))).is_quiet();
}

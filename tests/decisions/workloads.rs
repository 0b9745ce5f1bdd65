//! The placement model and the rules on it, row by row.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Object, Version, Workload};
use storage_gate::rules::running::Obstacle;
use storage_gate::rules::{self, Context, Stage};
use storage_gate::serve::admission::{Cached, Read, Sources, Webhook};
use storage_gate::view::{Answer, Query, Store};

use crate::server::{answer, read_from, review, settings};
use crate::{assert_verdict, claim, class, object, yaml};

/// Each value is a merge patch for the default.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Row {
    why: String,
    kind: Option<String>,
    annotations: Value,
    spec: Value,
    pod: Value,
    container: Value,
    class: Value,
    claim: Value,
    /// The spec of a static PV that the PVC names.
    volume: Value,
    volume_labels: Value,
    nodes: Option<Vec<String>>,
    /// A second workload.
    other: Option<Box<Row>>,
    /// The stored workload that it updates.
    before: Option<Box<Row>>,
    objects: Vec<Value>,
    claim_status: Value,
    stage: Option<String>,
    /// The rule and words of the one warning, or nothing.
    expect: String,
}

fn with(mut base: Value, patch: &Value) -> Value {
    if !patch.is_null() {
        json_patch::merge(&mut base, patch);
    }
    base
}

fn kind(name: &str) -> Kind {
    *Kind::ALL.iter().find(|kind| kind.name() == name).unwrap()
}

impl Row {
    fn workload(&self, name: &str) -> (Kind, Value) {
        let kind = kind(self.kind.as_deref().unwrap_or("Deployment"));
        let pod = json!({
            "containers": [with(json!({"name": "app", "volumeMounts": [{"name": "data"}]}), &self.container)],
            "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
        });
        let template = json!({"metadata": {"labels": {"app": name}}, "spec": with(pod, &self.pod)});
        let claims = json!([{"metadata": {"name": "data"}, "spec": claim("")["spec"]}]);
        let spec = match kind {
            Kind::CronJob => json!({"jobTemplate": {"spec": {"template": template}}}),
            Kind::StatefulSet => json!({"template": template, "volumeClaimTemplates": claims}),
            _ => json!({"template": template, "strategy": {"type": "Recreate"}}),
        };
        let metadata = json!({"namespace": "shop", "name": name, "annotations": with(json!({}), &self.annotations)});
        (kind, json!({"metadata": metadata, "spec": with(spec, &self.spec)}))
    }

    fn cluster(&self) -> Store {
        let mut spec = with(claim("")["spec"].take(), &self.claim);
        let class = with(class("ebs.csi.aws.com", ""), &self.class);
        let mut all =
            vec![(Kind::CSIDriver, json!({"metadata": {"name": "ebs.csi.aws.com"}})), (Kind::StorageClass, class)];
        if !self.volume.is_null() {
            spec["volumeName"] = "share".into();
            let metadata = json!({"name": "share", "labels": with(json!({}), &self.volume_labels)});
            let spec = with(json!({"accessModes": ["ReadWriteOnce"]}), &self.volume);
            all.push((Kind::PersistentVolume, json!({"metadata": metadata, "spec": spec})));
        }
        all.push((Kind::PersistentVolumeClaim, with(claim(""), &json!({"spec": spec, "status": self.claim_status}))));
        for name in self.nodes.clone().unwrap_or(["a1", "a2", "b1"].map(String::from).into()) {
            let labels = json!({"kubernetes.io/hostname": name, "topology.kubernetes.io/zone": name[..1]});
            all.push((Kind::Node, json!({"metadata": {"name": name, "labels": labels}})));
        }
        all.extend(self.other.iter().map(|other| other.workload("other")));
        all.extend(self.objects.iter().map(|value| (kind(value["kind"].as_str().unwrap()), value.clone())));
        let mut store: Store = all.iter().map(|(kind, value)| object(*kind, value)).collect();
        Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
        store
    }
}

#[test]
fn each_row_gets_its_verdict() {
    assert_rows(include_str!("../fixtures/workloads.yaml"));
}

#[test]
fn each_row_about_a_running_app_gets_its_verdict() {
    assert_rows(include_str!("../fixtures/running.yaml"));
}

fn assert_rows(table: &str) {
    let config = Config::parse("").unwrap();
    let rows: Vec<Row> = serde_json::from_value(yaml(table)).unwrap();
    for row in rows {
        let (kind, value) = row.workload("app");
        let (subject, mut store): (Object, _) = (object(kind, &value), row.cluster());
        store.insert(subject.clone());
        let stage = match row.stage.as_deref() {
            None => Stage::File,
            Some("stored") => Stage::Stored,
            Some(_) => Stage::Admission,
        };
        let before = row.before.as_ref().map(|before| object(kind, &before.workload("app").1));
        let mut cx = Context::new(&store, &config.catalogue, Version::CURRENT, stage);
        cx.before = before.as_ref();
        let found = rules::evaluate(&subject, &cx);
        let expected = if row.expect.is_empty() { String::new() } else { format!("warn {}", row.expect) };
        assert_verdict(&row.why, &found, &expected);
    }
}

#[test]
fn the_obstacle_to_writing_is_the_one_that_the_kubelet_has() {
    let config = Config::parse("").unwrap();
    let rows: Vec<Row> = serde_json::from_value(yaml(include_str!("../fixtures/obstacles.yaml"))).unwrap();
    for row in rows {
        let (kind, value) = row.workload("app");
        let (subject, store) = (object(kind, &value), row.cluster());
        let cx = Context::new(&store, &config.catalogue, Version::CURRENT, Stage::Stored);
        let workload: &Workload = subject.as_a().unwrap();
        let container = &workload.containers[0];
        let found = Obstacle::of(workload, container, &container.mounts[0], &cx);
        let said = found.map(|it| format!("{} {}", it.cause(), it.fix(workload, container, &cx))).unwrap_or_default();
        assert!(said.contains(&row.expect) && said.is_empty() == row.expect.is_empty(), "{}: {said}", row.why);
    }
}

/// A cluster of which nothing is cached.
struct Uncached(Store, AtomicUsize);

impl Sources for Uncached {
    type Permit = ();

    fn cached(&self, _: &Query<'_>) -> Cached {
        Cached::Partial(Answer::unknown())
    }

    async fn permit(&self, _: bool) -> Option<()> {
        Some(())
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        self.1.fetch_add(1, Ordering::Relaxed);
        Some(read_from(&self.0, read))
    }

    fn is_outage(&self, _: Kind) -> bool {
        false
    }
}

#[test]
fn only_an_update_to_storage_replicas_or_placement_is_read_for() {
    let (kind, old) = Row::default().workload("app");
    let update = |patch: &str| {
        let mut body = review(kind, &with(old.clone(), &yaml(patch)));
        (body["request"]["operation"], body["request"]["oldObject"]) = ("UPDATE".into(), old.clone());
        let cluster = Uncached(Row::default().cluster(), AtomicUsize::new(0));
        let response = answer(Webhook::Validate, body.to_string().as_bytes(), &cluster, &settings()).unwrap();
        assert_eq!(response["allowed"], true);
        (cluster.1.into_inner() > 0, response["warnings"].to_string())
    };
    let routine = "
metadata: {labels: {version: '2'}}
spec:
  template:
    metadata: {labels: {version: '2'}, annotations: {checksum: a}}
    spec:
      containers: [{name: proxy}, {name: app, image: new, volumeMounts: [{name: settings}, {name: data}]}]
      volumes: [{name: settings, configMap: {name: settings-2}}, {name: data, persistentVolumeClaim: {claimName: data}}]
";
    assert_eq!(update(routine), (false, "null".into()));
    let (_, warnings) = update(&routine.replace("{name: data}]", "{name: data, subPathExpr: $(POD)}]"));
    assert!(warnings.contains("[subpath-variable-unset]"), "{warnings}");
    for (patch, rule) in
        [("spec: {replicas: 2}", "[volume-not-shareable]"), ("spec: {strategy: null}", "[rollout-deadlock]")]
    {
        let (is_read, warnings) = update(patch);
        assert!(is_read && warnings.contains(rule), "{patch}: {warnings}");
    }
}

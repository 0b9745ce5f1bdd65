//! How many steps one review may take in a cluster with 5,000 Nodes.

use std::cell::Cell;

use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Version};
use storage_gate::rules::{self, Budget, Context, Stage};
use storage_gate::serve::admission::Webhook;
use storage_gate::view::Store;

use crate::server::{Healthy, answer, review, settings};
use crate::{claim, class, merged, object, yaml};

const HOST: &str = "kubernetes.io/hostname";
const ZONE: &str = "topology.kubernetes.io/zone";
const UNCHECKED: &str = "partly unchecked, because comparing it with the cluster is too much work";

fn cluster() -> Store {
    let node = |number: usize| {
        let (name, zone) = (format!("node-{number}"), ["a", "b", "c"][number % 3]);
        object(Kind::Node, &json!({"metadata": {"name": name, "labels": {HOST: name, ZONE: zone}}}))
    };
    let mut store: Store = (0..5000).map(node).collect();
    store.insert(object(Kind::StorageClass, &class("ebs.csi.aws.com", "")));
    store.insert(object(Kind::CSIDriver, &yaml("metadata: {name: ebs.csi.aws.com}")));
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
    store
}

fn stateful_set(claim_spec: &str, pod: &Value) -> Value {
    let template = json!({"metadata": {"name": "data"}, "spec": claim(claim_spec)["spec"]});
    let pod = json!({"metadata": {"labels": {"app": "db"}}, "spec": pod});
    let spec = json!({"replicas": 3, "template": pod, "volumeClaimTemplates": [template]});
    json!({"metadata": {"namespace": "shop", "name": "db"}, "spec": spec})
}

fn required(field: &str, value: Value) -> Value {
    json!({"affinity": {field: {"requiredDuringSchedulingIgnoredDuringExecution": value}}})
}

fn pod_terms(field: &str, count: usize) -> Value {
    required(field, vec![json!({"topologyKey": HOST, "labelSelector": {"matchLabels": {"app": "db"}}}); count].into())
}

#[test]
fn an_ordinary_workload_takes_a_fifth_of_the_budget_and_a_huge_one_is_unchecked() {
    let (store, config) = (cluster(), Config::parse("").unwrap());
    let validate = |set: &Value| {
        let body = review(Kind::StatefulSet, set).to_string();
        answer(Webhook::Validate, body.as_bytes(), &Healthy(&store), &settings()).unwrap()
    };

    let ordinary = stateful_set("", &merged(pod_terms("podAntiAffinity", 1), &format!("nodeSelector: {{{ZONE}: a}}")));
    let steps = Cell::new(400_000);
    let mut cx = Context::new(&store, &config.catalogue, Version::CURRENT, Stage::Admission);
    cx.budget = Budget::of(&steps);
    rules::evaluate(&object(Kind::StatefulSet, &ordinary), &cx);
    assert!(!cx.budget.is_spent());
    assert_eq!(validate(&ordinary), json!({"uid": "1", "allowed": true}));

    let elsewhere = json!({"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["d"]}]});
    let node_terms = required("nodeAffinity", json!({"nodeSelectorTerms": vec![elsewhere; 2000]}));
    for pod in [&pod_terms("podAffinity", 500), &node_terms] {
        let response = validate(&stateful_set("", pod));
        let warnings = response["warnings"].as_array().map(Vec::as_slice);
        assert!(matches!(warnings, Some([only]) if only.to_string().contains(UNCHECKED)), "{response:#}");
    }
    let padded = validate(&stateful_set("accessModes: [ReadWriteMany]", &pod_terms("podAntiAffinity", 500)));
    assert!(padded["status"]["code"] == 403 && padded.to_string().contains("[driver-refuses-claim]"), "{padded:#}");
}

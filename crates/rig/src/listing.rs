//! The cluster at about one moment. Each kind is listed when it is first asked for.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Api;

const KINDS: [(&str, &str); 13] = [
    ("v1", "Event"),
    ("v1", "Node"),
    ("v1", "PersistentVolume"),
    ("v1", "PersistentVolumeClaim"),
    ("v1", "Pod"),
    ("apps/v1", "DaemonSet"),
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("batch/v1", "Job"),
    ("storage.k8s.io/v1", "CSIDriver"),
    ("storage.k8s.io/v1", "CSINode"),
    ("storage.k8s.io/v1", "StorageClass"),
    ("storage.k8s.io/v1", "VolumeAttachment"),
];

/// By namespace and name.
type Objects = BTreeMap<(String, String), Value>;

pub struct Listing<'a> {
    pub api: &'a Api,
    lists: [OnceCell<Objects>; KINDS.len()],
}

impl<'a> Listing<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, lists: Default::default() }
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.objects(kind).values()
    }

    pub fn within(&self, kind: &str, namespace: &str) -> impl Iterator<Item = &Value> {
        let from = self.objects(kind).range((namespace.to_owned(), String::new())..);
        from.take_while(move |((other, _), _)| other == namespace).map(|(_, object)| object)
    }

    /// `namespace` is empty for a kind that has none.
    pub fn get(&self, kind: &str, namespace: &str, name: &str) -> Option<&Value> {
        self.objects(kind).get(&(namespace.to_owned(), name.to_owned()))
    }

    /// A list that fails is empty: the API server may be restarting.
    fn objects(&self, kind: &str) -> &Objects {
        let index = KINDS.iter().position(|(_, known)| *known == kind).expect("the kind is not in KINDS");
        self.lists[index].get_or_init(|| {
            let version = KINDS[index].0;
            let mut list = self.api.get(&Api::collection(&json!({"apiVersion": version, "kind": kind}))).json();
            let items = list["items"].as_array_mut().map(std::mem::take).unwrap_or_default();
            let entry = |mut item: Value| {
                (item["apiVersion"], item["kind"]) = (version.into(), kind.into());
                ((item.namespace().to_owned(), item.name().to_owned()), item)
            };
            items.into_iter().map(entry).collect()
        })
    }
}

/// Reads the fields of an object. What is absent is empty.
pub trait Fields {
    fn text(&self, pointer: &str) -> &str;

    fn items(&self, pointer: &str) -> &[Value];

    fn name(&self) -> &str {
        self.text("/metadata/name")
    }

    fn namespace(&self) -> &str {
        self.text("/metadata/namespace")
    }
}

impl Fields for Value {
    fn text(&self, pointer: &str) -> &str {
        self.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    fn items(&self, pointer: &str) -> &[Value] {
        self.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

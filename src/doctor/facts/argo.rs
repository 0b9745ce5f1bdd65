//! Argo CD's Applications: what each applies, and how its last sync went. We do not read their sources, which contain
//! values.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::model::{self, ARGO_TRACKING_LABELS, Kind, Object, ObjectRef};

#[derive(Default)]
pub struct Applications {
    all: BTreeMap<ObjectRef, Application>,
    /// By the names that Argo CD writes on their objects.
    by_instance: HashMap<String, ObjectRef>,
    /// The Applications that deploy to this cluster, by each of their objects.
    by_resource: HashMap<ObjectRef, ObjectRef>,
}

pub struct Application {
    pub destination: Destination,
    pub health: String,
    pub is_synced: bool,
    /// Only the resources of the kinds that we know.
    pub resources: BTreeMap<ObjectRef, Resource>,
    pub operation: Operation,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Destination {
    server: String,
    name: String,
    pub namespace: String,
}

/// An entry of `status.resources`, or of the result of a sync.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    group: String,
    kind: String,
    namespace: String,
    name: String,
    pub status: String,
    pub sync_wave: i64,
    /// It may repeat values.
    pub message: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Operation {
    phase: String,
    message: String,
    pub started_at: String,
    sync_result: SyncResult,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SyncResult {
    resources: Vec<Resource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    spec: Spec,
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    destination: Destination,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    health: Verdict,
    sync: Verdict,
    resources: Vec<Resource>,
    operation_state: Operation,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Verdict {
    status: String,
}

impl Destination {
    /// Whether the destination says that it is this cluster. This cluster may also be registered under another name.
    pub fn is_local(&self) -> bool {
        model::Application::is_own_cluster(&self.name, &self.server)
    }
}

impl Resource {
    /// A sync's result gives cluster-scoped objects a namespace too.
    fn id(&self) -> Option<ObjectRef> {
        let kind =
            Kind::find(&self.group, &self.kind).filter(|kind| !matches!(kind, Kind::Secret | Kind::ConfigMap))?;
        Some(ObjectRef::new(kind, if kind.is_namespaced() { &self.namespace } else { "" }, &self.name))
    }
}

impl Operation {
    /// Retries count as running.
    pub fn is_running(&self) -> bool {
        self.phase == "Running"
    }

    /// Whether the next wave waits for this one to become healthy.
    pub fn is_waiting(&self) -> bool {
        self.is_running() && self.message.starts_with("waiting for ")
    }

    /// The objects that it has tried to apply.
    pub fn results(&self) -> impl Iterator<Item = (ObjectRef, &Resource)> {
        self.sync_result.resources.iter().filter_map(|result| Some((result.id()?, result)))
    }
}

impl Applications {
    /// Returns whether the object could be decoded.
    pub fn add(&mut self, id: ObjectRef, json: &str) -> bool {
        let Ok(Stored { spec, status }) = serde_json::from_str(json) else { return false };
        let mut operation = status.operation_state;
        operation.sync_result.resources.retain(|result| result.id().is_some());
        operation.sync_result.resources.shrink_to_fit();
        let application = Application {
            destination: spec.destination,
            health: status.health.status,
            is_synced: status.sync.status == "Synced",
            resources: status.resources.into_iter().filter_map(|resource| Some((resource.id()?, resource))).collect(),
            operation,
        };
        if application.destination.is_local() {
            self.by_resource.extend(application.resources.keys().map(|resource| (resource.clone(), id.clone())));
        }
        // Only outside Argo CD's own namespace does the name have a prefix.
        self.by_instance
            .extend([id.name.clone(), format!("{}_{}", id.namespace, id.name)].map(|name| (name, id.clone())));
        self.all.insert(id, application);
        true
    }

    pub fn iter(&self) -> impl Iterator<Item = (&ObjectRef, &Application)> {
        self.all.iter()
    }

    /// The Application that applies a stored object.
    pub fn of(&self, object: &Object) -> Option<&ObjectRef> {
        let (meta, id) = (object.meta(), object.reference());
        let tracked = meta.argo_instance();
        // Charts set these labels too, so they are no proof by themselves.
        let labelled = ARGO_TRACKING_LABELS.iter().filter_map(|label| self.by_instance.get(meta.label(label)?));
        let mut labelled = labelled.filter(|app| self.all.get(app).is_some_and(|app| app.resources.contains_key(&id)));
        self.by_resource.get(&id).or_else(|| self.by_instance.get(tracked?)).or_else(|| labelled.next())
    }
}

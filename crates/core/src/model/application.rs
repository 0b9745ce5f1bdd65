//! Argo CD's Application, reduced to what it would do to storage. We do not keep its sources, which contain values.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Kind, Meta, ObjectRef};

const CASCADE_FINALIZERS: [&str; 3] = [
    "resources-finalizer.argocd.argoproj.io",
    "resources-finalizer.argocd.argoproj.io/foreground",
    "resources-finalizer.argocd.argoproj.io/background",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Application {
    pub metadata: Meta,
    pub destination_namespace: String,
    /// Whether it says that it deploys to the cluster that it is in.
    pub is_local: bool,
    /// The name or server of its cluster.
    destination_cluster: String,
    pub prunes_automatically: bool,
    /// Whether an automatic sync goes ahead if it would prune every object.
    pub allows_empty: bool,
    /// Whether deleting the Application always deletes its objects. `argocd app delete` does so for any Application.
    pub cascades: bool,
    sync_options: Vec<String>,
    /// The PVCs and PVs in its status. `None` if the status lists no objects at all.
    pub tracked_storage: Option<Vec<TrackedObject>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TrackedObject {
    pub id: ObjectRef,
    /// Whether it is missing from the Application's sources.
    pub requires_pruning: bool,
}

impl Application {
    /// For an ApplicationSet, the Application that its template describes.
    pub fn from_json(object: &Value) -> Self {
        let is_set = object["kind"] == "ApplicationSet";
        let application = if is_set { &object["spec"]["template"] } else { object };
        let (metadata, spec) = (&application["metadata"], &application["spec"]);
        let (destination, automated) = (&spec["destination"], &spec["syncPolicy"]["automated"]);
        let finalizers = texts(&metadata["finalizers"]);
        let gets_finalizer =
            is_set && finalizers.is_empty() && object["spec"]["syncPolicy"]["preserveResourcesOnDeletion"] != true;
        Self {
            metadata: Meta::from_json(metadata),
            destination_namespace: text(&destination["namespace"]),
            is_local: Self::is_own_cluster(&text(&destination["name"]), &text(&destination["server"])),
            destination_cluster: text(&destination["name"]) + &text(&destination["server"]),
            allows_empty: automated["allowEmpty"] == true,
            prunes_automatically: automated["prune"] == true && automated["enabled"] != false,
            cascades: gets_finalizer || finalizers.iter().any(|own| CASCADE_FINALIZERS.contains(&own.as_str())),
            sync_options: texts(&spec["syncPolicy"]["syncOptions"]),
            tracked_storage: (application["status"]["resources"].as_array())
                .map(|resources| resources.iter().filter_map(TrackedObject::of_storage).collect()),
        }
    }

    /// Whether a destination is the cluster that Argo CD runs in. That cluster may also be registered under another
    /// name.
    pub fn is_own_cluster(name: &str, server: &str) -> bool {
        name == "in-cluster" || server.starts_with("https://kubernetes.default.svc")
    }

    pub fn has_same_cluster(&self, other: &Self) -> bool {
        (self.is_local && other.is_local) || self.destination_cluster == other.destination_cluster
    }

    /// The value of `Prune` or `Delete` for the objects that do not set it themselves.
    pub fn sync_option(&self, key: &str) -> Option<&str> {
        self.sync_options.iter().find_map(|option| option.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn tracked(&self) -> impl Iterator<Item = &TrackedObject> {
        self.tracked_storage.iter().flatten()
    }
}

impl TrackedObject {
    fn of_storage(resource: &Value) -> Option<Self> {
        let kind = Kind::find(resource["group"].as_str().unwrap_or_default(), resource["kind"].as_str()?)?;
        let namespace = match kind {
            Kind::PersistentVolumeClaim => resource["namespace"].as_str()?,
            Kind::PersistentVolume => "",
            _ => return None,
        };
        let id = ObjectRef::new(kind, namespace, resource["name"].as_str()?);
        Some(Self { id, requires_pruning: resource["requiresPruning"] == true })
    }
}

impl<'de> Deserialize<'de> for Application {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Value::deserialize(from).map(|object| Self::from_json(&object))
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(text).collect()
}

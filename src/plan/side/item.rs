//! One object of a side.

use crate::catalogue::PredictedObject;
use crate::prelude::*;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    /// By name, as an operator's resource has a kind of its own.
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Set only if plain files define the object in several folders. We then assume that each folder is for a different
    /// cluster.
    pub folder: PathBuf,
}

/// A PVC, a workload, a namespace, a StorageClass, a PV, an operator's resource, or a Helm release.
pub struct Item {
    pub key: Key,
    pub object: Object,
    /// The object as written, for the kinds whose updates Kubernetes may refuse. Null if only the cluster has the
    /// object.
    pub json: Value,
    pub unit: Option<ObjectRef>,
    /// Its place among the objects of the build.
    pub manifest: usize,
    /// The PVCs that it mounts by name.
    pub mounts: Vec<String>,
    /// Whether it may name more PVCs, in values that we do not see.
    pub may_mount_more: bool,
    /// For a Helm release.
    pub is_unrendered: bool,
    /// The PVCs that an operator creates for it.
    pub asked: Vec<PredictedObject>,
    /// Its image without a tag, or its chart. We use it to tell a renamed app from a removed app.
    pub program: String,
}

impl Key {
    pub fn of(object: &Object) -> Self {
        let (kind, meta) = (object.kind_name().into(), object.meta());
        Self { kind, namespace: meta.namespace.clone(), name: meta.name.clone(), folder: PathBuf::new() }
    }
}

impl Item {
    pub fn new(object: Object, unit: Option<ObjectRef>, manifest: usize) -> Self {
        let named =
            object.as_a::<Workload>().into_iter().flat_map(Workload::named_claims).filter(|(_, volume)| volume.is_used);
        let mounts = named.map(|(name, _)| name.to_owned()).collect();
        let (json, asked, program) = Default::default();
        Self {
            key: Key::of(&object),
            object,
            json,
            unit,
            manifest,
            mounts,
            may_mount_more: false,
            is_unrendered: false,
            asked,
            program,
        }
    }

    /// `Deployment "shop/web"`.
    pub fn shown(&self) -> String {
        text::object(&text::printable(&self.key.kind), &self.key.namespace, &self.key.name)
    }

    /// Whether it runs now and then, as a backup does.
    pub fn is_job(&self) -> bool {
        self.object.as_a().is_some_and(Workload::is_job)
    }

    pub fn is_rendered_release(&self) -> bool {
        self.object.kind == Kind::HelmRecord && !self.is_unrendered
    }

    /// Whether it runs permanently. A Job does not count as an app.
    pub fn is_app(&self) -> bool {
        matches!(
            self.object.kind,
            Kind::Deployment | Kind::StatefulSet | Kind::DaemonSet | Kind::CronJob | Kind::Pod | Kind::HelmRecord
        ) || (self.object.kind == Kind::Custom && !(self.asked.is_empty() && self.mounts.is_empty()))
    }
}

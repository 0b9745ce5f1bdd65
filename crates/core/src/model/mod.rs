//! The parts of Kubernetes and Flux objects that rules read. Everything else is skipped while decoding.

mod application;
mod applier;
mod autoscaler;
mod chart_source;
mod claim;
mod class;
mod custom;
mod cycle;
mod delivery;
mod dependent;
mod duration;
mod exemption;
mod flux;
mod install;
pub mod json;
mod keep_mark;
mod keep_policy;
pub mod keys;
mod kind;
mod labels;
mod limits;
mod managers;
mod meta;
mod mode;
mod node;
mod object_ref;
mod path;
pub mod program;
mod related;
mod release;
mod scheduling;
mod selector;
mod severity;
mod size;
mod snapshot;
pub mod text;
mod values;
mod version;
mod version_range;
mod volume;
mod workload;

use std::sync::Arc;

use serde::{Deserialize, Deserializer};

pub use application::Application;
pub use applier::Applier;
pub use autoscaler::Autoscaler;
pub use chart_source::ChartSource;
pub use claim::{BETA_CLASS_ANNOTATION, Claim, DataSource, Origin};
pub use class::{BETA_DEFAULT_MARKER, Class, DEFAULT_MARKER};
pub use custom::{Custom, KUSTOMIZE};
pub use cycle::shortest_cycle;
pub use delivery::{HelmRepository, K3sChart, Kustomization};
pub use dependent::Dependent;
pub use duration::parse_duration;
pub use exemption::{ExemptedBy, Exemption, ExemptionEnd};
pub use flux::{Condition, FluxStatus, Reference};
pub use install::{Chart, Install};
pub use keep_mark::{KeepMark, KeepState, SavedClaim};
pub use keep_policy::KeepPolicy;
pub use kind::{Kind, crd_name};
pub use labels::Labels;
pub use limits::{ClaimLimit, LimitRange, Quota};
pub use managers::{ARGO_SYNC_OPTIONS, ARGO_TRACKING_ID, ARGO_TRACKING_LABELS, HELM_HOOK, HELM_POLICY, last_applied};
pub use meta::{Meta, Owner, is_dns_label, is_dns_subdomain, same_namespace, unix_seconds};
pub use mode::Mode;
pub use node::{CsiDriver, CsiNode, Node, NodeDriver, StorageCapacity, Taint};
pub use object_ref::ObjectRef;
pub use path::{FieldPath, Step};
pub use related::{AttributesClass, KeyedData, Named};
pub use release::{Release, ValuesSource};
pub use scheduling::{HOSTNAME_LABEL, PodTerm, Scheduling};
pub use selector::{Expression, NodeSelector, NodeTerm, Selector};
pub use severity::Severity;
pub use size::Size;
pub use snapshot::{DEFAULT_SNAPSHOT_MARKER, SnapshotClass, VolumeSnapshot, VolumeSnapshotContent};
pub use values::{Layer, Values, ValuesOrigin};
pub use version::Version;
pub use version_range::{VersionRange, chart_version};
pub use volume::{Csi, Volume};
pub use workload::{
    ClaimTemplate, ClaimUse, Container, PodVolume, Retention, Rollout, UsedClaim, Variable, VariableValue, VolumeMount,
    VolumeSource, Workload, folder,
};

/// A decoded object. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub kind: Kind,
    pub body: Body,
}

/// A type that an [`Object`] can hold.
pub trait Model: Sized {
    fn of(object: &Object) -> Option<&Arc<Self>>;
}

macro_rules! bodies {
    ($($model:ident),*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Body {
            $($model(Arc<$model>)),*
        }

        impl Object {
            pub fn meta(&self) -> &Meta {
                match &self.body {
                    $(Body::$model(body) => &body.metadata),*
                }
            }

            pub fn meta_mut(&mut self) -> &mut Meta {
                match &mut self.body {
                    $(Body::$model(body) => &mut Arc::make_mut(body).metadata),*
                }
            }
        }

        $(impl Model for $model {
            fn of(object: &Object) -> Option<&Arc<Self>> {
                match &object.body {
                    Body::$model(body) => Some(body),
                    _ => None,
                }
            }
        })*
    };
}

bodies!(
    Class,
    Claim,
    Volume,
    Workload,
    Autoscaler,
    Release,
    HelmRepository,
    Kustomization,
    K3sChart,
    Application,
    AttributesClass,
    Node,
    CsiDriver,
    CsiNode,
    StorageCapacity,
    Quota,
    LimitRange,
    VolumeSnapshot,
    SnapshotClass,
    VolumeSnapshotContent,
    KeyedData,
    ChartSource,
    Custom,
    Named
);

impl Object {
    pub fn decode<'de, D: Deserializer<'de>>(kind: Kind, from: D) -> Result<Self, D::Error> {
        let body = match kind {
            Kind::StorageClass => Body::Class(Arc::new(Class::deserialize(from)?)),
            Kind::PersistentVolumeClaim => Body::Claim(Arc::new(Claim::deserialize(from)?)),
            Kind::PersistentVolume => Body::Volume(Arc::new(Volume::deserialize(from)?)),
            Kind::HorizontalPodAutoscaler => Body::Autoscaler(Arc::new(Autoscaler::deserialize(from)?)),
            Kind::HelmRelease => Body::Release(Arc::new(Release::deserialize(from)?)),
            Kind::HelmRepository => Body::HelmRepository(Arc::new(HelmRepository::deserialize(from)?)),
            Kind::Kustomization => Body::Kustomization(Arc::new(Kustomization::deserialize(from)?)),
            Kind::K3sHelmChart | Kind::HelmChartConfig => Body::K3sChart(Arc::new(K3sChart::deserialize(from)?)),
            Kind::Application => Body::Application(Arc::new(Application::deserialize(from)?)),
            Kind::VolumeAttributesClass => Body::AttributesClass(Arc::new(AttributesClass::deserialize(from)?)),
            Kind::Node => Body::Node(Arc::new(Node::deserialize(from)?)),
            Kind::CSIDriver => Body::CsiDriver(Arc::new(CsiDriver::deserialize(from)?)),
            Kind::CSIStorageCapacity => Body::StorageCapacity(Arc::new(StorageCapacity::deserialize(from)?)),
            Kind::ResourceQuota => Body::Quota(Arc::new(Quota::deserialize(from)?)),
            Kind::LimitRange => Body::LimitRange(Arc::new(LimitRange::deserialize(from)?)),
            Kind::CSINode => Body::CsiNode(Arc::new(CsiNode::deserialize(from)?)),
            Kind::VolumeSnapshot => Body::VolumeSnapshot(Arc::new(VolumeSnapshot::deserialize(from)?)),
            Kind::VolumeSnapshotClass => Body::SnapshotClass(Arc::new(SnapshotClass::deserialize(from)?)),
            Kind::VolumeSnapshotContent => {
                Body::VolumeSnapshotContent(Arc::new(VolumeSnapshotContent::deserialize(from)?))
            }
            Kind::OCIRepository | Kind::HelmChart => Body::ChartSource(Arc::new(ChartSource::deserialize(from)?)),
            Kind::Secret | Kind::ConfigMap => Body::KeyedData(Arc::new(KeyedData::deserialize(from)?)),
            _ if Kind::WORKLOADS.contains(&kind) => Body::Workload(Arc::new(workload::decode(kind, from)?)),
            _ => Body::Named(Arc::new(Named::deserialize(from)?)),
        };
        let mut object = Self { kind, body };
        // Charts often stamp a namespace on cluster-scoped objects, and Kubernetes drops it.
        if !kind.is_namespaced() {
            object.meta_mut().namespace.clear();
        }
        Ok(object)
    }

    pub fn from_json(kind: Kind, json: &str) -> serde_json::Result<Self> {
        Self::decode(kind, &mut serde_json::Deserializer::from_str(json))
    }

    /// A cluster-scoped object of which only the existence is known.
    pub fn named(kind: Kind, name: &str) -> Self {
        let metadata = Meta { name: name.to_owned(), ..Meta::default() };
        Self { kind, body: Body::Named(Arc::new(Named { metadata })) }
    }

    /// The object without anything but its metadata.
    pub fn bare(&self) -> Self {
        Self { kind: self.kind, body: Body::Named(Arc::new(Named { metadata: self.meta().clone() })) }
    }

    /// Places an object that came without a namespace.
    pub fn set_namespace(&mut self, namespace: &str) {
        namespace.clone_into(&mut self.meta_mut().namespace);
        if let Body::Workload(workload) = &mut self.body {
            for template in &mut Arc::make_mut(workload).templates {
                namespace.clone_into(&mut template.claim.metadata.namespace);
            }
        }
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef::of(self.kind, self.meta())
    }

    /// Drops the fields that can be large and that rules read only on the object that they check.
    pub fn trim(&mut self) {
        const LONGEST_READ: usize = 256;
        let is_read = |key: &str, value: &str| value.len() <= LONGEST_READ || key.starts_with(keys::DOMAIN);
        self.meta_mut().annotations.keep(is_read);
        match &mut self.body {
            Body::Volume(volume) => Arc::make_mut(volume).trim(),
            Body::Release(release) => Arc::make_mut(release).spec.values = serde_json::Value::Null,
            Body::Workload(workload) => Arc::make_mut(workload).pod_annotations.keep(is_read),
            Body::Node(node) => Arc::make_mut(node).metadata.annotations = Labels::default(),
            Body::Quota(quota) => Arc::make_mut(quota).trim(),
            _ => {}
        }
    }

    pub fn as_a<T: Model>(&self) -> Option<&T> {
        T::of(self).map(Arc::as_ref)
    }
}

//! Everything that `doctor` has read, as plain data.

mod app_error;
mod argo;
mod attachment;
mod event;
mod flux;
mod gate;
mod helm;
mod k3s;
mod pod;
mod pod_status;
mod status;

use std::collections::BTreeSet;

use serde::Serialize;

pub use app_error::{AppError, Failure, LOST_AND_FOUND};
pub use argo::{Application, Applications, Resource};
pub use attachment::Attachment;
pub use event::{ClaimError, OUTDATED_SECONDS, Reason, Refusal, WarningEvents, volume_named_in};
pub use flux::{FluxObject, FluxObjects, missed_kind};
pub use gate::{GateState, Installation, Outage};
pub use helm::{HelmRecords, Revision};
pub use k3s::K3sCharts;
pub use pod::{Pod, Pods, REVISION_LABEL};
pub use pod_status::{Crash, Log, Phase, error_in};
pub use status::{Progress, Unsettled};

use crate::cluster::ServedKinds;
use crate::cluster::snapshot::Snapshot;
use crate::cluster::usage::Usage;
use crate::model::{Claim, Kind, Object, ObjectRef, Release, Version};
use crate::view::{Answer, Filter, Query, View};

pub struct Facts {
    pub version: Version,
    /// The namespace to report on.
    pub namespace: Option<String>,
    /// Whether the readers of a problem may have permissions only in its namespace. This is true for the audit.
    pub is_for_tenants: bool,
    pub cluster: Snapshot,
    pub unsettled: Unsettled,
    pub pods: Pods,
    pub attachments: Vec<Attachment>,
    pub usage: Usage,
    pub flux: FluxObjects,
    pub applications: Applications,
    pub k3s: K3sCharts,
    pub helm: HelmRecords,
    pub events: WarningEvents,
    /// Read only if Flux has missed a kind.
    pub served: ServedKinds,
    pub gate: GateState,
    pub not_checked: Vec<NotChecked>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct NotChecked {
    pub kind: &'static str,
    pub reason: String,
}

impl NotChecked {
    pub const USAGE: &str = "volume usage";
    pub const LOGS: &str = "logs of crashed containers";

    pub fn name_of(kind: Kind) -> &'static str {
        // Flux has a HelmChart too.
        if kind == Kind::K3sHelmChart { "k3s HelmChart" } else { kind.name() }
    }
}

impl View for Facts {
    fn ask(&self, query: &Query<'_>) -> Answer {
        self.cluster.ask(query)
    }

    /// A tenant is not told which other namespace has an object of some name. Flux's sources are shared.
    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        let is_private = query.filter == Filter::Name && Kind::flux_source(query.kind.name()).is_none();
        if self.is_for_tenants && is_private { Answer::unknown() } else { self.ask(query) }
    }
}

impl Facts {
    pub fn new(version: Version, namespace: Option<String>) -> Self {
        Self {
            version,
            namespace,
            is_for_tenants: false,
            cluster: Snapshot::default(),
            unsettled: Unsettled::default(),
            pods: Pods::default(),
            attachments: Vec::new(),
            usage: Usage::default(),
            flux: FluxObjects::default(),
            applications: Applications::default(),
            k3s: K3sCharts::default(),
            helm: HelmRecords::default(),
            events: WarningEvents::default(),
            served: ServedKinds::default(),
            gate: GateState::NotInstalled,
            not_checked: Vec::new(),
        }
    }

    pub fn is_in_scope(&self, namespace: &str) -> bool {
        self.namespace.as_deref().is_none_or(|only| only == namespace)
    }

    /// The one object that the user asks about.
    pub fn focus(&self) -> Option<&ObjectRef> {
        self.pods.focus.as_ref()
    }

    /// Whether the node is there, and is not ready.
    pub fn is_unready(&self, node: &str) -> bool {
        self.unsettled.get(&ObjectRef::new(Kind::Node, "", node)).is_some()
    }

    /// Call this after everything is read. It lets the rules see the running bare pods that matter to them.
    pub fn add_competing_bare_pods(&mut self) {
        self.pods.competing_bare_pods(&self.cluster.store).into_iter().for_each(|pod| self.cluster.store.insert(pod));
    }

    /// Takes an Application, or a k3s HelmChart or its config. Returns whether it could be decoded.
    pub fn add_installer(&mut self, kind: Kind, json: &str) -> bool {
        self.cluster.add(kind, json).is_some_and(|object| match kind {
            Kind::Application => self.applications.add(object.reference(), json),
            _ => self.k3s.add(kind, json),
        })
    }

    /// The objects whose Secrets and ConfigMaps are worth one request each. A workload counts only if it has a waiting
    /// pod.
    pub fn referrers(&self) -> Vec<Object> {
        let store = &self.cluster.store;
        let lists = [Kind::StorageClass, Kind::VolumeSnapshotClass, Kind::HelmRelease].map(|kind| store.all(kind));
        let may_matter = |object: &&Object| {
            !object.as_a().is_some_and(Release::is_ready) || self.is_in_scope(&object.meta().namespace)
        };
        // Before it has a node, a pod mounts nothing.
        let waiting = self.pods.iter().filter(|pod| pod.is_waiting() && !pod.node.is_empty());
        let volume_of = |claim: ObjectRef| {
            Some(ObjectRef::new(Kind::PersistentVolume, "", &store.get(&claim)?.as_a::<Claim>()?.spec.volume_name))
        };
        let of_pods: BTreeSet<_> = waiting
            .filter(|pod| self.is_in_scope(&pod.id.namespace))
            .flat_map(|pod| pod.claims().filter_map(volume_of).chain([pod.owner.clone()]))
            .collect();
        let listed = lists.iter().flat_map(|list| list.objects()).filter(may_matter).cloned();
        listed.chain(of_pods.iter().filter_map(|id| store.get(id))).collect()
    }

    #[cfg(test)]
    pub fn add(&mut self, kind: Kind, json: &str) -> bool {
        if matches!(kind, Kind::Application | Kind::K3sHelmChart | Kind::HelmChartConfig) {
            return self.add_installer(kind, json);
        }
        assert!(self.k3s.add(kind, json));
        if kind == Kind::Pod {
            return self.pods.add(json).map(|bare| bare.map(|pod| self.cluster.store.insert(pod))).is_ok();
        }
        let object = self.cluster.add(kind, json);
        object.is_some_and(|object| self.flux.add(&object, json) && self.unsettled.add(&object, json))
    }
}

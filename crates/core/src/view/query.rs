//! The questions that a view answers. Each is also an index key, so no rule scans the cluster.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use crate::model::{Body, ClaimTemplate, HOSTNAME_LABEL, Kind, Object, Volume};

#[derive(Clone, Debug, Eq)]
pub struct Query<'a> {
    pub kind: Kind,
    pub filter: Filter,
    /// Empty: any namespace, or none.
    pub namespace: Cow<'a, str>,
    /// What the filter compares with.
    pub name: Cow<'a, str>,
}

impl PartialEq for Query<'_> {
    fn eq(&self, other: &Self) -> bool {
        // An empty string points to no memory, and glibc's `memcmp` is very slow on such a pointer.
        let is_same = |a: &str, b: &str| if a.is_empty() { b.is_empty() } else { a == b };
        (self.kind, self.filter) == (other.kind, other.filter)
            && is_same(&self.name, &other.name)
            && is_same(&self.namespace, &other.namespace)
    }
}

impl Hash for Query<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.filter, &self.namespace, &self.name).hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    All,
    /// The one object of this namespace and name.
    Key,
    /// Objects of this name, in any namespace.
    Name,
    InNamespace,
    DefaultClasses,
    /// PVs or CSIStorageCapacities of this class.
    OfClass,
    /// Unbound, unreserved PVs of this class.
    FreeOfClass,
    /// Unbound, unreserved PVs with this `key=value` label.
    FreeWithLabel,
    /// Unbound PVs whose `claimRef` has this name.
    ReservedFor,
    /// Released PVs whose `claimRef` has this name.
    ReleasedFrom,
    /// PVs with the label of a kept PV, whose `claimRef` has this namespace in place of the name.
    KeptFor,
    /// Workloads that list the PVC of this namespace and name under `volumeMounts`.
    MountingClaim,
    /// The same for `volumeDevices`.
    AttachingClaim,
    /// Workloads with a volume that names the PVC of this namespace and name, mounted or not.
    NamingClaim,
    /// StatefulSets in this namespace whose PVCs have this name before their `-ORDINAL`.
    MakingClaims,
    /// Autoscalers in this namespace whose target has this name.
    Scaling,
    /// PVCs with this `volumeName` that are not bound yet.
    NamingVolume,
    /// Static PVs with this driver, in place of the namespace, and `volumeHandle`.
    WithHandle,
    /// PVCs in this namespace that have this name before their `-ORDINAL`.
    OfTemplate,
    /// PVCs and workloads created by the Helm release of this name, or HelmReleases that manage it.
    OfHelmRelease,
    /// CSINodes that list the driver of this name, or its VolumeSnapshotClasses.
    WithDriver,
    /// Nodes with this `kubernetes.io/hostname`.
    OfHostname,
    /// Applications for this cluster whose status lists a PVC of this namespace and name, or a PV of this name.
    Tracking,
    /// Applications whose destination is this namespace.
    DeployingTo,
}

impl Filter {
    pub fn is_about_users(self) -> bool {
        matches!(self, Self::MountingClaim | Self::AttachingClaim | Self::NamingClaim)
    }

    pub fn is_about_unbound_volumes(self) -> bool {
        matches!(self, Self::FreeOfClass | Self::FreeWithLabel | Self::ReservedFor)
    }
}

impl<'a> Query<'a> {
    pub fn new(kind: Kind, filter: Filter, namespace: &'a str, name: impl Into<Cow<'a, str>>) -> Self {
        Self { kind, filter, namespace: namespace.into(), name: name.into() }
    }

    pub fn all(kind: Kind) -> Self {
        Self::new(kind, Filter::All, "", "")
    }

    pub fn key(kind: Kind, namespace: &'a str, name: &'a str) -> Self {
        Self::new(kind, Filter::Key, namespace, name)
    }

    pub fn key_of(object: &'a Object) -> Self {
        Self::key(object.kind, &object.meta().namespace, &object.meta().name)
    }

    pub fn to_static(&self) -> Query<'static> {
        let (namespace, name) = (self.namespace.to_string().into(), self.name.to_string().into());
        Query { kind: self.kind, filter: self.filter, namespace, name }
    }

    /// Every query that the object is an answer to.
    pub fn answered_by(object: &'a Object) -> Vec<Self> {
        let (kind, meta) = (object.kind, object.meta());
        let mut queries = Vec::with_capacity(8);
        queries.extend([Self::all(kind), Self::key_of(object)]);
        if kind.is_namespaced() {
            queries.push(Self::new(kind, Filter::Name, "", &meta.name));
            queries.push(Self::new(kind, Filter::InNamespace, &meta.namespace, ""));
        }
        if matches!(kind, Kind::PersistentVolumeClaim | Kind::StatefulSet | Kind::Deployment) {
            queries
                .extend(meta.helm_release().map(|name| Self::new(kind, Filter::OfHelmRelease, &meta.namespace, name)));
        }
        match &object.body {
            Body::Class(class) if class.is_default() => queries.push(Self::new(kind, Filter::DefaultClasses, "", "")),
            Body::Volume(volume) => {
                queries.push(Self::new(kind, Filter::OfClass, "", volume.class_name()));
                queries.extend(Self::with_handle_of(volume));
                let kept_for = volume.spec.claim_ref.as_ref().filter(|_| volume.has_keep_label());
                queries.extend(kept_for.map(|claim| Self::new(kind, Filter::KeptFor, "", &claim.namespace)));
                match &volume.spec.claim_ref {
                    Some(claim) if volume.is_released() && !volume.is_unbound() => {
                        queries.push(Self::new(kind, Filter::ReleasedFrom, "", &claim.name));
                    }
                    _ if !volume.is_unbound() => {}
                    Some(claim) => queries.push(Self::new(kind, Filter::ReservedFor, "", &claim.name)),
                    None => {
                        queries.push(Self::new(kind, Filter::FreeOfClass, "", volume.class_name()));
                        queries.extend(meta.labels.iter().map(|(key, value)| Self::free_with_label(key, value)));
                    }
                }
            }
            Body::Workload(workload) => {
                let uses: BTreeSet<_> = workload.named_uses().map(|(claim, used)| (claim, used.as_device)).collect();
                queries.extend(uses.into_iter().map(|(claim, as_device)| {
                    let filter = if as_device { Filter::AttachingClaim } else { Filter::MountingClaim };
                    Self::new(kind, filter, &meta.namespace, claim)
                }));
                let named: BTreeSet<_> = workload.named_claims().map(|(claim, _)| claim).collect();
                queries
                    .extend(named.into_iter().map(|name| Self::new(kind, Filter::NamingClaim, &meta.namespace, name)));
                let stems: BTreeSet<_> = workload.templates.iter().filter_map(ClaimTemplate::stem).collect();
                queries
                    .extend(stems.into_iter().map(|stem| Self::new(kind, Filter::MakingClaims, &meta.namespace, stem)));
            }
            Body::Autoscaler(autoscaler) => {
                queries.push(Self::new(kind, Filter::Scaling, &meta.namespace, autoscaler.target_name()));
            }
            Body::Node(_) => {
                queries.extend(meta.label(HOSTNAME_LABEL).map(|host| Self::new(kind, Filter::OfHostname, "", host)))
            }
            Body::CsiNode(node) => {
                let drivers: BTreeSet<_> = node.drivers().map(|driver| driver.name.as_str()).collect();
                queries.extend(drivers.into_iter().map(|driver| Self::new(kind, Filter::WithDriver, "", driver)));
            }
            Body::SnapshotClass(class) => queries.push(Self::new(kind, Filter::WithDriver, "", &class.driver)),
            Body::StorageCapacity(capacity) => {
                queries.push(Self::new(kind, Filter::OfClass, "", &capacity.storage_class_name));
            }
            Body::Claim(claim) => {
                let volume = Some(&claim.spec.volume_name).filter(|name| !name.is_empty() && !claim.is_bound());
                queries.extend(volume.map(|name| Self::new(kind, Filter::NamingVolume, "", name)));
                let stem = claim.stem_and_ordinal().map(|(stem, _)| stem);
                queries.extend(stem.map(|stem| Self::new(kind, Filter::OfTemplate, &meta.namespace, stem)));
            }
            Body::Application(application) => {
                queries.push(Self::new(kind, Filter::DeployingTo, &application.destination_namespace, ""));
                let tracked = application.tracked().filter(|_| application.is_local);
                let ids: BTreeSet<_> = tracked.map(|tracked| &tracked.id).collect();
                queries.extend(ids.into_iter().map(|id| Self::new(kind, Filter::Tracking, &id.namespace, &id.name)));
            }
            Body::Release(release) => {
                queries.push(Self::new(
                    kind,
                    Filter::OfHelmRelease,
                    release.storage_namespace(),
                    release.release_name(),
                ));
            }
            _ => {}
        }
        queries
    }

    pub fn with_handle_of(volume: &'a Volume) -> Option<Self> {
        let csi = volume.spec.csi.as_ref().filter(|_| volume.is_hand_written())?;
        Some(Self::new(Kind::PersistentVolume, Filter::WithHandle, &csi.driver, &csi.volume_handle))
    }

    pub fn free_with_label(key: &str, value: &str) -> Self {
        Self::new(Kind::PersistentVolume, Filter::FreeWithLabel, "", format!("{key}={value}"))
    }
}

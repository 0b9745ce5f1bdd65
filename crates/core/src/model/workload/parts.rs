//! A workload as rules see it.

use super::container::{Container, VolumeMount};
use crate::model::{Claim, FieldPath, Kind, Labels, Meta, ObjectRef, PodTerm, Scheduling, Size};
use crate::path;

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub kind: Kind,
    pub metadata: Meta,
    pub templates: Vec<ClaimTemplate>,
    /// The pod's volumes, and one for each of a StatefulSet's templates.
    pub volumes: Vec<PodVolume>,
    pub uses: Vec<ClaimUse>,
    /// The init containers come first. The server's cache keeps none.
    pub containers: Vec<Container>,
    pub fs_group: Option<i64>,
    /// Whether a `runAsUser` or the `fsGroup` is a placeholder.
    pub has_unknown_ids: bool,
    /// How many pods run at once: 0 if it is suspended or has ended. `None` for a DaemonSet, or a placeholder.
    pub replicas: Option<usize>,
    /// The ordinal of a StatefulSet's first pod.
    pub first_ordinal: usize,
    pub retention: Retention,
    pub rollout: Rollout,
    pub pod_labels: Labels,
    pub pod_annotations: Labels,
    pub scheduling: Scheduling,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClaimTemplate {
    /// The first PVC that the template creates.
    pub claim: Claim,
    /// A generic ephemeral volume, as opposed to a StatefulSet's template.
    pub ephemeral: bool,
    pub path: FieldPath,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PodVolume {
    pub name: String,
    pub source: VolumeSource,
    /// The scheduler counts a volume that no container uses, and the kubelet does not.
    pub is_used: bool,
    /// The `readOnly` of a PVC volume, or of an inline NFS or CSI volume.
    pub is_read_only: bool,
    /// False for a ConfigMap or Secret in which no mode lets a file be run.
    pub may_have_executables: bool,
    /// Its place in `volumes`. `None` for a StatefulSet's template.
    pub(super) index: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum VolumeSource {
    Claim(UsedClaim),
    /// An inline volume of this CSI driver.
    Csi(String),
    /// A Secret or ConfigMap that is not optional, and the keys in its `items`.
    Required(Kind, String, Vec<String>),
    /// Other read-only files that the kubelet supplies: an optional `secret` or `configMap`, or a `projected`,
    /// `downwardAPI` or `image` volume. The value is the name of that field.
    Files(&'static str),
    EmptyDir {
        size_limit: Option<Size>,
        is_in_memory: bool,
    },
    HostPath {
        path: String,
        r#type: String,
    },
    Nfs {
        server: String,
        path: String,
    },
    /// Another inline volume: its field, such as `iscsi`.
    Plugin(String),
}

impl VolumeSource {
    /// Whether it is storage from outside the pod, as opposed to files that the kubelet supplies or an emptyDir.
    pub fn is_storage(&self) -> bool {
        !matches!(self, Self::Required(..) | Self::Files(_) | Self::EmptyDir { .. })
    }

    /// Whether the pod depends on something outside it for this volume.
    pub fn can_keep_pod_waiting(&self) -> bool {
        !matches!(self, Self::Files(_) | Self::EmptyDir { .. })
    }

    /// The field of a volume whose files the kubelet supplies, such as `configMap`. It is always mounted read-only.
    pub fn supplied_as(&self) -> Option<&'static str> {
        match self {
            Self::Required(Kind::Secret, ..) => Some("secret"),
            Self::Required(..) => Some("configMap"),
            Self::Files(field) => Some(field),
            _ => None,
        }
    }
}

/// One entry of a container's `volumeMounts` or `volumeDevices` that leads to a PVC.
#[derive(Clone, Debug, PartialEq)]
pub struct ClaimUse {
    pub claim: UsedClaim,
    pub as_device: bool,
    pub container: String,
    pub path: FieldPath,
}

#[derive(Clone, Debug, PartialEq)]
pub enum UsedClaim {
    Named(String),
    /// An index into [`Workload::templates`].
    Template(usize),
}

/// When a StatefulSet's `persistentVolumeClaimRetentionPolicy` deletes its PVCs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Retention {
    pub deletes_with_set: bool,
    pub deletes_when_scaled: bool,
}

/// How an update replaces the pods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rollout {
    /// An old pod can stop before its replacement is ready, or we do not know.
    StopsFirst,
    /// A Deployment that may have only this many pods unavailable. The other old pods wait for their replacements.
    Surges { unavailable: usize },
}

impl Workload {
    pub fn reference(&self) -> ObjectRef {
        ObjectRef::of(self.kind, &self.metadata)
    }

    /// Where the pod's spec is.
    pub fn pod_path(&self) -> FieldPath {
        match self.kind {
            Kind::Pod => path!["spec"],
            Kind::CronJob => path!["spec", "jobTemplate", "spec", "template", "spec"],
            _ => path!["spec", "template", "spec"],
        }
    }

    /// The field that says which storage the volume is.
    pub fn path_of(&self, volume: &PodVolume) -> FieldPath {
        let rest = match &volume.source {
            VolumeSource::Claim(UsedClaim::Template(_)) => {
                return self.template_of(volume).map(|template| template.path.clone()).unwrap_or_default();
            }
            VolumeSource::Claim(UsedClaim::Named(_)) => path!["persistentVolumeClaim", "claimName"],
            VolumeSource::Csi(_) => path!["csi", "driver"],
            VolumeSource::Required(Kind::Secret, ..) => path!["secret", "secretName"],
            VolumeSource::Required(..) => path!["configMap", "name"],
            VolumeSource::Files(field) => path![*field],
            VolumeSource::EmptyDir { .. } => path!["emptyDir"],
            VolumeSource::HostPath { .. } => path!["hostPath"],
            VolumeSource::Nfs { .. } => path!["nfs", "server"],
            VolumeSource::Plugin(field) => path![field],
        };
        self.pod_path().join(path!["volumes", volume.index.unwrap_or_default()]).join(rest)
    }

    pub fn path_of_container(&self, container: &Container) -> FieldPath {
        self.pod_path().join(path![if container.is_init { "initContainers" } else { "containers" }, container.index])
    }

    pub fn path_of_mount(&self, container: &Container, mount: &VolumeMount) -> FieldPath {
        self.path_of_container(container).join(path!["volumeMounts", mount.index])
    }

    pub fn volume(&self, name: &str) -> Option<&PodVolume> {
        self.volumes.iter().find(|volume| volume.name == name)
    }

    pub fn container(&self, name: &str) -> Option<&Container> {
        self.containers.iter().find(|container| container.name == name)
    }

    pub fn template_of(&self, volume: &PodVolume) -> Option<&ClaimTemplate> {
        let VolumeSource::Claim(UsedClaim::Template(index)) = volume.source else { return None };
        self.templates.get(index)
    }

    /// The PVC behind a volume. For a StatefulSet's template, this is the first pod's PVC.
    pub fn claim_of<'w>(&'w self, volume: &'w PodVolume) -> Option<&'w str> {
        match &volume.source {
            VolumeSource::Claim(UsedClaim::Named(name)) => Some(name),
            _ => Some(&self.template_of(volume)?.claim.metadata.name),
        }
    }

    /// The uses of PVCs that exist independently of the workload.
    pub fn named_uses(&self) -> impl Iterator<Item = (&str, &ClaimUse)> {
        self.uses.iter().filter_map(|used| match &used.claim {
            UsedClaim::Named(name) => Some((name.as_str(), used)),
            UsedClaim::Template(_) => None,
        })
    }

    /// The PVCs that exist independently of the workload, whether or not a container uses them.
    pub fn named_claims(&self) -> impl Iterator<Item = (&str, &PodVolume)> {
        self.volumes.iter().filter_map(|volume| match &volume.source {
            VolumeSource::Claim(UsedClaim::Named(name)) => Some((name.as_str(), volume)),
            _ => None,
        })
    }

    /// The kind, name and keys of each Secret and ConfigMap without which a container does not start.
    pub fn mounted_objects(&self) -> impl Iterator<Item = (Kind, &str, &[String], &PodVolume)> {
        self.volumes.iter().filter(|volume| volume.is_used).filter_map(|volume| match &volume.source {
            VolumeSource::Required(kind, name, keys) => Some((*kind, name.as_str(), keys.as_slice(), volume)),
            _ => None,
        })
    }

    /// Whether it names or creates a PVC that another workload could use too.
    pub fn has_lasting_claims(&self) -> bool {
        self.named_claims().next().is_some() || self.templates.iter().any(|template| !template.ephemeral)
    }

    /// Whether the two have the same storage, replicas and placement. `is_read` selects the pod annotations to compare.
    pub fn has_same_storage(&self, other: &Self, is_read: impl Fn(&str) -> bool) -> bool {
        fn storage(workload: &Workload) -> impl Iterator<Item = (&VolumeSource, bool)> {
            let volumes = workload.volumes.iter().filter(|volume| volume.source.is_storage());
            volumes.map(|volume| (&volume.source, volume.is_used))
        }
        fn uses(workload: &Workload) -> impl Iterator<Item = (&UsedClaim, bool)> {
            workload.uses.iter().map(|used| (&used.claim, used.as_device))
        }
        let terms = self.scheduling.avoids().iter().chain(self.scheduling.spread.iter().map(|spread| &spread.term));
        let mut keys = self.pod_annotations.keys().chain(other.pod_annotations.keys());
        (self.replicas, self.first_ordinal, self.rollout, &self.scheduling)
            == (other.replicas, other.first_ordinal, other.rollout, &other.scheduling)
            && self.templates.iter().map(|it| &it.claim.spec).eq(other.templates.iter().map(|it| &it.claim.spec))
            && storage(self).eq(storage(other))
            && uses(self).eq(uses(other))
            && terms.into_iter().all(|term| term.selects(&self.pod_labels) == term.selects(&other.pod_labels))
            && keys.all(|key| self.pod_annotations.get(key) == other.pod_annotations.get(key) || !is_read(key))
    }

    /// A StatefulSet's `volumeClaimTemplates`.
    pub fn claim_templates(&self) -> impl Iterator<Item = &ClaimTemplate> + Clone {
        self.templates.iter().filter(|template| !template.ephemeral)
    }

    /// The ordinals of a StatefulSet's pods.
    pub fn ordinals(&self) -> std::ops::Range<usize> {
        self.first_ordinal..self.first_ordinal.saturating_add(self.replicas.unwrap_or(1))
    }

    pub fn is_job(&self) -> bool {
        matches!(self.kind, Kind::Job | Kind::CronJob)
    }

    /// The terms of required `podAffinity` that keep its own pods together.
    pub fn terms_keeping_together(&self) -> impl Iterator<Item = &PodTerm> {
        self.scheduling.joins().iter().filter(|term| term.selects(&self.pod_labels))
    }

    /// Whether it runs any pods, and is not checked through another workload that controls it.
    pub fn runs_pods(&self) -> bool {
        self.replicas != Some(0) && !self.has_controller()
    }

    /// Whether another workload of a kind that we read creates it. If so, we check that workload instead.
    pub fn has_controller(&self) -> bool {
        let known = ["ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob"];
        self.metadata.controller().is_some_and(|owner| known.contains(&owner.kind.as_str()))
    }
}

impl PodVolume {
    /// Whether it is under `volumes`, and not a StatefulSet's template.
    pub fn is_listed(&self) -> bool {
        self.index.is_some()
    }
}

impl ClaimTemplate {
    /// The part of the names of a StatefulSet's PVCs that comes before `-ORDINAL`.
    pub fn stem(&self) -> Option<&str> {
        self.claim.metadata.name.rsplit_once('-').filter(|_| !self.ephemeral).map(|(stem, _)| stem)
    }

    /// Its name in the StatefulSet.
    pub fn name_in(&self, set: &Workload) -> Option<&str> {
        self.stem()?.strip_suffix(&set.metadata.name)?.strip_suffix('-')
    }

    /// The PVC of the StatefulSet's pod with this ordinal.
    pub fn claim_name(&self, ordinal: usize) -> Option<String> {
        self.stem().map(|stem| format!("{stem}-{ordinal}"))
    }
}

//! What keeps a user other than root from writing to a volume that root owns.

use super::App;
use crate::catalogue::Mount;
use crate::rules::placement::{Backing, Disk};
use crate::rules::prelude::*;
use crate::rules::shared::mounts;

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The pod has no `fsGroup`, and nothing says that the kubelet would ignore one.
    NoFsGroup,
    /// The kubelet does not apply `fsGroup` to this volume, whether or not the pod has one.
    FsGroupIgnored(WhyIgnored),
}

#[derive(Clone, Debug, PartialEq)]
pub enum WhyIgnored {
    Nfs,
    HostPath,
    /// The CSIDriver of this name has `fsGroupPolicy: None`.
    PolicyNone {
        driver: String,
    },
    /// Under the default policy, the PV of this name has no `fsType`.
    NoFsType {
        volume: String,
    },
    /// The CSIDriver of this name has the default policy, and the volume is not ReadWriteOnce.
    NotReadWriteOnce {
        driver: String,
    },
}

impl Obstacle {
    /// We do not know who owns the volume's files, so an obstacle can explain a failure but does not prove one. `None`
    /// if the container runs as root, the mount is read-only, or the kubelet applies the pod's `fsGroup` as far as we
    /// know.
    pub fn of(workload: &Workload, container: &Container, mount: &VolumeMount, cx: &Context<'_>) -> Option<Self> {
        let volume = workload.volume(&mount.volume).filter(|volume| volume.source.is_storage())?;
        if user_of(container, cx) == Some(0) || mount.read_only || volume.is_read_only || workload.has_unknown_ids {
            return None;
        }
        let ignored = match &volume.source {
            VolumeSource::Nfs { .. } => Some(WhyIgnored::Nfs),
            VolumeSource::HostPath { .. } => Some(WhyIgnored::HostPath),
            _ => Disk::of_first_pod(workload, volume, cx).and_then(|disk| WhyIgnored::of(&disk, cx)),
        };
        Self::given(workload, ignored)
    }

    pub(super) fn given(workload: &Workload, ignored: Option<WhyIgnored>) -> Option<Self> {
        ignored.map(Self::FsGroupIgnored).or(workload.fs_group.is_none().then_some(Self::NoFsGroup))
    }

    /// The object to change, if that is not the workload.
    pub fn culprit(&self) -> Option<ObjectRef> {
        match self {
            Self::FsGroupIgnored(WhyIgnored::NoFsType { volume }) => {
                Some(ObjectRef::new(Kind::PersistentVolume, "", volume))
            }
            _ => None,
        }
    }

    /// One sentence.
    pub fn cause(&self) -> String {
        let Self::FsGroupIgnored(why) = self else {
            return "The pod has no fsGroup, so the kubelet does not make the volume writable for it.".into();
        };
        let reason = match why {
            WhyIgnored::Nfs => "to an NFS volume, so the owner and mode on the server decide".into(),
            WhyIgnored::HostPath => "to a hostPath volume, so the owner and mode on the node decide".into(),
            WhyIgnored::PolicyNone { driver } => {
                format!("here, as the CSIDriver {} has fsGroupPolicy: None", text::quoted(driver))
            }
            WhyIgnored::NoFsType { volume } => format!(
                "here, as the PV {} has no csi.fsType, which the driver's fsGroupPolicy ReadWriteOnceWithFSType needs",
                text::quoted(volume)
            ),
            WhyIgnored::NotReadWriteOnce { driver } => format!(
                "here, as the volume is not ReadWriteOnce and the fsGroupPolicy of {} is ReadWriteOnceWithFSType",
                text::quoted(driver)
            ),
        };
        format!("The kubelet does not apply fsGroup {reason}.")
    }

    pub fn fix(&self, workload: &Workload, container: &Container, cx: &Context<'_>) -> Fix {
        let user = user_of(container, cx).filter(|user| *user != 0);
        let whom = user.map_or("the container's user".into(), |user| format!("the user {user}"));
        let by_init = format!("add an init container that runs as root and gives the folder to {whom} with chown");
        let needs_group = if workload.fs_group.is_none() { " The pod needs an fsGroup too." } else { "" };
        let Self::FsGroupIgnored(why) = self else {
            // The kubelet adds the fsGroup to the container's groups, so any number works.
            let group = user.unwrap_or(1000);
            let field = |name| workload.pod_path().join(path!["securityContext", name]);
            // Otherwise each later start opens all files to the group, which PostgreSQL and RabbitMQ refuse.
            let edits = [Edit::set(field("fsGroup"), group), Edit::set(field("fsGroupChangePolicy"), "OnRootMismatch")];
            let advice =
                format!("Set fsGroup: {group} and fsGroupChangePolicy: OnRootMismatch in the pod's securityContext.");
            return Fix::new(advice).suggesting(edits);
        };
        match why {
            WhyIgnored::Nfs => Fix::in_cluster(format!("On the NFS server, give the exported folder to {whom}."))
                .or("Or set runAsUser to the folder's owner."),
            WhyIgnored::HostPath => {
                Fix::in_cluster(format!("On the node, give the folder to {whom}.")).or(format!("Or {by_init}."))
            }
            WhyIgnored::NoFsType { .. } => Fix::new(format!(
                "A PV's fsType cannot be changed, so {by_init}. For new volumes, set csi.fsType in the PV, or {} in \
                 the StorageClass.{needs_group}",
                reserved::FSTYPE
            )),
            WhyIgnored::PolicyNone { .. } | WhyIgnored::NotReadWriteOnce { .. } => {
                Fix::new(format!("In the pod, {by_init}."))
                    .or(format!("Or, if the driver supports it, install it with fsGroupPolicy: File.{needs_group}"))
            }
        }
    }
}

impl WhyIgnored {
    /// This follows `supportsFSGroup` in the kubelet's `csi_mounter.go`. The kubelet's `nfs` and `hostPath` plugins
    /// never apply `fsGroup`.
    pub(super) fn of(disk: &Disk<'_>, cx: &Context<'_>) -> Option<Self> {
        match &disk.backing {
            Backing::Provisioned(class) => {
                let class = cx.resolve(class);
                let kinds = mounts::of_class(&class);
                if !class.has_sidecar() {
                    return (kinds == [Mount::Nfs]).then_some(Self::Nfs);
                }
                // The provisioner may have a default fsType, so a class without one proves nothing.
                Self::of_csi(&disk.driver, kinds, &disk.claim.as_ref()?.spec.access_modes, None, cx)
            }
            backing => {
                let mut reasons = backing.volumes().iter().map(|volume| Self::of_volume(volume, cx));
                reasons.next()?.filter(|_| reasons.all(|reason| reason.is_some()))
            }
        }
    }

    fn of_volume(volume: &Volume, cx: &Context<'_>) -> Option<Self> {
        match (volume.plugin(), &volume.spec.csi) {
            (Some("nfs"), _) => Some(Self::Nfs),
            (Some("hostPath"), _) => Some(Self::HostPath),
            (_, Some(csi)) => {
                let is_untyped = csi.fs_type.as_deref().is_none_or(str::is_empty);
                let untyped = is_untyped.then_some(volume.metadata.name.as_str());
                Self::of_csi(&csi.driver, mounts::of_volume(volume, cx), &volume.spec.access_modes, untyped, cx)
            }
            _ => None,
        }
    }

    fn of_csi(
        driver: &str,
        kinds: &[Mount],
        modes: &[String],
        untyped: Option<&str>,
        cx: &Context<'_>,
    ) -> Option<Self> {
        // SMB drivers get the group as a mount option, and the kubelet then lets the driver apply it.
        if kinds.contains(&Mount::Cifs) && !kinds.contains(&Mount::Disk) {
            return None;
        }
        let policy = match cx.cluster.get::<CsiDriver>(Kind::CSIDriver, "", driver) {
            Known::Present(registration) => registration.spec.fs_group_policy.clone(),
            Known::Absent => None,
            Known::Unknown => return None,
        };
        let is_single_writer = modes.iter().any(|mode| mode.starts_with("ReadWriteOnce"));
        let why = match (policy.as_deref().unwrap_or("ReadWriteOnceWithFSType"), untyped) {
            ("None", _) => Self::PolicyNone { driver: driver.into() },
            ("ReadWriteOnceWithFSType", _) if !is_single_writer => Self::NotReadWriteOnce { driver: driver.into() },
            ("ReadWriteOnceWithFSType", Some(volume)) => Self::NoFsType { volume: volume.into() },
            _ => return None,
        };
        Some(if kinds == [Mount::Nfs] { Self::Nfs } else { why })
    }
}

/// The user that the container starts as, if that is known.
pub fn user_of(container: &Container, cx: &Context<'_>) -> Option<i64> {
    container.user.or_else(|| App::of(container, cx)?.known.user)
}

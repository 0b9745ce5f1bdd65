//! Why a crashed container cannot use one of its mounts, and the fix.

use crate::catalogue::Mount;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{AppError, Failure, LOST_AND_FOUND, Pod};
use crate::model::{Container, PodVolume, VolumeMount, VolumeSource, folder};
use crate::rules::Target;
use crate::rules::running::{App, Obstacle, lost_and_found, lost_and_found_fix, user_of, volume_not_writable};
use crate::rules::shared::mounts;
use crate::rules::stuck::{crash_on_new_volume, volume_full, volume_io_error, volume_read_only};

/// If a volume was created this soon before its pod, no earlier pod has used it for long.
const NEW_SECONDS: i64 = 600;

pub struct CrashedMount<'a> {
    analysis: &'a Analysis<'a>,
    pod: &'a Pod,
    spec: &'a Workload,
    container: &'a Container,
    pub mount: &'a VolumeMount,
    volume: &'a PodVolume,
}

impl<'a> CrashedMount<'a> {
    pub fn all(pod: &'a Pod, container: &str, analysis: &'a Analysis<'a>) -> Vec<Self> {
        let Some((spec, container)) = pod.spec().and_then(|spec| Some((spec, spec.container(container)?))) else {
            return Vec::new();
        };
        let of = |mount: &'a VolumeMount| {
            Some(Self { analysis, pod, spec, container, mount, volume: spec.volume(&mount.volume)? })
        };
        container.mounts.iter().filter_map(of).collect()
    }

    pub fn claim(&self) -> Option<Arc<Claim>> {
        let name = self.spec.claim_of(self.volume)?;
        self.analysis.cx.cluster.claim(&self.pod.id.namespace, name).present()
    }

    fn stored(&self) -> Option<Arc<Volume>> {
        self.analysis.cx.cluster.volume(&self.claim()?.spec.volume_name).present()
    }

    pub fn is_writable_storage(&self) -> bool {
        self.volume.source.is_storage() && !self.mount.read_only && !self.volume.is_read_only
    }

    /// Whether the image is known to keep its data here.
    pub fn holds_data(&self) -> bool {
        let cx = self.analysis.cx;
        App::of(self.container, cx)
            .is_some_and(|app| app.data_folder(cx).and_then(|path| app.data_mount(path)) == Some(self.mount))
    }

    /// An inline volume is as new as the workload that mounts it.
    pub fn is_new(&self) -> bool {
        let created = match self.claim() {
            Some(claim) => claim.metadata.created().filter(|_| claim.source().is_none()),
            None => self.analysis.object(&self.pod.owner).and_then(|owner| owner.meta().created()),
        };
        self.volume.source.is_storage() && created.is_some_and(|created| self.pod.created - created < NEW_SECONDS)
    }

    /// `the PVC "data" at "/data"`.
    fn name(&self) -> String {
        let volume = match self.claim() {
            Some(claim) => format!("the PVC {}", quoted(&claim.metadata.name)),
            None => format!("the volume {}", quoted(&self.volume.name)),
        };
        format!("{volume} at {}", quoted(&self.mount.path))
    }

    fn obstacle(&self) -> Option<Obstacle> {
        Obstacle::of(self.spec, self.container, self.mount, self.analysis.cx)
    }

    fn has_lost_and_found(&self) -> bool {
        let is_ext = |volume: Arc<Volume>| match volume.fs_type() {
            Some((_, name)) => name.starts_with("ext"),
            None => mounts::of_volume(&volume, self.analysis.cx) == [Mount::Disk],
        };
        self.mount.is_whole_volume() && self.stored().is_some_and(is_ext)
    }

    /// `None` if the error cannot be this volume's fault.
    pub fn problem(&self, workload: &ObjectRef, error: &AppError) -> Option<Problem> {
        let (name, cx) = (self.name(), self.analysis.cx);
        let (rule, message, fix) = match error.failure {
            Failure::NotEmpty => {
                let is_top = error
                    .path
                    .as_ref()
                    .is_none_or(|path| folder::is_same(path, &self.mount.path) || path.ends_with(LOST_AND_FOUND));
                (is_top && (error.words == LOST_AND_FOUND || self.has_lost_and_found())).then_some(())?;
                let message =
                    format!("The app refuses {name}, as the top folder of an ext4 disk contains {LOST_AND_FOUND}.");
                (&lost_and_found::RULE, message, lost_and_found_fix(self.container, self.mount, cx))
            }
            Failure::Full => {
                let fix = match &self.volume.source {
                    VolumeSource::EmptyDir { is_in_memory: true, .. } => {
                        "Raise the emptyDir's sizeLimit and the pod's memory limit.".into()
                    }
                    VolumeSource::EmptyDir { .. } | VolumeSource::HostPath { .. } => Fix::in_cluster(format!(
                        "Free space on the node {}, or move the data to a PVC.",
                        quoted(&self.pod.node)
                    )),
                    _ => Fix::in_cluster("Free space on the storage, or grow it."),
                };
                (&volume_full::RULE, format!("There is no space left in {name}."), fix)
            }
            Failure::ReadOnly => {
                let (cause, fix) = self.why_read_only();
                (&volume_read_only::RULE, format!("The app writes to {name}, which is read-only. {cause}"), fix)
            }
            Failure::Denied | Failure::NotOwner | Failure::TooOpen => return self.denial(workload, error),
            Failure::Broken => {
                let fix = "Make sure that the storage and the driver's node plugin work. Then restart the pod, so that the \
                    volume is mounted again. If the error stays, take a snapshot before you repair the filesystem.";
                self.volume.source.is_storage().then_some(())?;
                (&volume_io_error::RULE, format!("The mount of {name} no longer works."), Fix::in_cluster(fix))
            }
        };
        Some(self.on(workload, None, rule, message, fix))
    }

    fn why_read_only(&self) -> (String, Fix) {
        let (cause, fix): (&str, Fix) = match self.volume.source.supplied_as() {
            Some(field) => {
                let fix = "Copy the files to an emptyDir in an init container, and mount that there. To make a script \
                    executable, set defaultMode: 0755 on the volume.";
                return (format!("A {field} volume is always read-only."), fix.into());
            }
            None if self.volume.is_read_only => (
                "The pod's volume has readOnly: true.",
                format!("Remove readOnly from the volume {}.", quoted(&self.volume.name)).into(),
            ),
            None if self.mount.read_only => ("The mount has readOnly: true.", "Remove readOnly from the mount.".into()),
            None => (
                "The pod does not ask for a read-only mount.",
                Fix::in_cluster(
                    "Look for readOnly or the mount option ro in its PV, and for a read-only export on the server. After \
                    an I/O error the kernel makes a disk read-only: fix the storage, and then restart the pod.",
                ),
            ),
        };
        (cause.into(), fix)
    }

    fn denial(&self, workload: &ObjectRef, error: &AppError) -> Option<Problem> {
        let (name, cx) = (self.name(), self.analysis.cx);
        let (obstacle, user) = (self.obstacle(), user_of(self.container, cx));
        let who = user.map_or("The container's user".into(), |user| format!("The user {user}"));
        let by_init = "add an init container that runs as root and uses chown to make the app's user the owner of the \
            folder";
        let (message, fix) = match &obstacle {
            _ if self.volume.source.supplied_as().is_some() => (
                format!("{who} is not allowed to read or run a file of {name}."),
                "Set a defaultMode on the volume that allows it, such as 0440 together with an fsGroup, or 0555 for a script.".into(),
            ),
            _ if !self.volume.source.is_storage() => return None,
            _ if error.failure == Failure::TooOpen => (
                format!("The app refuses the mode of its files on {name}. An fsGroup makes files writable for the group at each start."),
                "Set fsGroupChangePolicy: OnRootMismatch, and remove the group's permissions from that path with chmod \
                 in an init container.".into(),
            ),
            Some(Obstacle::NoFsGroup) | None if error.failure == Failure::NotOwner && user != Some(0) => (
                format!("{who} must own its folder on {name}. An fsGroup changes only the group."),
                Fix::new(format!("In the pod, {by_init}.")).or("Or, on a volume with no data yet, set an fsGroup and have the app create a subfolder for its data."),
            ),
            Some(obstacle) => (
                format!("{who} is not allowed to write to {name}. {}", obstacle.cause()),
                obstacle.fix(self.spec, self.container, cx),
            ),
            None if user == Some(0) => (
                format!("Even root is denied access to {name}. An NFS server does that with root_squash, and so can SELinux or dropped capabilities."),
                "Set runAsUser to the owner of the files, or allow root on the server.".into(),
            ),
            None => (
                format!("{who} is denied access to a file on {name}, whose owner or mode does not allow it."),
                format!("Set runAsUser to the owner of the files, or {by_init}.").into(),
            ),
        };
        Some(self.on(workload, obstacle.and_then(|it| it.culprit()), &volume_not_writable::RULE, message, fix))
    }

    /// A likely fault, from the pod and its new volume alone. No log confirms it.
    pub fn suspicion(&self, workload: &ObjectRef) -> Option<Problem> {
        let (name, cx, rule) = (self.name(), self.analysis.cx, &crash_on_new_volume::RULE);
        // `readOnly` on a mount is usually intended.
        if self.volume.is_read_only && !self.mount.read_only {
            return Some(self.probably_read_only(workload));
        }
        let user = user_of(self.container, cx).filter(|user| *user != 0)?;
        let may_be_fixed = self
            .spec
            .containers
            .iter()
            .any(|other| other.is_init && other.mounts.iter().any(|it| it.volume == self.volume.name));
        let obstacle = self.obstacle().filter(|_| !may_be_fixed)?;
        let message = format!("The user {user} is probably not allowed to write to {name}. {}", obstacle.cause());
        Some(self.on(workload, obstacle.culprit(), rule, message, obstacle.fix(self.spec, self.container, cx)))
    }

    /// The common reasons why an app stops on a blank disk. Used if there is no other suspect.
    pub fn guess(&self, workload: &ObjectRef) -> Option<Problem> {
        self.has_lost_and_found().then_some(())?;
        if !self.is_writable_storage() {
            return Some(self.probably_read_only(workload));
        }
        let message = format!(
            "The app crashes on a new disk, {}. It may need an empty folder, and a new ext4 disk contains \
             {LOST_AND_FOUND}.",
            self.name()
        );
        let fix = lost_and_found_fix(self.container, self.mount, self.analysis.cx);
        Some(self.on(workload, None, &crash_on_new_volume::RULE, message, fix))
    }

    fn probably_read_only(&self, workload: &ObjectRef) -> Problem {
        let (cause, fix) = self.why_read_only();
        let message = format!("The app probably writes to {}, which is read-only. {cause}", self.name());
        self.on(workload, None, &crash_on_new_volume::RULE, message, fix)
    }

    /// The subject of the problem is the culprit, or else the workload. The caller applies the policy.
    fn on(
        &self,
        workload: &ObjectRef,
        culprit: Option<ObjectRef>,
        rule: &'static Rule,
        message: String,
        fix: Fix,
    ) -> Problem {
        let stored = self.analysis.object(workload);
        let field = match (&culprit, &stored) {
            (Some(_), _) => Some(path!["spec", "csi", "fsType"]),
            (None, stored) => stored
                .as_ref()
                .and_then(|stored| super::reporting::field_of_mount(stored.as_a()?, self.container, self.mount)),
        };
        let mut problem = Problem::new(rule, Severity::Deny, culprit.as_ref().unwrap_or(workload), message)
            .at(field.unwrap_or_default());
        problem
            .finding
            .related
            .extend(self.claim().map(|claim| ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata)));
        problem.finding.fix.alternatives = fix.alternatives;
        problem.with_fix(match fix.target {
            Target::Object => advice::for_pod_template(workload, self.pod, &fix.summary, self.analysis),
            Target::Cluster => Fix::in_cluster(fix.summary),
        })
    }
}

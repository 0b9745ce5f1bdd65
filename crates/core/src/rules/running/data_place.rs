//! Where a server's data ends up, if it is not on a volume that outlasts the pod.

use super::App;
use crate::rules::prelude::*;

pub enum Unsaved<'a> {
    /// In the container's own files, or in the scratch folder of a `VOLUME`.
    InContainer,
    OnEmptyDir(&'a PodVolume),
}

impl<'a> Unsaved<'a> {
    /// `None` if the data is on storage, or may be.
    pub fn of(app: &App<'a>, workload: &'a Workload, cx: &Context<'_>) -> Option<Self> {
        let volume_of = |mount: &VolumeMount| workload.volume(&mount.volume);
        let mut lasting = app.container.mounts.iter().filter(|mount| may_last(workload, mount));
        let Some(area) = app.data_area(cx) else {
            let is_writable = |mount: &VolumeMount| volume_of(mount).is_none_or(|it| it.source.supplied_as().is_none());
            let has_nowhere = !app.container.mounts.iter().any(is_writable) && app.has_usual_settings();
            return has_nowhere.then_some(Self::InContainer);
        };
        // The important subfolder may have its own volume.
        if lasting.any(|mount| folder::holds(area, &mount.path)) {
            return None;
        }
        let is_vague = app.data_folder(cx).is_none();
        let inside = app.container.mounts.iter().find(|mount| is_vague && folder::holds(area, &mount.path));
        let Some(mount) = inside.or(app.data_mount(area)) else { return Some(Self::InContainer) };
        let volume = volume_of(mount).filter(|volume| matches!(volume.source, VolumeSource::EmptyDir { .. }))?;
        // An init container may fill it from a backup at each start.
        (!is_prepared(workload, volume)).then_some(Self::OnEmptyDir(volume))
    }
}

/// Whether an init container mounts the volume, and so could change anything on it.
pub fn is_prepared(workload: &Workload, volume: &PodVolume) -> bool {
    let mut mounts = workload.containers.iter().filter(|container| container.is_init).flat_map(|it| &it.mounts);
    mounts.any(|mount| mount.volume == volume.name)
}

/// The PVC behind a volume, if the PVC outlasts the pod. For a StatefulSet's template, this is the first pod's PVC.
pub fn lasting_claim<'w>(workload: &'w Workload, volume: &'w PodVolume) -> Option<&'w str> {
    workload.claim_of(volume).filter(|_| workload.template_of(volume).is_none_or(|it| !it.ephemeral))
}

/// Whether what is written to the mount may outlast the pod. A volume that is not listed may come from a patch.
pub fn may_last(workload: &Workload, mount: &VolumeMount) -> bool {
    workload.volume(&mount.volume).is_none_or(|volume| volume.source.is_storage())
}

/// A PVC that may have been meant for the data: one that the container can write to, or one that nothing mounts.
pub fn missed_claim<'w>(
    container: &'w Container,
    workload: &'w Workload,
) -> Option<(&'w PodVolume, Option<&'w VolumeMount>)> {
    let is_writable_claim = |volume: &&PodVolume| lasting_claim(workload, volume).is_some() && !volume.is_read_only;
    let mut writable = container.mounts.iter().filter(|mount| !mount.read_only);
    let mounted =
        writable.find_map(|mount| Some((workload.volume(&mount.volume).filter(is_writable_claim)?, Some(mount))));
    mounted.or_else(|| Some((workload.volumes.iter().filter(is_writable_claim).find(|it| !it.is_used)?, None)))
}

/// The fix, with its steps in an order that loses no data.
pub fn move_to_volume(app: &App<'_>, cx: &Context<'_>) -> Fix {
    let data_folder = app.data_folder(cx);
    let image_volume =
        app.known.volumes.iter().copied().find(|it| data_folder.is_some_and(|data| folder::holds(it, data)));
    let place = match image_volume.or(data_folder) {
        Some(place) if app.known.refuses_lost_and_found && data_folder.is_some_and(|it| folder::is_same(it, place)) => {
            format!("{} with a subPath", text::quoted(place))
        }
        Some(place) => text::quoted(place),
        None => "the data folder of the image's version".into(),
    };
    Fix::new(format!(
        "If the pod is running, back up its data first, as any change to the pod discards it. Then mount a PVC at \
         {place}, and restore the backup."
    ))
}

//! A PVC whose driver formats a new disk, so that the disk contains only what `mkfs` creates.

use super::data_place::is_prepared;
use crate::rules::placement::{Backing, Disk, Users};
use crate::rules::prelude::*;

const ROOT_OWNED_FILESYSTEMS: [&str; 5] = ["ext2", "ext3", "ext4", "xfs", "btrfs"];

pub struct NewDisk<'a> {
    pub disk: Disk<'a>,
    pub filesystem: &'static str,
}

impl<'a> NewDisk<'a> {
    /// `None` if we do not know that the disk is new, or if something else may change it before the app starts.
    pub fn of(workload: &Workload, volume: &'a PodVolume, cx: &Context<'a>) -> Option<Self> {
        if !matches!(volume.source, VolumeSource::Claim(_)) || is_prepared(workload, volume) || cx.budget.is_spent() {
            return None;
        }
        let disk = Disk::of_first_pod(workload, volume, cx)?;
        let claim =
            disk.claim.as_ref().filter(|claim| claim.source().is_none() && claim.volume_mode() == "Filesystem")?;
        if !claim.spec.access_modes.iter().all(|mode| mode.starts_with("ReadWriteOnce")) {
            return None;
        }
        let written = match &disk.backing {
            Backing::Provisioned(class) if !claim.is_bound() && !has_mkfs_options(class) => {
                reserved::fstypes(class).next().map(|(_, name)| name)
            }
            // A bound PV may be in use. Only `doctor` sees whether the app runs on it.
            Backing::Volume(made) if cx.is_applied() && !made.is_hand_written() => made.fs_type().map(|(_, name)| name),
            _ => return None,
        };
        let default = disk.catalogued?.default_filesystem.as_deref()?;
        let name = written.filter(|name| !name.is_empty()).unwrap_or(default);
        let filesystem = ROOT_OWNED_FILESYSTEMS.into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
        let users = disk.is_shared().then(|| Users::of(&workload.metadata.namespace, &claim.metadata.name, cx));
        let has_other_user = users.is_some_and(|users| users.other_than(workload).next().is_some());
        (!has_other_user).then_some(Self { disk, filesystem })
    }

    pub fn has_lost_and_found(&self) -> bool {
        self.filesystem.starts_with("ext")
    }
}

fn has_mkfs_options(class: &Class) -> bool {
    class.parameters.keys().any(|key| key.to_ascii_lowercase().contains("mkfs"))
}

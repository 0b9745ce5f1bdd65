//! What the kernel may be asked to mount for a volume.

use crate::catalogue::Mount;
use crate::rules::prelude::*;

/// Empty if it is not known.
pub fn of_volume<'a>(volume: &Volume, cx: &Context<'a>) -> &'a [Mount] {
    match volume.plugin() {
        _ if volume.volume_mode() == "Block" => &[],
        Some("nfs") => &[Mount::Nfs],
        Some("azureFile") => &[Mount::Cifs],
        Some("awsElasticBlockStore" | "azureDisk" | "cinder" | "fc" | "gcePersistentDisk" | "iscsi" | "rbd") => {
            &[Mount::Disk]
        }
        _ => volume.csi_driver().and_then(|name| cx.catalogue.find(name)).map_or(&[], Driver::mounts),
    }
}

pub fn of_class<'a>(resolved: &ResolvedClass<'a>) -> &'a [Mount] {
    resolved.driver.map_or(&[], Driver::mounts)
}

//! Where each disk is attached.

use std::collections::HashMap;

use crate::doctor::facts::{Attachment, Facts};
use crate::model::{Kind, ObjectRef, Volume};

/// Two PersistentVolumes with one driver and handle are one disk.
pub struct Attachments<'a>(HashMap<String, Vec<&'a Attachment>>);

fn disk(volume: &Volume) -> String {
    let csi = volume.spec.csi.as_ref();
    csi.map_or_else(|| volume.metadata.name.clone(), |csi| format!("{}^{}", csi.driver, csi.volume_handle))
}

impl<'a> Attachments<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        let mut by_disk = HashMap::<_, Vec<_>>::new();
        for attachment in &facts.attachments {
            let id = ObjectRef::new(Kind::PersistentVolume, "", &attachment.spec.source.persistent_volume_name);
            if let Some(disk) = facts.cluster.store.get(&id).and_then(|volume| volume.as_a().map(disk)) {
                by_disk.entry(disk).or_insert_with(|| Vec::with_capacity(1)).push(attachment);
            }
        }
        Self(by_disk)
    }

    pub fn of_volume(&self, volume: &Volume) -> &[&'a Attachment] {
        self.0.get(&disk(volume)).map_or(&[], Vec::as_slice)
    }
}

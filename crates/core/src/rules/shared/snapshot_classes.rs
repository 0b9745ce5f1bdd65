//! Which VolumeSnapshotClass a snapshot has, and which it could have.

use crate::rules::prelude::*;
use crate::rules::shared::source_claim::snapshot_driver;
use crate::view::Answer;

pub fn of_driver(driver: &str, cx: &Context<'_>) -> Answer {
    cx.cluster.filtered(Kind::VolumeSnapshotClass, Filter::WithDriver, "", driver)
}

/// The class with which the snapshot is taken: the one that it names, or its driver's default.
pub fn class_of(snapshot: &VolumeSnapshot, cx: &Context<'_>) -> Option<Arc<SnapshotClass>> {
    snapshot.source_claim()?;
    match &snapshot.spec.volume_snapshot_class_name {
        Some(name) => cx.cluster.get(Kind::VolumeSnapshotClass, "", name).present(),
        None => of_driver(&snapshot_driver(snapshot, cx)?, cx).find(SnapshotClass::is_default).present(),
    }
}

/// The fix for a snapshot without a class that would work.
pub fn choice(snapshot: &VolumeSnapshot, cx: &Context<'_>) -> String {
    let cx = cx.for_advice();
    let Some(driver) = snapshot_driver(snapshot, &cx) else {
        return "Create the class, or name one that exists.".into();
    };
    match (text::listed(of_driver(&driver, &cx).names()), text::quoted(&driver)) {
        (none, driver) if none.is_empty() => {
            format!("Create a VolumeSnapshotClass with the driver {driver}, and name it in volumeSnapshotClassName.")
        }
        (names, driver) => format!("Set volumeSnapshotClassName to a class of {driver}: {names}."),
    }
}

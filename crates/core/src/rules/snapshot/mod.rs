//! Rules for VolumeSnapshots. They only warn, so that storage-gate never blocks a backup.

pub mod backup_claim_not_found;
pub mod no_default_snapshot_class;
pub mod snapshot_class_not_found;
pub mod snapshot_class_of_other_driver;
pub mod snapshot_content_unavailable;
pub mod snapshot_source_unavailable;

family! {
    "VolumeSnapshots":
    snapshot_source_unavailable, snapshot_content_unavailable, snapshot_class_not_found, snapshot_class_of_other_driver,
    no_default_snapshot_class, backup_claim_not_found,
}

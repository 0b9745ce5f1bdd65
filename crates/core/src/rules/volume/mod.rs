//! Rules for PersistentVolumes that no provisioner created. Some apply to the same settings on a class.

pub mod driver_refuses_volume;
pub mod invalid_mount_option;
pub mod unresolvable_server;
pub mod volume_driver_not_installed;
pub mod volume_node_not_found;

family! {
    "Hand-written PVs":
    volume_driver_not_installed, driver_refuses_volume, volume_node_not_found, unresolvable_server,
    invalid_mount_option,
}

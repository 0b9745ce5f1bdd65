//! Rules for StorageClasses.

pub mod driver_requirement;
pub mod ignored_default_marker;
pub mod invalid_parameter;
pub mod misplaced_field;
pub mod misread_parameter;
pub mod missing_secret;
pub mod parameter_namespace_not_found;
pub mod provisioner_not_installed;
pub mod removed_provisioner;
pub mod reserved_parameter;
pub mod second_default_class;
pub mod unknown_filesystem;
pub mod unknown_parameter;
pub mod unknown_provisioner;
pub mod unknown_topology_key;
pub mod unknown_zone;

family! {
    "StorageClasses":
    misplaced_field, unknown_parameter, invalid_parameter, misread_parameter, driver_requirement, unknown_filesystem,
    reserved_parameter, ignored_default_marker, second_default_class, removed_provisioner, unknown_provisioner,
    provisioner_not_installed, missing_secret, parameter_namespace_not_found, unknown_topology_key, unknown_zone,
}

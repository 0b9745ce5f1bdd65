//! Rules for PersistentVolumeClaims. They also run on claim templates.

pub mod attributes_class_not_found;
pub mod attributes_class_of_other_driver;
pub mod claim_starts_empty;
pub mod class_not_found;
pub mod classless_volume_race;
pub mod data_source_unavailable;
pub mod driver_not_registered;
pub mod driver_refuses_claim;
pub mod dropped_data_source;
pub mod expected_class;
pub mod impossible_restore;
pub mod misspelt_data_source;
pub mod no_default_class;
pub mod no_matching_volume;
pub mod removed_volume_plugin;
pub mod size_without_unit;
pub mod statefulset_no_default_class;
pub mod unresolved_secret_template;
pub mod volume_cannot_bind;

family! {
    "PersistentVolumeClaims (PVCs) and claim templates":
    no_default_class, statefulset_no_default_class, classless_volume_race, expected_class, class_not_found,
    driver_refuses_claim, attributes_class_not_found, attributes_class_of_other_driver, dropped_data_source,
    misspelt_data_source, impossible_restore, data_source_unavailable, unresolved_secret_template,
    driver_not_registered, volume_cannot_bind, no_matching_volume, claim_starts_empty, removed_volume_plugin,
    size_without_unit,
}

//! Rules for PersistentVolumeClaims. They also run on claim templates.

family! {
    "PersistentVolumeClaims (PVCs) and claim templates":
    no_default_class,
    statefulset_no_default_class,
    classless_volume_race,
    expected_class,
    class_not_found,
    driver_refuses_claim,
    attributes_class_not_found,
    attributes_class_of_other_driver,
    dropped_data_source,
    misspelt_data_source,
    impossible_restore,
    data_source_unavailable,
    unresolved_secret_template,
    driver_not_registered,
    volume_cannot_bind,
    no_matching_volume,
    claim_starts_empty,
    removed_volume_plugin,
    size_without_unit,
}

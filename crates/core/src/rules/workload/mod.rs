//! Rules for anything with a pod template.

pub mod claim_bound_too_late;
pub mod claim_not_found;
pub mod claim_unusable;
pub mod exceeds_quota;
pub mod inline_volume_unsupported;
pub mod missing_pod_annotation;
pub mod mounted_object_not_found;
pub mod no_node_for_volumes;
pub mod node_cannot_mount;
pub mod node_name_skips_binding;
pub mod outside_limit_range;
pub mod rollout_deadlock;
pub mod stale_statefulset_claim;
pub mod template_class_differs;
pub mod too_few_nodes_for_volumes;
pub mod too_few_volumes;
pub mod volume_listed_twice;
pub mod volume_mode_mismatch;
pub mod volume_not_shareable;
pub mod zonal_volume_bound_early;

family! {
    "Workloads":
    volume_mode_mismatch, claim_not_found, mounted_object_not_found, claim_unusable, stale_statefulset_claim,
    template_class_differs,
    volume_listed_twice, inline_volume_unsupported, missing_pod_annotation, volume_not_shareable, rollout_deadlock,
    no_node_for_volumes, too_few_nodes_for_volumes, node_cannot_mount, zonal_volume_bound_early,
    node_name_skips_binding, too_few_volumes, exceeds_quota, outside_limit_range, claim_bound_too_late,
}

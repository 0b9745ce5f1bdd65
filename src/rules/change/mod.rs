//! Rules for changes to stored objects, and for the HelmReleases that would make them.

mod difference;

pub use difference::repeats_last_apply;

family! {
    "Changes to stored objects":
    claim_change_refused,
    expansion_not_allowed,
    resize_stalls,
    statefulset_change_refused,
    class_change_refused,
    volume_change_refused,
    applied_while_deleting,
    not_owned_by_helm,
    values_change_refused,
    values_drop_claim,
    force_replaces_claim,
}

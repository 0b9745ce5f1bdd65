//! Rules for changes to stored objects, and for the HelmReleases that would make them.

pub mod applied_while_deleting;
pub mod claim_change_refused;
pub mod class_change_refused;
mod difference;
pub mod expansion_not_allowed;
pub mod force_replaces_claim;
pub mod not_owned_by_helm;
pub mod release_reinstalled;
pub mod resize_stalls;
pub mod statefulset_change_refused;
pub mod values_change_refused;
pub mod values_drop_claim;
pub mod volume_change_refused;

pub use difference::repeats_last_apply;

family! {
    "Changes to stored objects":
    claim_change_refused, expansion_not_allowed, resize_stalls, statefulset_change_refused, class_change_refused,
    volume_change_refused, applied_while_deleting, not_owned_by_helm, values_change_refused, values_drop_claim,
    release_reinstalled,
    force_replaces_claim,
}

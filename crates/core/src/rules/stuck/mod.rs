//! Rules that need a live cluster's status and Events. Their logic is in `doctor`, which has those.

pub mod blocked_by_other_namespace;
pub mod change_refused;
pub mod claim_lost;
pub mod claim_pending;
pub mod decryption_failed;
pub mod deletion_blocked;
pub mod flux_failed;
pub mod flux_not_running;
pub mod flux_progressing;
pub mod flux_suspended;
pub mod gate_cannot_read;
pub mod gate_unreachable;
pub mod helm_release_failed;
pub mod helm_release_interrupted;
pub mod k3s_chart_failed;
pub mod missing_path;
pub mod modification_stalled;
pub mod not_healthy;
pub mod object_refused;
pub mod pod_not_created;
pub mod pod_unschedulable;
pub mod provisioning_failed;
pub mod prune_failed;
pub mod refused_by_gate;
pub mod resize_not_finished;
pub mod snapshot_not_ready;
pub mod source_not_ready;
pub mod stranded_claim;
pub mod values_error;
pub mod volume_not_attached;
pub mod volume_not_detached;
pub mod volume_not_mounted;
pub mod volume_not_retained;

family! {
    "Live clusters (`doctor` only)" checked elsewhere:
    stranded_claim,
    provisioning_failed,
    claim_pending,
    claim_lost,
    pod_not_created,
    pod_unschedulable,
    volume_not_attached,
    volume_not_detached,
    volume_not_mounted,
    resize_not_finished,
    modification_stalled,
    snapshot_not_ready,
    deletion_blocked,
    volume_not_retained,
    change_refused,
    helm_release_failed,
    helm_release_interrupted,
    missing_path,
    values_error,
    source_not_ready,
    decryption_failed,
    object_refused,
    prune_failed,
    not_healthy,
    flux_failed,
    flux_suspended,
    flux_progressing,
    flux_not_running,
    k3s_chart_failed,
    blocked_by_other_namespace,
    refused_by_gate,
    gate_unreachable,
    gate_cannot_read,
}

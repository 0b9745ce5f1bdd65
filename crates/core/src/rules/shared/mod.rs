//! Logic that several rules need.

pub mod cautions;
pub mod chart_claims;
pub mod chart_source;
pub mod class_advice;
pub mod expansion;
pub mod helm_values;
pub mod k3s_policy;
pub mod mounts;
pub mod ownership;
pub mod provisioner_names;
pub mod release_disks;
pub mod release_settings;
pub mod released;
pub mod secret_template;
pub mod snapshot_classes;
pub mod source_claim;
pub mod storage_values;
pub mod template_advice;

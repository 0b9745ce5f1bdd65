//! Anything with a pod template, reduced to its volumes, how many pods it runs, and where they may run.

mod decode;
mod parts;

pub(super) use decode::decode;
pub use parts::{ClaimTemplate, ClaimUse, PodVolume, Retention, Rollout, UsedClaim, VolumeSource, Workload};

//! Anything with a pod template, reduced to its volumes and containers, how many pods it runs, and where they may run.

mod container;
mod decode;
mod decode_container;
mod parts;

pub use container::{Container, Variable, VariableValue, VolumeMount, folder};
pub(super) use decode::decode;
pub use parts::{ClaimTemplate, ClaimUse, PodVolume, Retention, Rollout, UsedClaim, VolumeSource, Workload};

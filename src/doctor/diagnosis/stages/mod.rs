//! The stages. Each reads the analysis and the results that it is given, and returns what it has found.

pub mod argo;
mod changes;
pub mod claims;
mod class_faults;
pub mod deletions;
pub mod drain;
pub mod flux;
pub mod fullness;
pub mod gate;
pub mod helm;
pub mod k3s;
pub mod other_clusters;
mod prelude;
pub mod refusals;
mod released;
pub mod resizes;
pub mod retention;
pub mod snapshots;
pub mod workloads;

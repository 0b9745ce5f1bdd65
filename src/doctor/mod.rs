//! `storage-gate doctor`: what is stuck in a live cluster, and why.
//!
//! ```text
//! gather (I/O) ─> facts ─> diagnosis (pure) ─> problems, each with what it blocks ─> output
//! ```

mod diagnosis;
mod editor;
mod facts;
mod fix;
mod gather;
#[cfg(test)]
mod gitops_tests;
#[cfg(test)]
mod node_tests;
pub mod output;
mod problem;
mod quote;
#[cfg(test)]
mod recordings;
mod repair;
#[cfg(test)]
mod variations;

pub use diagnosis::{diagnose, diagnose_upgrade};
pub use facts::{Applications, Facts, NotChecked, Pod, Pods};
pub use fix::fix;
pub use gather::{Rights, gather, read_pods};
pub use problem::{Blocked, Problem};

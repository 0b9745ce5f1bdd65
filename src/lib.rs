//! storage-gate keeps PersistentVolumeClaims from hanging in `Pending` unnoticed. docs/architecture.md has the map.

mod action;
mod audit;
pub mod check;
pub mod cli;
pub mod clock;
pub mod cluster;
pub mod daemon;
mod doctor;
mod grow;
pub mod output;
mod plan;
mod prelude;
mod restore;
pub mod serve;
mod volumes;

pub use storage_gate_core::{catalogue, engine, model, path, rules, view, yaml};

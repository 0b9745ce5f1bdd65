//! storage-gate keeps PersistentVolumeClaims from hanging in `Pending` unnoticed. docs/architecture.md has the map.

mod action;
mod audit;
pub mod catalogue;
pub mod check;
pub mod cli;
pub mod cluster;
pub mod daemon;
mod doctor;
pub mod engine;
mod grow;
pub mod model;
pub mod output;
mod restore;
pub mod rules;
pub mod serve;
pub mod view;
mod volumes;
mod yaml;

//! storage-gate keeps volume claims from hanging in `Pending` unnoticed. docs/architecture.md has the map.

pub mod admission;
pub mod catalogue;
pub mod chart;
pub mod check;
pub mod cli;
pub mod cluster;
pub mod config;
pub mod doctor;
pub mod finding;
pub mod manifest;
pub mod model;
pub mod path;
pub mod policy;
pub mod report;
pub mod rules;
pub mod server;
pub mod text;
pub mod view;

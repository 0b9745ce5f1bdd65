//! The pure core of storage-gate: objects and a view of the cluster go in, and findings come out.
//! It opens no file and no socket. docs/architecture.md has the map.

pub mod catalogue;
pub mod engine;
pub mod model;
pub mod rules;
pub mod view;
pub mod yaml;

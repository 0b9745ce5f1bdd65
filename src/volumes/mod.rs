//! `storage-gate volumes`: every PVC and PV, who uses it, and what a deletion would do.

mod gather;
mod inventory;
mod output;

pub use gather::gather;
pub use inventory::{Inventory, Row};
pub use output::{write_json, write_table};

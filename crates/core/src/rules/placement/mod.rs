//! The placement model. It compares the nodes that a workload's pods may run on with the nodes that can use their
//! volumes.

mod backing;
mod constraints;
mod disk;
mod matching;
mod node_census;
mod pods;
mod reach;
mod replicas;
mod spreading;
mod users;

pub use backing::Backing;
pub use constraints::contradiction;
pub use disk::{Disk, Sharing, Unusable};
pub use matching::largest_matching;
pub use pods::{PodGroup, Pods};
pub use reach::{nodes_of_volume, zone_of_node, zone_of_volume};
pub use spreading::{Separation, cannot_share, has_place_for_all, sites};
pub use users::{Users, creating_set};

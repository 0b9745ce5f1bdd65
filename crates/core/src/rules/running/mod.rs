//! Rules for what an app does with its volumes once they are mounted.

mod app;
mod data_place;
mod examples;
mod new_disk;
mod obstacle;
mod script;
mod subfolder;

pub mod backup_volume_not_found;
pub mod data_not_on_volume;
pub mod database_without_volume;
pub mod host_path_typo;
pub mod host_volume_unpinned;
pub mod image_needs_other_user;
pub mod lost_and_found;
pub mod old_claim_new_password;
pub mod read_only_mount_written;
pub mod retention_without_size;
pub mod subpath_variable_unset;
pub mod update_drops_mount;
pub mod volume_not_writable;

pub use app::App;
pub use obstacle::{Obstacle, WhyIgnored, user_of};
pub use subfolder::lost_and_found_fix;

family! {
    "After the mount":
    data_not_on_volume, database_without_volume, update_drops_mount, host_volume_unpinned, backup_volume_not_found,
    volume_not_writable, lost_and_found, read_only_mount_written, image_needs_other_user, old_claim_new_password,
    retention_without_size, subpath_variable_unset, host_path_typo,
}

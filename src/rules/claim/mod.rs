//! Rules for claims. They also run on claim templates.

mod binding;
mod case;
mod class_choice;
mod data_source;
mod driver;
mod pinned;
mod size;

pub use binding::ready_made_volume;
pub use case::ClaimCase;
pub use class_choice::{EXPECTED_CLASS, NO_DEFAULT_CLASS, report_expected_class};
pub(super) use class_choice::{default_remedy, missing_class_remedy};
pub use data_source::DROPPED_DATA_SOURCE;

use super::Rule;

pub const RULES: &[&Rule] = &[
    &NO_DEFAULT_CLASS,
    &class_choice::STATEFULSET_NO_DEFAULT_CLASS,
    &class_choice::CLASSLESS_VOLUME_RACE,
    &EXPECTED_CLASS,
    &class_choice::CLASS_NOT_FOUND,
    &driver::DRIVER_REFUSES_CLAIM,
    &DROPPED_DATA_SOURCE,
    &data_source::IMPOSSIBLE_RESTORE,
    &pinned::VOLUME_CANNOT_BIND,
    &pinned::NO_MATCHING_VOLUME,
    &pinned::REMOVED_VOLUME_PLUGIN,
    &size::SIZE_WITHOUT_UNIT,
];

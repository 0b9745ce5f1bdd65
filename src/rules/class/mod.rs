//! Rules for StorageClasses.

mod default_marker;
mod misplaced_field;
mod parameters;
mod provisioner;
mod reserved_keys;
mod surroundings;

use super::Rule;

pub const RULES: &[&Rule] = &[
    &misplaced_field::MISPLACED_FIELD,
    &parameters::UNKNOWN_PARAMETER,
    &parameters::INVALID_PARAMETER,
    &parameters::MISREAD_PARAMETER,
    &parameters::DRIVER_REQUIREMENT,
    &reserved_keys::RESERVED_PARAMETER,
    &default_marker::IGNORED_DEFAULT_MARKER,
    &default_marker::SECOND_DEFAULT_CLASS,
    &provisioner::REMOVED_PROVISIONER,
    &provisioner::UNKNOWN_PROVISIONER,
    &provisioner::PROVISIONER_NOT_INSTALLED,
    &surroundings::MISSING_SECRET,
    &surroundings::UNKNOWN_TOPOLOGY_KEY,
];

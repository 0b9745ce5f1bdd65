//! Rules for Flux's HelmReleases.

mod dependencies;
mod identity;
mod injection;
mod references;
mod settings;
mod storage_values;
mod values;

pub use injection::{CLASS_NOT_INJECTED, INJECT_ANNOTATION, injection_paths};

use super::Rule;

pub const RULES: &[&Rule] = &[
    &dependencies::IMPOSSIBLE_DEPENDENCY,
    &dependencies::DEPENDENCY_CYCLE,
    &dependencies::MISSING_DEPENDENCY,
    &identity::INVALID_RELEASE_NAME,
    &identity::DUPLICATE_RELEASE,
    &references::MISSING_SOURCE,
    &references::MISSING_NAMESPACE,
    &references::MISSING_VALUES_SOURCE,
    &values::VALUES_NOT_A_MAP,
    &values::TARGET_PATH_OVERLAP,
    &values::MISSING_CRD,
    &values::VALUE_NOT_TEXT,
    &storage_values::VALUES_CLASS_NOT_FOUND,
    &storage_values::VALUES_NO_DEFAULT_CLASS,
    &storage_values::CLAIM_CANNOT_RESIZE,
    &CLASS_NOT_INJECTED,
];

//! Rules for storage-gate's own annotations and labels, on any object.

pub mod invalid_ignore_until;
pub mod invalid_mode_label;
pub mod unknown_ignored_rule;

family! {
    "Annotations":
    unknown_ignored_rule, invalid_ignore_until, invalid_mode_label,
}

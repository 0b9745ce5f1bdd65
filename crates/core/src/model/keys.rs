//! The labels and annotations of storage-gate.

pub const DOMAIN: &str = "storage-gate.dev";

/// On an object or its namespace: the rules to skip.
pub const IGNORE_ANNOTATION: &str = "storage-gate.dev/ignore";
/// Next to the ignore annotation: when the exemption ends.
pub const IGNORE_UNTIL_ANNOTATION: &str = "storage-gate.dev/ignore-until";
/// Next to the ignore annotation: the reason for the exemption.
pub const IGNORE_REASON_ANNOTATION: &str = "storage-gate.dev/ignore-reason";
/// On a namespace: `warn` or `enforce`, in place of the configured mode.
pub const MODE_LABEL: &str = "storage-gate.dev/mode";
/// On a HelmRelease: the values to fill with the default class.
pub const INJECT_ANNOTATION: &str = "storage-gate.dev/inject-class";
/// On a namespace: the StorageClass for its PVCs that name no class.
pub const NAMESPACE_DEFAULT_LABEL: &str = "storage-gate.dev/default-class";
/// On a PV: the reclaim policy that `grow` still has to put back.
pub const RETAINED_ANNOTATION: &str = "storage-gate.dev/retained";
/// On a PV that storage-gate keeps. The annotation has the [`super::KeepMark`], and the label lets selectors find the
/// PV.
pub const KEPT: &str = "storage-gate.dev/kept";
/// As a namespace's label or a class's annotation: a shorter period than `--keep-deleted`. As an annotation on the
/// webhook configuration: that flag, for `volumes` to read.
pub const KEEP_DELETED: &str = "storage-gate.dev/keep-deleted";
/// On the webhook configuration: `--keep-deleted-max-size`.
pub const KEEP_DELETED_MAX_SIZE: &str = "storage-gate.dev/keep-deleted-max-size";
/// On a PVC that blocks a restore: its own UID. A printed command can then delete this PVC, and not a later PVC of the
/// same name.
pub const REPLACED_LABEL: &str = "storage-gate.dev/replaced";
/// On a PV that storage-gate does not keep: what `restore --create` needs to create its PVC again.
pub const CLAIM_ANNOTATION: &str = "storage-gate.dev/claim";

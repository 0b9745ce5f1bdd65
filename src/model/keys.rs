//! The labels and annotations of storage-gate.

pub const DOMAIN: &str = "storage-gate.dev";

/// On an object or its namespace: the rules to skip.
pub const IGNORE_ANNOTATION: &str = "storage-gate.dev/ignore";
/// Beside it: when that ends.
pub const IGNORE_UNTIL_ANNOTATION: &str = "storage-gate.dev/ignore-until";
/// Beside it: why.
pub const IGNORE_REASON_ANNOTATION: &str = "storage-gate.dev/ignore-reason";
/// On a namespace: `warn` or `enforce`, in place of the configured mode.
pub const MODE_LABEL: &str = "storage-gate.dev/mode";
/// On a HelmRelease: the values to fill with the default class.
pub const INJECT_ANNOTATION: &str = "storage-gate.dev/inject-class";
/// On a namespace: the class for its class-less claims.
pub const NAMESPACE_DEFAULT_LABEL: &str = "storage-gate.dev/default-class";
/// On a volume: the reclaim policy that `grow` has yet to put back.
pub const RETAINED_ANNOTATION: &str = "storage-gate.dev/retained";

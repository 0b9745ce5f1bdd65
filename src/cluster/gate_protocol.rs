//! What the server leaves in a cluster for `doctor` to read: its Events, and its answer to a probe.

use crate::model::Kind;

/// The `reportingController` of the server's Events and of the audit's. `doctor` takes the reasons below for evidence,
/// and no others.
pub const REPORTER: &str = "storage-gate";
pub const DENIED: &str = "Denied";
pub const HELD: &str = "Held";
pub const CHANGE_REFUSED: &str = "ChangeRefused";
/// On an Event: the Helm release of its object, which may never have been stored.
pub const HELM_RELEASE_ANNOTATION: &str = "storage-gate.dev/helm-release";
/// On an Event: the ids of its findings' rules, separated by commas.
pub const RULES_ANNOTATION: &str = "storage-gate.dev/rules";
/// An object with `generateName` has another name at each attempt, so it is called by its prefix and this.
pub const GENERATED_SUFFIX: char = '*';

/// Entries of the validating webhook configuration. The second is there only with `keepDeleted`.
pub const CLAIMS_ENTRY: &str = "claims.storage-gate.dev";
pub const DELETIONS_ENTRY: &str = "deletions.storage-gate.dev";

/// On the object of a dry run, this asks for [`proof`] instead of a result.
pub const PROBE_ANNOTATION: &str = "storage-gate.dev/probe";
const UNREADABLE: &str = "storage-gate cannot read: ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Webhook {
    Mutate,
    Validate,
}

impl Webhook {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mutate => "mutate",
            Self::Validate => "validate",
        }
    }
}

/// The warning by which a probe knows that it reached this webhook.
pub fn proof(webhook: Webhook) -> String {
    format!("The dry run reached storage-gate at /{}.", webhook.name())
}

/// The warning that tells a probe of a kind that the server cannot watch or read.
pub fn unreadable(kind: Kind) -> String {
    format!("{UNREADABLE}{}.", kind.plural())
}

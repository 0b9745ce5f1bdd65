//! A change to the cluster that `doctor --fix` can make. It describes the intent. The steps are worked out from the
//! live objects when the repair runs.

use super::Edit;
use crate::model::ObjectRef;

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// The object that is changed, created or deleted.
    pub subject: ObjectRef,
    pub change: Change,
    /// The user must choose or do something first, so the repair runs only when the user names its subject.
    pub is_on_request: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Patch(Vec<Edit>),
    /// Deletes a class or a Pending PVC, and creates it again with these edits.
    Replace {
        edits: Vec<Edit>,
        /// Whether the user has to make a change that the edits do not.
        opens_editor: bool,
    },
    /// Deletes a class or a Pending PVC, which Flux or Argo CD then creates again.
    Remove,
    /// Creates a class as a copy of the one with this name.
    CopyClass(String),
    CreateNamespace,
    /// Deletes a StatefulSet's pod while it is Pending and of this revision.
    DeletePod(String),
}

impl Repair {
    pub fn new(subject: &ObjectRef, change: Change) -> Self {
        let is_on_request = matches!(change, Change::Remove | Change::Replace { opens_editor: true, .. });
        Self { subject: subject.clone(), change, is_on_request }
    }
}

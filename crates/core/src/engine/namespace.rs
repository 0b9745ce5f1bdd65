//! The namespace whose labels and annotations apply to an object.

use std::sync::Arc;

use crate::model::{Meta, Named};
use crate::view::{Lookup, Query};

/// `None` for a cluster-scoped object, and where the namespace is not known. The question is added to `basis`, so
/// that the server confirms the answer before it denies.
pub fn of(object: &Meta, cluster: &Lookup<'_>, basis: &mut Vec<Query<'static>>) -> Option<Arc<Named>> {
    if object.namespace.is_empty() {
        return None;
    }
    let (namespace, asked) = cluster.trace(|| cluster.namespace(&object.namespace).present());
    basis.extend(asked);
    namespace
}

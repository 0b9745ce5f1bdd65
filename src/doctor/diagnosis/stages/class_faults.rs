//! Makes a finding on a StorageClass the root cause of the objects that wait for the class.

use super::prelude::*;

/// Returns whether the class has a wanted finding. The finding becomes a root, unless the class is already stuck.
pub fn make_root(class: &ObjectRef, wanted: impl Fn(&Finding) -> bool, out: &mut Builder<'_>) -> bool {
    let analysis = out.analysis;
    let Some(finding) = analysis.findings.reported_on(class).find(|finding| wanted(finding)) else {
        return false;
    };
    if !out.is_stuck(class) {
        out.explain(class, |other| other == finding);
        out.add_root(advice::root_cause(class, finding, analysis));
    }
    true
}

/// Like `make_root`, for the class of a PVC. Returns that class.
pub fn make_root_for(claim: &ObjectRef, wanted: impl Fn(&Finding) -> bool, out: &mut Builder<'_>) -> Option<ObjectRef> {
    let analysis = out.analysis;
    let class = ObjectRef::class(analysis.claim(claim)?.class_name()?);
    make_root(&class, wanted, out).then_some(class)
}

/// Whether the error and the finding name the same missing Secret.
pub fn is_named_in(error: &str, finding: &Finding) -> bool {
    let is_missed = |id: &ObjectRef| error.contains(&format!("secrets {} not found", text::quoted(&id.name)));
    finding.related.iter().any(|id| id.kind == Kind::Secret && is_missed(id))
}

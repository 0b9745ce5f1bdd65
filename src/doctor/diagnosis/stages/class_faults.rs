//! A finding on a StorageClass as the root of what waits for it.

use super::prelude::*;

/// Tells whether the class has such a finding. It becomes the root, unless the class has one.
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

/// The same for the class of a PVC, which it returns.
pub fn make_root_for(claim: &ObjectRef, wanted: impl Fn(&Finding) -> bool, out: &mut Builder<'_>) -> Option<ObjectRef> {
    let analysis = out.analysis;
    let class = ObjectRef::class(analysis.claim(claim)?.class_name()?);
    make_root(&class, wanted, out).then_some(class)
}

/// Whether the error misses the very Secret that the finding does.
pub fn is_named_in(error: &str, finding: &Finding) -> bool {
    let is_missed = |id: &ObjectRef| error.contains(&format!("secrets {} not found", text::quoted(&id.name)));
    finding.related.iter().any(|id| id.kind == Kind::Secret && is_missed(id))
}

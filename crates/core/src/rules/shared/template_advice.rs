//! What to do about a change to a stored StatefulSet's claim templates. No advice deletes the StatefulSet.

use std::collections::BTreeMap;

use serde_json::json;

use super::expansion::{allow_expansion, class_of, lacks_resizer, may_be_bound};
use super::ownership::lasting;
use crate::rules::prelude::*;

pub const KEEP_TEMPLATE: &str = "Keep the template and its name, or the pods would start without their data. To \
    remove it, add a second StatefulSet with another name and copy the data over.";
pub const UNDO: &str =
    "Undo the change. If you need it, add a second StatefulSet with another name and copy the data over.";
pub const UNDO_LABELS: &str = "Undo the change. You can set labels and annotations on the PVCs themselves.";
pub const TEMPLATES_ARE_FIXED: &str = "A stored claim template cannot be edited, so make the change in a second \
    StatefulSet with another name, and copy any data over.";

/// A longer command would crowd out the rest of a warning.
const MAX_NAMED: usize = 10;

/// `grown` has the stored templates that get a larger size. `is_synced` says whether Flux or Argo CD applies the
/// change.
pub fn grow(set: &Workload, grown: &[(&ClaimTemplate, &Size)], is_synced: bool, cx: &Context<'_>) -> Fix {
    let (cx, id) = (&cx.for_advice(), set.reference());
    let (mut classes, mut commands, mut by_hand) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (template, size) in grown {
        let mut claims = claims_of(set, template, cx);
        claims.retain(|claim| claim.size().is_below(size) && may_be_bound(claim));
        for (index, claim) in claims.iter().enumerate() {
            let obstacle = match class_of(claim, cx) {
                Known::Absent => Some("their class is not set or does not exist".into()),
                Known::Unknown => None,
                Known::Present(class) => {
                    if !class.allow_volume_expansion {
                        classes.insert(class.name().to_owned(), allow_expansion(&class));
                    }
                    // Only the first PV is checked, because each PV costs the webhook a separate read.
                    (index == 0).then(|| lacks_resizer(claim, size, &class, cx)).flatten()
                }
            };
            if let Some(obstacle) = obstacle {
                return Fix::new(format!(
                    "Keep the size. The PVCs cannot grow: {obstacle}. For larger disks, add a second StatefulSet with \
                    another name and copy the data over."
                ));
            }
        }
        let size = size.text().trim();
        let choice = template.name_in(set).filter(|_| set.claim_templates().count() > 1);
        let choice = choice.into_iter().flat_map(|name| ["--template", name]);
        commands.push(Command::ours("grow", &id, [size].into_iter().chain(choice)));
        if !claims.is_empty() {
            let names = claims.iter().take(MAX_NAMED).map(|claim| claim.metadata.name.as_str());
            let patch = json!({"spec": {"resources": {"requests": {"storage": size}}}});
            let command = Command::patch_each(Kind::PersistentVolumeClaim, names, &patch).in_namespace(&id.namespace);
            let which = if claims.len() > MAX_NAMED { "these PVCs and the others" } else { "the PVCs" };
            by_hand.push(format!(
                "Without that command, leave the template at {} and grow only {which}: {command}",
                template.claim.size()
            ));
        }
    }
    // A rule cannot see enough to know whether the template can be changed afterwards.
    let lead = match is_synced || set.metadata.manager().is_some_and(|manager| manager.kind.syncs()) {
        true => "Put the old size back in the repository, and grow the PVCs with this command",
        false => "Grow the disks with this command, which also says which size to apply afterwards",
    };
    let fix = Fix { alternatives: by_hand, ..Fix::run(lead, classes.into_values().chain(commands)) };
    lasting(fix, cx)
}

/// The template's PVCs by ordinal, including PVCs left over from a scale-down. If they are not known, the PVCs that the
/// first pods would have.
fn claims_of(set: &Workload, template: &ClaimTemplate, cx: &Context<'_>) -> Vec<Claim> {
    let stem = template.stem().unwrap_or_default();
    let known = cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::OfTemplate, &set.metadata.namespace, stem);
    let mut claims = BTreeMap::new();
    if !known.complete || known.objects().is_empty() {
        for ordinal in set.ordinals().take(MAX_NAMED + 1) {
            let mut claim = template.claim.clone();
            claim.metadata.name = template.claim_name(ordinal).unwrap_or_default();
            claim.status = Default::default();
            claims.insert(ordinal, claim);
        }
    }
    claims.extend(known.iter::<Claim>().filter_map(|claim| Some((claim.stem_and_ordinal()?.1, claim.clone()))));
    claims.into_values().collect()
}

//! Commands for a stored StorageClass. The edits of all its findings go into one patch, because the webhook would deny
//! a replacement that still has a fault.

use crate::doctor::diagnosis::analysis::Analysis;
use crate::model::{Class, FieldPath, Object, Severity, text};
use crate::rules::edit::combine;
use crate::rules::shared::ownership::lasting_under;
use crate::rules::{Edit, Effect, Finding, Fix, Target};

fn is_immutable(path: &FieldPath) -> bool {
    Class::IMMUTABLE_FIELDS.iter().any(|field| path.starts_with(field))
}

pub fn fix_for(class: &Object, finding: &Finding, advice: &str, analysis: &Analysis<'_>) -> Fix {
    let id = class.reference();
    let intended = analysis.findings.intended_default.as_ref();
    let is_withheld = |finding: &Finding| finding.fix.edits_make_default() && intended != Some(&id);
    if is_withheld(finding) {
        return match intended {
            Some(other) => analysis.edit(
                &id,
                &format!("Remove the marker, since {} is meant to be the default too.", text::quoted(&other.name)),
            ),
            None => Fix::new("The class cannot provision PVs. Fix the class before you make it the default."),
        };
    }
    let (mut edits, mut by_hand) = (Vec::new(), Vec::new());
    for other in analysis.findings.reported_on(&id).filter(|other| other.fix.target == Target::Object) {
        let matters = other == finding || other.severity == Severity::Deny || other.effect != Effect::Unnoticed;
        if (is_withheld(other) || !combine(&mut edits, &other.fix.edits)) && matters {
            by_hand.push(other);
        }
    }
    let is_by_hand = by_hand.contains(&finding);
    if is_by_hand && !is_immutable(&finding.path) {
        return analysis.edit(&id, advice);
    }
    if !is_by_hand && !edits.iter().flat_map(Edit::paths).any(is_immutable) {
        return analysis.patch(class, edits, advice);
    }
    let advice = format!("{advice}\nThe class has to be replaced. Its PVs and PVCs stay as they are.");
    let by_hand: Vec<_> = by_hand.iter().map(|finding| &finding.path).collect();
    analysis.replace(class, edits, &by_hand, &advice)
}

/// If a class is already meant to be the default, advice to mark another class would lead to two defaults.
fn instead_of_another_default(fix: &Fix, analysis: &Analysis<'_>) -> Option<Fix> {
    let id = analysis.findings.intended_default.as_ref().filter(|_| fix.marks_a_default)?;
    let marker = analysis.findings.reported_on(id).find(|finding| finding.fix.edits_make_default())?;
    let advice = format!("Fix the default marker of {}, which Kubernetes ignores.", text::quoted(&id.name));
    Some(fix_for(&analysis.object(id)?, marker, &advice, analysis))
}

/// For a fix that brings its own commands.
pub fn of_commands(fix: &Fix, analysis: &Analysis<'_>) -> Fix {
    instead_of_another_default(fix, analysis).unwrap_or_else(|| lasting(fix, ":", analysis))
}

/// The fix without the commands whose change would not last. If a command is left, `end` is appended to the advice.
pub fn lasting(fix: &Fix, end: &str, analysis: &Analysis<'_>) -> Fix {
    let bare = Fix { alternatives: Vec::new(), ..fix.clone() };
    let fix = lasting_under(bare, |object| analysis.owners.manager_of(object), analysis.cx);
    let end = if fix.commands.is_empty() { "" } else { end };
    Fix::run([fix.alternatives, vec![fix.summary]].concat().join("\n") + end, fix.commands)
}

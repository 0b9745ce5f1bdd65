//! Commands for a stored PersistentVolumeClaim.

use super::class_fixes;
use crate::doctor::diagnosis::analysis::Analysis;
use crate::model::{BETA_CLASS_ANNOTATION, Claim, Kind, Object, ObjectRef, is_dns_subdomain, text};
use crate::rules::Trait;
use crate::rules::edit::combine;
use crate::rules::shared::class_advice::is_working;
use crate::rules::shared::template_advice::TEMPLATES_ARE_FIXED;
use crate::rules::{Change, Command, Edit, Finding, Fix, Repair, Target};

const REPLACEABLE: &str = "A stored PVC cannot be edited. This PVC has no data yet, so it can be replaced.";

/// False if the PVC has a PV or a PV refers to it. The PVC may be all that keeps that PV from being reclaimed.
fn is_empty(object: &Object, analysis: &Analysis<'_>) -> bool {
    object.as_a::<Claim>().is_some_and(|claim| {
        claim.status.phase == "Pending"
            && claim.spec.volume_name.is_empty()
            && !analysis.owners.is_claimed_by_uid(&claim.metadata.uid)
    })
}

/// Creates the PVC again unchanged, so that it gets a default class.
pub fn recreate(claim: &Object, analysis: &Analysis<'_>) -> Option<Command> {
    let repair = Repair::new(&claim.reference(), Change::Replace { edits: Vec::new(), opens_editor: false });
    is_empty(claim, analysis).then(|| Command::repairing(repair))
}

pub fn fix_for(claim: &Object, finding: &Finding, advice: &str, analysis: &Analysis<'_>) -> Fix {
    let id = claim.reference();
    if finding.path.starts_with("metadata") && finding.path.keys().next_back() != Some(BETA_CLASS_ANNOTATION) {
        return analysis.edit(&id, advice);
    }
    if !is_empty(claim, analysis) {
        let advice = format!("{advice} Keep the PVC, as its PV may contain data. For details:");
        return Fix::run(advice, [Command::on("describe", &id)]);
    }
    let mut edits = Vec::new();
    let by_hand = Vec::from_iter((!combine(&mut edits, &finding.fix.edits)).then_some(&finding.path));
    let fix = analysis.replace(claim, edits, &by_hand, &format!("{advice}\n{REPLACEABLE}"));
    if finding.fix.is_safe { fix } else { on_request(fix) }
}

/// Marks the fix as a guess, which the user has to confirm.
fn on_request(mut fix: Fix) -> Fix {
    for repair in fix.commands.iter_mut().filter_map(|command| command.repair.as_mut()) {
        std::sync::Arc::make_mut(repair).is_on_request = true;
    }
    fix
}

/// The class of a stored PVC cannot change. So the fix either replaces the PVC or creates the missing class.
pub fn for_missing_class(object: &Object, finding: &Finding, analysis: &Analysis<'_>) -> Option<Fix> {
    let claim = object.as_a::<Claim>().filter(|_| finding.rule.has(Trait::EndsWithClass))?;
    let (name, classes) = (claim.class_name()?, analysis.cx.cluster.all(Kind::StorageClass));
    let works = |class: &&str| is_working(class, analysis.cx);
    if let Some(meant) = text::near_miss(name, classes.names()) {
        let meant = Some(meant).filter(|meant| works(meant) && is_empty(object, analysis))?;
        let fix = for_typo(object, finding, meant, analysis);
        return Some(if text::sure_miss(name, classes.names()) == Some(meant) { fix } else { on_request(fix) });
    }
    let default = analysis.cx.cluster.default_class().present();
    let model = classes.names().next().filter(|_| classes.objects().len() == 1).or(default.as_deref()).filter(works)?;
    let policy = text::yaml(analysis.cx.cluster.class(model).present()?.reclaim_policy());
    let (summary, shown) = (&finding.fix.summary, text::quoted(model));
    let advice = format!("{summary} To create it as a copy of {shown} (reclaimPolicy: {policy}):");
    let copy = Command::repairing(Repair::new(&ObjectRef::class(name), Change::CopyClass(model.to_owned())));
    is_dns_subdomain(name).then(|| Fix::run(advice, [copy]))
}

fn for_typo(claim: &Object, finding: &Finding, meant: &str, analysis: &Analysis<'_>) -> Fix {
    let (id, edits) = (claim.reference(), vec![Edit::set(finding.path.clone(), meant)]);
    // The typo is in the namespace's label, and the PVC's manifest names no class.
    if finding.fix.target == Target::Cluster {
        let mut fix = class_fixes::of_commands(&finding.fix, analysis);
        fix.commands.push(Command::repairing(Repair::new(&id, Change::Replace { edits, opens_editor: false })));
        return fix;
    }
    let typo = format!("Correct the typo: the class is {}.", text::quoted(meant));
    match analysis.owners.stateful_set(&id) {
        // The StatefulSet controller would create the PVC again from the template, with the typo, before we could.
        Some(set) => {
            let set = set.reference();
            Fix::new(format!("{typo} The typo is in a claim template of the {set}. {TEMPLATES_ARE_FIXED}"))
        }
        None => analysis.replace(claim, edits, &[], &format!("{typo}\n{REPLACEABLE}")),
    }
}

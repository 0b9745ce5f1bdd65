//! A rule's fix is written for a file. This module turns it into commands for an object that is already stored.

pub mod claim_fixes;
pub mod class_fixes;
mod ownership;

use super::analysis::Analysis;
use crate::doctor::facts::Pod;
use crate::doctor::problem::Problem;
use crate::model::text::quoted;
use crate::model::{FieldPath, Kind, ObjectRef, Severity, Volume};
use crate::path;
use crate::rules::Trait;
use crate::rules::shared::cautions::KEEP_CLAIM;
use crate::rules::shared::template_advice::TEMPLATES_ARE_FIXED;
use crate::rules::{Command, Finding, Fix, Target};

pub const REPLACE_VOLUME: &str = "Kubernetes refuses that change in a stored PV. Set its persistentVolumeReclaimPolicy \
    to Retain, create a corrected PV and a PVC under new names, and point the workload at the new PVC.";

/// A finding that is known to have stopped something.
pub fn root_cause(id: &ObjectRef, finding: &Finding, analysis: &Analysis<'_>) -> Problem {
    let mut problem = problem(id, finding, analysis);
    (problem.finding.severity, problem.finding.would_deny) = (Severity::Deny, false);
    problem
}

/// For a finding that is reported or exempted.
pub fn problem(id: &ObjectRef, finding: &Finding, analysis: &Analysis<'_>) -> Problem {
    let mut problem =
        Problem { finding: Finding { subject: id.clone(), is_off: false, ..finding.clone() }, blocked: Vec::new() };
    if is_mode_of_workload(id, finding) {
        // The advice below already gives this caution, for a PVC that is known to exist.
        problem.finding.fix.alternatives.retain(|caution| caution != KEEP_CLAIM);
    }
    problem.with_fix(fix_for(id, finding, analysis))
}

fn is_mode_of_workload(id: &ObjectRef, finding: &Finding) -> bool {
    finding.rule.has(Trait::ModeConflict) && Kind::WORKLOADS.contains(&id.kind)
}

fn fix_for(id: &ObjectRef, finding: &Finding, analysis: &Analysis<'_>) -> Fix {
    let (fix, object) = (&finding.fix, analysis.object(id));
    if let Some(fix) = object.as_ref().and_then(|claim| claim_fixes::for_missing_class(claim, finding, analysis)) {
        return fix;
    }
    if !fix.commands.is_empty() || fix.marks_a_default {
        return class_fixes::of_commands(fix, analysis);
    }
    let mut advice = fix.yaml.iter().fold(fix.summary.clone(), |advice, yaml| advice + "\n" + yaml);
    if is_mode_of_workload(id, finding) {
        advice += " The volumeMode of a stored PVC cannot change, and a forced apply of another mode deletes the PVC \
            with its data. So change the workload, or point it at a new PVC.";
    }
    match (fix.target, id.kind, &object) {
        (Target::Cluster, ..) => match finding.related.iter().find(|related| related.kind == Kind::CSIDriver) {
            Some(driver) => {
                Fix::run(advice + " This command succeeds once the driver is installed:", [Command::on("get", driver)])
            }
            None => Fix::new(advice),
        },
        (_, Kind::StorageClass, Some(class)) => class_fixes::fix_for(class, finding, &advice, analysis),
        (_, Kind::PersistentVolumeClaim, Some(claim)) => claim_fixes::fix_for(claim, finding, &advice, analysis),
        _ if let Some(instead) = instead_of_an_edit(id.kind, &finding.path) => {
            Fix::new(format!("{advice} {instead}{}", analysis.where_to_change(id)))
        }
        _ => analysis.edit(id, &advice),
    }
}

/// For a change to the pod template of a workload whose pod has a node and is not ready.
pub fn for_pod_template(workload: &ObjectRef, pod: &Pod, advice: &str, analysis: &Analysis<'_>) -> Fix {
    if let Some(instead) = instead_of_an_edit(workload.kind, &path!["spec", "template"]) {
        return Fix::new(format!("{advice} {instead}{}", analysis.where_to_change(workload)));
    }
    let then = match workload.kind {
        Kind::StatefulSet => {
            format!(
                " A StatefulSet does not replace a pod that is not ready, so delete the pod {} after the change. Its \
                 PVCs stay.",
                quoted(&pod.id.name)
            )
        }
        _ => String::new(),
    };
    analysis.edit(workload, &format!("{advice}{then}"))
}

/// What to do about a field that Kubernetes does not let anyone edit.
fn instead_of_an_edit(kind: Kind, path: &FieldPath) -> Option<&'static str> {
    let is_source = |field: &str| field == "csi" || Volume::PLUGINS.contains(&field);
    Some(match (kind, path.keys().nth(1).filter(|_| path.starts_with("spec"))?) {
        (Kind::Job, "parallelism") => return None,
        (Kind::Pod | Kind::Job, _) => "This field cannot be edited, so create the object again with the change.",
        (Kind::StatefulSet, "volumeClaimTemplates") => TEMPLATES_ARE_FIXED,
        (Kind::VolumeSnapshot, "source") => "A snapshot's source cannot be edited, so create a new snapshot.",
        (Kind::PersistentVolume, field) if is_source(field) || matches!(field, "volumeMode" | "nodeAffinity") => {
            REPLACE_VOLUME
        }
        _ => return None,
    })
}

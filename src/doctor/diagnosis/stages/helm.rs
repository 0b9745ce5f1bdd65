//! Helm releases that failed, or that say `deployed` while their PVCs are stuck. The releases of Flux and k3s have
//! their own stages.

use super::prelude::*;
use super::{changes, refusals};
use crate::doctor::facts::{Refusal, Revision};
use crate::rules::stuck::{helm_release_failed, helm_release_interrupted};

/// Six times Helm's default timeout.
const PENDING_SECONDS: i64 = 1800;
/// The webhook repeats an Event only after this time. So an Event this much older than an attempt can still be about
/// it.
const EVENT_SECONDS: i64 = 300;
/// We do not offer a rollback. If it ran after a later upgrade, it would delete the PVCs that the upgrade added.
const REPEAT: &str = "repeat your helm upgrade --install";

pub fn examine(analysis: &Analysis<'_>, blocked_by: &BlockedBy) -> StageResult {
    let (facts, mut out) = (analysis.facts, Builder::new(analysis, &[]));
    let by_release = refusals::by_release(analysis);
    for (id, revision) in &facts.helm.0 {
        let refused = by_release.get(id.name.as_str()).into_iter().flatten().filter(|(object, refusal)| {
            revision.has_failed()
                && (object.namespace == id.namespace || object.namespace.is_empty())
                && refusal.time >= revision.created - EVENT_SECONDS
        });
        let (objects, refused): (Vec<&ObjectRef>, Vec<_>) = refused.copied().unzip();
        out.result.explained_refusals.extend(objects.into_iter().cloned());
        if analysis.owners.installer_of(id).is_none() {
            examine_release(id, revision, &refused, blocked_by.get(id), &mut out);
        }
    }
    // Without their Secrets, releases are still known from the annotations of their objects.
    if facts.not_checked.iter().any(|not| not.kind == Kind::HelmRecord.name()) {
        for (id, by) in blocked_by {
            if id.kind == Kind::HelmRecord && !facts.helm.0.contains_key(id) {
                out.add_wait(id, by, "cannot run");
            }
        }
    }
    out.result
}

fn examine_release(
    id: &ObjectRef,
    revision: &Revision,
    refused: &[&Refusal],
    blocker: Option<&ObjectRef>,
    out: &mut Builder<'_>,
) {
    let analysis = out.analysis;
    let status = revision.status.as_str();
    let failed = |message: &str| analysis.error(&helm_release_failed::RULE, id, message);
    let is_pending = status.starts_with("pending-");
    let problem = match (status, blocker) {
        ("failed", _) if let Some(refusal) = refused.first() => {
            let fix = match refusals::fix_for(&refusal.rules, analysis) {
                Some(Fix { summary, commands, .. }) => {
                    let end = if commands.is_empty() { '.' } else { ':' };
                    Fix::run(format!("{}. Afterwards, {REPEAT}{end}", summary.trim_end_matches([':', '.'])), commands)
                }
                None => Fix::run(
                    "Correct the chart or its values as the denial says, and upgrade. The values in use:",
                    [Command::helm("get values", id)],
                ),
            };
            let notes = refused.iter().copied().take(5).map(refusals::evidence);
            failed("The release failed because storage-gate denied part of it.").with_evidence(notes).with_fix(fix)
        }
        ("failed", _)
            if let Some((_, mut problem)) = changes::refused(id, &id.namespace, &revision.description, analysis) =>
        {
            problem.finding.fix.summary.push_str(" Then repeat your helm upgrade.");
            problem
        }
        ("failed", Some(by)) => return out.add_wait(id, by, format!("failed; afterwards, {REPEAT}")),
        ("failed", None) => failed("The release failed, and none of its PVCs is stuck now.").fix(
            "Fix the cause in Helm's error, and repeat your helm upgrade --install. The error is in the history:",
            [Command::helm("history", id)],
        ),
        _ if is_pending && analysis.engine.now - revision.created > PENDING_SECONDS => {
            let message = format!(
                "The release has been {} for over 30 minutes, and Helm refuses to upgrade it meanwhile.",
                text::quoted(status)
            );
            let advice = format!(
                "Make sure that no helm command is still working on the release. Then remove the record of the \
                 unfinished revision, and {REPEAT}. Removing the record deletes nothing that Helm installed:"
            );
            // The selector matches nothing once the revision has ended.
            let selector = format!("owner=helm,name={},version={},status={status}", id.name, revision.number);
            let forget =
                Command::kubectl(["delete", &revision.record.kind.word(), "-l", &selector]).in_namespace(&id.namespace);
            analysis.error(&helm_release_interrupted::RULE, id, message).fix(advice, [forget])
        }
        ("deployed", Some(by)) => return out.add_wait(id, by, "reports deployed, but cannot run"),
        (_, Some(by)) if is_pending => return out.add_wait(id, by, status),
        _ => return,
    };
    let store = (revision.record.kind == Kind::ConfigMap)
        .then(|| "It is stored in ConfigMaps, so helm finds it only with HELM_DRIVER=configmap.".into());
    out.add_root(problem.with_evidence(store));
}

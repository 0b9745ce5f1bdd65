//! The HelmCharts of k3s and RKE2 that fail, or whose release is stuck.

use super::prelude::*;
use super::{changes, refusals};
use crate::doctor::facts::{Refusal, Revision};
use crate::model::Install;
use crate::rules::shared::k3s_policy::where_to_abort;
use crate::rules::stuck::k3s_chart_failed;

pub fn examine(analysis: &Analysis<'_>, blocked_by: &BlockedBy) -> StageResult {
    let mut out = Builder::new(analysis, &[]);
    let (facts, refused) = (analysis.facts, refusals::by_release(analysis));
    for chart in facts.cluster.store.all(Kind::K3sHelmChart).objects() {
        let id = chart.reference();
        let (Some(state), Some(release)) = (facts.k3s.get(&id), Install::of(chart).map(|install| install.record()))
        else {
            continue;
        };
        let revision = facts.helm.0.get(&release).filter(|revision| revision.has_failed());
        let said = |failure: &String| format!("k3s says: {}", quote::on_one_line(&quote::without_helm_values(failure)));
        let evidence = (state.failure.as_ref().map(said))
            .or(state.restarts.map(|count| format!("The pod of its Job has restarted {count} times.")))
            .or(revision.map(|_| format!("Its {release} has failed.")));
        let is_in_release = |(object, _): &&(&ObjectRef, &Refusal)| {
            object.namespace.is_empty() || object.namespace == release.namespace
        };
        let refusal = refused.get(&*id.name).into_iter().flatten().find(is_in_release).filter(|_| evidence.is_some());
        out.result.explained_refusals.extend(refusal.map(|(object, _)| (*object).clone()));
        let known =
            evidence.as_ref().and_then(|_| cause(chart, &release, revision, refusal.map(|own| own.1), analysis));
        let mut problem = match (known, blocked_by.get(&id), &evidence) {
            (Some(problem), ..) => problem,
            (None, Some(by), _) => {
                out.add_wait(&id, by, if evidence.is_some() { "its install fails" } else { "cannot run" });
                continue;
            }
            (None, None, Some(_)) => {
                let log = Command::kubectl(["logs", &format!("job/helm-install-{}", id.name)]);
                let message = "It does not install, and none of its PVCs is stuck now.";
                let advice =
                    "Correct the HelmChart as Helm's error says, and k3s runs it again. The error is in the log:";
                analysis.error(&k3s_chart_failed::RULE, &id, message).fix(advice, [log.in_namespace(&id.namespace)])
            }
            (None, None, None) => continue,
        };
        let place = chart.as_a().and_then(|chart| where_to_abort(chart, &analysis.cx.cluster));
        if let Some((claim, place)) = analysis.owners.bound_claim_of(&id).zip(place) {
            problem.finding.fix.summary = format!(
                "First set spec.failurePolicy: abort in {place}. Otherwise k3s may uninstall the failed release with the {claim}.\n{}",
                problem.fix.summary
            );
        }
        out.add_root(problem.with_evidence(evidence));
    }
    out.result
}

fn cause(
    chart: &Object,
    release: &ObjectRef,
    revision: Option<&Revision>,
    refusal: Option<&Refusal>,
    analysis: &Analysis<'_>,
) -> Option<Problem> {
    let id = chart.reference();
    if let Some(refusal) = refusal {
        let fix = refusals::fix_for(&refusal.rules, analysis)
            .unwrap_or_else(|| analysis.edit(&id, "Change the values as the denial says."));
        let problem = analysis.error(&k3s_chart_failed::RULE, &id, "storage-gate denied one of its objects.");
        return Some(problem.with_evidence([refusals::evidence(refusal)]).with_fix(fix));
    }
    let change =
        revision.and_then(|revision| changes::refused(&id, &release.namespace, &revision.description, analysis));
    change.map(|(_, problem)| problem).or_else(|| {
        let mut findings = analysis.engine.judge(chart).into_iter().filter(Finding::is_reported);
        let finding = findings.find(|finding| matches!(finding.effect, Effect::SourceNotReady | Effect::ApplyFails))?;
        Some(advice::root_cause(&id, &finding, analysis))
    })
}

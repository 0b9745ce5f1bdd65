//! Flux's objects that are not ready, each traced to the object that it waits for or to a cause of its own.

mod build;
mod errors;
mod failure;
mod health;
mod wordings;

use self::failure::{Cause, Failed};
use super::prelude::*;
use crate::doctor::facts::FluxObject;
use crate::model::Reference;
use crate::rules::release::{dependency_cycle, missing_dependency, missing_source};
use crate::rules::stuck::{flux_failed, flux_not_running, flux_progressing, flux_suspended, source_not_ready};

/// A controller gives a new object its first condition within seconds.
const UNTOUCHED_SECONDS: i64 = 600;

pub fn examine(analysis: &Analysis<'_>, stuck: &StageResult) -> StageResult {
    let mut out = Builder::new(analysis, &[stuck]);
    for (id, object) in analysis.facts.flux.iter().filter(|(_, object)| !object.spec.suspend) {
        if stuck.blocked_by.contains_key(id) {
            // The PVC's own finding says it better.
            out.explain(id, |finding| finding.effect == Effect::ClaimPending);
        }
        match object.status.failure() {
            Some(_) if is_generated_chart(id, analysis) => {}
            Some(failure) => examine_failed(&Failed { analysis, id, object, failure }, &stuck.blocked_by, &mut out),
            None if let Some(by) = stuck.blocked_by.get(id) => {
                out.add_wait(id, by, if object.is_ready() { "reports Ready, but cannot run" } else { "not ready" });
            }
            None if is_untouched(id, object, analysis) => out.add_root(blocker(id, object, analysis)),
            None => {}
        }
    }
    out.result
}

/// Objects that others wait for, and that have not failed.
pub fn blockers(analysis: &Analysis<'_>, stuck: &StageResult) -> StageResult {
    let mut out = Builder::new(analysis, &[]);
    let children = analysis.facts.flux.iter().rev().filter(|(id, _)| stuck.graph.has(id));
    let applied: HashMap<_, _> =
        children.filter_map(|(id, _)| Some((analysis.object(id)?.meta().kustomization()?, id))).collect();
    for id in stuck.graph.unexplained() {
        let Some(object) = analysis.facts.flux.get(&id) else { continue };
        // Between two timeouts of its health checks, a Kustomization does not say what it waits for.
        match applied.get(&id).filter(|_| object.is_checking_health()) {
            Some(child) => out.add_wait(&id, child, "running its health checks"),
            None => out.add_root(blocker(&id, object, analysis)),
        }
    }
    out.result
}

/// Objects that wait for each other have no root, so the first of them becomes one.
pub fn cycles(analysis: &Analysis<'_>, stuck: &StageResult) -> StageResult {
    let mut out = Builder::new(analysis, &[]);
    for cycle in stuck.graph.cycles() {
        cycle.iter().for_each(|id| out.explain(id, |finding| finding.rule.has(Trait::Cycle)));
        let Some(first) = cycle.first() else { continue };
        let message = format!(
            "These objects wait for each other, so none can become ready: {}.",
            dependency_cycle::describe(&cycle)
        );
        let problem = analysis.error(&dependency_cycle::RULE, first, message).at(path!["spec", "dependsOn"]);
        out.add_root(problem.with_fix(analysis.edit(first, "Remove one of these dependsOn entries.")));
    }
    out.result
}

fn is_untouched(id: &ObjectRef, object: &FluxObject, analysis: &Analysis<'_>) -> bool {
    // Some sources never get a status.
    matches!(id.kind, Kind::HelmRelease | Kind::Kustomization)
        && object.status.conditions.is_empty()
        && analysis.object(id).is_some_and(|stored| analysis.engine.age(stored.meta()) > UNTOUCHED_SECONDS)
}

/// Flux creates a HelmChart `NAMESPACE-NAME` for each HelmRelease. We report the HelmRelease, not that HelmChart.
fn is_generated_chart(id: &ObjectRef, analysis: &Analysis<'_>) -> bool {
    let owner =
        |(dash, _)| analysis.facts.flux.get(&ObjectRef::new(Kind::HelmRelease, &id.name[..dash], &id.name[dash + 1..]));
    id.kind == Kind::HelmChart && id.name.match_indices('-').filter_map(owner).any(FluxObject::is_failing)
}

/// The problem of an object that is not failing, but blocks the objects that wait for it.
fn blocker(id: &ObjectRef, object: &FluxObject, analysis: &Analysis<'_>) -> Problem {
    let problem = if object.spec.suspend {
        suspended(id, object, analysis)
    } else if is_untouched(id, object, analysis) {
        let controllers = "app in (helm-controller,kustomize-controller)";
        let pods = Command::kubectl(["get", "pods", "--all-namespaces", "-l", controllers]);
        analysis
            .error(&flux_not_running::RULE, id, "No Flux controller has looked at it in over ten minutes.")
            .fix("Start the controller, or make it watch this namespace. For its state:", [pods])
    } else {
        let message = "It has not failed, but it is not ready yet and others wait for it.";
        analysis
            .error(&flux_progressing::RULE, id, message)
            .fix("Wait for it. This command returns when the object is done:", [Command::flux("reconcile", id)])
    };
    let quote = object.status.failure().map(|failure| Failed { analysis, id, object, failure }.quote(&problem));
    problem.with_evidence(quote)
}

fn suspended(id: &ObjectRef, object: &FluxObject, analysis: &Analysis<'_>) -> Problem {
    let state = if object.is_ready() { "behind its source" } else { "not ready" };
    let message = format!("It is suspended and {state}, so the objects that wait for it are blocked.");
    let problem = analysis.error(&flux_suspended::RULE, id, message).at(path!["spec", "suspend"]);
    let deletes = id.kind == Kind::HelmRelease || object.spec.prune || object.spec.force;
    match analysis.owners.bound_claim_of(id).filter(|_| deletes) {
        // The object may have been suspended to protect this PVC.
        Some(claim) => {
            let risk = format!("Resuming applies all changes since it was suspended, which can delete the {claim}.");
            problem.with_details(&format!("{risk} Make sure that the PVC would stay, then use flux resume."), id)
        }
        None => problem.fix("When it no longer needs to be suspended:", [Command::flux("resume", id)]),
    }
}

fn examine_failed(failed: &Failed<'_>, blocked_by: &BlockedBy, out: &mut Builder<'_>) {
    let cause = if failed.is_about_dependency() {
        dependency(failed, out)
    } else {
        let cause = source(failed, out).or_else(|| health::cause(failed, blocked_by, out));
        Some(cause.unwrap_or_else(|| errors::cause(failed, blocked_by, out)))
    };
    let (retry, caution) = failed.retry().map_or_else(|why| (None, Some(why)), |retry| (Some(retry), None));
    match cause {
        Some(Cause::Own(mut problem)) => {
            let quote = failed.quote(&problem);
            if quote.contains(quote::CUT) {
                problem.finding.fix.alternatives.push("`kubectl describe` shows Flux's whole message.".into());
            }
            problem.finding.fix.summary.extend(caution.map(|caution| format!("\n{caution}")));
            // A command that fetches the source already includes the retry.
            let refetches = |command: &Command| command.refetches.as_deref() == Some(failed.id);
            let retry = retry.filter(|_| !problem.fix.commands.iter().any(refetches));
            out.add_root(problem.with_evidence([quote]).then(retry));
        }
        Some(Cause::WaitsFor(other)) => {
            let mut state = text::printable(&failed.failure.reason).into_owned();
            state.extend(failed.object.status.is_stalled().then_some(", stalled"));
            state.extend(caution.map(|caution| format!(". {caution}")));
            out.result.graph.add_wait(failed.id, &other, state, Vec::from_iter(retry.filter(|_| failed.needs_reset())));
        }
        None => {}
    }
}

/// `None` if its dependencies have become ready, which Flux notices within 30 s.
fn dependency(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let is_own = |finding: &Finding| finding.effect == Effect::DependencyNotReady && !finding.rule.has(Trait::Cycle);
    if let Some(problem) = out.take_cause(failed.id, is_own) {
        return Some(problem.into());
    }
    let (flux, path) = (&failed.analysis.facts.flux, path!["spec", "dependsOn"]);
    let id = |on: &Reference| ObjectRef::new(failed.id.kind, on.namespace_or(&failed.id.namespace), &on.name);
    let says_of = |id: &ObjectRef, words: &str| failed.says(&format!("'{}/{}'{words}", id.namespace, id.name));
    let is_absent = |id: &ObjectRef| failed.analysis.cx.cluster.is_absent(id.kind, &id.namespace, &id.name);
    // A suspended dependency stays Ready, and never applies the revision that this object waits for.
    let is_done = |id: &ObjectRef| {
        flux.get(id).is_some_and(|on| on.is_ready() && !(on.spec.suspend && says_of(id, " revision is not up to date")))
    };
    // Only Flux can evaluate a `readyExpr`.
    let needed =
        failed.object.dependent()?.depends_on.iter().filter(|on| on.ready_expr.is_empty() || says_of(&id(on), ""));
    let worst = needed.map(id).filter(|id| !is_done(id)).min_by_key(|id| match flux.get(id) {
        None if is_absent(id) => 0,
        Some(other) if other.is_failing() => 1,
        Some(other) if other.spec.suspend => 2,
        _ => 3,
    });
    let Some(worst) = worst else {
        let (message, advice) = ("Its dependency is ready, but does not satisfy readyExpr.", "Correct the expression.");
        return failed.says("readyExpr").then(|| failed.mistake(&flux_failed::RULE, path, message, advice));
    };
    Some(if flux.get(&worst).is_some() {
        Cause::WaitsFor(worst)
    } else if is_absent(&worst) {
        let hint = failed.analysis.cx.cluster.likely_match(worst.kind, &worst.namespace, &worst.name);
        let message = format!("It waits for {worst}, which does not exist.{hint}");
        let advice = "Create it, or correct the name and namespace in dependsOn.";
        failed.mistake(&missing_dependency::RULE, path, &message, advice)
    } else {
        let problem = failed.error(
            &flux_failed::RULE,
            format!(
                "It waits for {worst}, which you do not have permission \
            to read."
            ),
        );
        let advice = "Ask someone with that permission to find out why it is not ready:";
        problem.at(path).fix(advice, [Command::on("describe", &worst)]).into()
    })
}

fn source(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    if !failed.is_about_source() || failed.says(errors::PATH_NOT_FOUND) {
        return None;
    }
    if let Some(problem) = out.take_cause(failed.id, |finding| finding.effect == Effect::SourceNotReady) {
        return Some(problem.into());
    }
    let (id, cluster, flux) = (failed.id, &failed.analysis.cx.cluster, &failed.analysis.facts.flux);
    let (path, reference) = failed.object.dependent()?.source?;
    let source = failed.resolve_source(reference)?;
    if cluster.is_absent(source.kind, &source.namespace, &source.name) {
        let hint = cluster.likely_match(source.kind, &source.namespace, &source.name);
        let advice = "Create it, or correct the reference's kind, name and namespace.";
        let message = format!("The {source} does not exist.{hint}");
        return Some(failed.mistake(&missing_source::RULE, path, &message, advice));
    }
    let is_at_fault =
        |other: &FluxObject| other.status.failure().is_some() || (other.spec.suspend && !other.is_ready());
    if flux.get(&source).is_some_and(is_at_fault) && !is_generated_chart(&source, failed.analysis) {
        return Some(Cause::WaitsFor(source));
    }
    let chart = ObjectRef::new(Kind::HelmChart, &source.namespace, &format!("{}-{}", id.namespace, id.name));
    let chart = flux.get(&chart).filter(|_| id.kind == Kind::HelmRelease).and_then(|chart| chart.status.failure());
    // The release's own message does not always repeat its chart's.
    let evidence = chart.filter(|failure| !failed.says(&failure.message));
    let evidence = evidence
        .map(|failure| format!("Its HelmChart says: {}", quote::on_one_line(&quote::without_values(&failure.message))));
    let of_chart = Failed { failure: chart.unwrap_or(failed.failure), ..*failed };
    if let Some(Cause::Own(problem)) = wordings::cause(wordings::CHART, &of_chart) {
        return Some(problem.with_evidence(evidence).into());
    }
    let fix = failed.analysis.edit(id, "Correct the name, version or path that it asks the source for.");
    let problem = failed.error(&source_not_ready::RULE, format!("It cannot get what it needs from the {source}."));
    Some(problem.at(path).with_evidence(evidence).with_fix(fix).into())
}

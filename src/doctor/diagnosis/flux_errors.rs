//! The cause of a Flux failure that lies with the object itself, read from the reason and message that Flux gives.

use super::analysis::Analysis;
use super::flux_failure::{Cause, Failed};
use super::{changes, flux_build, flux_wordings, refusals, remedies};
use crate::doctor::facts::missed_kind;
use crate::doctor::problem::Problem;
use crate::doctor::quote;
use crate::model::{Claim, Kind, Object, ObjectRef, Release, Severity, is_dns_label, program, text};
use crate::rules::release::{missing_crd, missing_namespace};
use crate::rules::repository::{namespace_not_given, variable_changes_type};
use crate::rules::stuck::{
    flux_failed, missing_path, not_healthy, object_refused, refused_by_gate, source_not_ready, values_error,
};
use crate::rules::{Command, Effect, Finding};
use crate::view::Filter;

pub const PATH_NOT_FOUND: &str = "kustomization path not found";
/// How Helm 3 and 4 say that the values do not fit the chart.
const VALUES_ERRORS: [&str; 5] = [
    "values don't meet the specifications",
    "execution error at",
    "\" at <",
    "YAML parse error",
    "cannot overwrite table",
];
const IMMUTABLE_ERRORS: [&str; 2] = ["is immutable", "Forbidden: updates to"];
/// How Helm's wait ends. Which of these it says is partly chance.
const TIMEOUTS: [&str; 4] = [
    "timeout waiting for",
    "timed out waiting for the condition",
    "context deadline exceeded",
    "client rate limiter Wait returned an error",
];

pub fn cause(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Cause {
    if !matches!(failed.id.kind, Kind::Kustomization | Kind::HelmRelease) {
        return flux_wordings::cause(flux_wordings::SOURCE, failed, analysis).unwrap_or_else(|| unexplained(failed));
    }
    let causes = [
        path,
        flux_build::cause,
        kind,
        namespace,
        no_namespace,
        refusal,
        change,
        predicted_change,
        immutable,
        variable_type,
        values,
        stuck_claim,
        timeout,
        finding,
        wording,
    ];
    causes.iter().find_map(|cause| cause(failed, analysis)).unwrap_or_else(|| unexplained(failed))
}

fn path(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    failed.says(PATH_NOT_FOUND).then(|| {
        let (path, source) = (text::quoted(&failed.object.spec.path), failed.source_in_words());
        let message = format!("The path {path} is not in the current revision of {source}.");
        let advice = "Set spec.path to where the folder is now, or pin the source to a version that has it.";
        failed.mistake(&missing_path::RULE, "spec.path", &message, advice, analysis)
    })
}

fn kind(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let (version, kind) = missed_kind(failed.failure)?;
    let group = |version: &str| version.split_once('/').map(|(group, _)| group.to_owned());
    let is_its_crd = |crd: &ObjectRef| {
        crd.name.split_once('.').is_some_and(|(plural, of)| {
            plural.starts_with(&kind.to_lowercase()) && group(version).as_deref() == Some(of)
        })
    };
    analysis
        .findings
        .discard(failed.id, |finding| finding.rule == &missing_crd::RULE && finding.related.iter().any(is_its_crd));
    // What this cluster serves says nothing about another.
    let served = Some(&analysis.facts.served).filter(|_| !failed.object.is_remote());
    let missed = format!("{} in {}", text::quoted(kind), text::quoted(version));
    let mut kinds = served.into_iter().flat_map(|served| &served.kinds);
    let elsewhere = kinds.find(|(other, name)| name == kind && group(other) == group(version));
    let (message, advice) = match (served.map_or(Some(false), |served| served.serves(version, kind)), elsewhere) {
        (None, _) => (
            format!("The API that should serve {missed} is registered, and does not answer."),
            "Correct the server behind its APIService; `kubectl get apiservices` names it. Then:",
        ),
        (Some(true), _) => (
            format!("It was applied before the CRD of {missed}, which is there now."),
            "List whatever brings the CRD in spec.dependsOn, so that the order holds next time. For now, try again:",
        ),
        (_, Some((other, _))) => (
            format!("The cluster does not serve {missed}, only in {}.", text::quoted(other)),
            "Move to a chart, manifest or CRD version where the two agree. Then:",
        ),
        (_, None) => (
            format!("The cluster does not serve {missed}: its CRD is not installed."),
            match failed.id.kind {
                Kind::Kustomization => {
                    "Install the CRD from another Kustomization, and list that one in spec.dependsOn. If a HelmRelease \
                    in this same Kustomization brings the CRD, split the two: Flux applies neither while one fails. Then:"
                }
                _ => "Install the CRD, and list whatever brings it in spec.dependsOn. Then:",
            },
        ),
    };
    Some(Problem::error(&missing_crd::RULE, failed.id, message).fix(advice, []).into())
}

fn namespace(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let (name, rest) = failed.failure.message.split_once("namespaces \"")?.1.split_once('"')?;
    if !rest.starts_with(" not found") || !is_dns_label(name) {
        return None;
    }
    let (id, quoted) = (ObjectRef::new(Kind::Namespace, "", name), text::quoted(name));
    let problem = |message| Problem::error(&missing_namespace::RULE, failed.id, message);
    let problem = match failed.finding(|finding| finding.related.contains(&id), analysis) {
        Some(problem) => problem,
        None if failed.object.is_remote() => {
            problem(format!("The namespace {quoted} does not exist in the cluster that it deploys to."))
                .fix("Create it there. Then:", [])
        }
        None if analysis.object(&id).is_some() => {
            problem(format!("It was applied before the namespace {quoted}, which is there now.")).fix("Try again:", [])
        }
        None => problem(format!("The namespace {quoted} does not exist."))
            .fix("Create it:", [Command::create_namespace(&id.name)]),
    };
    Some(problem.into())
}

fn no_namespace(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let (object, _) = failed.failure.message.split_once(" namespace not specified")?;
    let (kind, name) = object.rsplit(' ').next()?.split_once('/')?;
    let object = text::object(&text::printable(kind), "", name);
    let message = format!("Neither the {object} nor the Kustomization has a namespace, and Flux assumes none.");
    let advice = "Set metadata.namespace on that object, or namespace in its kustomization.yaml if all objects there \
        belong in one.";
    let problem = Problem::error(&namespace_not_given::RULE, failed.id, message);
    Some(problem.with_remedy(failed.in_content(advice, analysis)).into())
}

fn variable_type(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let wants_string = failed.says("expected string, got") || failed.says("of type string");
    (wants_string && failed.object.spec.post_build.is_some()).then(|| {
        let message = "A field that takes a string has something else. A variable can cause that even in quotes, \
            as the build drops them before Flux fills it in.";
        let advice = r#"If the field has a variable, add quote: '"' to postBuild.substitute and write ${quote}${NAME}${quote}. If not, put its value in quotes."#;
        let problem = Problem::error(&variable_changes_type::RULE, failed.id, message);
        problem.with_remedy(failed.in_content(advice, analysis)).into()
    })
}

fn wording(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    flux_wordings::cause(flux_wordings::APPLY, failed, analysis)
}

fn refusal(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    if !failed.is_refused_by_gate() {
        return None;
    }
    let refused = analysis.facts.events.refusals.keys().filter(|id| failed.says(&id.to_string()));
    analysis.reported_refusals.extend(refused.cloned());
    let remedy = refusals::remedy(&refusals::rules_in(&failed.failure.message), analysis)
        .unwrap_or_else(|| failed.in_content("Correct that object as the refusal says.", analysis));
    let problem = Problem::error(&refused_by_gate::RULE, failed.id, "storage-gate refused one of its objects.");
    Some(problem.with_remedy(remedy).into())
}

/// A change to stored storage. A finding on the values, if there is one, says which.
fn change(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let stored = analysis.object(failed.id)?;
    let namespace = stored.as_a().map_or(&*failed.id.namespace, Release::target_namespace);
    let (object, mut problem) = changes::refused(failed.id, namespace, &failed.failure.message, analysis)
        .filter(|_| !failed.object.is_remote())?;
    match failed.id.kind {
        Kind::Kustomization => problem.remedy = failed.in_content(&problem.remedy.advice, analysis),
        _ => problem.remedy.advice.push_str(" Then:"),
    }
    let is_cause = |finding: &Finding| finding.effect == Effect::ApplyFails && finding.related.contains(&object);
    Some(failed.finding(is_cause, analysis).unwrap_or(problem).into())
}

/// The values differ from a stored object that the API server calls invalid, in whatever words.
fn predicted_change(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let is_refused = |object: &ObjectRef| failed.says(&format!("{} is invalid", text::quoted(&object.name)));
    let is_cause = |finding: &Finding| finding.effect == Effect::ApplyFails && finding.related.iter().any(is_refused);
    failed.finding(is_cause, analysis).map(Cause::from)
}

fn immutable(failed: &Failed<'_>, _: &mut Analysis<'_>) -> Option<Cause> {
    IMMUTABLE_ERRORS.iter().any(|words| failed.says(words)).then(|| {
        let message = "It changes an immutable field of a stored object, which Kubernetes refuses.";
        let advice = match [Kind::PersistentVolume, Kind::StatefulSet].iter().any(|kind| failed.says(kind.name())) {
            true => "Undo that change, or make it in a second object. Forcing or renaming this one can delete its data. Then:",
            false => "Undo that change, or have the object created again with it. Then:",
        };
        Problem::error(&object_refused::RULE, failed.id, message).fix(advice, []).into()
    })
}

fn values(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let rule = &values_error::RULE;
    if failed.failure.reason == "ValuesError" {
        let advice = "Create or fix the ConfigMap or Secret that the error names, or correct valuesFrom.";
        return Some(match failed.finding(|finding| finding.effect == Effect::ValuesError, analysis) {
            Some(problem) => problem.into(),
            None => failed.mistake(rule, "spec.valuesFrom", "Flux cannot put its values together.", advice, analysis),
        });
    }
    (failed.id.kind == Kind::HelmRelease && VALUES_ERRORS.iter().any(|words| failed.says(words))).then(|| {
        if let Some(cause) = not_a_map(failed, analysis) {
            return cause;
        }
        let check = program::command("check --chart");
        let advice = &format!("Correct the value that the error names; `{check}` finds these before they are applied.");
        failed.mistake(rule, "spec.values", "Its values do not fit the chart.", advice, analysis)
    })
}

/// A template reads a key below a value that is unset, or is no map.
fn not_a_map(failed: &Failed<'_>, analysis: &Analysis<'_>) -> Option<Cause> {
    let (read, error) = failed.failure.message.rsplit_once(" at <")?.1.split_once(">:")?;
    let read = read.trim_start_matches('$').strip_prefix(".Values.").filter(|keys| !keys.contains(' '))?;
    let leads = [("can't evaluate field ", "is not a map"), ("nil pointer evaluating interface {}.", "is not set")];
    let (rest, fault) = leads.iter().find_map(|(lead, fault)| Some((error.split_once(lead)?.1, fault)))?;
    let key = rest.split_whitespace().next()?;
    let parent = read.split('.').take_while(|part| *part != key).collect::<Vec<_>>().join(".");
    let message = format!("The chart reads the value {}, and {} {fault}.", text::quoted(read), text::quoted(&parent));
    let advice = format!("Make {} a map with the key {}.", text::quoted(&parent), text::quoted(key));
    Some(failed.mistake(&values_error::RULE, &format!("spec.values.{parent}"), &message, &advice, analysis))
}

fn stuck_claim(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    analysis.owners.blocked_by.get(failed.id).cloned().map(Cause::WaitsFor)
}

/// Helm's wait ran out, and none of the release's stored PVCs is stuck.
fn timeout(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    let is_timeout = TIMEOUTS.iter().any(|words| failed.says(words)) && !failed.says("failed calling webhook");
    let stored = analysis.object(failed.id).filter(|_| is_timeout && failed.needs_reset())?;
    let release = stored.as_a::<Release>()?;
    if let Some(root) = unused_claim(release, analysis) {
        return Some(Cause::WaitsFor(root));
    }
    let advice = match analysis.owners.bound_claim_of(failed.id).cloned() {
        Some(claim) => format!("The {claim} has bound, so if that is what it waited for, it only needs another try:"),
        None if let Some(problem) = deleted_claim(failed, release, analysis) => return Some(problem.into()),
        None => "None of its PVCs is stuck now. See to it that its pods start, or raise spec.timeout. Then:".into(),
    };
    let message = "Its objects did not become ready before Helm's timeout.";
    Some(Problem::error(&not_healthy::RULE, failed.id, message).fix(advice, []).into())
}

/// Helm waits for a PVC that waits for a pod. The finding is on that PVC, or on its user.
fn unused_claim(release: &Release, analysis: &mut Analysis<'_>) -> Option<ObjectRef> {
    let (namespace, name) = (release.target_namespace(), release.release_name());
    let claims = analysis.cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::OfHelmRelease, namespace, &name);
    claims.objects().iter().filter(|claim| !claim.as_a().is_some_and(Claim::is_bound)).find_map(|claim| {
        let claim = claim.reference();
        let mut subjects: Vec<_> = analysis.owners.users(&claim).map(Object::reference).collect();
        subjects.push(claim);
        subjects.into_iter().find(|id| {
            let finding = analysis.findings.take(id, |finding| finding.effect == Effect::ApplyFails);
            finding.map(|finding| analysis.report(remedies::root_cause(id, &finding, analysis))).is_some()
        })
    })
}

/// Where Flux uninstalls after each failure, the stuck PVC is gone most of the time, and the values show its fault.
fn deleted_claim(failed: &Failed<'_>, release: &Release, analysis: &mut Analysis<'_>) -> Option<Problem> {
    let is_cause = |finding: &Finding| finding.effect == Effect::ClaimPending && release.uninstalls_on_failure();
    let related = analysis.findings.reported_on(failed.id).find(|finding| is_cause(finding))?.related.clone();
    let errors = analysis.facts.events.errors_in(release.target_namespace());
    let errors = errors.filter(|error| related.iter().any(|id| error.text.contains(&text::quoted(&id.name))));
    let evidence = errors.max_by_key(|error| (error.time, &error.claim)).map(|error| {
        let shown = quote::on_one_line(&quote::without_values(&error.text));
        format!("The last error of the PVC {} was {shown}", text::quoted(&error.claim))
    });
    let retries = "Helm's wait runs out, and Flux then uninstalls the release with its PVC.".to_owned();
    Some(failed.finding(is_cause, analysis)?.with_evidence([retries].into_iter().chain(evidence)))
}

/// A rule that foresaw the failure of the install or upgrade.
fn finding(failed: &Failed<'_>, analysis: &mut Analysis<'_>) -> Option<Cause> {
    // Other warnings are guesses from the values, and need not be what failed.
    let certain = analysis.findings.on(failed.id).find(|judged| {
        judged.finding.effect == Effect::ApplyFails
            && (judged.rule_severity == Severity::Deny || judged.finding.rule == &missing_namespace::RULE)
    });
    let certain = certain?.finding.clone();
    failed.finding(|finding| *finding == certain, analysis).map(Cause::from)
}

fn unexplained(failed: &Failed<'_>) -> Cause {
    let (rule, message) = match failed.id.kind {
        Kind::Kustomization | Kind::HelmRelease if failed.object.status.is_stalled() => {
            (&flux_failed::RULE, "It has failed, and Flux has stopped trying.")
        }
        Kind::Kustomization | Kind::HelmRelease => (&flux_failed::RULE, "It is failing."),
        _ => (&source_not_ready::RULE, "The source cannot be fetched."),
    };
    Problem::error(rule, failed.id, message).fix("Correct what the error names. Then:", []).into()
}

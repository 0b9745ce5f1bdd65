//! Finds the cause of a Flux failure in the object itself, from the reason and message that Flux gives.

use super::failure::{Cause, Failed};
use super::{build, wordings};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::diagnosis::stages::{changes, refusals};
use crate::doctor::facts::missed_kind;
use crate::model::{is_dns_label, program};
use crate::rules::release::{missing_crd, missing_namespace};
use crate::rules::repository::{namespace_not_given, variable_changes_type};
use crate::rules::stuck::{
    flux_failed, missing_path, not_healthy, object_refused, refused_by_gate, source_not_ready, values_error,
};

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
/// Helm's messages when its wait times out. Which one Helm gives is partly chance.
const TIMEOUTS: [&str; 4] = [
    "timeout waiting for",
    "timed out waiting for the condition",
    "context deadline exceeded",
    "client rate limiter Wait returned an error",
];

pub fn cause(failed: &Failed<'_>, blocked_by: &BlockedBy, out: &mut Builder<'_>) -> Cause {
    if !matches!(failed.id.kind, Kind::Kustomization | Kind::HelmRelease) {
        return wordings::cause(wordings::SOURCE, failed).unwrap_or_else(|| unexplained(failed));
    }
    path(failed)
        .or_else(|| build::cause(failed))
        .or_else(|| kind(failed, out))
        .or_else(|| namespace(failed, out))
        .or_else(|| no_namespace(failed))
        .or_else(|| refusal(failed, out))
        .or_else(|| change(failed, out))
        .or_else(|| predicted_change(failed, out))
        .or_else(|| immutable(failed))
        .or_else(|| variable_type(failed))
        .or_else(|| values(failed, out))
        .or_else(|| blocked_by.get(failed.id).cloned().map(Cause::WaitsFor))
        .or_else(|| timeout(failed, out))
        .or_else(|| finding(failed, out))
        .or_else(|| wordings::cause(wordings::APPLY, failed))
        .unwrap_or_else(|| unexplained(failed))
}

fn path(failed: &Failed<'_>) -> Option<Cause> {
    failed.says(PATH_NOT_FOUND).then(|| {
        let (path, source) = (text::quoted(failed.object.path()), failed.source_in_words());
        let message = format!("The path {path} is not in the current revision of {source}.");
        let advice = "Set spec.path to where the folder is now, or pin the source to a version that has it.";
        failed.mistake(&missing_path::RULE, path!["spec", "path"], &message, advice)
    })
}

fn kind(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let (version, kind) = missed_kind(failed.failure)?;
    let group = |version: &str| version.split_once('/').map(|(group, _)| group.to_owned());
    let is_its_crd = |crd: &ObjectRef| {
        crd.kind == Kind::CustomResourceDefinition
            && crd.name.split_once('.').is_some_and(|(plural, of)| {
                plural.starts_with(&kind.to_lowercase()) && group(version).as_deref() == Some(of)
            })
    };
    out.explain(failed.id, |finding| finding.related.iter().any(is_its_crd));
    // What this cluster serves says nothing about another.
    let served = Some(&failed.analysis.facts.served).filter(|_| !failed.object.is_remote());
    let missed = format!("{} in {}", text::quoted(kind), text::quoted(version));
    let mut kinds = served.into_iter().flat_map(|served| &served.kinds);
    let elsewhere = kinds.find(|(other, name)| name == kind && group(other) == group(version));
    let (message, advice) = match (served.map_or(Some(false), |served| served.serves(version, kind)), elsewhere) {
        (None, _) => (
            format!("The API that should serve {missed} is registered, but does not answer."),
            "Fix the server behind its APIService. `kubectl get apiservices` names the server. Then:",
        ),
        (Some(true), _) => (
            format!("It was applied before the CRD of {missed}, which is there now."),
            "In spec.dependsOn, list the object that installs the CRD, so that the order is right next time. For now, \
             try again:",
        ),
        (_, Some((other, _))) => (
            format!("The cluster does not serve {missed}, only in {}.", text::quoted(other)),
            "Change the version of the chart, manifest or CRD, so that the object and the CRD have the same \
             apiVersion. Then:",
        ),
        (_, None) => (
            format!("The cluster does not serve {missed}: its CRD is not installed."),
            match failed.id.kind {
                Kind::Kustomization => {
                    "Install the CRD from another Kustomization, and list that Kustomization in spec.dependsOn. If a \
                     HelmRelease in this Kustomization installs the CRD, move it to another Kustomization. While one \
                     object fails, Flux does not apply the HelmRelease either. Then:"
                }
                _ => "Install the CRD, and list the object that installs it in spec.dependsOn. Then:",
            },
        ),
    };
    Some(failed.error(&missing_crd::RULE, message).fix(advice, []).into())
}

fn namespace(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let (name, rest) = failed.failure.message.split_once("namespaces \"")?.1.split_once('"')?;
    if !rest.starts_with(" not found") || !is_dns_label(name) {
        return None;
    }
    let (id, quoted) = (ObjectRef::new(Kind::Namespace, "", name), text::quoted(name));
    let problem = |message| failed.error(&missing_namespace::RULE, message);
    let problem = match out.take_cause(failed.id, |finding| finding.related.contains(&id)) {
        Some(problem) => problem,
        None if failed.object.is_remote() => {
            problem(format!("The namespace {quoted} does not exist in the cluster that it deploys to."))
                .fix("Create it there. Then:", [])
        }
        None if failed.analysis.object(&id).is_some() => {
            problem(format!("It was applied before the namespace {quoted}, which is there now.")).fix("Try again:", [])
        }
        None => problem(format!("The namespace {quoted} does not exist."))
            .fix("Create it:", [Command::create_namespace(&id.name)]),
    };
    Some(problem.into())
}

fn no_namespace(failed: &Failed<'_>) -> Option<Cause> {
    let (object, _) = failed.failure.message.split_once(" namespace not specified")?;
    let (kind, name) = object.rsplit(' ').next()?.split_once('/')?;
    let object = text::object(&text::printable(kind), "", name);
    let message = format!("Neither the {object} nor the Kustomization has a namespace, and Flux has no default.");
    let advice = "Set metadata.namespace on that object. Or, if all objects in its kustomization.yaml belong in one \
        namespace, set namespace there.";
    let problem = failed.error(&namespace_not_given::RULE, message);
    Some(problem.with_fix(failed.in_content(advice)).into())
}

fn variable_type(failed: &Failed<'_>) -> Option<Cause> {
    let wants_string = failed.says("expected string, got") || failed.says("of type string");
    (wants_string && failed.object.spec.post_build.is_some()).then(|| {
        let message = "A field that takes a string has a value of another type. Even a variable in quotes can cause \
            this, as the build drops the quotes before Flux fills in the value.";
        let advice = r#"If the field has a variable, add quote: '"' to postBuild.substitute and write ${quote}${NAME}${quote}. If not, put its value in quotes."#;
        let problem = failed.error(&variable_changes_type::RULE, message);
        problem.with_fix(failed.in_content(advice)).into()
    })
}

fn refusal(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    if !failed.is_refused_by_gate() {
        return None;
    }
    let refused = failed.analysis.facts.events.refusals.keys().filter(|id| failed.says(&id.to_string()));
    out.result.explained_refusals.extend(refused.cloned());
    let fix = refusals::fix_for(&refusals::rules_in(&failed.failure.message), failed.analysis)
        .unwrap_or_else(|| failed.in_content("Correct that object as the denial says."));
    let problem = failed.error(&refused_by_gate::RULE, "storage-gate denied one of its objects.");
    Some(problem.with_fix(fix).into())
}

/// A refused change to stored storage. If there is a finding on the values, it says what changed.
fn change(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let stored = failed.analysis.object(failed.id)?;
    let namespace = stored.as_a().map_or(&*failed.id.namespace, Release::target_namespace);
    let (object, mut problem) = changes::refused(failed.id, namespace, &failed.failure.message, failed.analysis)
        .filter(|_| !failed.object.is_remote())?;
    match failed.id.kind {
        Kind::Kustomization => {
            let fix = failed.in_content(&problem.fix.summary);
            problem = problem.with_fix(fix)
        }
        _ => problem.finding.fix.summary.push_str(" Then:"),
    }
    let is_cause = |finding: &Finding| finding.effect == Effect::ApplyFails && finding.related.contains(&object);
    Some(out.take_cause(failed.id, is_cause).unwrap_or(problem).into())
}

/// The values differ from a stored object, and the API server says that this object is invalid, for any reason.
fn predicted_change(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let is_refused = |object: &ObjectRef| failed.says(&format!("{} is invalid", text::quoted(&object.name)));
    let is_cause = |finding: &Finding| finding.effect == Effect::ApplyFails && finding.related.iter().any(is_refused);
    out.take_cause(failed.id, is_cause).map(Cause::from)
}

fn immutable(failed: &Failed<'_>) -> Option<Cause> {
    IMMUTABLE_ERRORS.iter().any(|words| failed.says(words)).then(|| {
        let message = "It changes an immutable field of a stored object, which Kubernetes refuses.";
        let advice = match [Kind::PersistentVolume, Kind::StatefulSet].iter().any(|kind| failed.says(kind.name())) {
            true => {
                "Undo that change, or make it in a new object. Forcing the change or renaming this object can \
                delete its data. Then:"
            }
            false => "Undo that change, or delete the object so that it is created again with the change. Then:",
        };
        failed.error(&object_refused::RULE, message).fix(advice, []).into()
    })
}

fn values(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let rule = &values_error::RULE;
    if failed.failure.reason == "ValuesError" {
        let advice = "Create or fix the ConfigMap or Secret that the error names, or correct valuesFrom.";
        return Some(match out.take_cause(failed.id, |finding| finding.effect == Effect::ValuesError) {
            Some(problem) => problem.into(),
            None => failed.mistake(rule, path!["spec", "valuesFrom"], "Flux cannot assemble its values.", advice),
        });
    }
    (failed.id.kind == Kind::HelmRelease && VALUES_ERRORS.iter().any(|words| failed.says(words))).then(|| {
        if let Some(cause) = not_a_map(failed) {
            return cause;
        }
        let check = program::command("check --chart");
        let advice = &format!(
            "Correct the value that the error names. `{check}` finds such errors before you apply \
            the values."
        );
        failed.mistake(rule, path!["spec", "values"], "Its values do not fit the chart.", advice)
    })
}

/// A template reads a key below a value that is not set or is not a map.
fn not_a_map(failed: &Failed<'_>) -> Option<Cause> {
    let (read, error) = failed.failure.message.rsplit_once(" at <")?.1.split_once(">:")?;
    let read = read.trim_start_matches('$').strip_prefix(".Values.").filter(|keys| !keys.contains(' '))?;
    let leads = [("can't evaluate field ", "is not a map"), ("nil pointer evaluating interface {}.", "is not set")];
    let (rest, fault) = leads.iter().find_map(|(lead, fault)| Some((error.split_once(lead)?.1, fault)))?;
    let key = rest.split_whitespace().next()?;
    let parent = read.split('.').take_while(|part| *part != key).collect::<Vec<_>>().join(".");
    let message = format!("The chart reads the value {}, and {} {fault}.", text::quoted(read), text::quoted(&parent));
    let advice = format!("Make {} a map with the key {}.", text::quoted(&parent), text::quoted(key));
    let path = FieldPath::from_helm_set(&format!("spec.values.{parent}")).unwrap_or(path!["spec", "values"]);
    Some(failed.mistake(&values_error::RULE, path, &message, &advice))
}

/// Helm's wait timed out, and none of the release's stored PVCs is stuck.
fn timeout(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    let is_timeout = TIMEOUTS.iter().any(|words| failed.says(words)) && !failed.says("failed calling webhook");
    let stored = failed.analysis.object(failed.id).filter(|_| is_timeout && failed.needs_reset())?;
    let release = stored.as_a::<Release>()?;
    if let Some(root) = unused_claim(release, out) {
        return Some(Cause::WaitsFor(root));
    }
    let advice = match failed.analysis.owners.bound_claim_of(failed.id).cloned() {
        Some(claim) => format!(
            "The {claim} is now bound. If the release was waiting for that PVC, it only needs \
            another try:"
        ),
        None if let Some(problem) = deleted_claim(failed, release, out) => return Some(problem.into()),
        None => "None of its PVCs is stuck now. Make sure that its pods start, or raise spec.timeout. Then:".into(),
    };
    let message = "Its objects did not become ready before Helm's timeout.";
    Some(failed.error(&not_healthy::RULE, message).fix(advice, []).into())
}

/// Helm waits for a PVC that waits for a pod. The finding is on that PVC, or on its user.
fn unused_claim(release: &Release, out: &mut Builder<'_>) -> Option<ObjectRef> {
    let analysis = out.analysis;
    let (namespace, name) = (release.target_namespace(), release.release_name());
    let claims = analysis.cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::OfHelmRelease, namespace, &name);
    claims.objects().iter().filter(|claim| !claim.as_a().is_some_and(Claim::is_bound)).find_map(|claim| {
        let claim = claim.reference();
        let mut subjects: Vec<_> = analysis.owners.users(&claim).map(Object::reference).collect();
        subjects.push(claim);
        let is_cause = |finding: &Finding| finding.effect == Effect::ApplyFails;
        subjects.into_iter().find(|id| out.take_cause(id, is_cause).is_some_and(|problem| out.report(problem)))
    })
}

/// If Flux uninstalls after each failure, the stuck PVC is deleted most of the time. The values still show its fault.
fn deleted_claim(failed: &Failed<'_>, release: &Release, out: &mut Builder<'_>) -> Option<Problem> {
    let is_cause = |finding: &Finding| finding.effect == Effect::ClaimPending && release.uninstalls_on_failure();
    let problem = out.take_cause(failed.id, is_cause)?;
    let errors = failed.analysis.facts.events.errors_in(release.target_namespace());
    let errors = errors.filter(|error| problem.related.iter().any(|id| error.text.contains(&text::quoted(&id.name))));
    let evidence = errors.max_by_key(|error| (error.time, &error.claim)).map(|error| {
        let shown = quote::on_one_line(&quote::without_values(&error.text));
        format!("The last error of the PVC {} was {shown}", text::quoted(&error.claim))
    });
    let retries = "Helm's wait times out, and Flux then uninstalls the release with its PVC.".to_owned();
    Some(problem.with_evidence([retries].into_iter().chain(evidence)))
}

/// A finding that predicted the failure of the install or upgrade.
fn finding(failed: &Failed<'_>, out: &mut Builder<'_>) -> Option<Cause> {
    // Other warnings are guesses from the values, and may not be the cause.
    let certain = failed.analysis.findings.on(failed.id).find(|finding| {
        finding.effect == Effect::ApplyFails
            && (finding.rule_severity == Severity::Deny || finding.related.iter().any(|id| id.kind == Kind::Namespace))
    })?;
    out.take_cause(failed.id, |finding| finding == certain).map(Cause::from)
}

fn unexplained(failed: &Failed<'_>) -> Cause {
    let (rule, message) = match failed.id.kind {
        Kind::Kustomization | Kind::HelmRelease if failed.object.status.is_stalled() => {
            (&flux_failed::RULE, "It has failed, and Flux has stopped trying.")
        }
        Kind::Kustomization | Kind::HelmRelease => (&flux_failed::RULE, "It is failing."),
        _ => (&source_not_ready::RULE, "The source cannot be fetched."),
    };
    failed.error(rule, message).fix("Fix the cause in the error. Then:", []).into()
}

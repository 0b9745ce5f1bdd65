//! Runs the rules and the policy over the input, as far as each object is complete.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::apply;
use super::disclosure::HIDDEN;
use super::input::{Input, PatchedFields};
use super::inventory::{Inventory, Scope};
use super::made::Installs;
use super::manifest::{Completeness, Manifest};
use crate::engine::{Config, Engine};
use crate::model::keys::IGNORE_REASON_ANNOTATION;
use crate::model::{Kind, Severity, Version};
use crate::output::Record;
use crate::path;
use crate::rules::change::not_owned_by_helm;
use crate::rules::class::misplaced_field;
use crate::rules::files::{invalid_field, missing_field};
use crate::rules::{self, Finding, Rule, Stage, Trait};
use crate::view::{Store, View};

/// Fewer are not worth handing to another thread.
const OBJECTS_PER_TASK: usize = 64;

/// The findings of each manifest that has any, with the exempted ones until [`take_exempted`].
pub fn findings(
    input: &Input,
    installs: &Installs,
    scope: &Scope,
    version: Version,
    config: &Config,
) -> BTreeMap<usize, Vec<Finding>> {
    let (inventory, patched, nothing) = (Inventory::new(input, scope), input.patched_fields(), Store::default());
    let now = crate::clock::now();
    let judge = |(index, manifest): (usize, &Manifest)| {
        let near = inventory.seen_from(manifest.file);
        let evidenced = input.evidence.as_ref().filter(|_| matches!(scope, Scope::Part)).map(|it| it.over(&near));
        let view: &dyn View = match &evidenced {
            _ if input.is_remote(index) => &nothing,
            Some(evidenced) => evidenced,
            None => &near,
        };
        let mut engine = Engine::new(config, view, version, Stage::File, now);
        let update = match (scope, input.updates.get(&index)) {
            (Scope::Live(stored), written @ Some(_)) => stored.namesakes.get(&manifest.object.reference()).zip(written),
            _ => None,
        };
        engine.cx.sees_repository = input.is_built() || matches!(scope, Scope::Whole);
        engine.cx.before = update.map(|(stored, _)| &stored.object);
        let is_applied = !input.unapplied.contains(&index);
        let whole = update.filter(|_| matches!(manifest.completeness, Completeness::Complete | Completeness::Unclear));
        let of_update = whole.map(|(stored, written)| apply::findings(stored, &manifest.object, written, &engine.cx));
        let mut of_update = of_update.unwrap_or_default();
        // Flux adopts what the chart of a HelmRelease renders.
        of_update.retain(|finding| finding.rule != &not_owned_by_helm::RULE || input.rendering_of(index).is_none());
        let release = input.rendering_of(index).map(|rendering| input.manifests[rendering.release].object.meta());
        let exempting = [manifest.object.meta(), release.unwrap_or(manifest.object.meta())];
        let mut own = evaluate(manifest, of_update, &engine.cx, &patched);
        allow_for_kustomize(input, index, &mut own);
        let mut placed = installs.findings(input, index, own, &engine.cx);
        // What is wrong in its text would still fail in a new cluster.
        placed.retain(|(_, finding)| is_applied || manifest.findings.contains(finding));
        let judged = placed
            .into_iter()
            .filter_map(|(on, finding)| Some((on, engine.apply_policy(finding, &exempting).unless_off()?)));
        judged.collect::<Vec<_>>()
    };
    let judged: Vec<_> = input.manifests.par_iter().with_min_len(OBJECTS_PER_TASK).enumerate().map(judge).collect();
    // Nothing needs to wait while a large index is freed.
    let store = inventory.into_store();
    rayon::spawn(move || drop(store));
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (on, finding) in judged.into_iter().flatten() {
        all.entry(on).or_insert_with(|| Vec::with_capacity(1)).push(finding);
    }
    hide_private_reasons(input, all.values_mut().flatten());
    all
}

pub fn take_exempted(findings: &mut BTreeMap<usize, Vec<Finding>>) -> BTreeMap<usize, Vec<Finding>> {
    let mut exempted = BTreeMap::<_, Vec<_>>::new();
    findings.retain(|index, own| {
        for finding in own.extract_if(.., |finding| finding.exemption.is_some()) {
            exempted.entry(*index).or_default().push(finding);
        }
        !own.is_empty()
    });
    exempted
}

/// A chart can render any value, a Secret's too, into the reason for an exemption.
fn hide_private_reasons<'a>(input: &Input, findings: impl Iterator<Item = &'a mut Finding>) {
    let private = input.manifests.iter().enumerate().filter_map(|(index, manifest)| {
        let reason = manifest.object.meta().annotation(IGNORE_REASON_ANNOTATION)?.trim();
        (!input.rendering_of(index)?.public.allows(reason)).then_some(reason)
    });
    let private: HashSet<_> = private.collect();
    let reasons = findings.filter_map(|finding| finding.exemption.as_mut()?.reason.as_mut());
    reasons.filter(|reason| private.contains(reason.as_str())).for_each(|reason| *reason = HIDDEN.into());
}

/// What a kustomization replaces or leaves out never reaches a cluster.
fn allow_for_kustomize(input: &Input, index: usize, findings: &mut Vec<Finding>) {
    let manifest = &input.manifests[index];
    if !input.is_built() && manifest.completeness != Completeness::Patch && input.rendering_of(index).is_none() {
        findings.retain(|finding| {
            finding.rule.has(Trait::AppliesToFragment) || !input.overrides.covers(&manifest.object, &finding.path)
        });
    }
    if input.file_of(index).is_unlisted {
        for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Deny) {
            finding.severity = Severity::Warn;
            finding.message.push_str(" No kustomization lists this file.");
        }
    }
}

pub fn absent_files(input: &Input, version: Version, config: &Config) -> Vec<Record> {
    let nothing = Store::default();
    let engine = Engine::new(config, &nothing, version, Stage::File, crate::clock::now());
    let judged = input.absent_files.iter().filter_map(|(finding, record)| {
        let Finding { severity, would_deny, .. } = engine.apply_policy(finding.clone(), &[]).reported()?;
        Some(Record { severity, would_deny, ..record.clone() })
    });
    judged.collect()
}

fn evaluate(
    manifest: &Manifest,
    of_update: Vec<Finding>,
    cx: &rules::Context<'_>,
    patched: &PatchedFields<'_>,
) -> Vec<Finding> {
    let (object, is_patch) = (&manifest.object, manifest.completeness == Completeness::Patch);
    let applies = |rule: &Rule| match manifest.completeness {
        Completeness::Complete => true,
        Completeness::Unclear => rule.has(Trait::AppliesToFragment) || rule.has(Trait::ReadsOnlyText),
        Completeness::Incomplete | Completeness::Patch => rule.has(Trait::AppliesToFragment),
    };
    let mut findings = rules::evaluate_where(applies, object, cx);
    findings.extend(of_update);
    let mut in_text = manifest.findings.clone();
    // A value of the wrong type says all there is to say about its field, unless the field is in the wrong place.
    let misplaced: HashSet<_> =
        findings.iter().filter(|f| f.rule == &misplaced_field::RULE).map(|f| f.path.clone()).collect();
    let refused: HashSet<_> = in_text
        .iter()
        .filter(|f| f.rule == &invalid_field::RULE && f.severity == Severity::Deny)
        .map(|f| f.path.clone())
        .collect();
    in_text.retain(|finding| finding.rule != &invalid_field::RULE || !misplaced.contains(&finding.path));
    findings.retain_mut(|finding| {
        // The base may have the provisioner, or the value in effect.
        if is_patch && object.kind == Kind::StorageClass {
            finding.severity = Severity::Warn;
        }
        let is_refused = refused.contains(&finding.path);
        if is_refused && finding.rule == &misplaced_field::RULE {
            finding.severity = Severity::Deny;
            finding.message.push_str(" The API server also refuses it there, as it is not a string.");
        }
        !is_refused || finding.path.starts_with("parameters")
    });
    findings.extend(in_text);
    findings.retain(|finding| match is_patch {
        // Kustomize ignores the name and apiVersion of a patch that has a target.
        true => {
            finding.rule != &missing_field::RULE
                && ![path!["metadata", "name"], path!["apiVersion"]].contains(&finding.path)
        }
        false => {
            let patches = patched.get(&(object.kind, &object.meta().name, &finding.path));
            finding.rule.has(Trait::AppliesToFragment)
                || !patches.is_some_and(|namespaces| namespaces.may_include(&object.meta().namespace))
        }
    });
    findings
}

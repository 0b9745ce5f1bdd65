//! The fourth stage: runs the rules and the policy on the objects, against what the cluster had before. Only some rules
//! run on an incomplete object.

mod before;
mod inventory;
mod overlay;
mod predicted;
mod redact;
pub mod stored_cluster;
pub mod stored_files;
mod unchecked;
pub mod update;

use rayon::prelude::*;

pub use self::before::{Before, Stored, StoredObject};
use self::inventory::Inventory;
use self::overlay::Overlay;
use self::predicted::Predicted;
use super::build::{BuildFinding, Evidence};
use super::objects::{Completeness, Manifest, Objects, PatchedFields};
use crate::catalogue::Catalogue;
use crate::model::Version;
use crate::prelude::*;
use crate::rules::{self, Context, Stage};

/// Fewer are not worth handing to another thread.
const OBJECTS_PER_TASK: usize = 64;

pub struct Judge<'a> {
    pub config: &'a Config,
    pub version: Version,
    /// In seconds since 1970.
    pub now: i64,
    pub evidence: Option<&'a Evidence>,
}

/// The findings include those that are exempted.
pub struct Verdict {
    /// The objects as they were checked. In objects that a chart rendered, stand-ins replace the private text.
    pub objects: Objects,
    /// By manifest.
    pub findings: BTreeMap<usize, Vec<Finding>>,
    pub of_build: Vec<Finding>,
    /// Notes on the objects on which some rules did not run.
    pub unchecked: Vec<String>,
}

/// All that the rules run on.
struct After<'a> {
    objects: &'a Objects,
    overlay: &'a Overlay,
    predicted: &'a Predicted,
}

impl Judge<'_> {
    pub fn judge(&self, before: &Before, after: Objects, of_build: Vec<BuildFinding>) -> Verdict {
        let (mut objects, mut overlay) = match before.stored() {
            Some(stored) => overlay::lay_over(stored, after),
            None => (after, Overlay::default()),
        };
        objects.recognise_patches();
        let predicted = &Predicted::of(&objects, before, &self.config.catalogue);
        let unknown = if matches!(before, Before::Unknown) { Vec::new() } else { objects.unknown_notes() };
        objects.coverage.notes.extend(unknown.into_iter().chain(predicted.notes.iter().cloned()));

        let (mut findings, of_build) =
            self.run(before, &After { objects: &objects, overlay: &overlay, predicted }, of_build);
        redact::hide_private_reasons(&objects, findings.values_mut().flatten());
        if !findings.is_empty() && (0..objects.manifests.len()).any(|index| objects.rendering_of(index).is_some()) {
            (objects, overlay) = redact::copies(objects, overlay, before);
            let (of_copies, _) =
                self.run(before, &After { objects: &objects, overlay: &overlay, predicted }, Vec::new());
            redact::reword(&objects, &mut findings, &of_copies);
        }
        Verdict { unchecked: unchecked::notes(&objects, &overlay, predicted, before), objects, findings, of_build }
    }

    fn run(
        &self,
        before: &Before,
        after: &After<'_>,
        of_build: Vec<BuildFinding>,
    ) -> (BTreeMap<usize, Vec<Finding>>, Vec<Finding>) {
        let inventory = Inventory::new(after.objects, before, after.predicted, &after.overlay.uncertain_kinds);
        let (patched, nothing) = (after.objects.patched_fields(), Store::default());
        let judge = |(index, manifest): (usize, &Manifest)| {
            let near = inventory.seen_from(Some(manifest.file));
            let evidenced = self
                .evidence
                .filter(|_| matches!(before, Before::Unknown))
                .map(|it| it.over(&near, after.predicted.may_lack_classes()));
            let doubting = self.evidence.filter(|_| matches!(before, Before::Nothing)).map(|it| it.doubting(&near));
            let view: &dyn View = match (&evidenced, &doubting) {
                _ if after.objects.is_remote(index) => &nothing,
                (Some(evidenced), _) => evidenced,
                (_, Some(doubting)) => doubting,
                _ => &near,
            };
            self.of_manifest(index, before, after, view, &patched)
        };
        let manifests = after.objects.manifests.par_iter().with_min_len(OBJECTS_PER_TASK);
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for (on, finding) in manifests.enumerate().map(judge).collect::<Vec<_>>().into_iter().flatten() {
            all.entry(on).or_insert_with(|| Vec::with_capacity(1)).push(finding);
        }
        let apply_policy = |BuildFinding { finding, exempting }| {
            self.engine(&inventory.seen_from(None)).apply_policy(finding, &Vec::from_iter(&exempting)).unless_off()
        };
        let of_build = of_build.into_iter().filter_map(apply_policy).collect();
        // Nothing needs to wait while a large index is freed.
        let store = inventory.into_store();
        rayon::spawn(move || drop(store));
        (all, of_build)
    }

    fn engine<'e>(&'e self, view: &'e dyn View) -> Engine<'e> {
        Engine::new(self.config, view, self.version, Stage::File, self.now)
    }

    /// Each finding with the manifest that it points at. For a chart's values, that may be another manifest.
    fn of_manifest(
        &self,
        index: usize,
        before: &Before,
        &After { objects, overlay, predicted }: &After<'_>,
        view: &dyn View,
        patched: &PatchedFields<'_>,
    ) -> Vec<(usize, Finding)> {
        let (manifest, mut engine) = (&objects.manifests[index], self.engine(view));
        let object = predicted.resources.get(&index).unwrap_or(&manifest.object);
        let update =
            overlay.updates.get(&index).and_then(|it| Some((before.stored()?.updated.get(&object.reference())?, it)));
        engine.cx.sees_repository = self.evidence.is_some_and(|it| !it.is_partial) || matches!(before, Before::Nothing);
        engine.cx.before = update.map(|(stored, _)| &stored.object);
        engine.cx.rendered_in = &predicted.rendered_in;
        engine.cx.applied_by = objects.file_of(index).applier.as_deref();
        let release = objects.rendering_of(index).map(|rendering| &objects.manifests[rendering.install.owner].object);

        let whole = update.filter(|_| matches!(manifest.completeness, Completeness::Complete | Completeness::Unclear));
        let mut of_update =
            whole.map(|(stored, written)| update::findings(stored, object, written, &engine.cx)).unwrap_or_default();
        of_update.retain(|finding| {
            !(finding.rule.has(Trait::NotUnderFlux) && release.is_some_and(|it| it.kind == Kind::HelmRelease))
        });
        let mut own = evaluate(manifest, object, of_update, &engine.cx, patched);
        allow_for_kustomize(objects, index, &mut own);
        // Even if the object is not applied here, a mistake in its text would fail in a new cluster.
        let is_applied = !overlay.unapplied.contains(&index);
        let is_in_text = |it: &Finding| {
            manifest.findings.iter().any(|own| (own.rule, &own.path, own.severity) == (it.rule, &it.path, it.severity))
        };
        let placed = predicted
            .findings(objects, index, own, &engine.cx)
            .into_iter()
            .filter(|(_, it)| is_applied || is_in_text(it))
            .chain(manifest.placed_findings.iter().cloned());
        let most = if objects.file_of(index).may_differ { Severity::Warn } else { Severity::Deny };
        let placed = placed.map(|(on, it)| (on, Finding { severity: it.severity.min(most), ..it }));
        let exempting = [object.meta(), release.unwrap_or(object).meta()];
        placed.filter_map(|(on, finding)| Some((on, engine.apply_policy(finding, &exempting).unless_off()?))).collect()
    }
}

/// The stored objects, plus the StorageClasses, PVs and namespaces that the objects and their charts create.
pub fn store_of(objects: &Objects, before: &Before, catalogue: &Catalogue) -> Store {
    let predicted = Predicted::of(objects, before, catalogue);
    Inventory::of_kinds(|kind| !kind.is_namespaced(), objects, before, &predicted, &HashSet::new()).into_store()
}

/// What a kustomization replaces or leaves out never reaches a cluster.
fn allow_for_kustomize(objects: &Objects, index: usize, findings: &mut Vec<Finding>) {
    let (manifest, file) = (&objects.manifests[index], objects.file_of(index));
    if file.is_written() && manifest.completeness != Completeness::Patch {
        findings.retain(|it| {
            !(it.rule.has(Trait::ReadsWholePod) && objects.survey.overrides.changes_pod_of(&manifest.object))
        });
        findings.retain(|finding| {
            finding.rule.has(Trait::AppliesToFragment)
                || !objects.survey.overrides.covers(&manifest.object, &finding.path)
        });
    }
    for finding in findings.iter_mut().filter(|finding| file.is_unlisted && finding.severity == Severity::Deny) {
        finding.severity = Severity::Warn;
        finding.message.push_str(" No kustomization lists this file.");
    }
}

fn evaluate(
    manifest: &Manifest,
    object: &Object,
    of_update: Vec<Finding>,
    cx: &Context<'_>,
    patched: &PatchedFields<'_>,
) -> Vec<Finding> {
    let is_patch = manifest.completeness == Completeness::Patch;
    let applies = |rule: &Rule| match manifest.completeness {
        Completeness::Complete => true,
        Completeness::Unclear => rule.has(Trait::AppliesToFragment) || rule.has(Trait::ReadsOnlyText),
        Completeness::Incomplete | Completeness::Patch => rule.has(Trait::AppliesToFragment),
    };
    let mut findings = rules::evaluate_where(applies, object, cx);
    findings.extend(of_update);
    // The base may have the provisioner, or the value in effect.
    if is_patch && object.kind == Kind::StorageClass {
        findings.iter_mut().for_each(|finding| finding.severity = Severity::Warn);
    }
    let mut findings = rules::files::combine(findings, manifest.findings.clone());
    findings.retain(|finding| match is_patch {
        // Kustomize ignores the name and apiVersion of a patch that has a target.
        true => {
            !finding.rule.has(Trait::LacksRequired)
                && ![path!["metadata", "name"], path!["apiVersion"]].contains(&finding.path)
        }
        false => {
            let pod = object.as_a().filter(|_| finding.rule.has(Trait::ReadsWholePod)).map(Workload::pod_path);
            let patches = patched.get(&(object.kind, &object.meta().name, pod.as_ref().unwrap_or(&finding.path)));
            finding.rule.has(Trait::AppliesToFragment)
                || !patches.is_some_and(|namespaces| namespaces.may_include(&object.meta().namespace))
        }
    });
    findings
}

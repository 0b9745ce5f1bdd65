//! Chooses the fixes of one round.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::change::{Change, Refusal, ancestors, parent};
use super::diff::Hunk;
use super::hazard::{Hazards, Presence};
use super::rewrite::Rewrite;
use super::splice::{Splice, splices};
use crate::check::judge::Before;
use crate::check::objects::{Completeness, FileUse, Objects, PatchedFields};
use crate::prelude::*;
use crate::yaml::Document;

/// The key of SOPS's record, which may be that of a `List`. Its checksum covers every document of the file.
static SOPS_KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?m)(^|[{,]\s*)["']?sops["']?\s*:"#).expect("valid"));

/// The comments that ytt and other template engines run. A line that moves could leave or enter one of their blocks.
const TEMPLATE_COMMENTS: [&str; 5] = ["#@", "#{{", "# {{", "#{%", "# {%"];

#[derive(Default)]
pub struct Plan {
    pub(super) rewrites: Vec<Rewrite>,
    /// A note on each finding whose safe edits cannot be made.
    pub(super) refusals: Vec<String>,
    /// Includes the findings that have to wait for the next round.
    findings: usize,
}

impl Plan {
    /// Takes the reported findings, each with its manifest.
    pub fn new(objects: &Objects, before: &Before, findings: &[(usize, Finding)]) -> Self {
        let (mut plan, mut fixable) = (Self::default(), BTreeMap::<_, Vec<_>>::new());
        for (index, finding) in findings {
            if finding.fix.is_safe && finding.rule.fixable().is_some() && objects.file_of(*index).editable.is_some() {
                fixable.entry(*index).or_default().push(finding);
            }
        }
        if fixable.is_empty() {
            return plan;
        }
        let marks = |findings: &&Vec<&Finding>| findings.iter().any(|it| it.fix.edits_make_default());
        let planner = Planner {
            objects,
            before,
            patched: objects.patched_fields(),
            defaults: fixable.values().filter(marks).count(),
        };
        let manifests: Vec<_> = fixable.iter().map(|(index, findings)| (*index, &findings[..])).collect();
        for of_file in manifests.chunk_by(|a, b| objects.manifests[a.0].file == objects.manifests[b.0].file) {
            plan.add_file(&planner, of_file);
        }
        plan
    }

    /// How many findings `--fix` would fix.
    pub fn findings(&self) -> usize {
        self.findings
    }

    fn add_file(&mut self, planner: &Planner<'_>, manifests: &[(usize, &[&Finding])]) {
        let (objects, file) = (planner.objects, planner.objects.file_of(manifests[0].0));
        let Some(path) = file.editable.clone() else { return };
        let (mut changes, mut splices, mut hunks) = (HashMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
        let (mut wanted, mut position, mut cursor) = (manifests.iter().peekable(), 0, Cursor::new(&file.text));
        let (mut fixable, mut refusals) = (0, Vec::new());
        let marks = Marks::of(&file.text);
        let parsed = yaml::documents(&file.text, |document| {
            position += 1;
            let Some(&(index, findings)) = wanted.next_if(|(index, _)| objects.manifests[*index].document == position)
            else {
                return;
            };
            let mut touched = TouchedFields::default();
            // Last field first. Each field that leaves a map is put right after that map, so this keeps their order.
            let attempts = planner.attempts(index, findings, &document, marks, &mut cursor);
            for (finding, line, outcome) in attempts.into_iter().rev() {
                fixable += usize::from(outcome.is_ok());
                match outcome {
                    Ok((own, text)) if touched.take(&own) => {
                        hunks.push(Hunk::new(line, &objects.manifests[index].object, finding, &own, document.node));
                        changes.entry(position).or_default().extend(own);
                        splices.extend(text);
                    }
                    Ok(_) => {}
                    Err(cause) => refusals.push((line, finding.rule.id, cause)),
                }
            }
        });
        if parsed.is_err() {
            return self.refusals.push(format!("Not fixed: {}: a part of it does not parse.", file.name));
        }
        refusals.sort_by_key(|(line, ..)| *line);
        let notes =
            refusals.iter().map(|(line, rule, cause)| format!("Not fixed: {}:{line}: {rule}: {cause}.", file.name));
        self.refusals.extend(notes);
        self.findings += fixable;
        if !hunks.is_empty() {
            self.rewrites.push(Rewrite {
                name: file.name.clone(),
                path,
                text: file.text.clone(),
                changes,
                splices,
                hunks,
            });
        }
    }
}

type Outcome = Result<(Vec<Change>, Vec<Splice>), Refusal>;

/// What other tools have left in a file.
#[derive(Clone, Copy)]
struct Marks {
    is_encrypted: bool,
    is_template: bool,
}

impl Marks {
    fn of(text: &str) -> Self {
        Self {
            is_encrypted: text.contains("sops") && SOPS_KEY.is_match(text),
            is_template: TEMPLATE_COMMENTS.iter().any(|start| text.contains(start)),
        }
    }
}

struct Planner<'i> {
    objects: &'i Objects,
    before: &'i Before,
    patched: PatchedFields<'i>,
    /// How many classes a fix would make the default.
    defaults: usize,
}

impl Planner<'_> {
    /// Each finding of a manifest with its line and its edits, in the order of the text.
    fn attempts<'f>(
        &self,
        index: usize,
        findings: &[&'f Finding],
        document: &Document<'_, '_>,
        marks: Marks,
        cursor: &mut Cursor<'_>,
    ) -> Vec<(&'f Finding, usize, Outcome)> {
        let mut findings: Vec<_> = findings.iter().map(|it| (document.node.span_of(&it.path).key.start, *it)).collect();
        findings.sort_by_key(|(offset, _)| *offset);
        let hazards = Hazards::new(&self.objects.manifests[index], document.node, self.presence(index, document));
        let attempt = |(offset, finding)| {
            (finding, cursor.advance_to(offset).line, self.attempt(index, finding, document, marks, &hazards))
        };
        let mut attempts: Vec<_> = findings.into_iter().map(attempt).collect();

        let destinations = |outcome: &Outcome| {
            let changes = outcome.iter().flat_map(|(changes, _)| changes);
            changes.filter_map(Change::destination).cloned().collect::<Vec<_>>()
        };
        let mut competing = HashMap::<_, usize>::new();
        attempts
            .iter()
            .flat_map(|(.., outcome)| destinations(outcome))
            .for_each(|to| *competing.entry(to).or_default() += 1);
        for (.., outcome) in &mut attempts {
            if destinations(outcome).iter().any(|to| competing[to] > 1) {
                *outcome = Err(Refusal::Conflict);
            }
        }
        attempts
    }

    fn presence(&self, index: usize, document: &Document<'_, '_>) -> Presence {
        let (Before::Stored(stored), object) = (self.before, &self.objects.manifests[index].object) else {
            return Presence::Unknown;
        };
        let (answer, name) = (stored.store.ask(&Query::key_of(object)), &object.meta().name);
        // Whatever applies the file may give it a namespace, and a kustomization another name too.
        let may_be_elsewhere = stored.names.has(object.kind, document.node.text_at(&["metadata", "namespace"]), name)
            || self.objects.file_of(index).file_use != FileUse::Unknown
            || is_placeholder(name)
            || object.kind == Kind::Custom;
        match answer.objects() {
            [] if answer.complete && !may_be_elsewhere => Presence::New,
            [] => Presence::Unknown,
            _ => Presence::Stored,
        }
    }

    fn attempt(
        &self,
        index: usize,
        finding: &Finding,
        document: &Document<'_, '_>,
        marks: Marks,
        hazards: &Hazards<'_, '_>,
    ) -> Outcome {
        let (objects, root) = (self.objects, document.node);
        let (manifest, changes) = (&objects.manifests[index], Change::all(&finding.fix.edits, root)?);
        let (object, meta) = (&manifest.object, manifest.object.meta());
        let keeps_keys = changes.iter().all(|change| change.from == change.to);
        let is_patched = |path: &FieldPath| {
            let patches = self.patched.get(&(object.kind, &meta.name, path));
            objects.survey.overrides.covers(object, path) || patches.is_some_and(|all| all.may_include(&meta.namespace))
        };
        let involves_patch =
            || manifest.completeness == Completeness::Patch || changes.iter().flat_map(Change::paths).any(is_patched);
        let refusals = [
            (document.is_shared, Refusal::Shared),
            (marks.is_encrypted || root.entry("sops").is_some(), Refusal::Encrypted),
            (marks.is_template && !changes.iter().all(Change::is_in_place), Refusal::Variable),
            (!keeps_keys && involves_patch(), Refusal::Patched),
            (finding.fix.edits_make_default() && self.defaults > 1, Refusal::SecondDefault),
        ];
        let refusal = refusals.into_iter().find_map(|(applies, refusal)| applies.then_some(refusal));
        if let Some(refusal) = refusal.or_else(|| changes.iter().find_map(|change| hazards.of(finding, change))) {
            return Err(refusal);
        }
        let text = changes.iter().map(|change| splices(change, root, &objects.file_of(index).text));
        let text = text.collect::<Option<Vec<_>>>().ok_or(Refusal::Layout)?;
        Ok((changes, text.into_iter().flatten().collect()))
    }
}

/// What the fixes of one object touch in a round. A fix that would get in another's way waits for the next.
#[derive(Default)]
struct TouchedFields {
    fields: HashSet<FieldPath>,
    /// The parents of these fields, at any depth.
    around: HashSet<FieldPath>,
    /// The maps that gain or lose a field.
    maps: HashSet<FieldPath>,
}

impl TouchedFields {
    fn take(&mut self, changes: &[Change]) -> bool {
        let fields = |change: &Change| change.paths().chain(&change.emptied).cloned().collect::<Vec<_>>();
        let moved = changes.iter().filter(|change| !change.is_in_place()).flat_map(fields);
        let maps: Vec<_> = moved.map(|field| parent(&field)).collect();
        let fields: Vec<_> = changes.iter().flat_map(fields).collect();
        let is_taken = |field: &FieldPath| {
            self.fields.contains(field)
                || self.around.contains(field)
                || ancestors(field).any(|it| self.fields.contains(&it))
        };
        if fields.iter().any(is_taken) || maps.iter().any(|map| self.maps.contains(map)) {
            return false;
        }
        self.around.extend(fields.iter().flat_map(ancestors));
        self.fields.extend(fields);
        self.maps.extend(maps);
        true
    }
}

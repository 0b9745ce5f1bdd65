//! Every rule over every object. Later stages take the findings that explain a hang; the rest are reported as they are.

use std::collections::{BTreeMap, HashSet};

use crate::doctor::facts::Facts;
use crate::engine::{Engine, Judged};
use crate::model::{DEFAULT_MARKER, Kind, ObjectRef};
use crate::path;
use crate::rules::class::second_default_class;
use crate::rules::release::dependency_cycle;
use crate::rules::shared::class_advice::is_working;
use crate::rules::{Context, Edit, Effect, Finding};

pub struct RuleFindings {
    entries: BTreeMap<ObjectRef, Box<[Entry]>>,
    /// The one class whose ignored default marker is to be mended. It works, or will with its other edits.
    pub intended_default: Option<ObjectRef>,
}

struct Entry {
    judged: Judged,
    /// Whether a stage has dealt with it.
    is_taken: bool,
}

/// Whether the finding's edits make its class the default.
pub fn makes_default(finding: &Finding) -> bool {
    let marker = || Edit::set(path!["metadata", "annotations", DEFAULT_MARKER], "true");
    finding.fix.edits.iter().any(|edit| *edit == marker())
}

impl RuleFindings {
    pub fn of(facts: &Facts, engine: &Engine<'_>) -> Self {
        let mut all = Self { entries: BTreeMap::new(), intended_default: None };
        for kind in Kind::listed().chain([Kind::Pod]) {
            for object in engine.cx.cluster.all(kind).objects() {
                let judged = engine.judge(&facts.flux.with_values(object.clone()));
                let entries: Box<[_]> = judged.into_iter().map(|judged| Entry { judged, is_taken: false }).collect();
                all.entries.extend((!entries.is_empty()).then(|| (object.reference(), entries)));
            }
        }
        all.intended_default = all.choose_default(&engine.cx);
        all
    }

    fn choose_default(&self, cx: &Context<'_>) -> Option<ObjectRef> {
        let marked = self.subjects_with(makes_default);
        let can_be_mended = |id: &&ObjectRef| {
            self.reported_on(id).all(|finding| finding.effect == Effect::Unnoticed || finding.fix.is_safe)
        };
        marked.iter().find(|id| is_working(&id.name, cx)).or_else(|| marked.iter().find(can_be_mended)).cloned()
    }

    /// All findings on an object, those that are taken, exempted or off included.
    pub fn on(&self, id: &ObjectRef) -> impl Iterator<Item = &Judged> + Clone + use<'_> {
        self.entries.get(id).into_iter().flatten().map(|entry| &entry.judged)
    }

    pub fn reported_on(&self, id: &ObjectRef) -> impl Iterator<Item = &Finding> + Clone + use<'_> {
        self.on(id).filter(|judged| judged.is_reported()).map(|judged| &judged.finding)
    }

    pub fn exempted(&self) -> impl Iterator<Item = (&ObjectRef, &Finding)> {
        let all = self.entries.iter().flat_map(|(id, entries)| entries.iter().map(move |it| (id, &it.judged.finding)));
        all.filter(|(_, finding)| finding.exemption.is_some())
    }

    pub fn subjects_with(&self, wanted: impl Fn(&Finding) -> bool) -> Vec<ObjectRef> {
        self.entries.keys().filter(|id| self.reported_on(id).any(&wanted)).cloned().collect()
    }

    /// The first such finding, which is then left out of [`Self::rest`].
    pub fn take(&mut self, id: &ObjectRef, wanted: impl Fn(&Finding) -> bool) -> Option<Finding> {
        let mut entries = self.entries.get_mut(id)?.iter_mut();
        let entry = entries.find(|entry| entry.is_open() && wanted(&entry.judged.finding))?;
        entry.is_taken = true;
        Some(entry.judged.finding.clone())
    }

    pub fn discard(&mut self, id: &ObjectRef, unwanted: impl Fn(&Finding) -> bool) {
        for entry in self.entries.get_mut(id).into_iter().flatten() {
            entry.is_taken |= unwanted(&entry.judged.finding);
        }
    }

    /// What is left, with a fault that several objects share reported once.
    pub fn rest(&self, cx: &Context<'_>) -> impl Iterator<Item = (&ObjectRef, &Finding)> {
        let (kept_default, mut rings) = (self.default_to_keep(cx), HashSet::new());
        let open = self.entries.iter().flat_map(|(id, entries)| {
            entries.iter().filter(|entry| entry.is_open()).map(move |entry| (id, &entry.judged.finding))
        });
        open.filter(move |(id, finding)| {
            if finding.rule == &second_default_class::RULE {
                return kept_default.as_ref() == Some(id);
            }
            finding.rule != &dependency_cycle::RULE || {
                let mut members: Vec<_> = finding.related.iter().collect();
                members.sort_unstable();
                rings.insert(members)
            }
        })
    }

    /// The fix on each of several defaults unmarks the others, so only one may be shown: one that works, and if
    /// possible the one in effect.
    fn default_to_keep(&self, cx: &Context<'_>) -> Option<ObjectRef> {
        let in_effect = cx.cluster.default_class().present();
        let defaults = self.subjects_with(|finding| finding.rule == &second_default_class::RULE);
        defaults.into_iter().max_by_key(|id| (is_working(&id.name, cx), in_effect.as_ref() == Some(&id.name)))
    }
}

impl Entry {
    fn is_open(&self) -> bool {
        !self.is_taken && self.judged.is_reported()
    }
}

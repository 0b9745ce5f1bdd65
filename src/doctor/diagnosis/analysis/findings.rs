//! Runs every rule on every object. The stages use the findings that explain why something is stuck. The other findings
//! are reported as they are.

use crate::doctor::facts::Facts;
use crate::prelude::*;
use crate::rules::Context;
use crate::rules::shared::class_advice::is_working;

pub struct RuleFindings {
    entries: BTreeMap<ObjectRef, Box<[(FindingId, Finding)]>>,
    /// The one class whose ignored default marker should be fixed. The class works, or will work after its other edits.
    pub intended_default: Option<ObjectRef>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FindingId(usize);

impl RuleFindings {
    pub fn of(facts: &Facts, engine: &Engine<'_>) -> Self {
        let mut all = Self { entries: BTreeMap::new(), intended_default: None };
        let mut ids = (0..).map(FindingId);
        for kind in Kind::listed().chain([Kind::Pod]) {
            for object in engine.cx.cluster.all(kind).objects() {
                let findings = engine.judge(&facts.flux.with_values(object.clone()));
                let entries: Box<[_]> = ids.by_ref().zip(findings).collect();
                all.entries.extend((!entries.is_empty()).then(|| (object.reference(), entries)));
            }
        }
        all.intended_default = all.choose_default(&engine.cx);
        all
    }

    fn choose_default(&self, cx: &Context<'_>) -> Option<ObjectRef> {
        let marked = self.subjects_with(|finding| finding.fix.edits_make_default());
        let can_be_fixed = |id: &&ObjectRef| {
            self.reported_on(id).all(|finding| finding.effect == Effect::Unnoticed || finding.fix.is_safe)
        };
        marked.iter().find(|id| is_working(&id.name, cx)).or_else(|| marked.iter().find(can_be_fixed)).cloned()
    }

    /// All findings on an object, those that are exempted or off included.
    pub fn on(&self, id: &ObjectRef) -> impl Iterator<Item = &Finding> + Clone + use<'_> {
        self.with_ids(id).iter().map(|(_, finding)| finding)
    }

    pub fn with_ids(&self, id: &ObjectRef) -> &[(FindingId, Finding)] {
        self.entries.get(id).map_or(&[], |entries| entries)
    }

    /// Whether the object has a wanted finding, even one that is exempted or off.
    pub fn has(&self, id: &ObjectRef, wanted: impl Fn(&Finding) -> bool) -> bool {
        self.on(id).any(wanted)
    }

    pub fn reported_on(&self, id: &ObjectRef) -> impl Iterator<Item = &Finding> + Clone + use<'_> {
        self.on(id).filter(|finding| finding.is_reported())
    }

    pub fn exempted(&self) -> impl Iterator<Item = (&ObjectRef, &Finding)> {
        let all = self.entries.iter().flat_map(|(id, entries)| entries.iter().map(move |it| (id, &it.1)));
        all.filter(|(_, finding)| finding.exemption.is_some())
    }

    pub fn subjects_with(&self, wanted: impl Fn(&Finding) -> bool) -> Vec<ObjectRef> {
        self.entries.keys().filter(|id| self.reported_on(id).any(&wanted)).cloned().collect()
    }

    /// The findings that no stage has explained. A fault that several objects share is returned once.
    pub fn rest(
        &self,
        explained: &HashSet<FindingId>,
        cx: &Context<'_>,
    ) -> impl Iterator<Item = (&ObjectRef, &Finding)> {
        let (kept_default, mut cycles) = (self.default_to_keep(cx), HashSet::new());
        let open = self.entries.iter().flat_map(move |(id, entries)| {
            let open = entries.iter().filter(move |(own, finding)| finding.is_reported() && !explained.contains(own));
            open.map(move |(_, finding)| (id, finding))
        });
        open.filter(move |(id, finding)| {
            if finding.rule.has(Trait::FixChangesOthers) {
                return kept_default.as_ref() == Some(id);
            }
            !finding.rule.has(Trait::Cycle) || cycles.insert(BTreeSet::from_iter(&finding.related))
        })
    }

    /// With several default classes, the fix for each class unmarks the others, so only one fix may be shown. We prefer
    /// a class that works, and then the default that is in effect.
    fn default_to_keep(&self, cx: &Context<'_>) -> Option<ObjectRef> {
        let in_effect = cx.cluster.default_class().present();
        let defaults = self.subjects_with(|finding| finding.rule.has(Trait::FixChangesOthers));
        defaults.into_iter().max_by_key(|id| (is_working(&id.name, cx), in_effect.as_ref() == Some(&id.name)))
    }
}

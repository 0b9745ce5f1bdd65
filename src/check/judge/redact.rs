//! Keeps secret values out of the findings on what a chart renders. The real objects decide which findings there are.
//! The rules then run again on copies in which stand-ins replace all private text. Only text from that second run is
//! printed.

use super::before::Before;
use super::overlay::{Overlay, inherit};
use crate::check::objects::{FileUse, Manifest, Objects};
use crate::model::keys::IGNORE_REASON_ANNOTATION;
use crate::model::program;
use crate::prelude::*;
use crate::rules::disclosure::{HIDDEN, PublicText};

/// Returns the objects and the overlay, with each rendered object replaced by its copy.
pub fn copies(mut objects: Objects, mut overlay: Overlay, before: &Before) -> (Objects, Overlay) {
    let rendered: Vec<_> =
        (0..objects.manifests.len()).filter(|index| objects.rendering_of(*index).is_some()).collect();
    let (mut stand_ins, mut copies) = (StandIns::default(), Vec::new());
    objects.revisit(&rendered, |index, root| {
        let Some(rendering) = objects.rendering_of(index) else { return };
        let json = stand_ins.replace(root.to_json(), &rendering.public);
        let text = json.to_string();
        let (real, mut copy) = (&objects.manifests[index], None);
        // A copy that cannot be read leaves an object with no fields.
        let _ = yaml::documents(&text, |document| copy = Manifest::read(&document, FileUse::Resource, 0));
        let (mut object, mut findings) = copy
            .map_or_else(|| (Object::named(real.object.kind, HIDDEN), Vec::new()), |copy| (copy.object, copy.findings));
        if object.meta().namespace.is_empty() {
            object.set_namespace(rendering.public.shown(&real.object.meta().namespace));
        }
        if let Some(stored) = before.stored() {
            inherit(&mut object, &stored.store);
        }
        // JSON cannot repeat a key, and these findings name only the key.
        let repeated = real.findings.iter().filter(|finding| finding.rule.has(Trait::SeenOnlyInText));
        findings.extend(repeated.filter(|finding| rendering.public.shown_path(&finding.path) == finding.path).cloned());
        copies.push((index, object, findings, json));
    });
    for (index, object, findings, json) in copies {
        overlay.updates.entry(index).and_modify(|written| *written = json);
        (objects.manifests[index].object, objects.manifests[index].findings) = (object, findings);
    }
    (objects, overlay)
}

/// `of_copies` are the findings after [`copies`].
pub fn reword(
    objects: &Objects,
    findings: &mut BTreeMap<usize, Vec<Finding>>,
    of_copies: &BTreeMap<usize, Vec<Finding>>,
) {
    for (index, findings) in findings {
        let mut safe = HashMap::<_, Vec<_>>::new();
        for finding in of_copies.get(index).into_iter().flatten() {
            safe.entry((finding.rule.id, finding.path.clone())).or_default().push(finding);
        }
        for finding in findings {
            let same_field = safe.get(&(finding.rule.id, finding.path.clone())).map_or(&[][..], Vec::as_slice);
            if same_field.iter().any(|safe| safe.message == finding.message && safe.fix == finding.fix) {
                continue;
            }
            (finding.message, finding.fix) = match same_field {
                // This object is the same in both runs, so only what the finding says about rendered objects differs.
                [safe] if objects.rendering_of(*index).is_none() => (safe.message.clone(), safe.fix.clone()),
                _ => without_details(finding),
            };
        }
    }
}

/// A chart can render any value, a Secret's too, into the reason for an exemption.
pub fn hide_private_reasons<'a>(objects: &Objects, findings: impl Iterator<Item = &'a mut Finding>) {
    let private = objects.manifests.iter().enumerate().filter_map(|(index, manifest)| {
        let reason = manifest.object.meta().annotation(IGNORE_REASON_ANNOTATION)?.trim();
        (!objects.rendering_of(index)?.public.allows(reason)).then_some(reason)
    });
    let private: HashSet<_> = private.collect();
    let reasons = findings.filter_map(|finding| finding.exemption.as_mut()?.reason.as_mut());
    reasons.filter(|reason| private.contains(reason.as_str())).for_each(|reason| *reason = HIDDEN.into());
}

fn without_details(finding: &Finding) -> (String, Fix) {
    let message = format!("{}. The details would show a value that may be secret.", finding.rule.summary);
    let rules = program::command("rules");
    (message, format!("Check the value. `{rules} {}` explains the rule.", finding.rule.id).into())
}

/// Equal texts get equal stand-ins, so that objects still refer to each other.
#[derive(Default)]
struct StandIns(HashMap<String, usize>);

impl StandIns {
    fn replace(&mut self, value: Value, public: &PublicText) -> Value {
        match value {
            Value::String(text) if !public.allows(&text) => self.of(text).into(),
            Value::Number(number) if !public.allows(&number.to_string()) => 0.into(),
            Value::Array(items) => items.into_iter().map(|item| self.replace(item, public)).collect(),
            Value::Object(map) => map
                .into_iter()
                .map(|(key, value)| {
                    (if public.allows_key(&key) { key } else { self.of(key) }, self.replace(value, public))
                })
                .collect(),
            other => other,
        }
    }

    fn of(&mut self, text: String) -> String {
        let next = self.0.len() + 1;
        format!("hidden-{}", self.0.entry(text).or_insert(next))
    }
}

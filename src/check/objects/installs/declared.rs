//! An install, and the manifests in which it is written.

use super::helm_set::typed;
use crate::check::objects::Objects;
use crate::model::{Install, ValuesOrigin};
use crate::prelude::*;
use crate::rules::chart_objects;

/// A list is filled up to an index, so a higher one would cost far more than its text.
const MAX_INDEX: usize = 99;

pub struct Declared {
    /// The manifest that asks for it.
    pub owner: usize,
    pub install: Install<'static>,
}

impl Declared {
    pub(super) fn at(&self, field: FieldPath) -> ValuesOrigin {
        ValuesOrigin { document: self.owner, field, ..ValuesOrigin::default() }
    }

    /// Lays a map, or a text that has one, over the values so far.
    pub(super) fn add(&mut self, written: &Value, origin: ValuesOrigin) {
        let parse = |text| yaml::single(text).ok().map(|root| root.map_or(Value::Null, |root| root.to_json()));
        match written.as_str().map_or_else(|| Some(written.clone()), parse) {
            Some(values @ Value::Object(_)) => self.install.values.add(values, origin),
            Some(Value::Null) => {}
            _ => self.install.values.add_unseen(),
        }
    }

    /// As Helm's `--set` does, or with `is_text` its `--set-string`.
    pub(super) fn set(&mut self, target: &str, value: &Value, is_text: bool, origin: ValuesOrigin) {
        let is_modest =
            |target: &FieldPath| !target.0.iter().any(|it| matches!(it, Step::Index(at) if *at > MAX_INDEX));
        let value = value.as_str().filter(|_| !is_text).map_or_else(|| value.clone(), |text| typed(text.into()));
        match FieldPath::from_helm_set(target).filter(is_modest) {
            Some(target) => self.install.values.set(target, value, origin),
            None => self.install.values.add_unseen(),
        }
    }

    /// Whether all its values are in the owner.
    pub fn is_inline(&self) -> bool {
        self.install.values.layers.iter().all(|layer| layer.origin.document == self.owner)
    }

    /// Moves a finding on the install to the manifest and field that have the value.
    pub fn place(&self, finding: Finding, objects: &Objects) -> Option<(usize, Finding)> {
        let path = FieldPath(finding.path.0.strip_prefix(&*path!["spec", "values"].0)?.to_vec());
        let (layer, value) = (self.install.values.layer_of(&path)?, path.find_in(&self.install.values.merged));
        let adds_quotes = matches!(&finding.fix.edits[..], [Edit::Set { value: Value::String(new), .. }]
            if value.map(Value::to_string).as_ref() == Some(new));
        let (document, mut finding) = (layer.origin.document, chart_objects::moved(finding, layer.field_of(&path)));
        if let Some(advice) = layer.origin.instead_of_quotes.filter(|_| adds_quotes) {
            finding.fix = advice.into();
        }
        // A values file is no object, so its findings are shown under the release.
        let is_file = layer.origin.field.0.is_empty();
        let mut finding = finding.on(&objects.manifests[if is_file { self.owner } else { document }].object);
        if is_file {
            finding.subject.name.clone_from(&self.install.owner.name);
        }
        Some((document, finding))
    }
}

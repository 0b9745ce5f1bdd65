//! A chart's values, merged as Helm does it, with the place where each one is written.

use std::borrow::Cow;

use serde_json::Value;

use super::FieldPath;

#[derive(Clone, Default)]
pub struct Values<'a> {
    pub merged: Cow<'a, Value>,
    /// The paths at and below which there may be more values than we see. The empty path stands for all.
    pub unseen: Vec<FieldPath>,
    /// The last layer wins.
    pub layers: Vec<Layer>,
}

/// Values that are written in one place.
#[derive(Clone)]
pub struct Layer {
    /// For a single value, as `--set` gives it, the path that it is for. Empty for a whole map.
    pub target: FieldPath,
    pub values: Value,
    pub origin: ValuesOrigin,
}

#[derive(Clone, Default)]
pub struct ValuesOrigin {
    /// The caller's number for the document that has the values, and their field in it.
    pub document: usize,
    pub field: FieldPath,
    /// The caller's number for a values file that is not among its documents yet.
    pub file: Option<usize>,
    /// The index of the `valuesFrom` entry that supplies the values.
    pub values_from: Option<usize>,
    pub is_secret: bool,
    /// How to make a value a string, if quotes do not work.
    pub instead_of_quotes: Option<&'static str>,
}

impl<'a> Values<'a> {
    /// Values that need no merging.
    pub fn borrowed(values: &'a Value) -> Self {
        Self { merged: Cow::Borrowed(values), ..Self::default() }
    }

    /// Lays a map over the values so far, as `--values` does.
    pub fn add(&mut self, values: Value, origin: ValuesOrigin) {
        overlay(self.merged.to_mut(), &values);
        self.layers.push(Layer { target: FieldPath::default(), values, origin });
    }

    /// Lays a map under the values so far, where the chart's own `values.yaml` is.
    pub fn add_defaults(&mut self, values: Value, origin: ValuesOrigin) {
        let over = std::mem::replace(self.merged.to_mut(), values.clone());
        if !over.is_null() {
            overlay(self.merged.to_mut(), &over);
        }
        self.layers.insert(0, Layer { target: FieldPath::default(), values, origin });
    }

    /// As `--set` does.
    pub fn set(&mut self, target: FieldPath, value: Value, origin: ValuesOrigin) {
        *target.slot_in(self.merged.to_mut()) = value.clone();
        self.layers.push(Layer { target, values: value, origin });
    }

    /// Notes that there are more values than we see, at any path.
    pub fn add_unseen(&mut self) {
        self.unseen.push(FieldPath::default());
    }

    /// The layer that decides this value.
    pub fn layer_of(&self, path: &FieldPath) -> Option<&Layer> {
        self.layers.iter().rev().find(|layer| layer.has(path))
    }
}

impl Layer {
    pub fn has(&self, path: &FieldPath) -> bool {
        match path.0.strip_prefix(&*self.target.0) {
            Some(below) => FieldPath(below.to_vec()).find_in(&self.values).is_some(),
            None => self.target.0.starts_with(&path.0),
        }
    }

    /// Where its document has this value.
    pub fn field_of(&self, path: &FieldPath) -> FieldPath {
        self.origin.field.join(if self.target.0.is_empty() { path.clone() } else { FieldPath::default() })
    }
}

/// Maps merge; anything else is replaced.
fn overlay(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value));
        }
        (base, over) => *base = over.clone(),
    }
}

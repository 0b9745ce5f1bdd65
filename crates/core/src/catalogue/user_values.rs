//! What the user wrote for a chart or an operator, read as Helm reads values over a chart's defaults.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::chart_versions::Change;
use crate::model::text::is_placeholder;
use crate::model::{Custom, FieldPath, Install, Step, Values, VersionRange};
use crate::path;

/// A placeholder, so that whatever is made from it is unknown too.
pub(super) const UNKNOWN: &str = "${unknown}";
/// More than any real list has. It bounds what one review can cost.
const MAX_ITEMS: usize = 500;

pub struct UserValues<'a> {
    pub(super) name: String,
    pub(super) namespace: &'a str,
    tree: &'a Value,
    defaults: &'a Value,
    /// The fields at and below which more values may come from elsewhere.
    open: Vec<FieldPath>,
    chart: &'a str,
    /// `None` if they are not known.
    pub(super) versions: Option<VersionRange>,
    /// The patterns of the values that these versions do not read (`Some(false)`), or may not read.
    unread: Vec<(FieldPath, Option<bool>)>,
    /// Whether a post-renderer may change the classes.
    pub(super) is_patched: bool,
}

pub(super) fn is_unknown(value: &Value) -> bool {
    value.as_str().is_some_and(is_placeholder)
}

impl<'a> UserValues<'a> {
    pub(super) fn values(install: &'a Install<'_>, chart: &'a str, defaults: &'a Value) -> Self {
        let Values { merged, unseen, .. } = &install.values;
        // A chart that wraps the one of the same name has other defaults.
        let is_wrapper = merged.get(chart).is_some();
        let open = if is_wrapper || unseen.len() > MAX_ITEMS { vec![FieldPath::default()] } else { unseen.clone() };
        let is_patched = install.post_renderers.may_patch_classes();
        Self { defaults, open, chart, is_patched, ..Self::new(install.name.clone(), &install.namespace, merged) }
    }

    pub(super) fn of_versions(mut self, versions: Option<&str>, since: &BTreeMap<String, Change>) -> Self {
        self.versions = versions.and_then(VersionRange::parse);
        for (pattern, change) in since {
            let is_read = change.has_added(self.versions.as_ref());
            self.unread.extend((is_read != Some(true)).then(|| (Self::path(pattern, &FieldPath::default()), is_read)));
        }
        self
    }

    pub fn resource(resource: &'a Custom) -> Self {
        Self::new(resource.metadata.name.clone(), &resource.metadata.namespace, &resource.tree)
    }

    fn new(name: String, namespace: &'a str, tree: &'a Value) -> Self {
        let (defaults, open, unread) = (&Value::Null, Vec::new(), Vec::new());
        Self { name, namespace, tree, defaults, open, chart: "", versions: None, unread, is_patched: false }
    }

    /// What the helper `fullname` of `helm create` gives.
    pub(super) fn full_name(&self) -> String {
        let text = |key| self.get(&path![key]).0.as_str().filter(|text| !text.is_empty());
        let own = text("nameOverride").unwrap_or(self.chart);
        let name = match text("fullnameOverride") {
            Some(name) => name.to_owned(),
            None if self.name.contains(own) => self.name.clone(),
            None => format!("{}-{own}", self.name),
        };
        if is_placeholder(&name) {
            return UNKNOWN.into();
        }
        name.chars().take(63).collect::<String>().trim_end_matches('-').into()
    }

    /// Whether the release's version of the chart reads the value. `None` if that is unknown.
    fn reads(&self, path: &FieldPath) -> Option<bool> {
        let covers = |pattern: &FieldPath| {
            pattern.0.len() <= path.0.len() && pattern.0.iter().zip(&path.0).all(|(a, b)| a == b || *a == "*".into())
        };
        self.unread.iter().find(|(pattern, _)| covers(pattern)).map_or(Some(true), |(_, is_read)| *is_read)
    }

    /// Whether the user wrote a value here that the release's version of the chart may not read.
    pub(super) fn may_be_ignored(&self, path: &FieldPath) -> bool {
        self.reads(path).is_none() && path.find_in(self.tree).is_some()
    }

    /// The path `a.b` from the root, or `.a.b` from `item`. Each further leading dot goes up one step.
    pub(super) fn path(text: &str, item: &FieldPath) -> FieldPath {
        let steps = FieldPath(text.split('.').filter(|key| !key.is_empty()).map(|key| key.to_owned().into()).collect());
        match text.len() - text.trim_start_matches('.').len() {
            0 => steps,
            dots => FieldPath(item.0[..item.0.len().saturating_sub(dots - 1)].to_vec()).join(steps),
        }
    }

    /// The value or null, and whether that is all of it. Maps merge with the defaults, and lists replace them.
    pub(super) fn get(&self, path: &FieldPath) -> (&'a Value, bool) {
        static PLACEHOLDER: LazyLock<Value> = LazyLock::new(|| UNKNOWN.into());
        if self.reads(path) == Some(false) {
            return (&Value::Null, true);
        }
        let (mut at, mut is_replaced, mut depth) = (self.tree, false, 0);
        while let Some(next) = path.0.get(depth).and_then(|step| FieldPath(vec![step.clone()]).find_in(at)) {
            (is_replaced, at, depth) = (is_replaced || !next.is_object(), next, depth + 1);
        }
        let reaches = |open: &FieldPath| match open.0.is_empty() {
            true => !is_replaced,
            false => path.0.starts_with(&open.0) || open.0.starts_with(&path.0),
        };
        let is_whole = !is_unknown(at) && !self.open.iter().any(reaches);
        let value = match at {
            _ if depth == path.0.len() => at,
            _ if !is_whole => &PLACEHOLDER,
            _ => path.find_in(self.defaults).filter(|_| !is_replaced).unwrap_or(&Value::Null),
        };
        (value, is_whole)
    }

    /// The paths that are set and fit the pattern, in which `*` stands for each item of a list or map.
    pub(super) fn matching(&self, pattern: &str, item: &FieldPath) -> Vec<FieldPath> {
        let mut paths = vec![FieldPath::default()];
        for step in Self::path(pattern, item).0 {
            let below = |path: &FieldPath| -> Vec<Step> {
                match self.get(path).0 {
                    _ if step != "*".into() => vec![step.clone()],
                    Value::Array(items) => (0..items.len().min(MAX_ITEMS)).map(Step::from).collect(),
                    Value::Object(map) => {
                        let defaults = path.find_in(self.defaults).and_then(Value::as_object).into_iter().flatten();
                        let others = defaults.map(|(key, _)| key).filter(|key| !map.contains_key(*key));
                        map.keys().take(MAX_ITEMS).chain(others).map(Step::from).collect()
                    }
                    other => Vec::from_iter(is_unknown(other).then(|| UNKNOWN.into())),
                }
            };
            paths = paths.iter().flat_map(|path| below(path).into_iter().map(|step| path.join(path![step]))).collect();
        }
        paths.retain(|path| !self.get(path).0.is_null());
        paths
    }
}

//! All that a chart and its subcharts know about each key of the values.

use super::package::Chart;
use super::usage::{Usage, Use};
use crate::prelude::*;

#[derive(Default)]
pub struct Key<'c> {
    pub children: BTreeMap<&'c str, Key<'c>>,
    pub default: Option<&'c Value>,
    /// A template reads it, or something inside it, by name.
    pub is_read: bool,
    pub used: Use,
    /// The schema constrains its type, and Helm enforces that.
    pub is_typed: bool,
    /// It is the top of a chart's values.
    pub is_root: bool,
}

#[derive(Default)]
pub struct Keys<'c> {
    pub root: Key<'c>,
    pub untraced: HashSet<&'c str>,
    pub untraced_whole: HashSet<&'c str>,
    /// The keys in the charts' `values.yaml`, at any depth and commented out or not, and the names in their actions.
    pub names: HashSet<&'c str>,
}

impl<'c> Key<'c> {
    fn descend(&mut self, keys: &[&'c str]) -> &mut Self {
        keys.iter().fold(self, |key, name| key.children.entry(name).or_default())
    }

    fn add_defaults(&mut self, value: &'c Value) {
        // A parent's `{}` or null takes nothing away from its subchart's defaults.
        if self.default.is_none() || !(value.is_null() || value.as_object().is_some_and(|map| map.is_empty())) {
            self.default = Some(value);
        }
        for (name, value) in value.as_object().into_iter().flatten() {
            self.descend(&[name]).add_defaults(value);
        }
    }

    fn add_schema(&mut self, schema: &'c Value) {
        let has = |keyword: &str| schema.get(keyword).is_some();
        self.is_typed |= ["type", "enum", "$ref"].into_iter().any(has);
        if has("$ref") || has("patternProperties") || schema["additionalProperties"].is_object() {
            (self.used.whole, self.used.dumped) = (true, true);
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            self.descend(&[name]).add_schema(property);
        }
        let alternatives = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array());
        let branches = ["then", "else"].into_iter().filter_map(|keyword| schema.get(keyword));
        alternatives.flatten().chain(branches).for_each(|part| self.add_schema(part));
    }

    /// The shortest way to a key of this name.
    pub fn find(&self, name: &str) -> Option<Vec<&'c str>> {
        let ways = self.children.iter().filter_map(|(own, child)| {
            Some([vec![*own], if *own == name { Vec::new() } else { child.find(name)? }].concat())
        });
        ways.min_by_key(Vec::len)
    }
}

impl<'c> Keys<'c> {
    /// The user's `values` count too, because a `tpl` call may run their strings. If the chart `is_own`, its defaults
    /// for its subcharts count as the user's values, and do not show which keys the subcharts know.
    pub fn of(chart: &'c Chart, values: &'c Value, other_defaults: Option<&'c Value>, is_own: bool) -> Self {
        let mut keys = Self::default();
        keys.add_chart(chart, &[], values, is_own);
        if let Some(defaults) = other_defaults {
            keys.root.add_defaults(defaults);
            keys.add_strings(defaults, &[]);
        }
        for text in chart.family().into_iter().filter_map(|chart| chart.files.get("values.yaml")) {
            let pairs = text.lines().filter_map(|line| line.trim_start_matches([' ', '#', '-']).split_once(':'));
            keys.names.extend(pairs.map(|(key, _)| key));
        }
        keys
    }

    fn add_chart(&mut self, chart: &'c Chart, at: &[&'c str], values: &'c Value, is_own: bool) {
        for (key, subchart) in chart.subcharts() {
            let below = [at, &[key]].concat();
            self.add_chart(subchart, &below, &values[key], false);
            // Named templates are shared, so a subchart's may be run on this chart's values, and the reverse.
            for (shared, on) in subchart.family().into_iter().map(|member| (member, at)).chain([(chart, &*below)]) {
                let helpers = shared.templates().filter(|(name, _)| shared.is_library() || name.contains("/_"));
                let calls_across = shared.is_library() || calls_into(chart, subchart);
                helpers.filter(|_| calls_across).for_each(|(_, text)| self.add_template(text, on));
            }
            self.add_strings(&chart.defaults[key], &below);
        }
        for dependency in chart.dependencies() {
            self.add_dependency(chart, dependency, at);
        }
        let root = self.root.descend(at);
        (root.is_root, root.is_read) = (true, true);
        let subcharts: HashSet<_> =
            chart.subcharts().filter(|(_, it)| is_own && !it.is_library()).map(|(key, _)| key).collect();
        root.default = root.default.or(Some(&chart.defaults));
        for (name, value) in
            chart.defaults.as_object().into_iter().flatten().filter(|(it, _)| !subcharts.contains(&***it))
        {
            root.descend(&[name]).add_defaults(value);
        }
        chart.schema.iter().for_each(|schema| root.add_schema(schema));
        // A `global` value may be meant for any chart of an umbrella, or of a whole platform.
        root.descend(&["global"]).used.whole = true;
        chart.templates().for_each(|(_, text)| self.add_template(text, at));
        self.add_strings(&chart.defaults, at);
        self.add_strings(values, at);
    }

    fn add_dependency(&mut self, chart: &'c Chart, dependency: &'c Value, at: &[&'c str]) {
        let tested = Use::default();
        for condition in dependency["condition"].as_str().into_iter().flat_map(|list| list.split(',')) {
            self.add_read(at, &condition.trim().split('.').collect::<Vec<_>>(), tested);
        }
        for tag in dependency["tags"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            self.add_read(&[], &["tags", tag], tested);
        }
        let subchart = chart.subcharts().map(|(_, subchart)| subchart).find(|sub| dependency["name"] == *sub.name);
        for import in dependency["import-values"].as_array().into_iter().flatten() {
            let keys = |field: &str| -> Vec<&'c str> {
                import[field].as_str().unwrap_or_default().split('.').filter(|key| !key.is_empty()).collect()
            };
            let from = import.as_str().map_or_else(|| keys("child"), |name| vec!["exports", name]);
            if let Some(subchart) = subchart {
                let imported = from.iter().fold(&subchart.defaults, |value, key| &value[key]);
                self.root.descend(at).descend(&keys("parent")).add_defaults(imported);
            }
        }
    }

    fn add_strings(&mut self, value: &'c Value, at: &[&'c str]) {
        match value {
            Value::String(text) if text.contains("{{") => self.add_template(text, at),
            Value::Array(items) => items.iter().for_each(|item| self.add_strings(item, at)),
            Value::Object(map) => {
                for (key, value) in map {
                    self.add_template(key, at);
                    self.add_strings(value, at);
                }
            }
            _ => {}
        }
    }

    fn add_template(&mut self, text: &'c str, at: &[&'c str]) {
        let usage = Usage::of(text);
        self.names.extend(usage.untraced.iter().chain(usage.reads.iter().flat_map(|(keys, _)| keys)));
        self.untraced.extend(usage.untraced);
        self.untraced_whole.extend(usage.untraced_whole);
        for (keys, used) in usage.reads {
            self.add_read(if keys.first() == Some(&"global") { &[] } else { at }, &keys, used);
        }
    }

    fn add_read(&mut self, at: &[&'c str], keys: &[&'c str], used: Use) {
        let mut key = self.root.descend(at);
        for name in keys {
            key = key.descend(&[name]);
            key.is_read = true;
        }
        key.used.tested |= used.tested;
        key.used.whole |= used.whole;
        key.used.dumped |= used.dumped;
        key.used.any_type |= used.any_type;
    }
}

/// Whether either chart names a template that the other defines.
fn calls_into(parent: &Chart, subchart: &Chart) -> bool {
    let names = |chart: &'_ Chart, keywords: &[&str]| -> HashSet<String> {
        let mut names = HashSet::new();
        for ((_, text), keyword) in
            chart.templates().flat_map(|file| keywords.iter().map(move |keyword| (file, keyword)))
        {
            names.extend(text.split(keyword).skip(1).filter_map(|rest| rest.split('"').next()).map(String::from));
        }
        names
    };
    let calls =
        |caller, callee| !names(caller, &["include \"", "template \""]).is_disjoint(&names(callee, &["define \""]));
    calls(parent, subchart) || calls(subchart, parent)
}

//! The objects that a chart creates from its values, and that an operator creates or needs for its custom resources.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;

use super::chart_versions::Change;
use super::conventions::CONVENTIONS;
use super::template::{self, Template};
use super::user_values::UserValues;
use crate::model::{Install, Kind};

/// A chart, an operator, or both.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownChart {
    pub name: String,
    /// The newest version of the chart or operator that the entry was compared with.
    #[serde(default)]
    pub version: String,
    /// The repositories that were read, each at `version` unless it ends in `@` and another revision.
    #[serde(default)]
    pub source: Vec<String>,
    /// The names of its charts, if they are other than `name`.
    charts: Option<Vec<String>>,
    /// The API groups whose CRDs the chart can bring, regardless of its values.
    #[serde(default)]
    pub crds: Vec<String>,
    /// The part of the chart's `values.yaml` that `makes` reads.
    #[serde(default)]
    defaults: Value,
    /// The values that older versions of the chart do not read.
    #[serde(default)]
    since: BTreeMap<String, Change>,
    #[serde(default)]
    pub makes: Vec<Template>,
    runs: Option<Provisioner>,
    /// By `GROUP/KIND`.
    #[serde(default)]
    pub resources: BTreeMap<String, Resource>,
}

/// A provisioner that has no CSIDriver object.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Provisioner {
    /// Its name among the catalogue's drivers.
    driver: String,
    name: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Resource {
    pub makes: Vec<Template>,
    pub asks: Vec<Template>,
}

impl KnownChart {
    pub fn charts(&self) -> &[String] {
        self.charts.as_deref().unwrap_or(std::slice::from_ref(&self.name))
    }

    /// The release's values, as these versions of the chart read them.
    pub fn values<'a>(&'a self, install: &'a Install<'_>, versions: Option<&str>) -> UserValues<'a> {
        UserValues::values(install, &self.name, &self.defaults).of_versions(versions, &self.since)
    }

    pub fn classes(&self) -> impl Iterator<Item = &Template> {
        self.makes.iter().filter(|template| template.kind() == Kind::StorageClass)
    }

    pub fn has_classes(&self) -> bool {
        self.classes().next().is_some()
    }

    /// The driver that the chart runs with no CSIDriver object, and the name that it gives it.
    pub fn provisioner(&self, written: &UserValues<'_>) -> Option<(String, String)> {
        let runs = self.runs.as_ref()?;
        Some((runs.driver.clone(), template::fill_text(&runs.name, written)?))
    }

    pub fn validate(&self) -> Result<(), String> {
        if let Some(key) = self.resources.keys().find(|key| key.split('/').count() != 2) {
            return Err(format!("the resource {key:?} is not written as GROUP/KIND"));
        }
        let created = self.makes.iter().chain(self.resources.values().flat_map(|resource| &resource.makes));
        let asked = self.resources.values().flat_map(|resource| &resource.asks);
        created.map(|template| template.validate(false)).chain(asked.map(|template| template.validate(true))).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BringsCrds {
    Yes,
    /// Its name is like that of a chart that does.
    Perhaps,
    No,
}

#[derive(Default)]
pub struct KnownCharts {
    all: Vec<KnownChart>,
    /// The index for each chart's name and each `GROUP/KIND`.
    index: HashMap<String, usize>,
}

impl KnownCharts {
    /// A later entry replaces an earlier entry of the same name, and takes over the charts and resources that it lists.
    pub fn add(&mut self, charts: Vec<KnownChart>) {
        for chart in charts {
            self.all.retain(|other| other.name != chart.name);
            self.all.push(chart);
        }
        self.index.clear();
        for (position, chart) in self.all.iter().enumerate() {
            self.index.extend(chart.charts().iter().chain(chart.resources.keys()).map(|key| (key.clone(), position)));
        }
    }

    pub fn all(&self) -> &[KnownChart] {
        &self.all
    }

    pub fn chart(&self, name: &str) -> Option<&KnownChart> {
        self.index.get(name).map(|position| &self.all[*position])
    }

    /// Whether the chart brings the CRDs of this API group. A chart without an entry does if the group is named after
    /// it.
    pub fn brings_crds(&self, chart: &str, group: &str) -> BringsCrds {
        let is_named_after =
            || group.split('.').any(|word| word.len() > 3 && chart.trim_end_matches("-operator") == word);
        if self.chart(chart).map_or_else(is_named_after, |known| known.crds.iter().any(|own| own == group)) {
            return BringsCrds::Yes;
        }
        let mut words = CONVENTIONS.crd_chart_words.get(group).into_iter().flatten();
        if words.any(|word| chart.contains(word)) { BringsCrds::Perhaps } else { BringsCrds::No }
    }

    pub fn resource(&self, group: &str, kind: &str) -> Option<&Resource> {
        let key = format!("{group}/{kind}");
        self.all[*self.index.get(&key)?].resources.get(&key)
    }
}

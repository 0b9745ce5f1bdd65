//! A chart and its subcharts, as we read them.

use anyhow::anyhow;

use super::files::{Files, MAX_SUBCHART_DEPTH};
use crate::model::{VersionRange, chart_version};
use crate::prelude::*;

/// Aliases multiply subcharts, so their number is limited as well.
const MAX_CHARTS: usize = 2000;

pub struct Chart {
    pub name: String,
    /// Chart.yaml.
    pub metadata: Value,
    pub defaults: Value,
    pub schema: Option<Value>,
    /// The text files that are not a subchart's.
    pub files: BTreeMap<String, String>,
    subcharts: Vec<Chart>,
    /// How many charts this one contains, including itself and all aliases.
    instances: usize,
}

impl Chart {
    pub fn of(files: &Files) -> anyhow::Result<Self> {
        let chart = Self::from_files(files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect(), 0)?;
        ensure!(!chart.is_library(), "it is a library chart, which cannot be installed");
        Ok(chart)
    }

    fn from_files(all: Vec<(&str, &[u8])>, depth: usize) -> anyhow::Result<Self> {
        ensure!(depth <= MAX_SUBCHART_DEPTH, "subcharts are nested deeper than the limit of {MAX_SUBCHART_DEPTH}");
        let (mut files, mut nested) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (name, bytes) in all {
            match name.strip_prefix("charts/").map(|rest| rest.split_once('/')) {
                None => files.extend(text_of(bytes).map(|text| (name.to_owned(), text))),
                Some(Some((folder, file))) if !folder.starts_with(['_', '.']) => {
                    nested.entry(folder).or_default().push((file, bytes));
                }
                Some(_) => {}
            }
        }
        let metadata = metadata(&|name| files.get(name).cloned())?;
        let name = metadata["name"].as_str().context("Chart.yaml has no name")?.to_owned();
        let defaults = parsed(&files, "values.yaml")?.unwrap_or_else(|| json!({}));
        ensure!(defaults.is_object(), "values.yaml is not a map");
        let schema = files.get("values.schema.json").filter(|text| !text.trim().is_empty());
        let schema = schema.map(|text| serde_json::from_str(text)).transpose().context("values.schema.json")?;
        let subcharts = nested
            .into_iter()
            .map(|(folder, files)| Self::from_files(files, depth + 1).with_context(|| format!("charts/{folder}")));
        let subcharts = subcharts.collect::<Result<_, _>>()?;
        let mut chart = Self { name, metadata, defaults, schema, files, subcharts, instances: 1 };
        chart.instances += chart.subcharts().map(|(_, subchart)| subchart.instances).sum::<usize>();
        ensure!(chart.instances <= MAX_CHARTS, "it has more than the limit of {MAX_CHARTS} subcharts");
        Ok(chart)
    }

    pub fn is_library(&self) -> bool {
        self.metadata["type"] == "library"
    }

    pub fn dependencies(&self) -> &[Value] {
        items(&self.metadata["dependencies"])
    }

    /// Each subchart, once for each key that has values for it.
    pub fn subcharts(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.subcharts.iter().flat_map(|subchart| {
            let listed = self.dependencies().iter().filter(|dependency| dependency["name"] == *subchart.name);
            let keys: Vec<_> =
                listed.map(|dependency| dependency["alias"].as_str().unwrap_or(&subchart.name)).collect();
            let keys = if keys.is_empty() { vec![subchart.name.as_str()] } else { keys };
            keys.into_iter().map(move |key| (key, subchart))
        })
    }

    /// The files that Helm or a `tpl` call may run as a template.
    pub fn templates(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_template = |name: &str| {
            name.starts_with("templates/") || !(is_documentation(name) || ["values.yaml", "Chart.yaml"].contains(&name))
        };
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str())).filter(move |(name, _)| is_template(name))
    }

    /// This chart and all below it.
    pub fn family(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subcharts.iter().flat_map(Self::family)).collect()
    }
}

fn is_documentation(name: &str) -> bool {
    let name = name.to_lowercase();
    [".md", ".md.gotmpl", ".rst", ".adoc"].iter().any(|ending| name.ends_with(ending))
        || ["readme", "changelog", "changes", "upgrad", "release-notes", "docs/"]
            .iter()
            .any(|start| name.starts_with(start))
}

pub fn text_of(bytes: &[u8]) -> Option<String> {
    yaml::read_text(bytes).ok().filter(|text| !text.contains('\0'))
}

/// `Chart.yaml`, with each dependency at the version in the lock file, which `helm dependency build` takes.
pub fn metadata(read: &dyn Fn(&str) -> Option<String>) -> anyhow::Result<Value> {
    let parsed = |name| read(name).map_or(Ok(None), |text| parse(name, &text));
    let mut metadata = parsed("Chart.yaml")?.filter(Value::is_object).context("it has no Chart.yaml")?;
    if let Some(requirements) = parsed("requirements.yaml")? {
        metadata["dependencies"] = requirements["dependencies"].clone();
    }
    let lock = ["Chart.lock", "requirements.lock"].into_iter().find_map(|name| parsed(name).ok()?).unwrap_or_default();
    for dependency in metadata["dependencies"].as_array_mut().into_iter().flatten().filter(|it| it.is_object()) {
        let range = dependency["version"].as_str().and_then(VersionRange::parse);
        let is_it = |locked: &&Value| {
            let version = locked["version"].as_str().and_then(chart_version);
            locked["name"] == dependency["name"]
                && range.as_ref().zip(version).is_some_and(|(range, it)| range.allows(&it))
        };
        if let Some(locked) = items(&lock["dependencies"]).iter().find(is_it) {
            dependency["version"] = locked["version"].clone();
        }
    }
    Ok(metadata)
}

pub fn parsed(files: &BTreeMap<String, String>, name: &str) -> anyhow::Result<Option<Value>> {
    files.get(name).map_or(Ok(None), |text| parse(name, text))
}

fn parse(name: &str, text: &str) -> anyhow::Result<Option<Value>> {
    let root = yaml::single(text)
        .map_err(|error| anyhow!("{name}:{}: {error}", Cursor::new(text).advance_to(error.offset).line))?;
    Ok(root.map(|root| root.to_json()))
}

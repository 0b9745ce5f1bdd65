//! A chart and its subcharts, read from a folder or an archive into memory.

use std::fs::File;
use std::io::Read;

use anyhow::anyhow;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::check::build::external::Scratch;
use crate::check::source::{Source, Walked, is_hidden};
use crate::prelude::*;

/// Helm's own limit on an unpacked chart.
const MAX_BYTES: u64 = 100 << 20;
const MAX_SUBCHART_DEPTH: usize = 10;
/// Aliases multiply subcharts, so their number is limited as well.
const MAX_CHARTS: usize = 2000;

type Files = BTreeMap<String, Vec<u8>>;

pub struct Chart {
    pub name: String,
    /// Chart.yaml.
    pub metadata: Value,
    pub defaults: Value,
    pub schema: Option<Value>,
    /// The text files that are not a subchart's.
    pub files: BTreeMap<String, String>,
    subcharts: Vec<Chart>,
    /// How many charts this one stands for, itself and all aliases included.
    instances: usize,
}

impl Chart {
    pub fn load(source: &Source, path: &Path) -> anyhow::Result<Self> {
        let mut budget = MAX_BYTES;
        let files = read(source, path, &mut budget)?;
        let chart = Self::from_files(files, 0, &mut budget)?;
        ensure!(!chart.is_library(), "it is a library chart, which cannot be installed");
        let mut needed = chart.dependencies().iter().filter_map(|dependency| dependency["name"].as_str());
        if let Some(name) = needed.find(|name| chart.subcharts.iter().all(|subchart| subchart.name != *name)) {
            bail!("its dependency {} is not in charts/; run `helm dependency build` on it", quoted(name));
        }
        Ok(chart)
    }

    fn from_files(all: Files, depth: usize, budget: &mut u64) -> anyhow::Result<Self> {
        ensure!(depth <= MAX_SUBCHART_DEPTH, "subcharts are nested deeper than the limit of {MAX_SUBCHART_DEPTH}");
        let (mut files, mut nested) = (BTreeMap::new(), BTreeMap::<String, Files>::new());
        for (name, bytes) in all {
            match name.strip_prefix("charts/").map(|rest| (rest, rest.split_once('/'))) {
                None => files
                    .extend(yaml::read_text(&*bytes).ok().filter(|text| !text.contains('\0')).map(|text| (name, text))),
                Some((rest, _)) if rest.starts_with(['_', '.']) => {}
                Some((_, Some((folder, file)))) => {
                    drop(nested.entry(folder.into()).or_default().insert(file.into(), bytes))
                }
                Some((archive, None)) if archive.ends_with(".tgz") => {
                    nested.insert(archive.into(), unpack(&*bytes, budget).context(name.clone())?);
                }
                Some(_) => {}
            }
        }
        let mut metadata = parsed(&files, "Chart.yaml")?.context("it has no Chart.yaml")?;
        let name = metadata["name"].as_str().context("Chart.yaml has no name")?.to_owned();
        if let Some(requirements) = parsed(&files, "requirements.yaml")? {
            metadata["dependencies"] = requirements["dependencies"].clone();
        }
        let defaults = parsed(&files, "values.yaml")?.unwrap_or_else(|| json!({}));
        ensure!(defaults.is_object(), "values.yaml is not a map");
        let schema = files.get("values.schema.json").filter(|text| !text.trim().is_empty());
        let schema = schema.map(|text| serde_json::from_str(text)).transpose().context("values.schema.json")?;
        let subcharts = nested.into_iter().map(|(folder, files)| {
            Self::from_files(files, depth + 1, budget).with_context(|| format!("charts/{folder}"))
        });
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

/// A temporary archive of the chart that has these defaults as its `values.yaml`, and the folder that it goes with.
pub fn with_defaults(source: &Source, path: &Path, defaults: String) -> anyhow::Result<(PathBuf, Scratch)> {
    let mut files = read(source, path, &mut { MAX_BYTES })?;
    files.insert("values.yaml".into(), defaults.into_bytes());
    let scratch = Scratch::new()?;
    let packed = scratch.path().join("chart.tgz");
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(&packed)?, Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("chart/{name}"), &*bytes)?;
    }
    archive.into_inner()?.finish()?;
    Ok((packed, scratch))
}

fn read(source: &Source, path: &Path, budget: &mut u64) -> anyhow::Result<Files> {
    if source.is_folder(path) { read_folder(source, path, budget) } else { unpack(source.open(path)?, budget) }
}

pub fn parsed(files: &BTreeMap<String, String>, name: &str) -> anyhow::Result<Option<Value>> {
    let Some(text) = files.get(name) else { return Ok(None) };
    let root = yaml::single(text)
        .map_err(|error| anyhow!("{name}:{}: {error}", Cursor::new(text).advance_to(error.offset).line))?;
    Ok(root.map(|root| root.to_json()))
}

fn read_folder(source: &Source, root: &Path, budget: &mut u64) -> anyhow::Result<Files> {
    ensure!(source.is_file(&root.join("Chart.yaml")), "it has no Chart.yaml");
    let mut files = Files::new();
    for Walked { path, is_file, .. } in source.walk(root, true, &mut |path| !is_hidden(path)) {
        let name = Vec::from_iter(path.strip_prefix(root)?.iter().map(|part| part.to_string_lossy())).join("/");
        if is_file.context(name.clone())? {
            files.insert(name.clone(), read_within(source.open(&path).context(name)?, budget)?);
        }
    }
    Ok(files)
}

fn unpack(archive: impl Read, budget: &mut u64) -> anyhow::Result<Files> {
    let bytes =
        read_within(GzDecoder::new(archive), budget).context("it is neither a chart's folder nor a usable .tgz")?;
    let mut files = Files::new();
    for entry in tar::Archive::new(&*bytes).entries()? {
        let mut entry = entry?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if let Some((_, name)) = path.split_once('/').filter(|_| entry.header().entry_type().is_file()) {
            entry.read_to_end(files.entry(name.into()).or_default())?;
        }
    }
    Ok(files)
}

fn read_within(from: impl Read, budget: &mut u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(*budget + 1).read_to_end(&mut bytes)?;
    let left = budget.checked_sub(bytes.len() as u64);
    *budget = left.with_context(|| format!("unpacked, it is over the limit of {} MiB", MAX_BYTES >> 20))?;
    Ok(bytes)
}

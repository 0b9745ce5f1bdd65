//! Opens each chart once. Helm never sees the repository or a download. It gets a private copy of the regular files,
//! with the dependencies in place. A schema that would make Helm read anything else is left out.

use std::sync::atomic::{AtomicU64, Ordering};

use super::files::{self, Files, MAX_SUBCHART_DEPTH, Reader};
use super::package::{self, Chart};
use super::pull::Puller;
use crate::check::build::external::Scratch;
use crate::check::build::memo::Memo;
use crate::check::objects::installs::Remote;
use crate::check::source::{Source, is_inside};
use crate::prelude::*;
use crate::rules::disclosure::PublicText;

/// The limit on the total size of one run's copies.
const MAX_STAGED_BYTES: u64 = 2 << 30;
/// The least disk space that a file uses.
const BLOCK_BYTES: u64 = 4096;
/// Helm has these built in, and fetches any other `$schema`.
const DRAFTS: [&str; 6] = ["", "draft-04/", "draft-06/", "draft-07/", "draft/2019-09/", "draft/2020-12/"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Address {
    /// A folder or an archive. Nothing outside `root` is read. Without a root, only the chart and its dependencies are
    /// read.
    Local {
        path: PathBuf,
        root: Option<PathBuf>,
    },
    Remote(Remote),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Unavailable {
    #[error("it is in a chart repository; add --pull")]
    NotPulled,
    #[error("its dependency {} is not in charts/; add --pull, or run `helm dependency build` on it", quoted(.0))]
    DependencyNotPulled(String),
    #[error("{0}")]
    Failed(String),
}

pub struct Staged {
    pub chart: Chart,
    pub scratch: Scratch,
    /// The chart's own text, which is safe to print.
    pub public: Arc<PublicText>,
    /// Whether a schema was left out.
    pub lacks_schema: bool,
}

pub struct Charts {
    source: Source,
    /// Only with `--pull`.
    puller: Option<Puller>,
    /// By address and replaced defaults.
    opened: Memo<(Address, Option<String>), Result<Arc<Staged>, Unavailable>>,
    staged_bytes: AtomicU64,
}

impl Charts {
    pub fn new(source: &Source, pulls: bool) -> Self {
        let (opened, staged_bytes) = Default::default();
        Self { source: source.clone(), puller: pulls.then(Puller::default), opened, staged_bytes }
    }

    pub fn pulls(&self) -> bool {
        self.puller.is_some()
    }

    /// Fetches these charts and their dependencies in parallel, so that opening them does not wait for each in turn.
    pub fn prefetch<'a>(&self, addresses: impl IntoIterator<Item = &'a Address>) {
        let Some(puller) = &self.puller else { return };
        let remotes = |address: &Address| match address {
            Address::Remote(remote) => vec![remote.clone()],
            Address::Local { path, .. } if self.source.entry(&path.join("charts")).is_some() => Vec::new(),
            Address::Local { path, .. } => {
                let metadata =
                    package::metadata(&|name| self.source.regular_text(&path.join(name))).unwrap_or_default();
                items(&metadata["dependencies"]).iter().filter_map(remote_of).collect()
            }
        };
        puller.fetch_all(addresses.into_iter().flat_map(remotes).collect());
    }

    /// `defaults` takes the place of the chart's `values.yaml`.
    pub fn open(&self, address: &Address, defaults: Option<String>) -> Result<Arc<Staged>, Unavailable> {
        self.opened.get((address.clone(), defaults.clone()), || {
            let failure = |error: anyhow::Error| Unavailable::Failed(format!("{error:#}"));
            self.stage(address, defaults).map(Arc::new).map_err(|error| error.downcast().unwrap_or_else(failure))
        })
    }

    fn stage(&self, address: &Address, defaults: Option<String>) -> anyhow::Result<Staged> {
        let mut reader = Reader::new(&self.source);
        let mut files = self.read(address, &mut reader, 0)?;
        files.extend(defaults.map(|defaults| ("values.yaml".into(), defaults.into_bytes())));
        let count = files.len();
        files.retain(|name, bytes| !(name.ends_with("values.schema.json") && refers_elsewhere(bytes)));
        let chart = Chart::of(&files)?;
        let bytes = reader.bytes + BLOCK_BYTES * count as u64;
        let has_room = self.staged_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes <= MAX_STAGED_BYTES;
        ensure!(has_room, "the charts of this run are over the limit of {} GiB together", MAX_STAGED_BYTES >> 30);
        let (scratch, mut public) = (Scratch::new()?, PublicText::default());
        files::write(&files, scratch.path()).context("cannot copy it to a temporary folder")?;
        chart.family().into_iter().flat_map(|chart| chart.files.values()).for_each(|text| public.allow(text));
        Ok(Staged { chart, scratch, public: public.into(), lacks_schema: files.len() < count })
    }

    fn read(&self, address: &Address, reader: &mut Reader<'_>, depth: usize) -> anyhow::Result<Files> {
        ensure!(depth <= MAX_SUBCHART_DEPTH, "subcharts are nested deeper than the limit of {MAX_SUBCHART_DEPTH}");
        let mut files = match address {
            Address::Remote(remote) => {
                let archive = self.puller.as_ref().ok_or(Unavailable::NotPulled)?.fetch(remote)?;
                reader.archive(std::fs::File::open(archive)?)?
            }
            Address::Local { path, root } if self.source.is_folder(path) => {
                reader.folder(path, root.as_ref().unwrap_or(path))?
            }
            Address::Local { path, .. } => reader.archive(self.source.open(path)?)?,
        };
        let metadata = package::metadata(&|name| package::text_of(files.get(name)?))?;
        let (vendored, mut added) = (subchart_names(&files), HashSet::new());
        for (index, dependency) in items(&metadata["dependencies"]).iter().enumerate() {
            let name = dependency["name"].as_str().unwrap_or_default();
            // With aliases, a dependency may be listed at several versions.
            if !vendored.contains(name) && added.insert((name, dependency["version"].to_string())) {
                let absent =
                    || format!("its dependency {} is not in charts/; run `helm dependency build` on it", quoted(name));
                let below = self.dependency(address, dependency).with_context(absent)?;
                let below = below.and_then(|it| self.read(&it, reader, depth + 1));
                let below = below.map_err(|error| match error.downcast_ref() {
                    Some(Unavailable::NotPulled) => Unavailable::DependencyNotPulled(name.into()).into(),
                    _ if depth > 0 => error,
                    _ => error.context(format!("its dependency {}", quoted(name))),
                })?;
                files::put(&mut files, &format!("charts/dependency-{index}"), below);
            }
        }
        Ok(files)
    }

    /// Where `helm dependency build` would take it from. `None` if it should be in the chart already.
    fn dependency(&self, parent: &Address, dependency: &Value) -> Option<anyhow::Result<Address>> {
        // A package comes with its dependencies, so it cannot make us fetch more.
        let Address::Local { path, root } = parent else { return None };
        self.source.is_folder(path).then_some(())?;
        let Some(relative) = dependency["repository"].as_str()?.strip_prefix("file://") else {
            return remote_of(dependency).map(|remote| Ok(Address::Remote(remote)));
        };
        let path = self.source.real(&path.join(relative)).ok().filter(|path| self.source.is_folder(path));
        let path = path.filter(|path| root.as_ref().is_none_or(|root| is_inside(path, root)));
        Some(
            path.map(|path| Address::Local { path, root: root.clone() }).context("its folder is not in the repository"),
        )
    }
}

fn remote_of(dependency: &Value) -> Option<Remote> {
    let url = dependency["repository"].as_str().filter(|url| !url.is_empty() && !url.starts_with("file://"))?;
    let url = url.strip_prefix("alias:").map_or(url.to_owned(), |name| format!("@{name}"));
    Some(Remote::new(&url, dependency["name"].as_str()?, &dependency["version"]))
}

fn subchart_names(files: &Files) -> HashSet<String> {
    let name = |(path, bytes): (&String, &Vec<u8>)| {
        path.strip_prefix("charts/")?.strip_suffix("/Chart.yaml").filter(|folder| !folder.contains('/'))?;
        Some(yaml::single(&package::text_of(bytes)?).ok()??.text_at(&["name"]).to_owned())
    };
    files.iter().filter_map(name).collect()
}

/// Whether Helm would fetch a URL or read a file to apply this schema.
fn refers_elsewhere(schema: &[u8]) -> bool {
    let is_draft = |url: &str| {
        let path =
            ["http://json-schema.org/", "https://json-schema.org/"].iter().find_map(|host| url.strip_prefix(host));
        path.and_then(|path| path.trim_end_matches('#').strip_suffix("schema"))
            .is_some_and(|draft| DRAFTS.contains(&draft))
    };
    let refers_out = |schema: Value| {
        json::descendants(&schema).any(|(key, value)| match (key, value.as_str()) {
            ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => !target.starts_with('#'),
            ("$schema", Some(url)) => !is_draft(url),
            _ => false,
        })
    };
    // Helm's parser may accept what ours does not.
    serde_json::from_slice(schema).map_or(!schema.trim_ascii().is_empty(), refers_out)
}

//! Runs the user's own kustomize on a staged folder.

pub mod artifact;
mod cache;
mod command;
mod error;
pub mod exclusions;
mod no_schema;
pub mod overlay;
mod patches;
mod secret_copies;
mod staged;
pub mod staging;
mod targets;
pub mod trace;
mod transformers;

use std::ffi::OsStr;

use self::artifact::Artifact;
use self::cache::BuildCache;
use self::command::Command;
use self::secret_copies::Placeholders;
use self::staged::{Folder, named_file, named_number};
use self::staging::{BuildError, Inputs, Omission, Staging};
use super::external::{Digest, Runs, Scratch, digest};
use super::helm::Helm;
use super::unit::Gap;
use crate::check::source::Source;
use crate::prelude::*;

const MAX_NAMED_OMISSIONS: usize = 3;
const ORIGIN: &str = "    config.kubernetes.io/origin: |\n";

pub struct Kustomize {
    pub source: Source,
    command: Command,
    cache: Option<BuildCache>,
}

pub struct KustomizeBuild {
    pub inputs: Inputs,
    pub outcome: Result<Vec<Built>, BuildError>,
    /// Only if kustomize was not run, so that there are no objects: what it would have read.
    pub outline: Option<Digest>,
}

/// One object as kustomize prints it.
pub struct Built {
    pub text: String,
    /// The file that it is written in, or the kustomization that generates it.
    pub origin: Option<PathBuf>,
    /// Which of the build's `helmCharts` renders it.
    pub chart: Option<usize>,
}

impl KustomizeBuild {
    /// The start of a note on what was left out. There is no note if the build would fail anyway.
    pub fn left_out(&self) -> Option<String> {
        let how = match &self.outcome {
            Err(fault) if !fault.is_doubtful => return None,
            Err(_) => "Not built, as it does not build",
            Ok(_) if self.inputs.lacks_transformer => "Not checked, as its objects may differ",
            Ok(_) => "Built",
        };
        let charts = (self.inputs.lacks_chart && self.outcome.is_err()).then_some("a chart of its helmCharts");
        let all: Vec<_> = self.inputs.omissions.iter().map(|omission| &*omission.description).chain(charts).collect();
        let (first, rest) = all.split_at(all.len().min(MAX_NAMED_OMISSIONS));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        (!all.is_empty()).then(|| format!("{how} without {}{more}", first.join(", ")))
    }

    pub fn gap(&self) -> Option<Gap> {
        let unrendered = self.inputs.charts.iter().filter(|it| it.checked.output.is_none());
        let charts = unrendered.map(|it| format!("the chart of {}", it.checked.declared.shown()));
        let lacking: Vec<_> = self.inputs.omissions.iter().map(|it| it.description.clone()).chain(charts).collect();
        let reason = || format!("it was built without {}", lacking.join(", "));
        match &self.outcome {
            Err(fault) => Some(Gap::total(format!("it does not build: {}", fault.cause))),
            Ok(_) if self.inputs.lacks_transformer => Some(Gap::total(reason())),
            Ok(_) => (!lacking.is_empty()).then(|| Gap::partial(reason())),
        }
    }
}

impl Kustomize {
    pub fn find(source: &Source, search_path: &OsStr, uses_cache: bool) -> Option<Self> {
        let cache = uses_cache.then(BuildCache::open).flatten();
        Some(Self { source: source.clone(), command: Command::find(search_path)?, cache })
    }

    pub fn sharing(mut self, runs: &Runs) -> Self {
        self.command.runs = runs.clone();
        self
    }

    /// Finds the inputs of a build without running it.
    pub fn outline(&self, artifact: &Artifact, folder: &str, spec: &Value) -> anyhow::Result<KustomizeBuild> {
        let scratch = Scratch::new()?;
        let mut staging = Staging::new(&self.source, artifact, scratch.path());
        let outcome = staging.stage(folder, spec).map(|_| Vec::new());
        let outline = digest(scratch.path(), outcome.as_ref().err().map(|fault| OsStr::new(&fault.cause)))?;
        Ok(KustomizeBuild { inputs: staging.inputs, outcome, outline: Some(outline) })
    }

    /// An error is a problem of this machine, and a [`BuildError`] is a problem of the repository. `spec` has more
    /// edits, in the form of a Flux Kustomization's spec. Without `helm`, `helmCharts` are left out.
    pub fn build(
        &self,
        artifact: &Artifact,
        folder: &str,
        spec: &Value,
        helm: Option<&Helm<'_>>,
    ) -> anyhow::Result<KustomizeBuild> {
        let build = self.attempt(artifact, folder, spec, helm, false)?;
        match &build.outcome {
            Err(fault) if fault.is_doubtful => self.attempt(artifact, folder, spec, helm, true),
            _ => Ok(build),
        }
    }

    fn attempt(
        &self,
        artifact: &Artifact,
        folder: &str,
        spec: &Value,
        helm: Option<&Helm<'_>>,
        is_lenient: bool,
    ) -> anyhow::Result<KustomizeBuild> {
        let scratch = Scratch::new()?;
        let mut staging = Staging::new(&self.source, artifact, scratch.path());
        (staging.is_lenient, staging.helm) = (is_lenient, helm);
        let outcome = match staging.stage(folder, spec) {
            Ok(top) => self.build_staged(scratch.path(), &top, &mut staging.inputs).with_context(|| {
                format!("cannot build {} with {}", text::quoted(folder), self.command.program.path.display())
            })?,
            Err(fault) => Err(fault),
        };
        Ok(KustomizeBuild { inputs: staging.inputs, outcome, outline: None })
    }

    fn build_staged(
        &self,
        root: &Path,
        top: &Path,
        inputs: &mut Inputs,
    ) -> anyhow::Result<Result<Vec<Built>, BuildError>> {
        let cached = self.cache.as_ref().and_then(|cache| Some(cache.entry(&self.command.identity()?, root)));
        let cached = cached.transpose()?;
        if let Some(output) = cached.as_ref().and_then(|entry| entry.read()) {
            return Ok(Ok(split(&output, inputs)));
        }
        let (mut folders, mut flaws) = (staged::folders(root)?, Vec::new());
        for folder in &folders {
            flaws.extend(folder.flaws(inputs)?);
        }
        if let Some(flaw) = flaws.iter().find(|flaw| flaw.is_over_limit) {
            return Ok(Err(flaw.fault.clone()));
        }
        let (outcome, mut copies_secrets) = (self.run_whole(root, top, &folders)?, false);
        for folder in &mut folders {
            copies_secrets |= secret_copies::leave_out(folder)?;
        }
        if let (Some(entry), Ok(output), false) = (&cached, &outcome, copies_secrets) {
            entry.write(output);
        }
        let mut objects = match outcome {
            Ok(output) => split(&output, inputs),
            Err(error) => return Ok(Err(error::explain(&error, inputs, flaws, !copies_secrets))),
        };
        if copies_secrets {
            let public = match self.command.run(root, top)? {
                Ok(output) => split(&output, inputs),
                Err(error) => {
                    let description = "the replacements that copy a Secret's values".into();
                    inputs.omissions.push(Omission { description, names: String::new() });
                    return Ok(Err(error::explain(&error, inputs, Vec::new(), false)));
                }
            };
            let mut placeholders = Placeholders::default();
            for (index, object) in objects.iter_mut().enumerate() {
                object.text = placeholders.hide(&object.text, public.get(index).map_or("", |it| &it.text));
            }
        }
        Ok(Ok(objects))
    }

    /// The output of a staged folder, before anything is left out of it.
    fn run_whole(&self, root: &Path, top: &Path, folders: &[Folder]) -> anyhow::Result<Result<String, String>> {
        let run = || self.command.run(root, top);
        if let Some(top) = folders.iter().find(|folder| folder.path == top)
            && no_schema::would_help(folders)?
            && self.command.can_do_without_schema()
            && let Some(output) = no_schema::build(top, run)?
        {
            return Ok(Ok(output));
        }
        run()
    }
}

/// kustomize prints every object in one form, so the annotation that we asked for can be cut out as text.
fn split(output: &str, inputs: &Inputs) -> Vec<Built> {
    let documents = output.split("\n---\n").filter(|text| !text.trim().is_empty());
    let cut = |text: String| {
        let Some((before, rest)) = text.split_once(&format!("\n{ORIGIN}")) else {
            return Built { text, origin: None, chart: None };
        };
        let length = rest.split_inclusive('\n').take_while(|line| line.starts_with("     ")).map(str::len).sum();
        let (annotation, after) = rest.split_at(length);
        let before = before.strip_suffix("\n  annotations:").filter(|_| !after.starts_with("    ")).unwrap_or(before);
        Built {
            text: format!("{before}\n{after}"),
            origin: named_file(annotation, inputs).or_else(|| staged::top(inputs)),
            chart: named_number(annotation)
                .and_then(|number| inputs.charts.iter().position(|it| it.staged == Some(number))),
        }
    };
    documents.map(|text| cut(format!("{}\n", text.strip_suffix('\n').unwrap_or(text)))).collect()
}

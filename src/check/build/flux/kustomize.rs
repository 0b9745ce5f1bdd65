//! Runs the user's own kustomize on a staged folder.

use std::ffi::OsStr;

use super::artifact::Artifact;
use super::kustomize_error;
use super::secret_copies::{self, Placeholders};
use super::staged::{self, named_file};
use super::staging::{BuildError, Inputs, Omission, Staging};
use crate::check::build::external::{Program, Scratch};
use crate::check::source::Source;
use crate::prelude::*;

const ORIGIN: &str = "    config.kubernetes.io/origin: |\n";

pub struct Kustomize {
    source: Source,
    program: Program,
    verb: &'static str,
}

pub struct KustomizeBuild {
    pub inputs: Inputs,
    pub outcome: Result<Vec<Built>, BuildError>,
}

/// One object as kustomize prints it.
pub struct Built {
    pub text: String,
    /// The file that it is written in, or the kustomization that generates it.
    pub origin: Option<PathBuf>,
}

impl Kustomize {
    pub fn find(source: &Source, search_path: &OsStr) -> anyhow::Result<Self> {
        let on_path =
            |(name, verb)| Some(Self { source: source.clone(), program: Program::find(name, search_path)?, verb });
        [("kustomize", "build"), ("kubectl", "kustomize")]
            .into_iter()
            .find_map(on_path)
            .context("--flux builds with kustomize or kubectl, and neither is on PATH")
    }

    /// An error is this machine's, and a [`BuildError`] the repository's.
    pub fn build(&self, artifact: &Artifact, folder: &str, spec: &Value) -> anyhow::Result<KustomizeBuild> {
        let build = self.attempt(artifact, folder, spec, false)?;
        match &build.outcome {
            Err(fault) if fault.is_doubtful => self.attempt(artifact, folder, spec, true),
            _ => Ok(build),
        }
    }

    fn attempt(
        &self,
        artifact: &Artifact,
        folder: &str,
        spec: &Value,
        is_lenient: bool,
    ) -> anyhow::Result<KustomizeBuild> {
        let scratch = Scratch::new()?;
        let mut staging = Staging::new(&self.source, artifact, scratch.path());
        staging.is_lenient = is_lenient;
        let outcome = match staging.stage(folder, spec) {
            Ok(top) => self.build_staged(scratch.path(), &top, &mut staging.inputs).with_context(|| {
                format!("cannot build {} with {}", text::quoted(folder), self.program.path.display())
            })?,
            Err(fault) => Err(fault),
        };
        Ok(KustomizeBuild { inputs: staging.inputs, outcome })
    }

    fn build_staged(
        &self,
        root: &Path,
        top: &Path,
        inputs: &mut Inputs,
    ) -> anyhow::Result<Result<Vec<Built>, BuildError>> {
        let (mut folders, mut flaws) = (staged::folders(root)?, Vec::new());
        for folder in &folders {
            flaws.extend(folder.flaws(inputs)?);
        }
        if let Some(flaw) = flaws.iter().find(|flaw| flaw.is_over_limit) {
            return Ok(Err(flaw.fault.clone()));
        }
        let (outcome, mut copies_secrets) = (self.run(top)?, false);
        for folder in &mut folders {
            copies_secrets |= secret_copies::leave_out(folder)?;
        }
        let mut objects = match outcome {
            Ok(output) => split(&output, inputs),
            Err(error) => return Ok(Err(kustomize_error::explain(&error, inputs, flaws, !copies_secrets))),
        };
        if copies_secrets {
            let public = match self.run(top)? {
                Ok(output) => split(&output, inputs),
                Err(error) => {
                    let description = "the replacements that copy a Secret's values".into();
                    inputs.omissions.push(Omission { description, names: String::new() });
                    return Ok(Err(kustomize_error::explain(&error, inputs, Vec::new(), false)));
                }
            };
            let mut placeholders = Placeholders::default();
            for (index, object) in objects.iter_mut().enumerate() {
                object.text = placeholders.hide(&object.text, public.get(index).map_or("", |it| &it.text));
            }
        }
        Ok(Ok(objects))
    }

    /// Standard output, or kustomize's error message.
    fn run(&self, folder: &Path) -> anyhow::Result<Result<String, String>> {
        let ended = self.program.run(&[OsStr::new(self.verb), folder.as_os_str()], "")?;
        let start = match ended.status.code() {
            Some(0) => return Ok(Ok(ended.output)),
            Some(1) => {
                ["Error: ", "error: "].iter().filter_map(|mark| Some(ended.errors.find(mark)? + mark.len())).min()
            }
            // Some objects crash it. The lines that follow are its stack.
            _ => {
                let panic = ended.errors.lines().find(|line| line.starts_with("panic: "));
                return Ok(Err(panic.with_context(|| ended.without_message())?.to_owned()));
            }
        };
        Ok(Err(start.and_then(|start| ended.errors.get(start..)).with_context(|| ended.without_message())?.to_owned()))
    }
}

/// kustomize prints every object in one form, so the annotation that we asked for can be cut out as text.
fn split(output: &str, inputs: &Inputs) -> Vec<Built> {
    let documents = output.split("\n---\n").filter(|text| !text.trim().is_empty());
    let cut = |text: String| {
        let Some((before, rest)) = text.split_once(&format!("\n{ORIGIN}")) else { return Built { text, origin: None } };
        let length = rest.split_inclusive('\n').take_while(|line| line.starts_with("     ")).map(str::len).sum();
        let (annotation, after) = rest.split_at(length);
        let before = before.strip_suffix("\n  annotations:").filter(|_| !after.starts_with("    ")).unwrap_or(before);
        Built {
            text: format!("{before}\n{after}"),
            origin: named_file(annotation, inputs).or_else(|| staged::top(inputs)),
        }
    };
    documents.map(|text| cut(format!("{}\n", text.strip_suffix('\n').unwrap_or(text)))).collect()
}

//! An install to check against its chart, and the result of that check.

use super::charts::Address;
use crate::check::objects::installs::Declared;
use crate::check::objects::{FileOrigin, InputFile, Objects, Rendering};
use crate::model::Applier;
use crate::prelude::*;
use crate::rules::disclosure::PublicText;

pub struct Job {
    pub declared: Declared,
    /// `None` where the input does not say where the chart is.
    pub address: Option<Address>,
    /// How a HelmRelease picks its chart, in the form of a HelmChart's `spec`.
    pub chart_spec: Value,
    /// The `targetPath` of each entry of `valuesFrom`.
    pub target_paths: Vec<String>,
    pub is_post_rendered: bool,
    /// Whether to report a value that the chart does not read, even if it is not a typo and not about storage.
    pub reports_any_value: bool,
    /// What keeps its installer from merging the values.
    pub errors: Vec<Finding>,
}

#[derive(Clone)]
pub struct Checked {
    /// Includes the chart's defaults, if the chart is in the repository.
    pub declared: Declared,
    /// Their paths are written as in a HelmRelease.
    pub findings: Vec<Finding>,
    /// The manifests, if they are what its installer would apply.
    pub output: Option<Arc<str>>,
    pub public: Arc<PublicText>,
    /// The folder of a chart whose templates the user can edit.
    pub folder: Option<PathBuf>,
    pub notes: Vec<String>,
    /// Whether only `--pull` is missing.
    pub is_unpulled: bool,
    /// Whether it has values that have no effect and are not reported.
    pub has_idle_values: bool,
}

impl Job {
    pub fn new(declared: Declared, address: Option<Address>) -> Self {
        Self {
            declared,
            address,
            chart_spec: Value::Null,
            target_paths: Vec::new(),
            is_post_rendered: false,
            reports_any_value: false,
            errors: Vec::new(),
        }
    }
}

impl Checked {
    pub fn nothing_of(declared: Declared) -> Self {
        let (findings, output, public, folder, notes) = Default::default();
        Self { declared, findings, output, public, folder, notes, is_unpulled: false, has_idle_values: false }
    }

    /// Adds the values files, findings and notes to the objects, as those of this manifest.
    pub fn attach(&self, owner: usize, objects: &mut Objects) -> Rendering {
        let mut declared = self.declared.clone();
        declared.attach(owner, objects);
        let is_release = declared.install.owner.kind == Kind::HelmRelease;
        for finding in &self.findings {
            let (document, finding) = declared.place_nearest(finding.clone(), objects);
            match &mut objects.manifests[owner] {
                release if is_release && document == owner => release.findings.push(finding),
                other => other.placed_findings.push((document, finding)),
            }
        }
        let coverage = &mut objects.coverage;
        coverage.notes.extend(self.notes.iter().cloned());
        let name = || declared.install.owner.name.clone();
        coverage.releases.unpulled.extend(self.is_unpulled.then(name));
        coverage.releases.with_idle_values.extend(self.has_idle_values.then(name));
        let install = Arc::new(declared);
        objects.rendered.extend(self.output.clone().map(|output| (Arc::clone(&install), output)));
        Rendering { install, public: Arc::clone(&self.public), chart: self.folder.clone(), editors: Vec::new() }
    }

    /// The same, and adds what the chart renders.
    pub fn add_to(&self, owner: usize, objects: &mut Objects) -> Arc<Declared> {
        let rendering = self.attach(owner, objects);
        let (declared, first) = (Arc::clone(&rendering.install), objects.manifests.len());
        if let Some(output) = &self.output {
            let name = format!("the chart's output for {}", declared.shown());
            let applier = match &objects.manifests[owner].object.body {
                Body::Release(release) => Applier::of_release(release),
                _ => Applier::Helm(declared.install.record()),
            };
            let applier = Some(applier.into());
            objects.add(InputFile {
                applier,
                ..InputFile::new(&name, output.to_string(), FileOrigin::Rendered(rendering))
            });
            objects.place_in(&declared.install.namespace, first);
        }
        declared
    }
}

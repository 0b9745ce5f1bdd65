//! Combines the output of kustomize and of charts into one cluster's build.

use super::kustomize::{Built, KustomizeBuild};
use super::trace::Trace;
use super::{Build, Tracer};
use crate::check::location::value_at;
use crate::check::objects::installs::OtherFile;
use crate::check::objects::{BuiltBy, FileOrigin, InputFile, Rendering};
use crate::check::source::Source;
use crate::model::Custom;
use crate::prelude::*;
use crate::rules::disclosure::{PublicText, words};

pub struct Assembly {
    pub build: Build,
    traces: Traces,
}

struct Traces {
    source: Source,
    /// Each with the object's text.
    all: Vec<(Arc<Trace>, String)>,
}

impl Assembly {
    pub fn new(source: &Source, build: Build) -> Self {
        Self { build, traces: Traces { source: source.clone(), all: Vec::new() } }
    }

    /// Adds one object, which `unit` applies.
    pub fn add(&mut self, text: String, name: &str, trace: Arc<Trace>, unit: &ObjectRef) {
        let origin = FileOrigin::Built(BuiltBy { unit: unit.clone(), position: self.traces.all.len() });
        self.traces.all.push((trace, text.clone()));
        self.build.objects.add(InputFile::new(name, text, origin));
    }

    /// Adds the objects, unless they may differ from the real ones, and the installs of the `helmCharts`. `own_file`
    /// has the unit's own patches.
    pub fn add_kustomized(&mut self, build: &KustomizeBuild, unit: &ObjectRef, own_file: Option<PathBuf>) {
        let source = self.traces.source.clone();
        let built = build.outcome.iter().flatten().filter(|_| !build.inputs.lacks_transformer);
        let editors: Arc<[_]> = own_file.into_iter().chain(editors(build).iter().cloned()).collect();
        let mut outputs = vec![Vec::new(); build.inputs.charts.len()];
        for object in built {
            match object.chart.and_then(|chart| outputs.get_mut(chart)) {
                Some(output) => output.push(object.text.as_str()),
                None => {
                    let name = source.shown(object.origin.as_deref().unwrap_or(Path::new("")));
                    self.add(object.text.clone(), &name, trace_of(object, &editors), unit);
                }
            }
        }
        let objects = &mut self.build.objects;
        for (chart, output) in build.inputs.charts.iter().zip(outputs) {
            let text = source.text(&chart.kustomization).unwrap_or_default();
            let file = OtherFile { name: source.shown(&chart.kustomization), text };
            let owner = objects.add_other(file, Custom { kind: "Kustomization".into(), ..Custom::default() });
            let (rendering, output) = (chart.checked.attach(owner, objects), output.join("---\n"));
            objects.installs.push(Arc::clone(&rendering.install));
            let Some(unedited) = chart.checked.output.as_deref().filter(|_| !output.is_empty()) else { continue };
            objects.rendered.last_mut().into_iter().for_each(|(_, text)| *text = output.as_str().into());
            // What kustomize has added is as public as any manifest.
            let (mut public, own) =
                (PublicText::extending(&rendering.public), HashSet::<&str>::from_iter(words(unedited)));
            words(&output).filter(|word| !own.contains(word)).for_each(|word| public.allow(word));
            let name = format!("the chart's output for {}", rendering.install.shown());
            let rendering = Rendering { public: public.into(), editors: editors.to_vec(), ..rendering };
            objects.add(InputFile::new(&name, output, FileOrigin::Rendered(rendering)));
        }
    }

    pub fn finish(self) -> Build {
        Build { tracer: Some(Box::new(self.traces)), ..self.build }
    }
}

/// The files that can change the build's objects, highest priority first.
pub fn editors(build: &KustomizeBuild) -> Arc<[PathBuf]> {
    build.inputs.editors.iter().rev().cloned().collect()
}

pub fn trace_of(object: &Built, editors: &Arc<[PathBuf]>) -> Arc<Trace> {
    Arc::new(Trace::Written { built: object.text.clone(), origin: object.origin.clone(), editors: Arc::clone(editors) })
}

impl Tracer for Traces {
    fn trace(&self, object: &BuiltBy, mut finding: Finding) -> Option<Finding> {
        let (trace, text) = self.all.get(object.position)?;
        let root = yaml::single(text).ok().flatten();
        let value = root.as_ref().and_then(|root| value_at(root, &finding.path));
        let place = trace.place(&self.source, &finding.path, value.as_deref());
        place.into_iter().for_each(|place| place.locate(&self.source, &mut finding));
        Some(finding)
    }
}

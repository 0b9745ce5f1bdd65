//! An Application or an ApplicationSet, and what one of its sources gives.

use crate::check::build::assembly::{editors, trace_of};
use crate::check::build::helm::Checked;
use crate::check::build::helm::named::Named;
use crate::check::build::kustomize::KustomizeBuild;
use crate::check::build::trace::Trace;
use crate::check::build::unit::Gap;
use crate::check::location::template_at;
use crate::check::objects::installs::argocd;
use crate::check::objects::installs::references::text;
use crate::check::objects::may_have_application;
use crate::prelude::*;

pub struct Application {
    pub tree: Value,
    pub trace: Arc<Trace>,
    /// Whether Argo CD may generate a different Application or none. If so, a source that fails to build proves
    /// nothing.
    pub is_guessed: bool,
    /// The Application or ApplicationSet that creates it.
    pub parent: Option<ObjectRef>,
}

pub enum Part {
    /// The manifests of a folder, each with its text.
    Files(Vec<(PathBuf, String)>),
    Kustomized(Arc<KustomizeBuild>),
    Chart(Box<Checked>),
    /// A chart that is an entry.
    Entry(Box<Named>),
    /// Why it cannot be built here. In a note, the reason follows the word "as".
    Unbuilt(String),
    /// Why Argo CD cannot build it either.
    Fault(Box<Finding>),
}

impl Application {
    pub fn name(&self) -> &str {
        text(&self.tree["metadata"]["name"])
    }

    pub fn id(&self) -> ObjectRef {
        ObjectRef::new(Kind::Application, text(&self.tree["metadata"]["namespace"]), self.name())
    }

    pub fn is_set(&self) -> bool {
        self.tree["kind"] == "ApplicationSet"
    }

    pub fn shown(&self) -> String {
        text::object(text(&self.tree["kind"]), "", self.name())
    }

    pub fn has_known_sources(&self) -> bool {
        let is_known =
            |source: &Value| !["repoURL", "path", "chart"].iter().any(|key| is_placeholder(text(&source[key])));
        argocd::sources(&self.tree["spec"]).iter().all(|(_, source)| is_known(source))
    }

    /// The Applications and ApplicationSets in a text. `trace` gets the text and offset of each.
    fn all_in(text: &str, trace: &dyn Fn(&str, usize) -> Option<Arc<Trace>>) -> Vec<Self> {
        let mut all = Vec::new();
        // An error is reported when the text joins the objects.
        let _ = yaml::documents(if may_have_application(text) { text } else { "" }, |document| {
            if document.api_version.starts_with("argoproj.io/")
                && ["Application", "ApplicationSet"].contains(&document.kind)
            {
                let tree = document.node.to_json();
                let trace = trace(&yaml::from_json(&tree), document.node.span.start);
                all.extend(trace.map(|trace| Self { tree, trace, is_guessed: false, parent: None }));
            }
        });
        all
    }
}

impl Part {
    /// The Applications and ApplicationSets among its objects. `parent` is the Application whose source this is.
    pub fn applications(&self, parent: Option<&Application>) -> Vec<Application> {
        let all = self.applications_in(parent).into_iter();
        all.map(|it| Application { parent: parent.map(Application::id), ..it }).collect()
    }

    fn applications_in(&self, parent: Option<&Application>) -> Vec<Application> {
        match self {
            Self::Files(files) => {
                let of_file = |(file, text): &(PathBuf, String)| {
                    let trace = |built: &str, _| {
                        Some(
                            Trace::Written { built: built.into(), origin: Some(file.clone()), editors: [].into() }
                                .into(),
                        )
                    };
                    Application::all_in(text, &trace)
                };
                files.iter().flat_map(of_file).collect()
            }
            Self::Kustomized(build) => {
                let (editors, built) = (editors(build), build.outcome.iter().flatten());
                let built = built.filter(|_| !build.inputs.lacks_transformer);
                built.flat_map(|it| Application::all_in(&it.text, &|_, _| Some(trace_of(it, &editors)))).collect()
            }
            Self::Chart(checked) => rendered_by(checked, parent),
            Self::Entry(named) => rendered_by(&named.checked, parent),
            Self::Unbuilt(_) | Self::Fault(_) => Vec::new(),
        }
    }

    pub fn gap(&self) -> Option<Gap> {
        let of_chart = |it: &Checked| it.output.is_none().then(|| Gap::of_chart(false));
        match self {
            Self::Files(files) => {
                let is_broken = |(_, text): &(PathBuf, String)| yaml::documents(text, |_| {}).is_err();
                files.iter().any(is_broken).then(|| Gap::total("one of its files does not parse"))
            }
            Self::Kustomized(build) => build.gap(),
            Self::Chart(checked) => of_chart(checked),
            Self::Entry(named) => of_chart(&named.checked),
            Self::Unbuilt(why) => Some(Gap::total(why)),
            Self::Fault(_) => Some(Gap::total("Argo CD cannot build it")),
        }
    }

    /// The files that it is built from. For a chart, the list has the chart's folder.
    pub fn files(&self) -> Vec<PathBuf> {
        let of_chart =
            |checked: &Checked| Vec::from_iter(checked.folder.iter().cloned().chain(checked.declared.values_files()));
        match self {
            Self::Files(files) => files.iter().map(|(file, _)| file.clone()).collect(),
            Self::Kustomized(build) => build.inputs.files.iter().chain(&build.inputs.editors).cloned().collect(),
            Self::Chart(checked) => of_chart(checked),
            Self::Entry(named) => of_chart(&named.checked),
            Self::Unbuilt(_) | Self::Fault(_) => Vec::new(),
        }
    }
}

fn rendered_by(checked: &Checked, parent: Option<&Application>) -> Vec<Application> {
    let output = checked.output.as_deref().unwrap_or_default();
    let trace = |_: &str, offset| {
        let template = checked.folder.as_ref().and_then(|folder| template_at(folder, output, offset));
        let own = template.map(|template| Trace::Rendered { template, values: checked.declared.values_files() });
        let within = || Some(Trace::Within(Arc::clone(&parent?.trace), checked.declared.field.clone()));
        own.or_else(within).map(Arc::new)
    };
    Application::all_in(output, &trace)
}

//! Builds each source of an Application, as Argo CD's repo-server does. A plugin is never run.

use super::application::{Application, Part};
use super::checkouts::{Checkouts, normalized};
use super::pattern::Pattern;
use crate::check::build::helm::{Address, Helm};
use crate::check::build::kustomize::artifact::{Artifact, join};
use crate::check::build::kustomize::{Kustomize, KustomizeBuild};
use crate::check::build::memo::Memo;
use crate::check::objects::installs::argocd;
use crate::check::objects::installs::references::text;
use crate::prelude::*;
use crate::rules::repository::build_failed;
use crate::rules::stuck::missing_path;

const SKIP_MARK: &str = "+argocd:skip-file-rendering";
/// We assume that a checkout is at these revisions.
const MAIN_REVISIONS: [&str; 4] = ["", "HEAD", "main", "master"];

pub struct Builder<'a> {
    pub helm: &'a Helm<'a>,
    kustomize: Option<&'a Kustomize>,
    pub checkouts: &'a Checkouts<'a>,
    /// Keyed by everything that affects the result. Clusters share many parts.
    parts: Memo<String, Arc<Vec<Part>>>,
    kustomized: Memo<(PathBuf, String), Result<Arc<KustomizeBuild>, String>>,
}

/// One source of an Application.
pub(super) struct Site<'s> {
    pub application: &'s Application,
    pub at: FieldPath,
    pub source: Value,
}

impl<'a> Builder<'a> {
    pub fn new(helm: &'a Helm<'a>, kustomize: Option<&'a Kustomize>, checkouts: &'a Checkouts<'a>) -> Self {
        Self { helm, kustomize, checkouts, parts: Memo::default(), kustomized: Memo::default() }
    }

    /// The charts that the Application names directly.
    pub fn charts_of(&self, application: &Application) -> Vec<Address> {
        let address = |(_, source): (_, &Value)| {
            let local = || {
                let folder = join("", text(&source["path"]))?;
                self.checkouts.find(text(&source["repoURL"]), &folder)?.chart_in(&folder)
            };
            argocd::remote(source).map(Address::Remote).or_else(local)
        };
        argocd::sources(&application.tree["spec"]).into_iter().filter_map(address).collect()
    }

    pub fn parts(&self, application: &Application) -> Arc<Vec<Part>> {
        let key = format!("{:?}{}", application.id(), application.tree["spec"]);
        self.parts.get(key, || {
            let sources = argocd::sources(&application.tree["spec"]).into_iter();
            // A source with only `ref` just provides files for the other sources.
            let sources =
                sources.filter(|(_, it)| it["ref"].is_null() || !(it["path"].is_null() && it["chart"].is_null()));
            let build = |(at, source): (_, &Value)| self.part(Site { application, at, source: source.clone() });
            let build = |(at, source): (_, &Value)| match (plugin_of(source), build((at, source))) {
                (None, Ok(part) | Err(part)) => part,
                (Some(_), Ok(Part::Kustomized(build))) if build.outcome.is_ok() => Part::Kustomized(build),
                (Some(plugin), _) => Part::Unbuilt(format!("its source needs {plugin}, which is never run")),
            };
            Arc::new(sources.map(build).collect())
        })
    }

    fn part(&self, mut site: Site<'_>) -> Result<Part, Part> {
        let unbuilt = |why: &str| Err(Part::Unbuilt(why.into()));
        if !site.source["repoURL"].is_string() {
            return unbuilt("it has no source");
        } else if let Some(remote) = argocd::remote(&site.source) {
            return self.chart(&site, &Address::Remote(remote), None);
        } else if !site.application.has_known_sources() {
            return unbuilt("its source has a variable");
        }
        let (url, written) = (text(&site.source["repoURL"]), text(&site.source["path"]).to_owned());
        let folder = join("", &written).filter(|_| !written.starts_with('/'));
        let artifact = self.checkout(url, folder.as_deref().unwrap_or_default())?;
        let folder = match folder {
            Some(folder) if artifact.is_unknown(&folder) => {
                return unbuilt("its files are in a submodule that is not checked out");
            }
            Some(folder) if artifact.is_folder(&folder) => folder,
            folder => {
                let hint = match folder.and_then(|folder| artifact.near_miss(&folder)) {
                    Some(near) if artifact.file(&near).is_some() => format!(" {} is a file.", quoted(&near)),
                    near => text::did_you_mean(near.as_deref()),
                };
                let message = format!(
                    "There is no folder {} in the repository, so Argo CD cannot sync this Application.{hint}",
                    quoted(&written)
                );
                let fix = "Correct the path, or restore the folder.";
                return Err(fault(Finding::new(
                    &missing_path::RULE,
                    Severity::Deny,
                    site.at.join(path!["path"]),
                    message,
                    fix,
                )));
            }
        };
        for name in [".argocd-source.yaml".into(), format!(".argocd-source-{}.yaml", site.application.name())] {
            let text = join(&folder, &name).and_then(|path| self.helm.source.regular_text(artifact.file(&path)?));
            let overrides = text.and_then(|text| Some(yaml::single(&text).ok()??.to_json())).filter(Value::is_object);
            overrides.into_iter().for_each(|overrides| json_patch::merge(&mut site.source, &overrides));
        }
        let explicit = ["kustomize", "helm", "directory"].into_iter().find(|key| site.source[key].is_object());
        let (has_kustomization, chart) = (artifact.kustomization_in(&folder).is_some(), artifact.chart_in(&folder));
        match (explicit, chart) {
            // Most plugins only wrap kustomize, to fill in secrets or to turn on its helmCharts.
            _ if plugin_of(&site.source).is_some() && !has_kustomization => unbuilt("it has a plugin"),
            (None | Some("kustomize"), _) if has_kustomization => {
                self.kustomized(artifact, &folder, &edits(&site.source["kustomize"]))
            }
            (None | Some("helm"), Some(chart)) => self.chart(&site, &chart, Some((artifact, &folder))),
            (Some(tool @ ("helm" | "kustomize")), _) => {
                let file = if tool == "helm" { "Chart.yaml" } else { "kustomization.yaml" };
                Err(site.fails(
                    path![tool],
                    format!("the source has {tool} settings, and its folder has no {file}"),
                    "Correct the path, or remove these settings.",
                ))
            }
            _ => self.directory(artifact, &folder, &site.source["directory"]),
        }
    }

    pub(super) fn checkout(&self, url: &str, path: &str) -> Result<&Artifact, Part> {
        let why = || format!("{} is not this repository; give a checkout with --source", quoted(&normalized(url)));
        self.checkouts.find(url, path).ok_or_else(|| Part::Unbuilt(why()))
    }

    pub fn kustomized(&self, artifact: &Artifact, folder: &str, edits: &Value) -> Result<Part, Part> {
        let kustomize =
            self.kustomize.ok_or_else(|| Part::Unbuilt("neither kustomize nor kubectl is on PATH".into()))?;
        let key = (artifact.kustomization_in(folder).map(Path::to_owned).unwrap_or_default(), edits.to_string());
        let build =
            || kustomize.build(artifact, folder, edits, Some(self.helm)).map(Arc::new).map_err(|it| format!("{it:#}"));
        self.kustomized.get(key, build).map(Part::Kustomized).map_err(Part::Unbuilt)
    }

    fn directory(&self, artifact: &Artifact, folder: &str, options: &Value) -> Result<Part, Part> {
        let [include, exclude] = ["include", "exclude"]
            .map(|key| Some(text(&options[key])).filter(|it| !it.is_empty()).map(Pattern::greedy));
        let is_taken = |path: &str| {
            [".yaml", ".yml", ".json", ".jsonnet"].iter().any(|ending| path.ends_with(ending))
                && (options["recurse"] == true || !path.contains('/'))
                && include.as_ref().is_none_or(|it| it.matches(path))
                && !exclude.as_ref().is_some_and(|it| it.matches(path))
        };
        let mut files = Vec::new();
        for (path, file) in artifact.below(folder).filter(|(path, _)| is_taken(path)) {
            if path.ends_with(".jsonnet") {
                return Err(Part::Unbuilt(format!("it has the Jsonnet file {}, which is not run", quoted(path))));
            }
            let text = self
                .helm
                .source
                .text(file)
                .map_err(|error| Part::Unbuilt(format!("{} cannot be read: {error}", quoted(path))))?;
            files.extend((!text.contains(SKIP_MARK)).then(|| (file.to_owned(), text)));
        }
        Ok(Part::Files(files))
    }
}

impl Site<'_> {
    pub fn fails(&self, field: FieldPath, cause: String, fix: &str) -> Part {
        fault(build_fails(self.at.join(field), &cause, fix))
    }
}

pub fn build_fails(field: FieldPath, cause: &str, fix: &str) -> Finding {
    let message = format!("The build fails, so Argo CD cannot sync this Application: {cause}.");
    Finding::new(&build_failed::RULE, Severity::Deny, field, message, fix)
}

/// The first revision of a source in Git that the checkout may not be at.
pub fn other_revision(application: &Application) -> Option<&str> {
    let in_git = argocd::sources(&application.tree["spec"]).into_iter().filter(|(_, it)| argocd::remote(it).is_none());
    in_git.map(|(_, source)| text(&source["targetRevision"])).find(|revision| !MAIN_REVISIONS.contains(revision))
}

pub fn plugin_of(source: &Value) -> Option<String> {
    let plugin = source.get("plugin").filter(|plugin| !plugin.is_null())?;
    Some(plugin["name"].as_str().map_or("a plugin".into(), |name| format!("the plugin {}", quoted(name))))
}

fn fault(finding: Finding) -> Part {
    Part::Fault(finding.into())
}

/// A source's `kustomize` settings, in the form of a Flux Kustomization's spec.
fn edits(options: &Value) -> Value {
    let count = |it: &Value| it["count"].as_i64().or_else(|| text(&it["count"]).parse().ok());
    let replicas = items(&options["replicas"]).iter().map(|it| json!({"name": it["name"], "count": count(it)}));
    json!({
        "targetNamespace": options["namespace"],
        "namePrefix": options["namePrefix"],
        "nameSuffix": options["nameSuffix"],
        "patches": options["patches"],
        "components": options["components"],
        "ignoreMissingComponents": options["ignoreMissingComponents"],
        "commonMetadata": {"labels": options["commonLabels"], "annotations": options["commonAnnotations"]},
        "replicas": Vec::from_iter(replicas),
    })
}

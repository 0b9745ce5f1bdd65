//! The Helm releases that the objects ask for, with their values as Flux, Argo CD, k3s and kustomize collect them.

pub mod argocd;
mod declared;
pub mod flux;
pub mod helm_set;
pub mod kustomize;
pub mod references;
mod remote;

pub use self::declared::{Declared, Located, OtherFile, is_modest, is_storage_section, note_anchors};
use self::flux::FluxValues;
use self::references::{References, is_kustomization, items, text};
pub use self::remote::Remote;
use super::open_names::Namespaces;
use super::{Completeness, Manifest, Objects};
use crate::model::{Application, Chart, Custom, Install, ValuesOrigin, ValuesSource, VersionRange};
use crate::prelude::*;
use crate::view::Lookup;

const APPLICATION: (&str, &str) = ("argoproj.io", "Application");
const K3S_CONFIG: (&str, &str) = ("helm.cattle.io", "HelmChartConfig");

/// `stored` has the chart sources that are not in the input.
pub fn all(objects: &Objects, stored: &Lookup<'_>) -> Vec<Arc<Declared>> {
    let references = References::new(objects);
    let written = of_flux(&references, stored).into_iter().chain(other_than_flux(&references));
    written.map(Arc::new).chain(objects.installs.iter().cloned()).collect()
}

/// The installs in the manifests that the build has not followed.
pub fn other_than_flux(references: &References<'_>) -> Vec<Declared> {
    let (objects, mut all) = (references.objects, Vec::new());
    let configs = objects.manifests.iter().filter(|manifest| type_of(manifest) == Some(K3S_CONFIG));
    let configured: HashSet<_> = configs.map(|manifest| manifest.object.meta().name.as_str()).collect();
    let is_application = |it: &Manifest| type_of(it) == Some(APPLICATION) && !objects.has_applications;
    // Skip what a chart renders: it may have private names, and it is checked as it is.
    let trees = objects.trees(|index, it| {
        objects.rendering_of(index).is_none() && (it.object.kind == Kind::K3sHelmChart || is_application(it))
    });
    let followed: HashSet<_> = objects.installs.iter().map(|declared| declared.owner).collect();
    for (owner, manifest) in objects.manifests.iter().enumerate().filter(|(owner, _)| !followed.contains(owner)) {
        match trees.get(&owner).or_else(|| references.tree(owner).filter(|_| is_kustomization(manifest))) {
            Some(tree) if is_application(manifest) => all.extend(of_argo(owner, tree)),
            Some(tree) if is_kustomization(manifest) => {
                let mut locate = |name: &str| {
                    let found = references.values_file(owner, name);
                    found.map_or(Located::Unknown, |(text, origin)| Located::Manifest(text.into(), origin))
                };
                let declare =
                    |(at, entry)| kustomize::declare(owner, entry, at, tree["namespace"].as_str(), &mut locate);
                all.extend(items(&tree["helmCharts"]).map(declare));
            }
            Some(tree) => all.push(of_k3s(owner, manifest, &tree["spec"], &configured)),
            None => {}
        }
    }
    all
}

/// Whether a patch in the input changes the HelmRelease.
pub fn patched_releases(objects: &Objects) -> impl Fn(&Release) -> bool {
    let patches = objects.releases().filter(|(index, _)| objects.manifests[*index].completeness == Completeness::Patch);
    let patched = Namespaces::by_key(patches.map(|(_, patch)| (&*patch.metadata.name, &*patch.metadata.namespace)));
    move |it| patched.get(&*it.metadata.name).is_some_and(|namespaces| namespaces.may_include(&it.metadata.namespace))
}

fn type_of(manifest: &Manifest) -> Option<(&str, &str)> {
    manifest.object.as_a().map(|custom: &Custom| (custom.group.as_str(), custom.kind.as_str()))
}

/// A release and its patches each have a part of the values, and any of them may name the chart.
fn of_flux(references: &References<'_>, stored: &Lookup<'_>) -> Vec<Declared> {
    // Findings quote values, so the rules get none from a Secret.
    let is_public =
        |source: &ValuesSource| source.object_kind() == Some(Kind::ConfigMap) && source.target_path.is_empty();
    let is_patched = patched_releases(references.objects);
    let declare = |(owner, release)| {
        let own = Install::of_release(release);
        let chart = references.chart_of(owner, release);
        let mut install =
            Install { values: FluxValues::of(owner, release, references, is_public).values, chart, ..own };
        install.chart = stored.chart_of(&install);
        if is_patched(release) {
            install.chart.versions = None;
            install.values.add_unseen();
        }
        Declared::new(owner, path!["spec", "values"], install)
    };
    let mut all: Vec<_> = references.objects.releases().map(declare).collect();
    let named = all.iter().filter_map(|it| Some((it.install.owner.name.clone(), it.install.chart.name.clone()?)));
    let charts: HashMap<_, _> = named.collect();
    for Declared { install, .. } in all.iter_mut().filter(|it| it.install.chart.name.is_none()) {
        install.chart =
            Chart::at(charts.get(&install.owner.name).map_or("", String::as_str), install.chart.versions.as_deref());
    }
    all
}

/// The installs that the Application itself shows, without reading its sources.
fn of_argo(owner: usize, application: &Value) -> Vec<Declared> {
    let destination = &application["spec"]["destination"];
    let is_local = Application::is_own_cluster(text(&destination["name"]), text(&destination["server"]));
    let mut sources = argocd::sources(&application["spec"]);
    sources.retain(|(_, source)| source.get("chart").or(source.get("helm")).is_some());
    let of_source = |(at, source): (FieldPath, &Value)| {
        let files = items(&source["helm"]["valueFiles"]).map(|(_, name)| (text(name).to_owned(), Located::Unknown));
        let mut declared = argocd::declare(owner, application, (&at, source), files.collect());
        declared.install.is_remote = !is_local;
        if declared.remote.is_none() {
            declared.install.values.add_unseen();
        }
        declared
    };
    sources.into_iter().map(of_source).collect()
}

/// `configured` has the names of the HelmCharts that a HelmChartConfig has more values for.
fn of_k3s(owner: usize, manifest: &Manifest, spec: &Value, configured: &HashSet<&str>) -> Declared {
    let (address, id) = (text(&spec["chart"]), manifest.object.reference());
    let chart = Chart::at(address, spec.get("version").map_or(Some(VersionRange::ANY), Value::as_str));
    let install = Install::new(id.clone(), &id.name, text(&spec["targetNamespace"]), chart);
    let mut declared = Declared::new(owner, path!["spec", "chart"], install);
    let in_repository = spec["repo"].as_str().map(|url| Remote::new(url, address, &spec["version"]));
    declared.remote = Remote::in_registry(address, &spec["version"]).or(in_repository);
    if spec.get("valuesSecrets").is_some() || configured.contains(&*declared.install.name) {
        declared.add_unseen("a Secret or a HelmChartConfig has more values".into());
    }
    for key in ["valuesContent", "values"] {
        declared.add(&spec[key], declared.at(path!["spec", key]));
    }
    for (target, value) in spec["set"].as_object().into_iter().flatten() {
        // k3s passes any other string with --set-string.
        let is_text = !["true", "false", "null"].contains(&&*text(value).to_lowercase());
        let instead_of_quotes = Some("Move it to valuesContent, and put it in quotes there.");
        let origin = ValuesOrigin { instead_of_quotes, ..declared.at(path!["spec", "set", target]) };
        declared.set(target, value, is_text, origin);
    }
    declared
}

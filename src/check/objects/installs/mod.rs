//! The Helm releases that the objects ask for, with their values from wherever Flux, Argo CD, k3s and kustomize take them.

mod declared;
pub mod flux;
mod helm_set;
pub mod references;

pub use self::declared::Declared;
use self::flux::FluxValues;
use self::references::{References, is_kustomization, items, text};
use super::open_names::Namespaces;
use super::{Completeness, Manifest, Objects};
use crate::model::{Chart, Custom, Install, ValuesOrigin, ValuesSource, VersionRange};
use crate::prelude::*;
use crate::view::Lookup;

const APPLICATION: (&str, &str) = ("argoproj.io", "Application");
const K3S_CONFIG: (&str, &str) = ("helm.cattle.io", "HelmChartConfig");

/// `stored` has the sources of charts that the input lacks.
pub fn all(objects: &Objects, stored: &Lookup<'_>) -> Vec<Declared> {
    let references = References::new(objects);
    let mut all = of_flux(&references, stored);
    let configs = objects.manifests.iter().filter(|manifest| type_of(manifest) == Some(K3S_CONFIG));
    let configured: HashSet<_> = configs.map(|manifest| manifest.object.meta().name.as_str()).collect();
    // What a chart renders may have private names, and stands for itself.
    let trees = objects.trees(|index, it| {
        objects.rendering_of(index).is_none()
            && (it.object.kind == Kind::K3sHelmChart || type_of(it) == Some(APPLICATION))
    });
    for (owner, manifest) in objects.manifests.iter().enumerate() {
        match trees.get(&owner).or_else(|| references.tree(owner).filter(|_| is_kustomization(manifest))) {
            Some(tree) if type_of(manifest) == Some(APPLICATION) => all.extend(of_argo(owner, manifest, &tree["spec"])),
            Some(tree) if is_kustomization(manifest) => {
                all.extend(items(&tree["helmCharts"]).map(|(at, _)| of_kustomize(owner, tree, at, &references)));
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

fn written_versions(chart: &Value) -> Option<&str> {
    chart.get("version").map_or(Some(VersionRange::ANY), Value::as_str)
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
        Declared { owner, install }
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

fn declare(owner: usize, manifest: &Manifest, chart: Chart, name: &Value, namespace: &Value) -> Declared {
    let name = name.as_str().unwrap_or(&manifest.object.meta().name);
    Declared { owner, install: Install::new(manifest.object.reference(), name, text(namespace), chart) }
}

fn of_argo(owner: usize, manifest: &Manifest, spec: &Value) -> Vec<Declared> {
    let destination = &spec["destination"];
    let is_local = destination["name"] == "in-cluster"
        || text(&destination["server"]).starts_with("https://kubernetes.default.svc");
    let mut sources: Vec<_> = items(&spec["sources"]).map(|(at, own)| (path!["spec", "sources", at], own)).collect();
    sources.extend(sources.is_empty().then(|| (path!["spec", "source"], &spec["source"])));
    sources.retain(|(_, source)| source.get("chart").or(source.get("helm")).is_some());
    let of_source = |(at, source): (FieldPath, &Value)| {
        let (at, helm) = (at.join(path!["helm"]), &source["helm"]);
        let in_registry = source.get("repoURL").filter(|url| text(url).starts_with("oci://"));
        // A folder in Git may wrap the chart that it is named after, so its name says nothing.
        let address = source.get("chart").or(in_registry).unwrap_or(&Value::Null);
        let chart = Chart::at(text(address), source["targetRevision"].as_str());
        let mut declared = declare(owner, manifest, chart, &helm["releaseName"], &destination["namespace"]);
        declared.install.is_remote = !is_local;
        if address.is_null() || ["valueFiles", "fileParameters"].iter().any(|key| items(&helm[key]).count() > 0) {
            declared.install.values.add_unseen();
        }
        let key = if helm["valuesObject"].is_object() { "valuesObject" } else { "values" };
        declared.add(&helm[key], declared.at(at.join(path![key])));
        for (index, parameter) in items(&helm["parameters"]) {
            let origin = declared.at(at.join(path!["parameters", index, "value"]));
            let origin = ValuesOrigin { instead_of_quotes: Some("Add forceString: true to this parameter."), ..origin };
            declared.set(text(&parameter["name"]), &parameter["value"], parameter["forceString"] == true, origin);
        }
        declared
    };
    sources.into_iter().map(of_source).collect()
}

/// `configured` has the names of the HelmCharts that a HelmChartConfig has more values for.
fn of_k3s(owner: usize, manifest: &Manifest, spec: &Value, configured: &HashSet<&str>) -> Declared {
    let chart = Chart::at(text(&spec["chart"]), written_versions(spec));
    let mut declared = declare(owner, manifest, chart, &Value::Null, &spec["targetNamespace"]);
    if spec.get("valuesSecrets").is_some() || configured.contains(&*declared.install.name) {
        declared.install.values.add_unseen();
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

fn of_kustomize(owner: usize, kustomization: &Value, at: usize, references: &References<'_>) -> Declared {
    let (entry, manifest) = (&kustomization["helmCharts"][at], &references.objects.manifests[owner]);
    let (chart, name) = (Chart::at(text(&entry["name"]), written_versions(entry)), &entry["name"]);
    let namespace = kustomization.get("namespace").unwrap_or(&entry["namespace"]);
    let mut declared = declare(owner, manifest, chart, entry.get("releaseName").unwrap_or(name), namespace);
    declared.install.owner.name = text(name).to_owned();
    match entry["valuesFile"].as_str().map(|file| references.values_file(owner, file)) {
        Some(Some((text, origin))) => declared.add(&text.into(), origin),
        Some(None) => declared.install.values.add_unseen(),
        None => {}
    }
    declared.add(&entry["valuesInline"], declared.at(path!["helmCharts", at, "valuesInline"]));
    if ["additionalValuesFiles", "valuesMerge"].iter().any(|key| entry.get(key).is_some()) {
        declared.install.values.add_unseen();
    }
    declared
}

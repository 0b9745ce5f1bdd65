//! Where Flux, Argo CD, k3s and kustomize take a chart's values from.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::install::Install;
use super::values_files::ValuesFiles;
use crate::catalogue::generated_key;
use crate::check::input::Input;
use crate::check::manifest::{Completeness, Manifest};
use crate::model::{Custom, FieldPath, KUSTOMIZE, Kind, Release, ValuesSource, VersionRange, same_namespace};
use crate::path;

const APPLICATION: (&str, &str) = ("argoproj.io", "Application");
const K3S_CONFIG: (&str, &str) = ("helm.cattle.io", "HelmChartConfig");

pub struct Installers<'i> {
    input: &'i Input,
    /// Of the manifests that [`Self::needs_tree`] picks.
    trees: &'i HashMap<usize, Value>,
    /// The ConfigMaps, and the kustomizations that generate one, by its name.
    config_maps: HashMap<&'i str, Vec<usize>>,
    /// The names of the k3s HelmCharts that a HelmChartConfig has more values for.
    configured: HashSet<&'i str>,
    pub files: ValuesFiles,
}

fn type_of(manifest: &Manifest) -> Option<(&str, &str)> {
    manifest.object.as_a().map(|custom: &Custom| (custom.group.as_str(), custom.kind.as_str()))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn written_versions(chart: &Value) -> Option<&str> {
    chart.get("version").map_or(Some(VersionRange::ANY), Value::as_str)
}

fn items(value: &Value) -> impl Iterator<Item = (usize, &Value)> {
    value.as_array().into_iter().flatten().enumerate()
}

impl<'i> Installers<'i> {
    /// `values_from` has the names that HelmReleases take values from.
    pub fn needs_tree(manifest: &Manifest, values_from: &HashSet<&str>) -> bool {
        match manifest.object.kind {
            Kind::ConfigMap => values_from.contains(manifest.object.meta().name.as_str()),
            Kind::K3sHelmChart => true,
            _ => type_of(manifest).is_some_and(|own| own == APPLICATION || own.0 == KUSTOMIZE),
        }
    }

    pub fn new(input: &'i Input, trees: &'i HashMap<usize, Value>) -> Self {
        let mut config_maps = HashMap::<_, Vec<_>>::new();
        for (index, tree) in trees {
            let object = &input.manifests[*index].object;
            let own = (object.kind == Kind::ConfigMap).then_some(object.meta().name.as_str());
            let generated = items(&tree["configMapGenerator"]).map(|(_, generator)| text(&generator["name"]));
            own.into_iter().chain(generated).for_each(|name| config_maps.entry(name).or_default().push(*index));
        }
        let configs = input.manifests.iter().filter(|manifest| type_of(manifest) == Some(K3S_CONFIG));
        let configured = configs.map(|manifest| manifest.object.meta().name.as_str()).collect();
        Self { input, trees, config_maps, configured, files: ValuesFiles::default() }
    }

    pub fn flux(&mut self, owner: usize, release: &Release, chart: &str) -> Install {
        let spec = &release.spec;
        let mut install = Install::new(owner, &release.metadata, chart, &spec.release_name, &spec.target_namespace);
        install.release.spec.kube_config.clone_from(&spec.kube_config);
        install.release.spec.post_renderers = spec.post_renderers;
        if release.has_values_files() {
            install.add_unknown();
        }
        for source in &spec.values_from {
            if self.add_config_map(&mut install, source).is_none() {
                install.release.spec.values_from.push(source.clone());
            }
        }
        install.add(owner, path!["spec", "values"], &spec.values);
        install
    }

    /// Only where the input has the ConfigMap once, or once in the release's own folder. Secrets are not read.
    fn add_config_map(&mut self, install: &mut Install, source: &ValuesSource) -> Option<()> {
        let input = self.input;
        let is_document = source.object_kind() == Some(Kind::ConfigMap) && source.target_path.is_empty();
        let namespace = &install.release.metadata.namespace;
        let mut found = self.config_maps.get(source.name.as_str()).filter(|_| is_document)?.clone();
        found.retain(|index| same_namespace(&input.manifests[*index].object.meta().namespace, namespace));
        if found.len() > 1 {
            found.retain(|index| input.file_of(*index).folder == input.file_of(install.owner).folder);
        }
        let [index] = found[..] else { return None };
        let tree = Some(&self.trees[&index]).filter(|tree| tree.get("sops").is_none())?;
        if input.manifests[index].object.kind == Kind::ConfigMap {
            let values = tree["data"]
                .get(source.key())
                .filter(|_| input.manifests[index].completeness == Completeness::Complete)?;
            install.add(index, path!["data", source.key().to_owned()], values);
            return Some(());
        }
        let (_, generator) = items(&tree["configMapGenerator"]).find(|(_, own)| own["name"] == *source.name)?;
        let mut files = items(&generator["files"]).map(|(_, file)| generated_key(text(file)));
        let (_, file) = files.find(|(key, _)| *key == source.key())?;
        self.files.add_to(install, input, index, file)
    }

    /// The installs that a manifest other than a HelmRelease asks for.
    pub fn others(&mut self, owner: usize) -> Vec<Install> {
        let manifest = &self.input.manifests[owner];
        let Some(tree) = self.trees.get(&owner) else { return Vec::new() };
        match type_of(manifest) {
            Some(APPLICATION) => self.argo(owner, &tree["spec"]),
            Some((KUSTOMIZE, _)) => {
                items(&tree["helmCharts"]).map(|(at, chart)| self.kustomize(owner, at, chart)).collect()
            }
            _ if manifest.object.kind == Kind::K3sHelmChart => vec![self.k3s(owner, &tree["spec"])],
            _ => Vec::new(),
        }
    }

    fn install(&self, owner: usize, chart: &Value, release_name: &Value, namespace: &Value) -> Install {
        let meta = self.input.manifests[owner].object.meta();
        Install::new(owner, meta, text(chart), release_name.as_str().unwrap_or(&meta.name), text(namespace))
    }

    fn argo(&self, owner: usize, spec: &Value) -> Vec<Install> {
        let destination = &spec["destination"];
        let is_local = destination["name"] == "in-cluster"
            || text(&destination["server"]).starts_with("https://kubernetes.default.svc");
        let mut sources: Vec<_> =
            items(&spec["sources"]).map(|(at, own)| (path!["spec", "sources", at], own)).collect();
        sources.extend(sources.is_empty().then(|| (path!["spec", "source"], &spec["source"])));
        sources.retain(|(_, source)| source.get("chart").or(source.get("helm")).is_some());
        let install = |(at, source): (FieldPath, &Value)| {
            let (at, helm) = (at.join(path!["helm"]), &source["helm"]);
            let in_registry = source.get("repoURL").filter(|url| text(url).starts_with("oci://"));
            // A folder in Git may wrap the chart that it is named after, so its name says nothing.
            let chart = source.get("chart").or(in_registry).unwrap_or(&Value::Null);
            let mut install = self
                .install(owner, chart, &helm["releaseName"], &destination["namespace"])
                .of_versions(source["targetRevision"].as_str());
            install.release.spec.kube_config = (!is_local).then(|| json!({}));
            if chart.is_null() || ["valueFiles", "fileParameters"].iter().any(|key| items(&helm[key]).count() > 0) {
                install.add_unknown();
            }
            let key = if helm["valuesObject"].is_object() { "valuesObject" } else { "values" };
            install.add(owner, at.join(path![key]), &helm[key]);
            for (index, parameter) in items(&helm["parameters"]) {
                let field = at.join(path!["parameters", index, "value"]);
                install.set(field, text(&parameter["name"]), &parameter["value"], parameter["forceString"] == true);
            }
            install
        };
        sources.into_iter().map(install).collect()
    }

    fn k3s(&self, owner: usize, spec: &Value) -> Install {
        let mut install = self
            .install(owner, &spec["chart"], &Value::Null, &spec["targetNamespace"])
            .of_versions(written_versions(spec));
        if spec.get("valuesSecrets").is_some() || self.configured.contains(install.release.metadata.name.as_str()) {
            install.add_unknown();
        }
        for key in ["valuesContent", "values"] {
            install.add(owner, path!["spec", key], &spec[key]);
        }
        for (target, value) in spec["set"].as_object().into_iter().flatten() {
            // k3s passes any other string with --set-string.
            let is_text = !["true", "false", "null"].contains(&&*text(value).to_lowercase());
            install.set(path!["spec", "set", target], target, value, is_text);
        }
        install
    }

    fn kustomize(&mut self, owner: usize, at: usize, chart: &Value) -> Install {
        let namespace = self.trees[&owner].get("namespace").unwrap_or(&chart["namespace"]);
        let mut install =
            self.install(owner, &chart["name"], &chart["releaseName"], namespace).of_versions(written_versions(chart));
        install.release.metadata.name = text(&chart["name"]).to_owned();
        let file = chart["valuesFile"].as_str();
        let is_read = file.is_none_or(|file| self.files.add_to(&mut install, self.input, owner, file).is_some());
        install.add(owner, path!["helmCharts", at, "valuesInline"], &chart["valuesInline"]);
        if !is_read || ["additionalValuesFiles", "valuesMerge"].iter().any(|key| chart.get(key).is_some()) {
            install.add_unknown();
        }
        install
    }
}

//! The objects that a release refers to. A repository may define one name several times.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::catalogue::generated_key;
use crate::check::objects::{Manifest, Objects};
use crate::model::{Chart, Custom, KUSTOMIZE, ValuesOrigin, ValuesSource, same_namespace};
use crate::prelude::*;

const CHART_SOURCES: [Kind; 3] = [Kind::OCIRepository, Kind::HelmChart, Kind::HelmRepository];

pub struct References<'o> {
    pub objects: &'o Objects,
    /// The manifests that define or generate each kind and name, with the namespace that they give it.
    by_name: HashMap<(Kind, String), Vec<(usize, String)>>,
    /// The kustomizations, the sources of charts, and the ConfigMaps and Secrets that have values.
    trees: HashMap<usize, Value>,
}

pub enum Content {
    Text(String, ValuesOrigin),
    NoObject,
    NoKey,
}

pub fn is_kustomization(manifest: &Manifest) -> bool {
    manifest.object.as_a().is_some_and(|custom: &Custom| custom.group == KUSTOMIZE)
}

pub fn items(value: &Value) -> impl Iterator<Item = (usize, &Value)> {
    value.as_array().into_iter().flatten().enumerate()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The kinds and names that releases take values from.
pub fn values_sources(objects: &Objects) -> HashSet<(Kind, &str)> {
    let sources = objects.releases().flat_map(|(_, release)| &release.spec.values_from);
    sources.filter_map(|source| Some((source.object_kind()?, source.name.as_str()))).collect()
}

impl<'o> References<'o> {
    pub fn new(objects: &'o Objects) -> Self {
        let sources = values_sources(objects);
        let has_values = |it: &Manifest| sources.contains(&(it.object.kind, it.object.meta().name.as_str()));
        let trees = objects.trees(|index, manifest| {
            objects.rendering_of(index).is_none()
                && (has_values(manifest) || is_kustomization(manifest) || CHART_SOURCES.contains(&manifest.object.kind))
        });
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, manifest) in objects.manifests.iter().enumerate() {
            let mut add = |kind, name: &str, namespace: &str| {
                by_name.entry((kind, name.to_owned())).or_default().push((index, namespace.to_owned()));
            };
            let (kind, meta) = (manifest.object.kind, manifest.object.meta());
            match trees.get(&index) {
                Some(tree) if kind == Kind::Custom => {
                    for (_, generator) in items(&tree["configMapGenerator"]) {
                        // The kustomization's own namespace replaces the release's too.
                        let namespace = if tree["namespace"].is_null() { text(&generator["namespace"]) } else { "" };
                        add(Kind::ConfigMap, text(&generator["name"]), namespace);
                    }
                }
                None => {}
                Some(_) => add(kind, &meta.name, &meta.namespace),
            }
        }
        Self { objects, by_name, trees }
    }

    pub fn tree(&self, manifest: usize) -> Option<&Value> {
        self.trees.get(&manifest)
    }

    /// The manifest that defines the object. If several differ, the one in the release's own file or folder.
    pub fn find(&self, release: usize, id: &ObjectRef) -> Option<usize> {
        let Objects { manifests, files, .. } = self.objects;
        let all = self.by_name.get(&(id.kind, id.name.clone()))?.iter();
        let all = all.filter(|(_, namespace)| same_namespace(namespace, &id.namespace)).map(|(index, _)| *index);
        let own = manifests[release].file;
        let distance =
            |index: usize| (files[manifests[index].file].folder != files[own].folder, manifests[index].file != own);
        let least = all.clone().map(distance).min()?;
        let mut nearest = all.filter(|index| distance(*index) == least);
        let is_source = CHART_SOURCES.contains(&id.kind);
        let content = |index| self.tree(index).map(|tree| if is_source { &tree["spec"]["url"] } else { tree });
        // Two kustomizations with the same text still name different files.
        let is_same = |a: usize, b: usize| {
            manifests[a].object == manifests[b].object && content(a) == content(b) && !is_kustomization(&manifests[a])
        };
        nearest.next().filter(|first| nearest.all(|other| is_same(*first, other)))
    }

    /// The release's chart, with its `chartRef` followed as far as the input has it.
    pub fn chart_of(&self, index: usize, release: &Release) -> Chart {
        Chart::of(release).followed(|id| self.objects.manifests[self.find(index, id)?].object.as_a())
    }

    /// The text that an entry of `valuesFrom` refers to. The error completes a sentence about the object.
    pub fn content(&self, index: usize, release: &Release, source: &ValuesSource) -> anyhow::Result<Content> {
        let id = source.object_kind().map(|kind| ObjectRef::new(kind, &release.metadata.namespace, &source.name));
        let Some(found) = id.and_then(|id| self.find(index, &id)) else { return Ok(Content::NoObject) };
        let tree = self.tree(found).unwrap_or(&Value::Null);
        ensure!(tree.get("sops").is_none(), "is encrypted");
        if is_kustomization(&self.objects.manifests[found]) {
            let generators = items(&tree["configMapGenerator"]).filter(|(_, own)| own["name"] == *source.name);
            let mut files = generators.flat_map(|(_, own)| items(&own["files"])).map(|(_, it)| generated_key(text(it)));
            let file = files.find(|(key, _)| *key == source.key()).and_then(|(_, file)| self.values_file(found, file));
            return file.map(|(text, origin)| Content::Text(text.into(), origin)).context("is not in the input");
        }
        let is_secret = source.object_kind() == Some(Kind::Secret);
        let origin = ValuesOrigin {
            document: found,
            field: path!["data", source.key().to_owned()],
            is_secret,
            ..ValuesOrigin::default()
        };
        Ok(match ["stringData", "data"].map(|field| tree[field][source.key()].as_str()) {
            [None, Some(encoded)] if is_secret => {
                let bytes = BASE64_STANDARD.decode(encoded.replace(['\n', '\r'], "")).ok();
                let decoded = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
                Content::Text(decoded.context("does not have text in base64")?, origin)
            }
            [plain, data] => plain.or(data).map_or(Content::NoKey, |text| Content::Text(text.into(), origin)),
        })
    }

    /// The text of a file that a kustomization names.
    pub fn values_file(&self, kustomization: usize, name: &str) -> Option<(&'o str, ValuesOrigin)> {
        let document = *self.objects.values_files.get(&(kustomization, name.to_owned()))?;
        Some((&self.objects.file_of(document).text, ValuesOrigin { document, ..ValuesOrigin::default() }))
    }
}

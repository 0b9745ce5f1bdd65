//! Which releases of the input are for the chart, and which objects have their values.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use crate::check::input::Input;
use crate::check::manifest::Completeness;
use crate::check::namespaces::Namespaces;
use crate::model::text::{self, quoted};
use crate::model::{Kind, Release, same_namespace};
use crate::yaml::Node;

/// The objects that releases refer to, as JSON.
pub struct Referenced<'i> {
    input: &'i Input,
    by_name: HashMap<(Kind, String), Vec<(usize, Value)>>,
}

/// Those that no chart rendered.
pub fn releases(input: &Input) -> impl Iterator<Item = (usize, &Release)> + Clone {
    let written = input.manifests.iter().enumerate().filter(|(index, _)| input.rendering_of(*index).is_none());
    written.filter_map(|(index, manifest)| Some((index, manifest.object.as_a()?)))
}

impl<'i> Referenced<'i> {
    pub fn new(input: &'i Input) -> Self {
        let sources = releases(input).flat_map(|(_, release)| &release.spec.values_from);
        let names: HashSet<_> =
            sources.filter_map(|source| Some((source.object_kind()?, source.name.as_str()))).collect();
        let key =
            |index: usize| (input.manifests[index].object.kind, input.manifests[index].object.meta().name.as_str());
        let is_wanted = |index: &usize| {
            names.contains(&key(*index)) || matches!(key(*index).0, Kind::OCIRepository | Kind::HelmChart)
        };
        let mut by_name = HashMap::<_, Vec<_>>::new();
        input.revisit(&(0..input.manifests.len()).filter(is_wanted).collect::<Vec<_>>(), |index, root| {
            by_name.entry((key(index).0, key(index).1.to_owned())).or_default().push((index, root.to_json()));
        });
        Self { input, by_name }
    }

    /// Of several that differ, the one in the release's own file or folder.
    pub fn get(&self, release: usize, kind: Kind, namespace: &str, name: &str) -> Option<&Value> {
        let (input, own) = (self.input, self.input.file_of(release));
        let namesakes = self.by_name.get(&(kind, name.to_owned()))?;
        let namesakes = namesakes
            .iter()
            .filter(|(index, _)| same_namespace(&input.manifests[*index].object.meta().namespace, namespace));
        let distance =
            |index: usize| (input.file_of(index).folder != own.folder, input.file_of(index).name != own.name);
        let nearest = namesakes.clone().map(|(index, _)| distance(*index)).min()?;
        let mut objects = namesakes.filter(|(index, _)| distance(*index) == nearest).map(|(_, object)| object);
        objects.next().filter(|first| objects.all(|other| other == *first))
    }

    fn source_object(&self, index: usize, release: &Release) -> Option<&Value> {
        let (_, source) = release.source()?;
        self.get(
            index,
            Kind::flux_source(&source.kind)?,
            source.namespace_or(&release.metadata.namespace),
            &source.name,
        )
    }

    /// How the release picks its chart, in the form of a HelmChart's `spec`.
    pub fn chart_spec(&self, index: usize, release: &Release, node: &Node<'_>) -> Value {
        let of_oci = |spec: &Value| {
            // A digest wins over a range, and that over a tag.
            let mut set = ["digest", "semver", "tag"].into_iter().map(|key| &spec["ref"][key]);
            json!({"version": set.find(|value| !value.is_null())})
        };
        match (node.get(&["spec", "chart", "spec"]), self.source_object(index, release)) {
            (Some(template), _) if release.own_source().is_some() => of_oci(&template.to_json()),
            (Some(template), _) => template.to_json(),
            (None, Some(source)) if source["kind"] == Kind::HelmChart.name() => source["spec"].clone(),
            (None, Some(source)) => of_oci(&source["spec"]),
            (None, None) => Value::Null,
        }
    }

    /// The chart that a release installs, as far as the input tells.
    fn chart_of<'s>(&'s self, index: usize, release: &'s Release) -> Option<&'s str> {
        let address = release.chart_name().filter(|name| !name.is_empty()).or_else(|| {
            let (_, source) = release.source()?;
            let object = self.source_object(index, release);
            let named = object.and_then(|object| object["spec"]["url"].as_str().or(object["spec"]["chart"].as_str()));
            Some(named.unwrap_or(&source.name))
        })?;
        address.trim_end_matches('/').rsplit('/').next()
    }

    /// The releases that name the chart. An only release needs no such name, if there is no other chart.
    pub fn releases_of(&self, chart: &str, is_only_chart: bool) -> anyhow::Result<Vec<usize>> {
        let all = releases(self.input);
        let naming = all.clone().filter(|(index, release)| self.chart_of(*index, release) == Some(chart));
        let chosen: Vec<_> = naming.map(|(index, _)| index).collect();
        let names: HashSet<_> = all.clone().map(|(_, release)| &release.metadata.name).collect();
        match names.len() {
            _ if !chosen.is_empty() => Ok(chosen),
            0 => anyhow::bail!("the input has no HelmRelease to check against it"),
            1 if is_only_chart => Ok(all.map(|(index, _)| index).collect()),
            _ => anyhow::bail!(
                "no HelmRelease in the input installs {}; they name {}. Give just the one that you mean",
                quoted(chart),
                text::listed(all.filter_map(|(index, release)| self.chart_of(index, release)))
            ),
        }
    }
}

/// These releases and their patches, in ascending order.
pub fn with_patches(input: &Input, chosen: &[usize]) -> Vec<usize> {
    let metas = chosen.iter().map(|index| input.manifests[*index].object.meta());
    let bases = Namespaces::by_key(metas.map(|meta| (&meta.name, meta.namespace.as_str())));
    let patches = releases(input).filter(|(index, release)| {
        input.manifests[*index].completeness == Completeness::Patch
            && bases.get(&release.metadata.name).is_some_and(|base| base.may_include(&release.metadata.namespace))
    });
    let all: BTreeSet<_> = patches.map(|(index, _)| index).chain(chosen.iter().copied()).collect();
    all.into_iter().collect()
}

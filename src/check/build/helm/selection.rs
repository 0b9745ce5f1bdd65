//! Which releases of the input are for the chart.

use crate::check::objects::installs::references::References;
use crate::check::objects::open_names::Namespaces;
use crate::check::objects::{Completeness, Objects};
use crate::prelude::*;

/// How the release picks its chart, in the form of a HelmChart's `spec`.
pub fn chart_spec(references: &References<'_>, index: usize, release: &Release, node: &Node<'_>) -> Value {
    let of_oci = |spec: &Value| {
        // A digest wins over a range, and that over a tag.
        let mut set = ["digest", "semver", "tag"].into_iter().map(|key| &spec["ref"][key]);
        json!({"version": set.find(|value| !value.is_null())})
    };
    let source = || {
        let found = references.find(index, &release.source()?.1.source_in(&release.metadata.namespace)?)?;
        references.objects.trees(|index, _| index == found).remove(&found)
    };
    match node.get(&["spec", "chart", "spec"]) {
        Some(template) if release.own_source().is_some() => of_oci(&template.to_json()),
        Some(template) => template.to_json(),
        None => match source() {
            Some(mut source) if source["kind"] == Kind::HelmChart.name() => source["spec"].take(),
            source => source.map(|source| of_oci(&source["spec"])).unwrap_or_default(),
        },
    }
}

/// The releases that name the chart. With one chart and one release, the names need not match.
pub fn releases_of(references: &References<'_>, chart: &str, is_only_chart: bool) -> anyhow::Result<Vec<usize>> {
    let all = references.objects.releases();
    let charts: Vec<_> =
        all.clone().filter_map(|(index, it)| Some((index, references.chart_of(index, it).name?))).collect();
    let chosen: Vec<_> = charts.iter().filter(|(_, name)| name == chart).map(|(index, _)| *index).collect();
    let names: HashSet<_> = all.clone().map(|(_, release)| &release.metadata.name).collect();
    match names.len() {
        _ if !chosen.is_empty() => Ok(chosen),
        0 => anyhow::bail!("the input has no HelmRelease to check against it"),
        1 if is_only_chart => Ok(all.map(|(index, _)| index).collect()),
        _ => anyhow::bail!(
            "no HelmRelease in the input installs {}; they name {}. Give just the one that you mean",
            quoted(chart),
            text::listed(charts.iter().map(|(_, name)| name.as_str()))
        ),
    }
}

/// These releases and their patches, in ascending order.
pub fn with_patches(objects: &Objects, chosen: &[usize]) -> Vec<usize> {
    let metas = chosen.iter().map(|index| objects.manifests[*index].object.meta());
    let bases = Namespaces::by_key(metas.map(|meta| (&meta.name, meta.namespace.as_str())));
    let patches = objects.releases().filter(|(index, release)| {
        objects.manifests[*index].completeness == Completeness::Patch
            && bases.get(&release.metadata.name).is_some_and(|base| base.may_include(&release.metadata.namespace))
    });
    let all: BTreeSet<_> = patches.map(|(index, _)| index).chain(chosen.iter().copied()).collect();
    all.into_iter().collect()
}

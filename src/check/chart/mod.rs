//! A HelmRelease's values, compared with its chart.

mod compare;
mod helm;
mod helm_error;
mod helm_set;
mod keys;
mod lexer;
mod local;
mod package;
mod release_check;
mod schema;
mod selection;
mod served;
mod usage;
mod values;
mod values_files;
mod version_range;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::input::{FileOrigin, Input, InputFile, Rendering};
use super::manifest::Completeness;
use super::namespaces::Namespaces;
use crate::cluster::ServedKinds;
use crate::model::{Release, Version, text};
pub(super) use helm_set::typed;
use package::Chart;
use release_check::ReleaseCheck;
use selection::Referenced;
use values::Values;
pub(super) use values::overlay;

/// Checks releases against the `given` charts, and the others against their charts in the repository at `root`.
/// What the charts render is added to the input.
pub fn examine(
    given: &[PathBuf],
    root: Option<&Path>,
    input: &mut Input,
    version: Version,
    served: Option<&ServedKinds>,
) -> anyhow::Result<()> {
    let mut done = HashSet::new();
    for path in given {
        let mut examine = || {
            // An absolute path is neither a flag nor a repository's name to Helm.
            let path = path.canonicalize()?;
            let chart = Chart::load(&path)?;
            helm::probe(&path)?;
            let mut chosen = Referenced::new(input).releases_of(&chart.name, given.len() == 1)?;
            chosen.retain(|index| done.insert(*index));
            anyhow::ensure!(!chosen.is_empty(), "an earlier --chart has the same name");
            examine_releases(&chart, &path, &chosen, input, version, served)
        };
        match examine().with_context(|| format!("chart {}", path.display())) {
            // The release may be in the file that did not parse, so the report must come out.
            Err(error) if !input.failures.is_empty() => input.fail("--chart", &format_args!("{error:#}")),
            other => other?,
        }
    }
    let Some(root) = root.and_then(|root| root.canonicalize().ok()) else { return Ok(()) };
    for (folder, mut chosen) in local::find(&root, input) {
        chosen.retain(|index| !done.contains(index));
        if chosen.is_empty() {
            continue;
        }
        let examined = local::load(&folder, &root).and_then(|chart| {
            helm::probe(&folder)?;
            examine_releases(&chart, &folder, &chosen, input, version, served)
        });
        if let Err(error) = examined {
            let shown = folder.strip_prefix(&root).unwrap_or(&folder).to_string_lossy();
            let cause = format!("{error:#}");
            input.notes.push(format!(
                "Not checked against the chart {}: {}",
                text::quoted(&shown),
                text::printable(&cause)
            ));
        }
    }
    Ok(())
}

/// Gives the releases their findings, and adds what the chart renders for them to the input.
fn examine_releases(
    chart: &Chart,
    path: &Path,
    chosen: &[usize],
    input: &mut Input,
    version: Version,
    served: Option<&ServedKinds>,
) -> anyhow::Result<()> {
    let (referenced, chosen) = (Referenced::new(input), selection::with_patches(input, chosen));
    let patches = chosen
        .iter()
        .map(|index| &input.manifests[*index])
        .filter(|manifest| manifest.completeness == Completeness::Patch);
    let patched =
        Namespaces::by_key(patches.map(|patch| (&patch.object.meta().name, patch.object.meta().namespace.as_str())));
    let mut results = Vec::new();
    input.revisit(&chosen, |index, node| {
        let Some(release) = input.manifests[index].object.as_a::<Release>() else { return };
        let sources = &release.spec.values_from;
        let objects = sources
            .iter()
            .map(|from| referenced.get(index, from.object_kind()?, &release.metadata.namespace, &from.name));
        let mut values = Values::merge(node, sources, &objects.collect::<Vec<_>>());
        if patched.get(&release.metadata.name).is_some_and(|patch| patch.may_include(&release.metadata.namespace))
            || (!input.is_built() && input.overrides.changes_values_of(&release.metadata.name))
        {
            values.gaps.push("a Kustomize patch changes it".into());
        }
        let spec = referenced.chart_spec(index, release, node);
        let defaults = values_files::defaults(&spec, chart).unwrap_or_else(|gap| {
            values.gaps.push(gap);
            None
        });
        let public = values.public_text(chart, release);
        let check =
            ReleaseCheck { chart, path, release, node, values, defaults, public: &public, version, served, input };
        results.push((index, check.run(), public, version_range::mismatch(&spec, chart)));
    });

    for (index, result, public, mismatch) in results {
        let result = result?;
        let release = &mut input.manifests[index];
        let name = release.object.reference();
        let namespace = release.object.as_a::<Release>().map(Release::target_namespace).unwrap_or_default().to_owned();
        release.findings.extend(result.findings);
        input.notes.extend(mismatch.map(|(wanted, given)| {
            let [wanted, given] = [&wanted, &given].map(|version| text::quoted(version));
            format!("{name} asks for the chart's version {wanted}, and was checked against {given}.")
        }));
        input
            .notes
            .extend(result.unchecked.map(|why| format!("Not checked: what the chart renders for {name}, as {why}.")));
        if let Some(output) = result.rendered {
            let (first, origin) = (input.manifests.len(), FileOrigin::Rendered(Rendering { release: index, public }));
            input.add(InputFile { origin, ..InputFile::new(&format!("the chart's output for {name}"), output) });
            input.place_in(&namespace, first);
        }
    }
    Ok(())
}

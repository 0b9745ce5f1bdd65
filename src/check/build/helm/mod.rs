//! Checks HelmReleases against their charts, and adds what the charts render to the objects.

mod command;
mod compare;
mod helm_error;
mod keys;
mod lexer;
mod local;
mod package;
mod public_text;
mod release_check;
mod schema;
mod selection;
mod served;
mod usage;
mod values_files;
mod version_range;

use self::package::Chart;
use self::release_check::{ChartResult, ReleaseCheck};
use crate::check::objects::installs::flux::FluxValues;
use crate::check::objects::installs::patched_releases;
use crate::check::objects::installs::references::References;
use crate::check::objects::{FileOrigin, InputFile, Objects, Rendering};
use crate::check::source::Source;
use crate::cluster::ServedKinds;
use crate::model::Version;
use crate::prelude::*;
use crate::rules::disclosure::PublicText;

pub struct Helm<'a> {
    pub source: &'a Source,
    pub version: Version,
    /// Only with a live cluster.
    pub served: Option<&'a ServedKinds>,
}

/// What became of one release.
struct Checked {
    release: usize,
    result: ChartResult,
    public: PublicText,
    /// The version that the release asks for and the chart's, if they do not fit.
    other_version: Option<(String, String)>,
}

impl Helm<'_> {
    /// Releases get the `given` chart that they name, and the others their chart in the repository at `root`.
    pub fn render(&self, mut objects: Objects, given: &[PathBuf], root: Option<&Path>) -> anyhow::Result<Objects> {
        let mut done = HashSet::new();
        for path in given {
            let mut check = || {
                // An absolute path is neither a flag nor a repository's name to Helm.
                let path = self.source.real(path)?;
                let chart = Chart::load(self.source, &path)?;
                command::probe(&path)?;
                let mut chosen = selection::releases_of(&References::new(&objects), &chart.name, given.len() == 1)?;
                chosen.retain(|index| done.insert(*index));
                anyhow::ensure!(!chosen.is_empty(), "an earlier --chart has the same name");
                self.check(&chart, &path, &chosen, &objects)
            };
            match check().with_context(|| format!("chart {}", path.display())) {
                // The release may be in the file that did not parse, so the report must come out.
                Err(error) if !objects.coverage.failures.is_empty() => {
                    objects.coverage.fail("--chart", &format_args!("{error:#}"));
                }
                checked => checked?.into_iter().for_each(|checked| checked.add_to(&mut objects)),
            }
        }
        let Some(root) = root else { return Ok(objects) };
        for (folder, mut chosen) in local::find(self.source, root, &objects) {
            chosen.retain(|index| !done.contains(index));
            if chosen.is_empty() {
                continue;
            }
            let checked = local::load(self.source, &folder, root).and_then(|chart| {
                command::probe(&folder)?;
                self.check(&chart, &folder, &chosen, &objects)
            });
            match checked {
                Ok(checked) => checked.into_iter().for_each(|checked| checked.add_to(&mut objects)),
                Err(error) => {
                    let shown = text::quoted(&folder.strip_prefix(root).unwrap_or(&folder).to_string_lossy());
                    let cause = format!("{error:#}");
                    objects
                        .coverage
                        .notes
                        .push(format!("Not checked against the chart {shown}: {}", text::printable(&cause)));
                }
            }
        }
        Ok(objects)
    }

    fn check(&self, chart: &Chart, path: &Path, chosen: &[usize], objects: &Objects) -> anyhow::Result<Vec<Checked>> {
        let (references, is_patched, mut all) = (References::new(objects), patched_releases(objects), Vec::new());
        objects.revisit(&selection::with_patches(objects, chosen), |index, node| {
            let Some(release) = objects.manifests[index].object.as_a::<Release>() else { return };
            let mut flux = FluxValues::of(index, release, &references, |_| true);
            node.get(&["spec", "values"]).into_iter().for_each(|inline| flux.note_anchors(inline));
            let is_overridden = objects.survey.overrides.changes_values_of(&release.metadata.name);
            if is_patched(release) || (is_overridden && objects.file_of(index).is_written()) {
                flux.unread.push("a Kustomize patch changes it".into());
            }
            let spec = selection::chart_spec(&references, index, release, node);
            let defaults = values_files::defaults(&spec, chart).unwrap_or_else(|reason| {
                flux.unread.push(reason);
                None
            });
            let public = public_text::of(chart, release, &flux.values);
            let check =
                ReleaseCheck { helm: self, chart, path, release, node, flux, defaults, public: &public, objects };
            let (result, other_version) = (check.run(), version_range::mismatch(&spec, chart));
            all.push(result.map(|result| Checked { release: index, result, public, other_version }));
        });
        all.into_iter().collect()
    }
}

impl Checked {
    fn add_to(self, objects: &mut Objects) {
        let Self { release, result, public, other_version } = self;
        let (manifest, notes) = (&mut objects.manifests[release], &mut objects.coverage.notes);
        let name = manifest.object.reference();
        let namespace = manifest.object.as_a::<Release>().map(Release::target_namespace).unwrap_or_default().to_owned();
        manifest.findings.extend(result.findings);
        notes.extend(other_version.map(|(wanted, given)| {
            let [wanted, given] = [&wanted, &given].map(|version| text::quoted(version));
            format!("{name} asks for the chart's version {wanted}, and was checked against {given}.")
        }));
        notes.extend(result.unchecked.map(|why| format!("Not checked: what the chart renders for {name}, as {why}.")));
        if let Some(output) = result.rendered {
            let (first, origin) = (objects.manifests.len(), FileOrigin::Rendered(Rendering { release, public }));
            objects.add(InputFile::new(&format!("the chart's output for {name}"), output, origin));
            objects.place_in(&namespace, first);
        }
    }
}

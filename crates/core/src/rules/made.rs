//! The objects that a release's chart makes, and findings on made objects restated for the field that they came from.

use std::sync::Arc;

use super::{Context, Edit, Effect, Finding, Trait};
use crate::catalogue::{Catalogue, Made, Maker};
use crate::model::{ChartSource, FieldPath, Kind, ObjectRef, Release, Severity, Step, VersionRange, text};
use crate::path;
use crate::view::Lookup;

/// A class that an operator's resource names.
pub struct NamedClass {
    pub class: ObjectRef,
    pub path: FieldPath,
}

/// The name of the release's chart. Where its `chartRef` cannot be followed, the name in that stands in.
pub fn chart_name(release: &Release, cluster: &Lookup<'_>) -> Option<String> {
    let address = release.chart_name().filter(|name| !name.is_empty()).map(str::to_owned).or_else(|| {
        let (_, source) = release.source().filter(|_| release.chart_name().is_none())?;
        let object = chart_source(release, cluster);
        Some(object.as_deref().and_then(ChartSource::address).unwrap_or(&source.name).to_owned())
    })?;
    address.trim_end_matches('/').rsplit('/').next().map(str::to_owned)
}

/// The version or range that the release asks for. `None` where that does not decide what is installed, as for a chart in Git.
pub fn chart_versions(release: &Release, cluster: &Lookup<'_>) -> Option<String> {
    if let Some(source) = release.own_source() {
        return source.versions().map(str::to_owned);
    }
    if release.chart_name().is_none() {
        return chart_source(release, cluster)?.versions().map(str::to_owned);
    }
    let is_packaged = release.source().is_none_or(|(_, source)| source.kind == Kind::HelmRepository.name());
    is_packaged.then(|| release.chart_version().unwrap_or(VersionRange::ANY).to_owned())
}

fn chart_source(release: &Release, cluster: &Lookup<'_>) -> Option<Arc<ChartSource>> {
    let (_, source) = release.source()?;
    let kind = Kind::flux_source(&source.kind).filter(|kind| [Kind::OCIRepository, Kind::HelmChart].contains(kind))?;
    cluster.get(kind, source.namespace_or(&release.metadata.namespace), &source.name).present()
}

/// What is known of the release's chart, such as the API groups of its CRDs.
pub fn known_chart<'c>(release: &Release, cluster: &Lookup<'_>, catalogue: &'c Catalogue) -> Option<&'c Maker> {
    catalogue.makers.chart(&chart_name(release, cluster)?)
}

/// Visits each StorageClass that the release's chart makes from its values.
pub(super) fn each_class(release: &Release, cx: &Context<'_>, visit: &mut dyn FnMut(Made)) {
    let Some(chart) = known_chart(release, &cx.cluster, cx.catalogue) else { return };
    let written = chart.values(release, chart_versions(release, &cx.cluster).as_deref());
    chart.classes().flat_map(|template| template.fill(&written)).for_each(visit);
}

/// `None` for a finding on what the chart adds, or takes from defaults that the values leave alone.
///
/// Our model of a chart is partial. So a denial stays only for a value that the user wrote and the chart passes on as it is,
/// and never for something that the class lacks.
pub(super) fn onto_values(finding: Finding, class: &Made, release: &Release) -> Option<Finding> {
    // The chart brings whatever provisioner it names.
    if finding.effect == Effect::NoProvisioner {
        return None;
    }
    // A class that has no parameters gets its finding on the provisioner.
    let field = if finding.path.starts_with("provisioner") { path!["parameters"] } else { finding.path.clone() };
    let (origin, is_about_key) = (class.origin(&field)?, finding.rule.has(Trait::AboutKey));
    let value = origin.find_in(&release.spec.values);
    if value.and_then(|value| value.as_str()).is_some_and(text::is_placeholder) && !is_about_key {
        return None;
    }
    let name = &class.object.meta().name;
    let what =
        if text::is_placeholder(name) { "a StorageClass".into() } else { format!("the {}", ObjectRef::class(name)) };
    let message = format!("The chart makes {what} from these values. {}", finding.message);
    let variant = format!("{name}/{}", finding.variant);
    let finding = Finding { message, variant, ..finding };
    let Some(value) = value else { return beside_missing_value(finding, &origin, release) };
    let is_passed_on =
        class.is_exact && class.fits_version && (is_about_key || !(value.is_object() || value.is_array()));
    let severity = finding.severity.min(Severity::deny_if(is_passed_on));
    let edits = finding.fix.edits.iter().map(|edit| edit_of_values(edit, class)).collect::<Option<Vec<_>>>();
    let is_safe = finding.fix.is_safe && is_passed_on && finding.path.starts_with("parameters");
    let fix = finding.fix.editing(is_safe, edits.unwrap_or_default());
    Some(Finding { severity, fix, path: path!["spec", "values"].join(origin), ..finding })
}

/// A warning on the nearest section that the user did write.
fn beside_missing_value(mut finding: Finding, origin: &FieldPath, release: &Release) -> Option<Finding> {
    let mut above = (1..origin.0.len()).rev().map(|length| FieldPath(origin.0[..length].to_vec()));
    let section = above.find(|section| section.find_in(&release.spec.values).is_some())?;
    finding.message += &format!(" The values do not set {origin}.");
    finding.severity = Severity::Warn;
    (finding.effect != Effect::Unnoticed).then(|| moved(finding, path!["spec", "values"].join(section)))
}

/// The edit of the values that has this effect on the class.
fn edit_of_values(edit: &Edit, class: &Made) -> Option<Edit> {
    let edit = match edit {
        Edit::Set { path, value } => Edit::set(class.home(path)?, value.clone()),
        Edit::Remove { path } => Edit::Remove { path: class.origin(path)? },
        Edit::Move { from, to } => {
            // Only where the chart passes on the user's own key.
            let origin = class.origin(from).filter(|origin| origin.0.last() == from.0.last())?;
            let steps: Vec<Step> = origin.0.split_last()?.1.iter().chain(to.0.last()).cloned().collect();
            Edit::Move { from: origin, to: FieldPath(steps) }
        }
    };
    Some(edit.within(&path!["spec", "values"]))
}

/// The finding at another field, where its edits do not apply.
pub fn moved(mut finding: Finding, path: FieldPath) -> Finding {
    if finding.path != path {
        (finding.path, finding.fix.edits, finding.fix.is_safe) = (path, Vec::new(), false);
    }
    finding
}

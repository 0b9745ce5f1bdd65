//! The objects that a release's chart creates. A finding on such an object is moved to the value that caused it.

use serde_json::Value;

use super::{Context, Edit, Effect, Finding, Trait};
use crate::catalogue::PredictedObject;
use crate::model::{FieldPath, Install, ObjectRef, Severity, Step, text};
use crate::path;

/// A class that an operator's resource names.
pub struct NamedClass {
    pub class: ObjectRef,
    pub path: FieldPath,
}

/// Visits each StorageClass that the chart creates from the values.
pub(super) fn each_class(install: &Install<'_>, cx: &Context<'_>, visit: &mut dyn FnMut(PredictedObject)) {
    let chart = cx.cluster.chart_of(install);
    let Some(known) = chart.name.and_then(|name| cx.catalogue.charts.chart(&name)) else { return };
    let written = known.values(install, chart.versions.as_deref());
    known.classes().flat_map(|template| template.fill(&written)).for_each(visit);
}

/// Moves a finding on the class to the values. `None` if the finding is about something that the chart adds, or about a
/// default that the values do not override.
///
/// Our model of a chart is partial. So a denial stays a denial only for a value that the user wrote and that the chart
/// passes on unchanged. A missing field is never denied.
pub(super) fn onto_values(finding: Finding, class: &PredictedObject, values: &Value) -> Option<Finding> {
    // We assume that the chart installs the provisioner that it names.
    if finding.effect == Effect::NoProvisioner {
        return None;
    }
    // A class that has no parameters gets its finding on the provisioner.
    let field = if finding.path.starts_with("provisioner") { path!["parameters"] } else { finding.path.clone() };
    let (origin, is_about_key) = (class.origin(&field)?, finding.rule.has(Trait::AboutKey));
    let value = origin.find_in(values);
    if value.and_then(|value| value.as_str()).is_some_and(text::is_placeholder) && !is_about_key {
        return None;
    }
    let name = &class.object.meta().name;
    let what =
        if text::is_placeholder(name) { "a StorageClass".into() } else { format!("the {}", ObjectRef::class(name)) };
    let message = format!("The chart creates {what} from these values. {}", finding.message);
    let variant = format!("{name}/{}", finding.variant);
    let finding = Finding { message, variant, ..finding };
    let Some(value) = value else { return beside_missing_value(finding, &origin, values) };
    let is_passed_on =
        class.is_exact && class.fits_version && (is_about_key || !(value.is_object() || value.is_array()));
    let severity = finding.severity.min(Severity::deny_if(is_passed_on));
    let edits = finding.fix.edits.iter().map(|edit| edit_of_values(edit, class)).collect::<Option<Vec<_>>>();
    let is_safe = finding.fix.is_safe && is_passed_on && finding.path.starts_with("parameters");
    let fix = finding.fix.editing(is_safe, edits.unwrap_or_default());
    Some(Finding { severity, fix, path: path!["spec", "values"].join(origin), ..finding })
}

/// A warning on the nearest section that the user did write.
fn beside_missing_value(mut finding: Finding, origin: &FieldPath, values: &Value) -> Option<Finding> {
    let mut above = (1..origin.0.len()).rev().map(|length| FieldPath(origin.0[..length].to_vec()));
    let section = above.find(|section| section.find_in(values).is_some())?;
    finding.message += &format!(" The values do not set {origin}.");
    finding.severity = Severity::Warn;
    (finding.effect != Effect::Unnoticed).then(|| moved(finding, path!["spec", "values"].join(section)))
}

/// The edit of the values that has this effect on the class.
fn edit_of_values(edit: &Edit, class: &PredictedObject) -> Option<Edit> {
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

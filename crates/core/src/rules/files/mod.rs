//! Rules that need a file's own text or a chart. Their logic is in `check`, which reads them.

pub mod chart_kind_not_served;
pub mod chart_render;
pub mod chart_schema;
pub mod chart_unknown_value;
pub mod chart_value_type;
pub mod duplicate_key;
pub mod invalid_field;
pub mod missing_field;
pub mod unknown_field;

use std::collections::HashSet;

use super::class::misplaced_field;
use super::{Finding, Rule};
use crate::model::{FieldPath, Severity};

family! {
    "Files and charts (`check` only)" checked elsewhere:
    unknown_field, invalid_field, missing_field, duplicate_key, chart_unknown_value, chart_value_type, chart_schema,
    chart_render, chart_kind_not_served,
}

/// Merges the findings on a decoded object with the findings on its text. If a value has the wrong type, that finding
/// replaces the others on its field, unless the field is in the wrong place.
pub fn combine(mut on_object: Vec<Finding>, mut in_text: Vec<Finding>) -> Vec<Finding> {
    let fields = |findings: &[Finding], rule: &Rule, least: Severity| -> HashSet<FieldPath> {
        findings.iter().filter(|it| it.rule == rule && it.severity >= least).map(|it| it.path.clone()).collect()
    };
    let misplaced = fields(&on_object, &misplaced_field::RULE, Severity::Warn);
    let refused = fields(&in_text, &invalid_field::RULE, Severity::Deny);
    in_text.retain(|finding| finding.rule != &invalid_field::RULE || !misplaced.contains(&finding.path));
    on_object.retain(|finding| !refused.contains(&finding.path) || finding.path.starts_with("parameters"));
    for finding in on_object.iter_mut().filter(|it| it.rule == &misplaced_field::RULE && refused.contains(&it.path)) {
        finding.severity = Severity::Deny;
        finding.message.push_str(" The API server also refuses it there, as it is not a string.");
    }
    on_object.extend(in_text);
    on_object
}

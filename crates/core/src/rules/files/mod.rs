//! Rules that need a file's own text or a chart. Their logic is in `check`, which has those.

pub mod chart_kind_not_served;
pub mod chart_render;
pub mod chart_schema;
pub mod chart_unknown_value;
pub mod chart_value_type;
pub mod duplicate_key;
pub mod invalid_field;
pub mod missing_field;
pub mod unknown_field;

family! {
    "Files and charts (`check` only)" checked elsewhere:
    unknown_field,
    invalid_field,
    missing_field,
    duplicate_key,
    chart_unknown_value,
    chart_value_type,
    chart_schema,
    chart_render,
    chart_kind_not_served,
}

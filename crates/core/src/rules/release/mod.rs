//! Rules for Flux's HelmReleases, its Kustomizations, and k3s's HelmCharts.

pub mod claim_cannot_resize;
pub mod class_not_injected;
pub mod dependency_cycle;
pub mod duplicate_release;
pub mod health_check_not_found;
pub mod impossible_dependency;
pub mod invalid_chart_version;
pub mod invalid_release_name;
pub mod k3s_chart_not_found;
pub mod missing_crd;
pub mod missing_dependency;
pub mod missing_namespace;
pub mod missing_source;
pub mod missing_values_source;
pub mod target_path_overlap;
pub mod value_not_text;
pub mod values_claim_not_found;
pub mod values_class_not_found;
pub mod values_class_refused;
pub mod values_no_default_class;
pub mod values_not_a_map;
pub mod wrong_repository_url;

family! {
    "HelmReleases and Kustomizations":
    impossible_dependency, dependency_cycle, missing_dependency, invalid_release_name, duplicate_release,
    missing_source, wrong_repository_url, invalid_chart_version, missing_namespace, missing_values_source,
    values_not_a_map, target_path_overlap, missing_crd, value_not_text, values_class_not_found, values_class_refused,
    values_no_default_class, values_claim_not_found, claim_cannot_resize, class_not_injected, health_check_not_found,
    k3s_chart_not_found,
}

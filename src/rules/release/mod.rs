//! Rules for Flux's HelmReleases, its Kustomizations, and k3s's HelmCharts.

family! {
    "HelmReleases and Kustomizations":
    impossible_dependency,
    dependency_cycle,
    missing_dependency,
    invalid_release_name,
    duplicate_release,
    missing_source,
    wrong_repository_url,
    invalid_chart_version,
    missing_namespace,
    missing_values_source,
    values_not_a_map,
    target_path_overlap,
    missing_crd,
    value_not_text,
    values_class_not_found,
    values_class_refused,
    values_no_default_class,
    values_claim_not_found,
    claim_cannot_resize,
    class_not_injected,
    health_check_not_found,
    k3s_chart_not_found,
}

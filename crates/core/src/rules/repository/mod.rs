//! What goes wrong when Flux builds and applies a Kustomization.

pub mod build_failed;
pub mod crd_never_applied;
pub mod namespace_not_given;
pub mod undefined_variable;
pub mod variable_changes_type;

family! {
    "A Flux repository (`check --flux` and `doctor` only)" checked elsewhere:
    build_failed,
    undefined_variable,
    variable_changes_type,
    namespace_not_given,
    crd_never_applied,
}

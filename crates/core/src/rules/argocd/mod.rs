//! Rules for the ways in which Argo CD deletes storage that the user meant to keep.

pub mod argocd_deletes_claim;
pub mod argocd_ignores_protection;
pub mod argocd_prunes_storage;
pub(super) mod protection;
#[cfg(test)]
mod tests;

family! {
    "Argo CD":
    argocd_prunes_storage, argocd_deletes_claim, argocd_ignores_protection,
}

//! When Helm, Flux and Argo CD delete an object, and what is then left of a PVC's data. `plan` and the rules on a
//! HelmRelease both use this module.

mod protection;
mod tools;

pub use protection::Protection;
pub use tools::{Kept, Marks, Reinstall, forces, on_removal, on_sync, reinstall, replaces_always};

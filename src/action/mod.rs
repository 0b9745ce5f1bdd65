//! The one way in which we change a cluster: a list of typed steps, which is printed, dry-run and then run.
//!
//! `grow`, `restore` and `doctor --fix` work out an [`Action`] from the live objects. The [`Executor`] works it out
//! again just before it deletes anything, and goes on only if the rest of the list is still the same.

mod console;
mod executor;
mod growth;
mod objects;
mod plan;
mod saved;
mod signals;
mod steps;
mod volumes;

pub use console::{Consent, say};
pub use executor::{Executor, Outcome};
pub use objects::{Failure, Live, Objects, Target};
pub use plan::Action;
pub use volumes::Guard;

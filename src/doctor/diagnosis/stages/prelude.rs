//! What most stages need.

pub(super) use crate::doctor::diagnosis::advice;
pub use crate::doctor::diagnosis::analysis::{Analysis, GRACE_SECONDS, SLOW_SECONDS};
pub use crate::doctor::diagnosis::results::{BlockedBy, Builder, StageResult};
pub use crate::doctor::problem::Problem;
pub(super) use crate::doctor::quote;
pub use crate::engine::Judged;
pub use crate::model::{Claim, Kind, Object, ObjectRef, Severity, Volume, text};
pub use crate::path;
pub use crate::rules::{Command, Effect, Finding, Fix, Rule, Trait};

//! What most stages need.

pub(super) use crate::doctor::diagnosis::advice;
pub use crate::doctor::diagnosis::analysis::{Analysis, GRACE_SECONDS, SLOW_SECONDS};
pub use crate::doctor::diagnosis::results::{BlockedBy, Builder, StageResult};
pub use crate::doctor::problem::Problem;
pub(super) use crate::doctor::quote;
pub use crate::prelude::*;
pub use crate::rules::Command;

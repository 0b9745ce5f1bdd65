//! What most stages need.

pub use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) use crate::doctor::diagnosis::advice;
pub use crate::doctor::diagnosis::analysis::{Analysis, GRACE_SECONDS, SLOW_SECONDS};
pub use crate::doctor::diagnosis::results::{BlockedBy, Builder, StageResult};
pub use crate::doctor::problem::Problem;
pub(super) use crate::doctor::quote;
pub use crate::model::{Claim, FieldPath, Kind, Object, ObjectRef, Severity, Volume, Workload, json, text};
pub use crate::path;
pub use crate::rules::{Command, Effect, Finding, Fix, Rule, Trait};

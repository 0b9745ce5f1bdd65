//! What the file of a rule needs.

pub use std::collections::{BTreeSet, HashMap, HashSet};
pub use std::sync::Arc;

pub use serde_json::Value;

pub use super::binding::{matching_volume, reserved_volume, volume_ref};
pub use super::chart_objects::NamedClass;
pub use super::check::Check;
pub use super::example::*;
pub use super::placement::Pods;
pub use super::{
    Command, Context, Edit, Effect, Finding, Findings, Fix, ResolvedClaim, Rule, Severities, Stage, Trait, Update,
};
pub use crate::catalogue::{CONVENTIONS, Driver, ResolvedClass, reserved};
pub use crate::model::*;
pub use crate::path;
pub use crate::view::{Filter, Known, Query};

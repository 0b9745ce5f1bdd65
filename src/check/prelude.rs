//! What most files of `check` need from outside it. The stages import each other by name, so that their order shows.

pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
pub use std::path::{Path, PathBuf};

pub use anyhow::{Context as _, bail, ensure};
pub use serde_json::{Value, json};

pub use crate::catalogue::CONVENTIONS;
pub use crate::model::json::items;
pub use crate::model::text::{is_placeholder, quoted};
pub use crate::model::{FieldPath, Kind, Object, ObjectRef, Release, Severity, Step, json, text};
pub use crate::path;
pub use crate::rules::{Edit, Finding, Findings, Fix, Trait};
pub use crate::yaml::{self, Cursor, Node};

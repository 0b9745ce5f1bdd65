//! What most files need from the standard library and the core. The program's own modules are imported by name.

pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
pub use std::path::{Path, PathBuf};
pub use std::sync::{Arc, Mutex, PoisonError};
pub use std::time::{Duration, Instant};

pub use anyhow::{Context as _, bail, ensure};
pub use serde_json::{Value, json};

pub use crate::catalogue::CONVENTIONS;
pub use crate::engine::{Config, Engine};
pub use crate::model::json::items;
pub use crate::model::text::{is_placeholder, quoted};
pub use crate::model::{
    Body, Claim, FieldPath, KeepPolicy, Kind, Object, ObjectRef, Release, Severity, Step, Volume, Workload, json, text,
};
pub use crate::path;
pub use crate::rules::{Edit, Effect, Finding, Findings, Fix, Rule, Trait};
pub use crate::view::{Filter, Query, Store, View};
pub use crate::yaml::{self, Cursor, Node};

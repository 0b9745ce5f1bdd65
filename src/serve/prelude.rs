//! What most files of the webhook need.

pub use std::collections::HashMap;
pub use std::sync::{Arc, Mutex, PoisonError};
pub use std::time::{Duration, Instant};

pub use crate::engine::Engine;
pub use crate::model::{Body, Claim, KeepPolicy, Kind, Object, ObjectRef, Severity, Volume, text};
pub use crate::rules::Finding;
pub use crate::view::{Filter, Query, Store, View};

//! Everything about one review, apart from the cluster.

use super::{Change, Review, Wait, Webhook};
use crate::model::Version;
use crate::prelude::*;
use crate::rules::Stage;

pub struct Settings {
    pub config: Config,
    /// `--hold`.
    pub hold: Option<Duration>,
    pub expected_class: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub webhook: Webhook,
    pub review: &'a Review<'a>,
    pub change: &'a Change,
    pub settings: &'a Settings,
    pub version: Version,
    /// In seconds since 1970.
    pub now: i64,
    pub wait: Wait,
}

impl Settings {
    /// How long to hold a PVC in a cluster of this age, in seconds. In a new one, storage is likely still being
    /// installed, so the hold lasts as long as Helm's own timeout.
    pub fn hold_at(&self, cluster_age: Option<i64>) -> Duration {
        self.hold.unwrap_or(Duration::from_secs(if cluster_age.is_some_and(|age| age < 3600) { 300 } else { 60 }))
    }
}

impl<'a> Request<'a> {
    pub(super) fn engine(&self, view: &'a dyn View) -> Engine<'a> {
        let mut engine = Engine::new(&self.settings.config, view, self.version, Stage::Admission, self.now);
        engine.cx.expected_class = self.settings.expected_class.as_deref();
        engine.cx.before = self.change.old.as_ref();
        engine
    }
}

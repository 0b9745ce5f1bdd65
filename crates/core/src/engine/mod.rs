//! The one way from an object to its findings, for every front end: the rules, then the user's policy.

mod config;
mod exemptions;
mod namespace;
mod policy;

pub use config::Config;

use crate::model::{Meta, Mode, Object, Version};
use crate::rules::{self, Context, Finding, Stage};
use crate::view::View;

pub struct Engine<'a> {
    pub cx: Context<'a>,
    /// The time of the check, in seconds since 1970.
    pub now: i64,
    policy: &'a policy::Policy,
}

impl<'a> Engine<'a> {
    pub fn new(config: &'a Config, view: &'a dyn View, version: Version, stage: Stage, now: i64) -> Self {
        Self { cx: Context::new(view, &config.catalogue, version, stage), now, policy: &config.policy }
    }

    /// Every finding on the object, with its outcome.
    pub fn judge(&self, object: &Object) -> Vec<Finding> {
        rules::evaluate(object, &self.cx)
            .into_iter()
            .map(|finding| self.apply_policy(finding, &[object.meta()]))
            .collect()
    }

    /// For a finding that the front end has picked or made itself. Each of `owners`, or its namespace, can exempt it.
    /// The first is its subject, whose namespace can set the mode.
    pub fn apply_policy(&self, finding: Finding, owners: &[&Meta]) -> Finding {
        self.policy.apply(finding, owners, &self.cx, self.now)
    }

    /// Whether the object's mode is `warn`.
    pub fn is_on_trial(&self, object: &Meta) -> bool {
        let namespace = namespace::of(object, &self.cx.cluster.for_advice(), &mut Vec::new());
        self.policy.mode_in(namespace.as_deref()) == Mode::Warn
    }

    /// The seconds since the object was created. One that is not stored yet has none.
    pub fn age(&self, object: &Meta) -> i64 {
        object.created().map_or(0, |created| self.now - created)
    }
}

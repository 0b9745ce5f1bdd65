//! What applies an object that was built from its sources, and so has no marks of that tool yet.

use serde_json::Value;

use super::{Application, Release};

#[derive(Clone, Debug, PartialEq)]
pub enum Applier {
    ArgoCd(Box<Application>),
    /// Flux, for what the chart of a HelmRelease renders.
    HelmRelease {
        waits: bool,
    },
}

impl Applier {
    /// Takes an Application or an ApplicationSet.
    pub fn of_application(object: &Value) -> Self {
        Self::ArgoCd(Box::new(Application::from_json(object)))
    }

    pub fn of_release(release: &Release) -> Self {
        Self::HelmRelease { waits: release.waits() }
    }
}

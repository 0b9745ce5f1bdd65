//! Whether a release has a change that came with some version of its chart.

use semver::Version;
use serde::Deserialize;

use crate::model::{VersionRange, chart_version};

/// The first version of a chart that has a change.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Change(Version);

impl TryFrom<String> for Change {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        chart_version(&text).map(Self).ok_or_else(|| format!("{text:?} is not a version such as 1.2.0"))
    }
}

impl Change {
    /// Whether the release has what the change added. Helm and Flux install the newest version of a range.
    pub(super) fn has_added(&self, versions: Option<&VersionRange>) -> Option<bool> {
        Some(versions?.sides_of(&self.0).1)
    }

    /// Whether the release has what the change removed. A repository may end before the range does.
    pub(super) fn has_removed(&self, versions: Option<&VersionRange>) -> Option<bool> {
        let (has_older, has_newer) = versions?.sides_of(&self.0);
        (has_older != has_newer).then_some(has_older)
    }
}

//! How serious a finding is.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It may work, either already or later.
    Warn,
    /// It cannot work as written.
    #[default]
    Deny,
}

impl Severity {
    pub fn deny_if(certain: bool) -> Self {
        if certain { Self::Deny } else { Self::Warn }
    }
}

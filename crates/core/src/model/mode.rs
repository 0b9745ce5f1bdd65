//! Whether denials take effect.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Enforce,
    /// A trial: every denial and hold becomes a warning.
    Warn,
}

impl Mode {
    /// The mode that this value of a namespace's label sets.
    pub fn of_label(value: &str) -> Option<Self> {
        match value {
            "enforce" => Some(Self::Enforce),
            "warn" => Some(Self::Warn),
            _ => None,
        }
    }
}

//! A Kubernetes minor version.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Version {
    pub minor: u16,
}

impl Version {
    /// The version that `check` assumes if the user gives none.
    pub const CURRENT: Self = Self { minor: 34 };

    /// From 1.26, Kubernetes gives the default class to existing PVCs that name no class, once there is a default.
    pub fn assigns_default_later(self) -> bool {
        self.minor >= 26
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rest = text.trim_start_matches('v').strip_prefix("1.");
        let minor = rest.and_then(|rest| rest.split(['.', '+', '-']).next()?.parse().ok());
        minor.map(|minor| Self { minor }).ok_or_else(|| format!("{text:?} is not a Kubernetes version such as 1.34"))
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

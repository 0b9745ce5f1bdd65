//! A chart in an HTTP repository or an OCI registry.

use std::fmt;

use crate::model::chart_version;
use crate::prelude::*;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Remote {
    /// A URL, or `@NAME` for one of the user's repositories. It may contain credentials, so it is never shown.
    pub repository: String,
    pub name: String,
    /// A version, a range or a digest. Empty for the newest.
    pub version: String,
    /// Whether its source says that the registry has no TLS.
    pub is_plain_http: bool,
}

impl Remote {
    pub fn new(repository: &str, name: &str, version: &Value) -> Self {
        // Part of an OCI repository's path may be written with the chart.
        let (path, name) = name.rsplit_once('/').filter(|_| repository.starts_with("oci://")).unwrap_or(("", name));
        let repository = format!("{}/{path}", repository.trim_end_matches('/')).trim_end_matches('/').to_owned();
        let version = json::texts(version).next().filter(|it| it != "*" && it != "latest").unwrap_or_default();
        Self { repository, name: name.into(), version: version.into(), is_plain_http: false }
    }

    /// From an address that ends in the chart's name.
    pub fn in_registry(address: &str, version: &Value) -> Option<Self> {
        let (repository, name) = address.trim_end_matches('/').rsplit_once('/')?;
        address.starts_with("oci://").then(|| Self::new(repository, name, version))
    }

    /// Whether it names the same chart every time.
    pub fn is_pinned(&self) -> bool {
        self.is_digest() || chart_version(&self.version.replace('_', "+")).is_some()
    }

    pub fn is_digest(&self) -> bool {
        self.version.starts_with("sha256:")
    }
}

/// `"redis" 20.1.0`.
impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.rsplit(['/', '@']).next().unwrap_or_default();
        f.write_str(format!("{} {}", quoted(name), text::printable(&self.version)).trim_end())
    }
}

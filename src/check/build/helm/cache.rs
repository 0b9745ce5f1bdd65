//! The charts that `--pull` has fetched. The cache has their unchanged archives, and no values or addresses.

use std::fs::File;

use super::files::Reader;
use crate::check::build::external::{DiskCache, sha256_hex};
use crate::check::objects::installs::Remote;
use crate::check::source::Source;
use crate::prelude::*;

const MAX_BYTES: u64 = 512 << 20;

pub struct Cache(DiskCache);

impl Default for Cache {
    fn default() -> Self {
        Self(DiskCache::new("charts", MAX_BYTES))
    }
}

impl Cache {
    pub fn find(&self, remote: &Remote) -> Option<PathBuf> {
        self.0.find(&file_name(remote))
    }

    pub fn ensure_room(&self) -> anyhow::Result<()> {
        ensure!(self.0.has_room(), "this run has pulled the limit of {} MiB", MAX_BYTES >> 20);
        Ok(())
    }

    /// Keeps the download only if it is a chart. A broken download would otherwise stay broken.
    pub fn keep(&self, remote: &Remote, download: &Path) -> anyhow::Result<PathBuf> {
        self.0.count(download.metadata()?.len());
        let files = Reader::new(&Source::default()).archive(File::open(download)?)?;
        ensure!(files.contains_key("Chart.yaml"), "it has no Chart.yaml");
        self.0.keep(&file_name(remote), File::open(download)?)
    }
}

/// Two repositories may have different charts of one name and version.
fn file_name(remote: &Remote) -> String {
    let Remote { repository, name, version, .. } = remote;
    let digest = sha256_hex(format!("{:?}", [repository, name, version]).as_bytes());
    let is_safe = |c: &char| c.is_ascii_alphanumeric() || ".-".contains(*c);
    let readable: String = format!("{name}-{version}").chars().filter(is_safe).take(100).collect();
    format!("{readable}-{digest:.32}.tgz")
}

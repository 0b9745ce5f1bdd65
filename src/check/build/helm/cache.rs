//! The charts that `--pull` has fetched. The cache has their unchanged archives, and no values or addresses.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;
use std::{env, io};

use super::files::Reader;
use crate::check::objects::installs::Remote;
use crate::check::source::Source;
use crate::prelude::*;

/// The most bytes that stay between runs, and the most that one run adds.
const MAX_BYTES: u64 = 512 << 20;

pub struct Cache {
    folder: Option<PathBuf>,
    added: AtomicU64,
}

impl Default for Cache {
    fn default() -> Self {
        let named = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let home = named("XDG_CACHE_HOME").or_else(|| Some(named("HOME")?.join(".cache")));
        Self { folder: home.map(|home| home.join("storage-gate/charts")), added: AtomicU64::new(0) }
    }
}

impl Cache {
    pub fn find(&self, remote: &Remote) -> Option<PathBuf> {
        let archive = self.folder.as_ref()?.join(file_name(remote));
        // The time only decides what is removed first.
        let _ = File::open(&archive).ok()?.set_modified(SystemTime::now());
        Some(archive)
    }

    pub fn ensure_room(&self) -> anyhow::Result<()> {
        let has_room = self.added.load(Ordering::Relaxed) < MAX_BYTES;
        ensure!(has_room, "this run has pulled the limit of {} MiB", MAX_BYTES >> 20);
        Ok(())
    }

    /// Keeps the download only if it is a chart. Otherwise a broken download would stay in the cache.
    pub fn keep(&self, remote: &Remote, download: &Path) -> anyhow::Result<PathBuf> {
        let folder = self.folder.as_ref().context("neither XDG_CACHE_HOME nor HOME names a folder for the cache")?;
        let size = download.metadata()?.len();
        self.added.fetch_add(size, Ordering::Relaxed);
        let files = Reader::new(&Source::default()).archive(File::open(download)?)?;
        ensure!(files.contains_key("Chart.yaml"), "it has no Chart.yaml");
        let archive = folder.join(file_name(remote));
        let save = || {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            // Another run may be reading it.
            let mut whole = tempfile::NamedTempFile::new_in(folder)?;
            io::copy(&mut File::open(download)?, &mut whole)?;
            anyhow::Ok(whole.persist(&archive)?)
        };
        save().with_context(|| format!("{} cannot be written", folder.display()))?;
        Ok(archive)
    }
}

/// Removes the least recently used archives.
impl Drop for Cache {
    fn drop(&mut self) {
        let Some(folder) = self.folder.as_ref().filter(|_| *self.added.get_mut() > 0) else { return };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let describe = |entry: fs::DirEntry| {
            let found = entry.metadata().ok()?;
            Some((found.modified().ok()?, found.len(), entry.path()))
        };
        let mut kept = 0;
        for (_, size, archive) in BTreeSet::from_iter(entries.filter_map(describe)).into_iter().rev() {
            kept += size;
            // Another run may have removed it.
            let _ = (kept > MAX_BYTES).then(|| fs::remove_file(archive));
        }
    }
}

/// Two repositories may have different charts of one name and version.
fn file_name(remote: &Remote) -> String {
    let Remote { repository, name, version, .. } = remote;
    let digest = ring::digest::digest(&ring::digest::SHA256, format!("{:?}", [repository, name, version]).as_bytes());
    let digest: String = digest.as_ref().iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    let is_safe = |c: &char| c.is_ascii_alphanumeric() || ".-".contains(*c);
    let readable: String = format!("{name}-{version}").chars().filter(is_safe).take(100).collect();
    format!("{readable}-{digest}.tgz")
}

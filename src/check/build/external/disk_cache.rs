//! A folder of files that stay between runs. Only this user can read it, and it has a size limit.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use crate::prelude::*;

/// A small file still takes this much of a disk.
const BLOCK_BYTES: u64 = 4096;

pub struct DiskCache {
    folder: Option<PathBuf>,
    /// The most that stays between runs, and the most that one run may add.
    max_bytes: u64,
    added: AtomicU64,
}

impl DiskCache {
    pub fn new(name: &str, max_bytes: u64) -> Self {
        let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let home = named("XDG_CACHE_HOME").or_else(|| Some(named("HOME")?.join(".cache")));
        Self { folder: home.map(|home| home.join("storage-gate").join(name)), max_bytes, added: AtomicU64::new(0) }
    }

    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let file = self.folder.as_ref()?.join(name);
        // The time only decides what is removed first.
        let _ = File::open(&file).ok()?.set_modified(SystemTime::now());
        Some(file)
    }

    /// False if another user could read the folder or put a file into it.
    pub fn is_private(&self) -> bool {
        let is_ours =
            |found: fs::Metadata| found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o77 == 0;
        self.folder.as_ref().is_some_and(|folder| folder.metadata().map_or(true, is_ours))
    }

    pub fn has_room(&self) -> bool {
        self.added.load(Ordering::Relaxed) < self.max_bytes
    }

    /// Counts bytes that this run has produced, whether or not they are then kept.
    pub fn count(&self, bytes: u64) {
        self.added.fetch_add(bytes.max(BLOCK_BYTES), Ordering::Relaxed);
    }

    pub fn keep(&self, name: &str, mut content: impl Read) -> anyhow::Result<PathBuf> {
        let folder = self.folder.as_ref().context("neither XDG_CACHE_HOME nor HOME names a folder for the cache")?;
        let file = folder.join(name);
        let mut save = || {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            // Another run may be reading the file, so it appears whole or not at all.
            let mut whole = tempfile::NamedTempFile::new_in(folder)?;
            io::copy(&mut content, &mut whole)?;
            anyhow::Ok(whole.persist(&file)?)
        };
        save().with_context(|| format!("{} cannot be written", folder.display()))?;
        Ok(file)
    }
}

/// Removes the files that were used longest ago, until the rest fit the limit.
impl Drop for DiskCache {
    fn drop(&mut self) {
        let Some(folder) = self.folder.as_ref().filter(|_| *self.added.get_mut() > 0) else { return };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let describe = |entry: fs::DirEntry| {
            let found = entry.metadata().ok()?;
            Some((found.modified().ok()?, found.len().max(BLOCK_BYTES), entry.path()))
        };
        let mut kept = 0;
        for (_, size, file) in BTreeSet::from_iter(entries.filter_map(describe)).into_iter().rev() {
            kept += size;
            // Another run may have removed it.
            let _ = (kept > self.max_bytes).then(|| fs::remove_file(file));
        }
    }
}

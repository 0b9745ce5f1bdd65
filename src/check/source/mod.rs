//! The first stage. `check` reads the user's files only through this module.

mod disk;
mod exclude;
mod indexed;

use std::io::{self, Read};
use std::ops::Deref;

use crate::prelude::*;

pub use self::exclude::Exclude;
use self::indexed::IndexedFile;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// A tree of files. The default is this machine's.
#[derive(Clone)]
pub struct Source {
    files: Arc<dyn Files>,
    indexed: Arc<Mutex<HashMap<PathBuf, Option<Arc<IndexedFile>>>>>,
}

/// What a [`Source`] is made of. All but `walk` follow symbolic links.
pub trait Files: Send + Sync {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read>>;

    fn entry(&self, path: &Path) -> Option<Entry>;

    /// The absolute path, without symbolic links.
    fn real(&self, path: &Path) -> io::Result<PathBuf>;

    /// Everything below the folder that `is_wanted` accepts, sorted by name, with each folder before its content.
    fn walk(&self, folder: &Path, follows_links: bool, is_wanted: &mut dyn FnMut(&Path) -> bool) -> Vec<Walked>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// With its size.
    File(u64),
    Folder,
    /// A pipe, a device, or a link that leads nowhere.
    Other,
}

pub struct Walked {
    pub path: PathBuf,
    pub is_link: bool,
    /// Whether it is a regular file, or why it cannot be read.
    pub is_file: Result<bool, Unreadable>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("a link leads back to a folder above it")]
    Loop,
    #[error(transparent)]
    Io(io::Error),
}

impl Default for Source {
    fn default() -> Self {
        Self::new(Arc::new(disk::Disk))
    }
}

impl Deref for Source {
    type Target = dyn Files;

    fn deref(&self) -> &Self::Target {
        &*self.files
    }
}

impl Source {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, indexed: Arc::default() }
    }

    /// For tracing many findings to one file. It reads the file only once, so do not use it for a file that we edit.
    pub fn indexed(&self, file: &Path) -> Option<Arc<IndexedFile>> {
        let mut known = self.indexed.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(file.to_owned()).or_insert_with(|| Some(Arc::new(IndexedFile::of(self.text(file).ok()?)))).clone()
    }

    pub fn text(&self, file: &Path) -> anyhow::Result<String> {
        yaml::ensure_size(self.size(file).unwrap_or_default())?;
        yaml::read_text(self.open(file)?)
    }

    /// Reads only a regular file. Use it for a path that the user did not name, which could be a pipe that never ends.
    pub fn regular_text(&self, file: &Path) -> Option<String> {
        self.is_file(file).then(|| self.text(file).ok())?
    }

    pub fn size(&self, file: &Path) -> Option<u64> {
        if let Entry::File(size) = self.entry(file)? { Some(size) } else { None }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.size(path).is_some()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.entry(path) == Some(Entry::Folder)
    }

    pub fn real_folder(&self, path: &Path) -> anyhow::Result<PathBuf> {
        let real = self.real(path).with_context(|| path.display().to_string())?;
        ensure!(self.is_folder(&real), "{} is not a folder", path.display());
        Ok(real)
    }

    pub fn current_folder(&self) -> PathBuf {
        self.real(Path::new(".")).unwrap_or_default()
    }

    /// The real path, relative to the current folder if it is below that folder.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.current_folder()).unwrap_or(path).to_string_lossy().into_owned()
    }

    pub fn git_root<'p>(&self, folder: &'p Path) -> Option<&'p Path> {
        folder.ancestors().find(|above| self.entry(&above.join(".git")).is_some())
    }

    /// The paths in a `.gitmodules` file.
    pub fn submodules(&self, file: &Path) -> Vec<String> {
        let text = self.regular_text(file).unwrap_or_default();
        let paths = text.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.trim() == "path");
        paths.map(|(_, path)| path.trim().trim_matches('"').to_owned()).collect()
    }
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a real path is one of the checkout's own files. `.git` does not count, because it may have credentials.
pub fn is_inside(real: &Path, root: &Path) -> bool {
    real.strip_prefix(root).is_ok_and(|below| below.iter().all(|name| name != ".git"))
}

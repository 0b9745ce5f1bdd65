//! `check --exclude`.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use glob::{MatchOptions, Pattern, PatternError};

/// A glob on paths as they are shown.
#[derive(Clone, Debug)]
pub struct Exclude(Pattern);

impl FromStr for Exclude {
    type Err = PatternError;

    fn from_str(glob: &str) -> Result<Self, PatternError> {
        Pattern::new(&plain(Path::new(glob)).to_string_lossy()).map(Self)
    }
}

impl Exclude {
    /// Whether it matches the path or a folder above it.
    pub fn covers(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        plain(path).ancestors().any(|path| !path.as_os_str().is_empty() && self.0.matches_path_with(path, options))
    }
}

/// Without `./` and a trailing slash.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

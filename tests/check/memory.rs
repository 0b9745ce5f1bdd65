//! Runs `check` as a library, on files in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use storage_gate::check::source::{Entry, Files, Source, Walked};
use storage_gate::check::{self, Options};
use storage_gate::engine::Config;
use storage_gate::model::Version;
use storage_gate::output::Report;

pub static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::parse("").unwrap());

/// The current folder is `/memory`.
struct Memory(BTreeMap<PathBuf, String>);

pub fn source(files: &[(&str, &str)]) -> Source {
    Source::new(Arc::new(Memory(
        files.iter().map(|(name, text)| (absolute(Path::new(name)), (*text).into())).collect(),
    )))
}

/// Checks one text as a whole cluster.
pub fn report(text: &str, version: Version) -> Report {
    let (source, paths) = (source(&[("input", text)]), vec!["input".into()]);
    let options = Options { source, paths, whole_cluster: true, version: Some(version), ..Options::default() };
    check::run(&options, &CONFIG).unwrap().0
}

fn absolute(path: &Path) -> PathBuf {
    Path::new("/memory").join(path).components().collect()
}

impl Files for Memory {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.0.get(&absolute(file)).ok_or(io::ErrorKind::NotFound)?.clone())))
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let (file, text) = self.0.iter().find(|(file, _)| file.starts_with(absolute(path)))?;
        Some(if *file == absolute(path) { Entry::File(text.len() as u64) } else { Entry::Folder })
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.entry(path).map(|_| absolute(path)).ok_or(io::ErrorKind::NotFound)?)
    }

    fn walk(&self, folder: &Path, _: bool, is_wanted: &mut dyn FnMut(&Path) -> bool) -> Vec<Walked> {
        let names = self.0.keys().filter_map(|file| file.strip_prefix(absolute(folder)).ok()?.iter().next());
        let mut all = Vec::new();
        for path in BTreeSet::from_iter(names).into_iter().map(|name| folder.join(name)) {
            if is_wanted(&path) {
                let is_file = Ok(self.entry(&path) != Some(Entry::Folder));
                all.push(Walked { path: path.clone(), is_link: false, is_file });
                all.extend(self.walk(&path, false, is_wanted));
            }
        }
        all
    }
}

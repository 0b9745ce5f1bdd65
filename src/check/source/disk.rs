//! This machine's files, and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Entry, Files, STDIN, Unreadable, Walked};

pub struct Disk;

impl Files for Disk {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read>> {
        Ok(if file.as_os_str() == STDIN { Box::new(io::stdin()) } else { Box::new(File::open(file)?) })
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        match path.metadata() {
            Ok(found) if found.is_file() => Some(Entry::File(found.len())),
            Ok(found) if found.is_dir() => Some(Entry::Folder),
            Ok(_) => Some(Entry::Other),
            Err(_) => path.is_symlink().then_some(Entry::Other),
        }
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn walk(&self, folder: &Path, follows_links: bool, is_wanted: &mut dyn FnMut(&Path) -> bool) -> Vec<Walked> {
        let entries = WalkDir::new(folder).min_depth(1).follow_links(follows_links).sort_by_file_name().into_iter();
        let walked = entries.filter_entry(|entry| is_wanted(entry.path())).map(|entry| match entry {
            Ok(it) => {
                Walked { is_link: it.path_is_symlink(), is_file: Ok(it.file_type().is_file()), path: it.into_path() }
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().map_or(Unreadable::Loop, Unreadable::Io);
                Walked { is_link: path.is_symlink(), is_file: Err(cause), path }
            }
        });
        walked.collect()
    }
}

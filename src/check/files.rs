//! From the command line's paths to texts.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::exclude::Exclude;
use super::input::{FileOrigin, Input, InputFile, Skip};
use super::layout::{self, Layout};
use super::listings;
use super::scan::Scan;
use crate::model::text::counted;
use crate::yaml;

struct Found {
    shown: PathBuf,
    /// Without symbolic links, so that a file counts once.
    real: PathBuf,
    was_named: bool,
}

enum Content {
    Template(String),
    Scanned(Box<(InputFile, Scan)>),
}

/// Bounds the texts in memory that turn out to hold nothing for the rules.
const FILES_AT_ONCE: usize = 256;

impl Input {
    /// Reads files, folders and, for `-`, standard input.
    pub(super) fn read(paths: &[PathBuf], exclude: &[Exclude]) -> Self {
        let mut input = Self::default();
        let (stdin, paths): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.as_os_str() == "-");
        let (mut seen, mut excluded) = (HashSet::new(), 0);
        let mut is_new = |shown: &Path| {
            let is_excluded = exclude.iter().any(|glob| glob.covers(shown));
            excluded += usize::from(is_excluded);
            !is_excluded && seen.insert(real(shown))
        };
        let files: Vec<_> = paths.iter().flat_map(|path| input.find(path, &mut is_new)).collect();
        input.notes.extend((excluded > 0).then(|| format!("Left out by --exclude: {}.", counted(excluded, "path"))));
        let mut layout = Layout::default();
        files.iter().for_each(|file| layout.survey(&file.real));
        input.overrides = std::mem::take(&mut layout.overrides);
        for batch in files.chunks(FILES_AT_ONCE) {
            let contents: Vec<_> = batch.par_iter().map(|file| file.read(&layout)).collect();
            batch.iter().zip(contents).for_each(|(file, content)| input.add_content(file, content));
        }
        if !stdin.is_empty() {
            match yaml::read_text(io::stdin().lock()) {
                Ok(text) => input.add(InputFile { origin: FileOrigin::Piped, ..InputFile::new("<stdin>", text) }),
                Err(error) => input.fail("<stdin>", &error),
            }
        }
        if input.objects == 0 && input.failures.is_empty() {
            let name = paths.first().map(|path| path.to_string_lossy()).unwrap_or_default();
            let others = if paths.len() > 1 { ", here or in the other paths" } else { "" };
            input.fail(&name, &format_args!("there is no Kubernetes object to check{others}"));
        }
        input
    }

    fn find(&mut self, path: &Path, is_new: &mut impl FnMut(&Path) -> bool) -> Vec<Found> {
        if !path.is_dir() {
            let found = Found { shown: path.to_owned(), real: real(path), was_named: true };
            return Vec::from_iter(is_new(path).then_some(found));
        }
        let is_hidden = |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let mut found = Vec::new();
        for entry in entries.filter_entry(|entry| !is_hidden(entry) && is_new(entry.path())) {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if !is_manifest(entry.path()) => self.skip(Skip::OtherFormat),
                Ok(entry) => found.push(Found { real: real(entry.path()), shown: entry.into_path(), was_named: false }),
                Err(error) => {
                    let at = error.path().unwrap_or(path);
                    // A link that loops or leads nowhere hides no manifest, unless it is named like one.
                    if let Some(cause) = error.io_error().filter(|_| !at.is_symlink() || is_manifest(at)) {
                        self.fail(&at.to_string_lossy(), cause);
                    }
                }
            }
        }
        found
    }

    fn add_content(&mut self, found: &Found, content: anyhow::Result<Content>) {
        match content {
            Err(error) => self.fail(&found.name(), &error),
            Ok(Content::Template(text)) => self.skip_template(&found.name(), &text),
            Ok(Content::Scanned(scanned)) => {
                let (file, scan) = *scanned;
                if layout::is_kustomization(&found.real) {
                    self.kustomizations.push(found.real.clone());
                    self.absent_files.extend(listings::absent_files(&file.name, &file.text, &file.folder));
                }
                self.add_scanned(file, scan);
            }
        }
    }
}

impl Found {
    fn name(&self) -> Cow<'_, str> {
        self.shown.strip_prefix(".").unwrap_or(&self.shown).to_string_lossy()
    }

    fn read(&self, layout: &Layout) -> anyhow::Result<Content> {
        let opened = File::open(&self.shown)?;
        yaml::ensure_size(opened.metadata()?.len())?;
        let text = yaml::read_text(opened)?;
        if text.contains("{{") && layout::is_chart_template(&self.real) {
            return Ok(Content::Template(text));
        }
        let folder = self.real.parent().map(Path::to_owned).unwrap_or_default();
        let origin = match self.was_named {
            true if self.shown.is_file() => FileOrigin::Named,
            true => FileOrigin::Piped,
            false => FileOrigin::Found,
        };
        let (file_use, is_unlisted) = (layout.file_use(&self.real), !self.was_named && layout.is_unlisted(&self.real));
        let scan = Scan::of(&text, file_use);
        let editable = (!matches!(origin, FileOrigin::Piped)).then(|| self.real.clone());
        let file = InputFile { folder, editable, file_use, is_unlisted, origin, ..InputFile::new(&self.name(), text) };
        Ok(Content::Scanned(Box::new((file, scan))))
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn is_manifest(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
}

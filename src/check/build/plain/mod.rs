//! The plain build: the files as they are written. Kustomizations are not built, only read for what they say about the
//! files.

mod argocd_entry;
mod flux_entries;
pub mod layout;
mod listings;
mod values_files;
mod wiring;

use rayon::prelude::*;

use self::layout::Layout;
use super::Build;
use crate::check::objects::{Coverage, FileOrigin, InputFile, Objects, Scan, Skip};
use crate::check::source::{Exclude, STDIN, Source, Unreadable, Walked, is_hidden};
use crate::model::text::counted;
use crate::prelude::*;

/// Limits the memory used by files that turn out to contain nothing for the rules.
const FILES_AT_ONCE: usize = 256;

struct InputPath {
    shown: PathBuf,
    /// Without symbolic links, so that a file counts once.
    real: PathBuf,
    was_named: bool,
}

enum Content {
    Template(String),
    Scanned(Box<(InputFile, Scan)>),
}

/// Reads files, folders and, for `-`, standard input.
pub fn build(source: &Source, paths: &[PathBuf], exclude: &[Exclude]) -> Build {
    let (mut build, kustomizations) = read(source, paths, exclude);
    let objects = &mut build.objects;
    objects.coverage.notes.extend(flux_entries::notes(source, objects, &kustomizations));
    objects.coverage.notes.extend(argocd_entry::note(source, objects, paths));
    let charts = paths.iter().filter(|path| source.is_file(&path.join("Chart.yaml")));
    objects.coverage.notes.extend(charts.map(|chart| {
        let chart = text::shell(&chart.to_string_lossy());
        format!("To check what the chart renders, run: {}={chart}", crate::model::program::command("check --chart"))
    }));
    values_files::add(source, objects);
    let first = paths.iter().find_map(|path| source.real(path).ok());
    Build {
        has_kustomizations: !kustomizations.is_empty(),
        root: first.map(|path| source.git_root(&path).unwrap_or(&path).to_owned()),
        ..build
    }
}

/// Like [`build`], for files that only describe what a cluster has.
pub fn objects(source: &Source, paths: &[PathBuf]) -> Objects {
    read(source, paths, &[]).0.objects
}

/// Also gives the `kustomization.yaml` files, without symbolic links.
fn read(source: &Source, paths: &[PathBuf], exclude: &[Exclude]) -> (Build, Vec<PathBuf>) {
    let (mut objects, mut findings, mut kustomizations) = (Objects::default(), Vec::new(), Vec::new());
    let (stdin, paths): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.as_os_str() == STDIN);
    let files = find(source, &paths, exclude, &mut objects.coverage);
    let mut layout = Layout::of(source, files.iter().map(|file| &*file.real));
    objects.survey.overrides = std::mem::take(&mut layout.overrides);
    for batch in files.chunks(FILES_AT_ONCE) {
        let contents: Vec<_> = batch.par_iter().map(|file| file.read(source, &layout)).collect();
        for (path, content) in batch.iter().zip(contents) {
            match content {
                Err(error) => objects.coverage.fail(&path.name(), &error),
                Ok(Content::Template(text)) => objects.coverage.skip_template(&path.name(), &text),
                Ok(Content::Scanned(scanned)) => {
                    let (file, scan) = *scanned;
                    if layout::is_kustomization(&path.real) {
                        kustomizations.push(path.real.clone());
                        findings.extend(listings::absent_files(source, &file));
                    }
                    objects.add_scanned(file, scan);
                }
            }
        }
    }
    match (!stdin.is_empty()).then(|| source.text(Path::new(STDIN))) {
        Some(Ok(text)) => objects.add(InputFile::new("<stdin>", text, FileOrigin::Piped)),
        Some(Err(error)) => objects.coverage.fail("<stdin>", &error),
        None => {}
    }
    if objects.coverage.objects == 0 && objects.coverage.failures.is_empty() {
        let name = paths.first().map(|path| path.to_string_lossy()).unwrap_or_default();
        let others = if paths.len() > 1 { ", here or in the other paths" } else { "" };
        objects.coverage.fail_as_empty(&name, &format_args!("there is no Kubernetes object to check{others}"));
    }
    (Build { objects, findings, ..Build::default() }, kustomizations)
}

fn find(source: &Source, paths: &[&PathBuf], exclude: &[Exclude], coverage: &mut Coverage) -> Vec<InputPath> {
    let real = |path: &Path| source.real(path).unwrap_or_else(|_| path.to_owned());
    let (mut found, mut seen, mut excluded) = (Vec::new(), HashSet::new(), 0);
    let mut is_new = |shown: &Path| {
        let is_excluded = exclude.iter().any(|glob| glob.covers(shown));
        excluded += usize::from(is_excluded);
        !is_excluded && seen.insert(real(shown))
    };
    for named in paths {
        if !is_new(named) {
            continue;
        } else if !source.is_folder(named) {
            found.push(InputPath { shown: named.to_path_buf(), real: real(named), was_named: true });
            continue;
        }
        for Walked { path, is_link, is_file } in source.walk(named, true, &mut |path| !is_hidden(path) && is_new(path))
        {
            match is_file {
                Ok(true) if is_manifest(&path) => {
                    found.push(InputPath { real: real(&path), shown: path, was_named: false })
                }
                Ok(true) => coverage.skip(Skip::OtherFormat),
                Err(Unreadable::Io(cause)) if !is_link || is_manifest(&path) => {
                    coverage.fail(&path.to_string_lossy(), &cause)
                }
                // Ignore a link that loops or is broken, unless it is named like a manifest.
                Ok(false) | Err(_) => {}
            }
        }
    }
    coverage.notes.extend((excluded > 0).then(|| format!("Left out by --exclude: {}.", counted(excluded, "path"))));
    found
}

impl InputPath {
    fn name(&self) -> std::borrow::Cow<'_, str> {
        self.shown.strip_prefix(".").unwrap_or(&self.shown).to_string_lossy()
    }

    fn read(&self, source: &Source, layout: &Layout) -> anyhow::Result<Content> {
        let text = source.text(&self.shown)?;
        if text.contains("{{") && layout::is_chart_template(source, &self.real) {
            return Ok(Content::Template(text));
        }
        let folder = self.real.parent().map(Path::to_owned).unwrap_or_default();
        let origin = match self.was_named {
            true if source.is_file(&self.shown) => FileOrigin::Named,
            true => FileOrigin::Piped,
            false => FileOrigin::Found,
        };
        let (file_use, is_unlisted) = (layout.file_use(&self.real), !self.was_named && layout.is_unlisted(&self.real));
        let scan = Scan::of(&text, file_use);
        let editable = (!matches!(origin, FileOrigin::Piped)).then(|| self.real.clone());
        let file = InputFile { folder, editable, file_use, is_unlisted, ..InputFile::new(&self.name(), text, origin) };
        Ok(Content::Scanned(Box::new((file, scan))))
    }
}

fn is_manifest(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
}

//! `--base`: the same paths at another commit.

use super::Earlier;
use super::git::Git;
use super::revision::Revision;
use crate::check::source::{Entry, Files, STDIN, Source};
use crate::check::{Mode, Options};
use crate::prelude::*;

/// Removes from `after` the paths that the change deletes.
pub fn of(revision: &str, after: &mut Options) -> anyhow::Result<Earlier> {
    let (disk, mut options) = (after.source.clone(), after.clone());
    let named = Vec::from_iter(path_lists(&mut options).flat_map(|paths| paths.clone()));
    ensure!(
        !named.iter().any(|path| path.as_os_str() == STDIN || disk.entry(path) == Some(Entry::Other)),
        "--base builds the same paths at another revision, so it cannot read standard input or a pipe. Use --from"
    );
    let nearest =
        |path: &PathBuf| path.ancestors().find_map(|it| disk.real(it).ok()).unwrap_or_else(|| disk.current_folder());
    let root =
        after.repository.root.iter().chain(&named).find_map(|path| disk.git_root(&nearest(path)).map(Path::to_owned));
    let git = Git::open(&root.context("--base needs a git checkout, and no folder above the input has .git")?)?;
    let commit = git.merge_base(revision)?;
    let (uncommitted, accepted) = rayon::join(|| git.uncommitted(), || git.accepted_since(&commit));
    let uncommitted = text::listed(uncommitted?.iter().map(String::as_str));
    let note = (!uncommitted.is_empty())
        .then(|| format!("The plan includes the changes that are not committed: {uncommitted}."));
    let base = Revision::new(git, &commit, &disk)?;

    // A path that neither side has is a mistake, which the build reports.
    let is_new = |path: &PathBuf| base.entry(path).is_none();
    if after.mode == Mode::Plain {
        after.paths.retain(|path| disk.entry(path).is_some() || is_new(path));
    }
    let renames = if named.iter().any(is_new) { base.git.renames(&commit)? } else { Vec::new() };
    let mut added = Vec::new();
    for paths in path_lists(&mut options) {
        for path in paths.iter_mut().filter(|path| is_new(path)) {
            let renamed = disk.real(path).ok().and_then(|real| earlier_path(&real, &renames));
            renamed.into_iter().for_each(|old| *path = disk.shown(&old).into());
        }
        added.extend(paths.extract_if(.., |path| is_new(path)).filter(|path| disk.entry(path).is_some()));
    }
    if options.mode == Mode::Chart && options.charts.is_empty() {
        options.mode = Mode::Plain;
    }
    let note_on = |paths: &[PathBuf], words: &str| {
        (!paths.is_empty()).then(|| format!("{words}: {}.", text::listed(paths.iter().filter_map(|it| it.to_str()))))
    };
    let gaps = [
        note_on(&added, "The old side was built without these paths, which are new"),
        note_on(&base.unknown_submodules, "Not read before the change: these submodules, which were at another commit"),
    ];
    Ok(Earlier {
        name: format!("{} ({})", text::printable(revision), commit.get(..10).unwrap_or(&commit)),
        changes_chart: base.changes_chart(),
        options: Options { source: Source::new(Arc::new(base)), ..options },
        accepted: accepted?,
        notes: Vec::from_iter(note),
        gaps: gaps.into_iter().flatten().collect(),
        ..Earlier::default()
    })
}

fn path_lists(options: &mut Options) -> impl Iterator<Item = &mut Vec<PathBuf>> {
    let overlays = if let Mode::Overlays(folders) = &mut options.mode { Some(folders) } else { None };
    [&mut options.paths, &mut options.charts, &mut options.helm.files].into_iter().chain(overlays)
}

/// A folder counts as renamed if a file in it was renamed and kept its path within the folder.
fn earlier_path(real: &Path, renames: &[(PathBuf, PathBuf)]) -> Option<PathBuf> {
    renames.iter().find_map(|(old, new)| {
        let below = new.strip_prefix(real).ok().filter(|below| old.ends_with(below))?;
        old.ancestors().nth(below.components().count()).map(Path::to_owned)
    })
}

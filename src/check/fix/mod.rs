//! `check --fix`: makes the safe edits in the text of the files.

mod change;
mod diff;
mod hazard;
mod lines;
mod plan;
mod render;
mod rewrite;
mod save;
mod splice;

pub use diff::Fixed;
pub use plan::Plan;

use crate::output::Report;
use crate::prelude::*;

/// One edit may uncover another, and a map gains or loses only one field in a round. Real files need a few rounds.
const MAX_ROUNDS: usize = 20;

/// Checks and edits in turn until there is nothing to edit, so that a second run changes nothing.
pub fn settle(
    check: &dyn Fn() -> anyhow::Result<(Report, Plan)>,
    paths: &[PathBuf],
    fixed: &mut Fixed,
) -> anyhow::Result<Report> {
    let folders: HashSet<_> = paths.iter().filter_map(|path| folder_of(path)).collect();
    let (mut unsaved, mut round) = (BTreeMap::new(), 0);
    loop {
        let (mut report, plan) = check()?;
        let mut has_changed = false;
        round += 1;
        for rewrite in plan.rewrites {
            if unsaved.contains_key(&rewrite.name) {
                continue;
            }
            let saved = match round {
                _ if !rewrite.path.ancestors().any(|folder| folders.contains(folder)) => {
                    Err(anyhow::anyhow!("a link leads out of the folder; name the real file to edit it"))
                }
                ..=MAX_ROUNDS => {
                    rewrite.verified().and_then(|text| save::overwrite(&rewrite.path, &rewrite.text, &text))
                }
                _ => Err(anyhow::anyhow!("it has more to fix after {MAX_ROUNDS} rounds of edits")),
            };
            has_changed |= saved.is_ok();
            match saved {
                Ok(()) => fixed.add(rewrite.name, rewrite.hunks),
                Err(cause) => drop(unsaved.insert(rewrite.name, cause)),
            }
        }
        if !has_changed {
            report.notes.extend(plan.refusals);
            report.notes.extend(unsaved.iter().map(|(file, cause)| format!("Not fixed: {file}: {cause:#}.")));
            report.notes.push(fixed.summary());
            return Ok(report);
        }
    }
}

/// For a path on the command line, the folder itself or the file's folder, without symbolic links.
fn folder_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let folder = if path.is_dir() { &*path } else { path.parent()? };
    folder.canonicalize().ok()
}

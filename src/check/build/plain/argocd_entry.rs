//! Suggests `--argocd` when a plain `check` runs on an Argo CD repository.

use crate::check::objects::{FileOrigin, Objects};
use crate::check::source::Source;
use crate::model::{Custom, program};
use crate::prelude::*;

/// `--argocd` searches a folder by itself, so the command has the same paths.
pub fn note(source: &Source, objects: &Objects, paths: &[PathBuf]) -> Option<String> {
    let is_written = |index| !matches!(objects.file_of(index).origin, FileOrigin::Piped);
    let mut manifests = objects.manifests.iter().enumerate();
    let has_any =
        manifests.any(|(index, it)| it.object.as_a().is_some_and(Custom::is_application) && is_written(index));
    (has_any || objects.coverage.has_application_template).then_some(())?;
    let word = |path: &PathBuf| {
        let path = path.to_string_lossy();
        text::shell(&format!("{}{path}", if path.starts_with('-') { "./" } else { "" }))
    };
    let real: Vec<_> = paths.iter().filter_map(|path| Some((path, source.real(path).ok()?))).collect();
    let mut words: Vec<_> = real.iter().map(|(path, _)| word(path)).collect();
    if let Some((path, real)) = real.iter().find(|(_, real)| source.git_root(real).is_none()) {
        let is_here = real.starts_with(source.current_folder());
        words.extend(["--root".into(), if is_here { ".".into() } else { word(path) }]);
    }
    Some(format!("To check what Argo CD deploys, run: {} {}", program::command("check --argocd"), words.join(" ")))
}

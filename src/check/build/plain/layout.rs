//! What a file's place in a repository says about it.

use crate::check::build::KUSTOMIZATIONS;
use crate::check::objects::{FileUse, Overrides};
use crate::check::source::Source;
use crate::prelude::*;

/// How far above a file to look for a kustomization that names it.
const LEVELS_UP: usize = 3;

#[derive(Default)]
pub struct Layout {
    /// The folders that were looked at, and whether each has a kustomization.
    folders: HashMap<PathBuf, bool>,
    patches: HashSet<PathBuf>,
    resources: HashSet<PathBuf>,
    pub overrides: Overrides,
}

impl Layout {
    /// Reads the kustomizations around these files.
    pub fn of<'f>(source: &Source, files: impl Iterator<Item = &'f Path>) -> Self {
        let mut layout = Self::default();
        for folder in files.flat_map(|file| file.ancestors().skip(1).take(LEVELS_UP)) {
            if !layout.folders.contains_key(folder) {
                let found = layout.read_kustomization(source, folder).is_some();
                layout.folders.insert(folder.to_owned(), found);
            }
        }
        layout
    }

    fn read_kustomization(&mut self, source: &Source, folder: &Path) -> Option<()> {
        let text = KUSTOMIZATIONS.iter().find_map(|name| source.regular_text(&folder.join(name)))?;
        let root = yaml::single(&text).ok()??;
        self.overrides.add(&root, &|patch| source.regular_text(&folder.join(patch)));
        let files = |field: &str| named_in(source, &root, field, folder);
        self.patches.extend(["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter().flat_map(files));
        self.resources.extend(files("resources"));
        Some(())
    }

    /// Whether the file is beside a kustomization, and no kustomization names it as a resource or a patch.
    pub fn is_unlisted(&self, file: &Path) -> bool {
        self.is_beside_kustomization(file)
            && !(is_kustomization(file) || self.resources.contains(file) || self.patches.contains(file))
    }

    fn is_beside_kustomization(&self, file: &Path) -> bool {
        file.parent().is_some_and(|folder| self.folders.get(folder) == Some(&true))
    }

    pub fn file_use(&self, file: &Path) -> FileUse {
        let mut names = file.iter().rev().take(2).map(|name| name.to_string_lossy().to_lowercase());
        if self.resources.contains(file) {
            FileUse::Resource
        } else if self.patches.contains(file) {
            FileUse::Patch
        } else if names.any(|name| name.split(['-', '_', '.']).any(|word| word == "patch" || word == "patches"))
            || file.iter().any(|name| name == "overlays")
            || self.is_beside_kustomization(file)
        {
            FileUse::LikelyPatch
        } else {
            FileUse::Unknown
        }
    }
}

/// The files and folders in one list of a kustomization, without symbolic links.
fn named_in(source: &Source, kustomization: &Node<'_>, field: &str, folder: &Path) -> Vec<PathBuf> {
    let entries = kustomization.get(&[field]).map_or(&[][..], Node::items).iter();
    let names = entries.map(|entry| entry.written().unwrap_or(entry.text_at(&["path"])));
    names.filter_map(|name| source.real(&folder.join(name)).ok()).collect()
}

/// The files and folders from which a kustomization takes its objects.
pub fn listed_in(source: &Source, kustomization: &Path) -> Vec<PathBuf> {
    let text = source.regular_text(kustomization).unwrap_or_default();
    let (Ok(Some(root)), Some(folder)) = (yaml::single(&text), kustomization.parent()) else { return Vec::new() };
    ["resources", "bases", "components"].into_iter().flat_map(|field| named_in(source, &root, field, folder)).collect()
}

pub fn is_kustomization(file: &Path) -> bool {
    KUSTOMIZATIONS.iter().any(|name| file.ends_with(name))
}

pub fn is_chart_template(source: &Source, file: &Path) -> bool {
    file.ancestors().any(|folder| folder.ends_with("templates") && source.is_file(&folder.with_file_name("Chart.yaml")))
}

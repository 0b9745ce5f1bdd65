//! What a file's place in a repository says about it.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::overrides::Overrides;
use crate::yaml::{self, Node};

pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// How far above a file to look for a kustomization that names it.
const LEVELS_UP: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileUse {
    /// A kustomization names it as a patch.
    Patch,
    /// It lies among patches, so an incomplete object in it is one.
    LikelyPatch,
    /// A kustomization names it as a resource.
    Resource,
    Unknown,
}

#[derive(Default)]
pub struct Layout {
    /// The folders that were looked at, and whether each has a kustomization.
    folders: HashMap<PathBuf, bool>,
    patches: HashSet<PathBuf>,
    resources: HashSet<PathBuf>,
    pub overrides: Overrides,
}

impl Layout {
    /// Reads the kustomizations around a file. Call it for all files before asking how any is used.
    pub fn survey(&mut self, file: &Path) {
        for folder in file.ancestors().skip(1).take(LEVELS_UP) {
            if !self.folders.contains_key(folder) {
                let found = self.read_kustomization(folder).is_some();
                self.folders.insert(folder.to_owned(), found);
            }
        }
    }

    fn read_kustomization(&mut self, folder: &Path) -> Option<()> {
        let file = KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
        let text = read(&file)?;
        let root = yaml::single(&text).ok()??;
        self.overrides.add(&root, &|patch| read(&folder.join(patch)));
        let files = |field: &str| named_in(&root, field, folder);
        self.patches.extend(["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter().flat_map(files));
        self.resources.extend(files("resources"));
        Some(())
    }

    /// Whether it lies beside a kustomization, and none names it as a resource or a patch.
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
fn named_in(kustomization: &Node<'_>, field: &str, folder: &Path) -> Vec<PathBuf> {
    let entries = kustomization.get(&[field]).map_or(&[][..], Node::items).iter();
    let names = entries.map(|entry| entry.written().unwrap_or(entry.text_at(&["path"])));
    names.filter_map(|name| folder.join(name).canonicalize().ok()).collect()
}

/// The files and folders from which a kustomization takes its objects.
pub fn listed_in(kustomization: &Path) -> Vec<PathBuf> {
    let text = read(kustomization).unwrap_or_default();
    let (Ok(Some(root)), Some(folder)) = (yaml::single(&text), kustomization.parent()) else { return Vec::new() };
    ["resources", "bases", "components"].into_iter().flat_map(|field| named_in(&root, field, folder)).collect()
}

pub fn git_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// The paths in a `.gitmodules` file.
pub fn submodules(file: &Path) -> Vec<String> {
    let text = read(file).unwrap_or_default();
    let paths = text.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.trim() == "path");
    paths.map(|(_, path)| path.trim().trim_matches('"').to_owned()).collect()
}

fn read(file: &Path) -> Option<String> {
    yaml::read_text(File::open(Some(file).filter(|file| file.is_file())?).ok()?).ok()
}

pub fn is_kustomization(file: &Path) -> bool {
    KUSTOMIZATIONS.iter().any(|name| file.ends_with(name))
}

pub fn is_chart_template(file: &Path) -> bool {
    file.ancestors().any(|folder| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file())
}

//! A source's files as Flux or Argo CD gets them. Every file that a build reads is found through one of these,
//! which is what keeps it inside the checkout.

use super::exclusions::Exclusions;
use crate::check::build::KUSTOMIZATIONS;
use crate::check::build::helm::Address;
use crate::check::source::{Source, Walked, is_inside};
use crate::prelude::*;

/// Links to folders can multiply the paths in a checkout without end.
const MAX_PATHS: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Artifact {
    root: PathBuf,
    /// Regular files by their path in the artifact.
    files: BTreeMap<String, PathBuf>,
    /// The files and folders that Flux has and we do not, such as a submodule that is not checked out.
    unknown: BTreeSet<String>,
}

impl Artifact {
    /// All files below the folder, whether Flux would exclude them or not. source-controller leaves symbolic links out.
    pub fn scan(source: &Source, root: &Path) -> Self {
        Self::of(source, root, source.walk(root, false, &mut |path| !path.ends_with(".git")))
    }

    /// The same with the links that stay inside the folder, as Argo CD and kustomize follow them.
    pub fn scan_with_links(source: &Source, root: &Path) -> Self {
        let mut count = 0;
        let mut is_wanted = |path: &Path| {
            count += 1;
            count < MAX_PATHS && source.real(path).is_ok_and(|real| is_inside(&real, root))
        };
        Self::of(source, root, source.walk(root, true, &mut is_wanted))
    }

    fn of(source: &Source, root: &Path, walked: Vec<Walked>) -> Self {
        let files = walked.into_iter().filter(|it| matches!(it.is_file, Ok(true))).map(|it| it.path);
        let files = files.filter_map(|file| Some((file.strip_prefix(root).ok()?.to_str()?.to_owned(), file)));
        let all = Self { root: root.to_owned(), files: files.collect(), unknown: BTreeSet::new() };
        let lists = all.below("").filter_map(|(path, file)| Some((path.strip_suffix(".gitmodules")?, file)));
        let modules =
            lists.flat_map(|(folder, file)| source.submodules(file).into_iter().filter_map(|it| join(folder, &it)));
        let unknown = modules.filter(|folder| !all.is_folder(folder)).collect();
        Self { unknown, ..all }
    }

    /// The files below `folder`, except those that `.sourceignore` files and the source's `spec.ignore` exclude.
    pub fn packed(&self, source: &Source, folder: &str, ignore: &str) -> Self {
        let lists = self.below(folder).filter_map(|(path, file)| {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            Some((folder, (name == ".sourceignore").then(|| source.text(file).ok())??))
        });
        let mut lists: Vec<_> = lists.collect();
        lists.sort_by_key(|(folder, _)| folder.len());
        let exclusions =
            Exclusions::new(lists.iter().map(|(folder, text)| (*folder, text.as_str())).chain([("", ignore)]));
        let mut packed = Self::default();
        packed.include(self, folder, "");
        packed.retain(|path| !exclusions.excludes(path));
        packed
    }

    /// Copies what `other` has at or below `from`.
    pub fn include(&mut self, other: &Self, from: &str, to: &str) {
        let files = other.below(from).chain(other.file(from).map(|file| ("", file)));
        self.files.extend(files.filter_map(|(path, file)| Some((join(to, path)?, file.to_owned()))));
        let unknown = other.unknown_below(from).chain(other.is_unknown(from).then_some(""));
        self.unknown.extend(unknown.filter_map(|path| join(to, path)));
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.files.retain(|path, _| is_kept(path));
    }

    pub fn insert(&mut self, path: String, file: &Path) {
        self.unknown.remove(&path);
        self.files.insert(path, file.to_owned());
    }

    /// Without its kustomization, all of a folder is unknown.
    pub fn set_unknown(&mut self, path: String) {
        self.files.remove(&path);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        self.unknown.insert(if KUSTOMIZATIONS.contains(&name) { folder } else { &path }.to_owned());
    }

    pub fn is_unknown(&self, path: &str) -> bool {
        let above = path.match_indices('/').filter_map(|(end, _)| path.get(..end));
        above.chain(["", path]).any(|it| self.unknown.contains(it))
    }

    /// Each with its path from the folder.
    pub fn unknown_below(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = prefix_of(folder);
        self.unknown.range(prefix.clone()..).map_while(move |path| path.strip_prefix(&prefix))
    }

    pub fn file(&self, path: &str) -> Option<&Path> {
        self.files.get(path).map(PathBuf::as_path)
    }

    pub fn kustomization_in(&self, folder: &str) -> Option<&Path> {
        KUSTOMIZATIONS.iter().find_map(|name| self.file(&join(folder, name)?))
    }

    pub fn chart_in(&self, folder: &str) -> Option<Address> {
        let path = self.file(&join(folder, "Chart.yaml")?)?.parent()?.to_owned();
        Some(Address::Local { path, root: Some(self.root.clone()) })
    }

    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.below(path).next().is_some() || self.unknown_below(path).next().is_some()
    }

    /// The files at any depth in a folder, each with its path from there.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Path)> + use<'_> {
        let prefix = prefix_of(folder);
        self.files
            .range(prefix.clone()..)
            .map_while(move |(path, file)| Some((path.strip_prefix(&prefix)?, file.as_path())))
    }

    /// For a path that does not exist, the existing path that was most likely meant.
    pub fn near_miss(&self, path: &str) -> Option<String> {
        path.split('/').try_fold(String::new(), |folder, name| {
            let own = join(&folder, name)?;
            if self.is_folder(&own) || self.file(&own).is_some() {
                return Some(own);
            }
            // `near_miss` reads only the first names, so they are not collected.
            let (names, mut last) = (self.below(&folder).filter_map(|(path, _)| path.split('/').next()), None);
            let names = names.filter(|name| last.replace(*name) != Some(name));
            join(&folder, crate::model::text::near_miss(name, names)?)
        })
    }
}

fn prefix_of(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

/// `path` as seen from `folder`, without dots. `None` if it leaves the artifact.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

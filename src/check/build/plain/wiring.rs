//! Which files of a Flux repository lead to which other files, as far as we can see without a build.

use std::ops::Bound;

use super::layout;
use crate::check::objects::{FileOrigin, Objects};
use crate::check::source::Source;
use crate::model::{Dependent, Kustomization};
use crate::prelude::*;

/// Without a namespace, which a build may replace.
pub type Name<'i> = (Kind, &'i str);

/// A file with Flux's objects, or a folder with a `kustomization.yaml`.
#[derive(Default)]
pub struct Node<'i> {
    pub is_folder: bool,
    /// What the folder lists, or the paths of the file's Kustomizations.
    pub leads_to: Vec<PathBuf>,
    pub has: Vec<Name<'i>>,
    pub needs: Vec<Name<'i>>,
}

#[derive(Default)]
pub struct Wiring<'i> {
    pub nodes: BTreeMap<PathBuf, Node<'i>>,
    /// The folders that `flux bootstrap` was given.
    pub bootstrapped: BTreeSet<PathBuf>,
    /// The folders from which the paths of Kustomizations start.
    pub roots: BTreeSet<PathBuf>,
}

impl<'i> Wiring<'i> {
    /// `None` if the input's folders have no Flux Kustomization.
    pub fn of(source: &Source, objects: &'i Objects, kustomizations: &[PathBuf]) -> Option<Self> {
        let found = objects.manifests.iter().map(|manifest| (&manifest.object, &objects.files[manifest.file]));
        let found = found.filter(|(object, file)| matches!(file.origin, FileOrigin::Found) && object.kind.is_flux());
        found.clone().find(|(object, _)| object.kind == Kind::Kustomization)?;
        let mut wiring = Self::default();
        for (object, file) in found {
            let path = file.folder.join(Path::new(&file.name).file_name().unwrap_or_default());
            let node = wiring.nodes.entry(path).or_default();
            node.has.push((object.kind, object.meta().name.as_str()));
            let needs = Dependent::of(object).map(|dependent| dependent.needs()).unwrap_or_default();
            node.needs.extend(needs.into_iter().map(|(kind, reference)| (kind, reference.name.as_str())));
            let Some(kustomization) = object.as_a::<Kustomization>() else { continue };
            if let Some((root, path)) = resolve(source, &kustomization.spec.path, &file.folder) {
                wiring.bootstrapped.extend((kustomization.metadata.name == "flux-system").then(|| path.clone()));
                wiring.roots.insert(root.to_owned());
                node.leads_to.push(path);
            }
        }
        for file in kustomizations {
            let node = Node { is_folder: true, leads_to: layout::listed_in(source, file), ..Node::default() };
            wiring.nodes.extend(file.parent().map(|folder| (folder.to_owned(), node)));
        }
        Some(wiring)
    }

    /// The nodes that a build of these paths includes. With `follows_flux`, also the builds of their Kustomizations.
    pub fn reached<'w>(&'w self, paths: impl IntoIterator<Item = &'w Path>, follows_flux: bool) -> BTreeSet<&'w Path> {
        let (mut open, mut seen) = (Vec::from_iter(paths), BTreeSet::new());
        while let Some(path) = open.pop() {
            match self.nodes.get(path) {
                _ if !seen.insert(path) => {}
                Some(node) if node.is_folder || follows_flux => open.extend(node.leads_to.iter().map(PathBuf::as_path)),
                Some(_) => {}
                None => open.extend(self.nearest_below(path)),
            }
        }
        seen.retain(|path| self.nodes.contains_key(*path));
        seen
    }

    /// What Flux lists for a folder without a `kustomization.yaml`.
    fn nearest_below(&self, folder: &Path) -> Vec<&Path> {
        let after = self.nodes.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let mut below: Vec<_> = after.map(|(path, _)| path.as_path()).take_while(|it| it.starts_with(folder)).collect();
        below.dedup_by(|inner, outer| inner.starts_with(*outer));
        below
    }
}

/// The root of the source, and the folder. A source may be any folder above the Kustomization.
fn resolve<'f>(source: &Source, path: &str, folder: &'f Path) -> Option<(&'f Path, PathBuf)> {
    let path = Some(path.trim_start_matches(['.', '/'])).filter(|path| !path.is_empty())?;
    let git = source.git_root(folder);
    let above = folder.ancestors().take_while(|above| git.is_none_or(|git| above.starts_with(git)));
    let root = git.into_iter().chain(above).find(|root| source.is_folder(&root.join(path)))?;
    Some((root, source.real(&root.join(path)).ok()?))
}

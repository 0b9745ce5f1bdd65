//! What a tree shows about the objects that it does not contain.

use super::bootstrap::{Bootstrap, objects_in};
use super::generators::named_artifacts;
use super::tree::{State, Tree, Unit};
use super::unbuilt;
use crate::check::build::evidence::Evidence;
use crate::check::location::Place;
use crate::prelude::*;

const BUILT_IN_NAMESPACES: [&str; 5] = ["default", "kube-system", "kube-public", "kube-node-lease", "flux-system"];

/// A file that no build reads, beside or just below a kustomization.
pub struct Unlisted {
    file: PathBuf,
    kustomization: PathBuf,
}

/// By kind and name.
pub type UnlistedObjects = HashMap<(Kind, String), Unlisted>;

impl Unlisted {
    pub fn fix(&self, tree: &Tree) -> String {
        let file = text::quoted(&tree.source.shown(&self.file));
        format!("The missing object is in {file}, which this kustomization does not list. Add the file to resources.")
    }

    pub fn place(&self, tree: &Tree) -> Place {
        Place::of_field(&tree.source, &self.kustomization, &path!["resources"])
    }
}

pub fn unlisted(tree: &Tree) -> UnlistedObjects {
    let inputs = || tree.units.iter().filter_map(Unit::build).map(|build| &build.inputs);
    let mut seen: HashSet<&Path> =
        inputs().flat_map(|it| it.files.iter().chain(&it.editors)).map(PathBuf::as_path).collect();
    let (mut found, mut beside) = (HashMap::new(), Vec::new());
    for unit in tree.units.iter().filter(|unit| !unit.is_unbuilt()) {
        let State::Built { build, artifact, .. } = &unit.state else { continue };
        for (kustomization, folder) in &build.inputs.kustomizations {
            let is_near =
                |path: &str| path.matches('/').count() <= 1 && (path.ends_with(".yaml") || path.ends_with(".yml"));
            let near = artifact.below(folder).filter(|(path, _)| is_near(path));
            beside.extend(near.map(|(path, file)| (path.contains('/'), file, kustomization)));
        }
    }
    // A file's own folder comes before the one above.
    beside.sort_unstable();
    for (_, file, kustomization) in beside.into_iter().filter(|(_, file, _)| seen.insert(file)) {
        for id in objects_in(&tree.source.text(file).unwrap_or_default()) {
            let unlisted = || Unlisted { file: file.to_owned(), kustomization: kustomization.clone() };
            found.entry((id.kind, id.name)).or_insert_with(unlisted);
        }
    }
    found
}

pub fn evidence(tree: &Tree, unlisted: &UnlistedObjects, by_hand: &Bootstrap) -> Evidence {
    let namespace = |name: &str| ObjectRef::new(Kind::Namespace, "", name);
    let built = tree.units.iter().filter(|unit| !matches!(unit.state, State::OutOfReach(_)));
    // If the entry's own Kustomizations use a source, the source existed before them.
    let is_bootstrap = |unit: &&Unit| {
        tree.find(&unit.id).is_some_and(|(parent, _)| tree.entry_units().iter().any(|entry| entry.id == parent.id))
    };
    let sources = built.filter(is_bootstrap).filter_map(|unit| unit.source.clone());
    let created = tree.documents().filter(|it| it.content["spec"]["install"]["createNamespace"] == true);
    let created =
        created.filter_map(|release| release.content["spec"]["targetNamespace"].as_str()).chain(BUILT_IN_NAMESPACES);
    let bootstrap =
        [Kind::GitRepository, Kind::OCIRepository].map(|kind| ObjectRef::new(kind, "flux-system", "flux-system"));
    let created_elsewhere = (sources.chain(bootstrap).chain(created.map(namespace)))
        .chain(named_artifacts(tree))
        .chain(by_hand.objects(tree));

    let mut uses = HashMap::<_, HashMap<_, usize>>::new();
    let mut count = |kind, name: &str| *uses.entry(kind).or_default().entry(name.to_owned()).or_default() += 1;
    for unit in &tree.units {
        let targets = unit.documents.iter().filter(|it| it.id().is_some_and(|id| id.kind == Kind::HelmRelease));
        let targets = targets
            .map(|it| &it.content["spec"])
            .chain([&unit.spec])
            .filter_map(|spec| spec["targetNamespace"].as_str());
        let own: HashSet<_> =
            unit.documents.iter().map(|document| document.namespace.as_str()).chain(targets).collect();
        own.into_iter().for_each(|name| count(Kind::Namespace, name));
    }

    Evidence {
        unbuilt: unbuilt::parts(tree),
        created_elsewhere: created_elsewhere.collect(),
        unlisted: unlisted.keys().cloned().collect(),
        uses,
        is_partial: false,
    }
}

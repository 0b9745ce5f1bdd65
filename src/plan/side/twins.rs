//! Which objects of two sides are the same, though they are written differently.

use super::item::Key;
use super::read::Reading;
use super::shared::Shared;
use crate::check::objects::{Manifest, Objects};
use crate::prelude::*;

impl<'a> Shared<'a> {
    /// With a cluster, an object whose file has not changed may still be an update.
    pub fn of([before, after]: [&Reading<'a>; 2], has_cluster: bool) -> Self {
        let [old, new] = [before, after].map(|it| &it.build.objects);
        let sets = old.trees(|_, it| has_cluster && it.object.kind == Kind::StatefulSet).into_iter();
        let scaled = sets.filter(|(_, tree)| !tree["spec"]["replicas"].is_null());
        Self {
            folders: folders([before, after]),
            unchanged: if has_cluster { HashSet::new() } else { unchanged_texts(old, new) },
            scaled_by_files: scaled.map(|(index, _)| old.manifests[index].object.reference()).collect(),
        }
    }
}

/// If only the new side has a folder, and only the old side has another, we assume that the file was moved. The new
/// folder then uses the old name.
fn folders(sides: [&Reading<'_>; 2]) -> HashMap<Key, HashMap<PathBuf, PathBuf>> {
    let mut places = HashMap::<_, [Vec<usize>; 2]>::new();
    for (at, side) in sides.into_iter().enumerate() {
        for (index, Manifest { object, .. }) in
            side.build.objects.manifests.iter().enumerate().filter(|(it, _)| side.is_applied(*it))
        {
            places.entry((object.kind_name(), &object.meta().namespace, &object.meta().name)).or_default()[at]
                .push(index);
        }
    }
    let names = |indices: [Vec<usize>; 2]| {
        let [old, new] =
            [0, 1].map(|at| BTreeSet::from_iter(indices[at].iter().filter_map(|index| sides[at].folder_of(*index))));
        let at = [&old, &new].iter().position(|all| all.len() > 1)?;
        let moved = new.difference(&old).cloned().zip(old.difference(&new).cloned());
        let names = old.union(&new).map(|it| (it.clone(), it.clone())).chain(moved).collect();
        Some((Key::of(&sides[at].build.objects.manifests[indices[at][0]].object), names))
    };
    places.into_values().filter(|both| both.iter().any(|it| it.len() > 1)).filter_map(names).collect()
}

fn unchanged_texts<'a>(before: &Objects, after: &'a Objects) -> HashSet<&'a str> {
    let old: HashMap<_, _> = before.files.iter().filter(|it| it.is_written()).map(|it| (&it.name, &it.text)).collect();
    let (same, mut other): (Vec<_>, Vec<_>) = after.files.iter().partition(|it| old.get(&it.name) == Some(&&it.text));
    let names: HashSet<_> = same.iter().map(|it| &it.name).collect();
    other.extend(before.files.iter().filter(|it| !names.contains(&it.name)));
    let other: HashSet<_> = other.into_iter().map(|it| it.text.as_str()).collect();
    same.into_iter().map(|it| it.text.as_str()).filter(|text| !other.contains(text)).collect()
}

/// If an object has no namespace and the other side gives it exactly one, we assume that it is in that namespace.
pub fn align_namespaces(own: &mut Objects, other: &Objects) {
    let mut namespaces = HashMap::<_, BTreeSet<_>>::new();
    for Manifest { object, .. } in &other.manifests {
        namespaces.entry((object.kind, &object.meta().name)).or_default().insert(&object.meta().namespace);
    }
    for Manifest { object, .. } in own.manifests.iter_mut().filter(|it| it.object.meta().namespace.is_empty()) {
        let known = namespaces.get(&(object.kind, &object.meta().name)).filter(|all| all.len() == 1);
        if let Some(namespace) = known.and_then(BTreeSet::first).map(|it| it.to_string()).filter(|it| !it.is_empty()) {
            object.set_namespace(&namespace);
        }
    }
}

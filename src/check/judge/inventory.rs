//! The input as a view of a cluster. A repository is less definite than a cluster: it may define a name twice, leave
//! out namespaces and have variables. If that makes an answer uncertain, the answer is unknown.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt, HashSet};
use rayon::prelude::*;

use super::before::{Before, Stored};
use super::predicted::Predicted;
use crate::check::objects::open_names::{NamePattern, is_open};
use crate::check::objects::{Completeness, Manifest, Objects};
use crate::cluster::snapshot;
use crate::model::{BETA_DEFAULT_MARKER, DEFAULT_MARKER, crd_name};
use crate::prelude::*;
use crate::view::Answer;

/// If a kind has more name patterns than this, they are not searched. This keeps the cost linear in the input.
const MAX_PATTERNS: usize = 500;

pub struct Inventory<'a> {
    input: &'a Objects,
    store: Store,
    /// Names that the input defines in more than one way, or only in part. They are not in `store`.
    disputed: HashMap<Query<'a>, Versions<'a>>,
    /// For each name, whether some object of that name has no definite namespace.
    names: HashMap<(Kind, &'a str), bool>,
    /// The names that have a variable in them.
    unnamed: HashMap<Kind, HashSet<NamePattern<'a>>>,
    /// Kinds whose lists in `store` may be incomplete.
    open_lists: HashSet<Kind>,
    /// For the kinds that have disputed names, an object for every name, so that advice can list them.
    all_names: HashMap<Kind, Answer>,
    /// The API groups whose CRDs the input's charts install. With a stored cluster they do not count, because they are
    /// not installed yet.
    brought_groups: &'a [&'static str],
}

/// The version that each file and each folder agrees on, if it does.
#[derive(Default)]
struct Versions<'a> {
    by_file: HashMap<usize, Option<&'a Object>>,
    by_folder: HashMap<&'a Path, Option<&'a Object>>,
}

fn vote<'a, K: Hash + Eq>(votes: &mut HashMap<K, Option<&'a Object>>, voter: K, object: Option<&'a Object>) {
    let agreed = votes.entry(voter).or_insert(object);
    *agreed = agreed.filter(|_| *agreed == object);
}

impl<'a> Inventory<'a> {
    pub fn new(
        input: &'a Objects,
        before: &Before,
        predicted: &'a Predicted,
        uncertain_kinds: &std::collections::HashSet<Kind>,
    ) -> Self {
        Self::of_kinds(|kind| kind != Kind::Custom, input, before, predicted, uncertain_kinds)
    }

    /// With only these kinds of the input.
    pub fn of_kinds(
        is_wanted: fn(Kind) -> bool,
        input: &'a Objects,
        before: &Before,
        predicted: &'a Predicted,
        uncertain_kinds: &std::collections::HashSet<Kind>,
    ) -> Self {
        let mut inventory = Self {
            input,
            store: Store::default(),
            disputed: HashMap::new(),
            names: HashMap::new(),
            unnamed: HashMap::new(),
            open_lists: uncertain_kinds.iter().copied().collect(),
            all_names: HashMap::new(),
            brought_groups: if matches!(before, Before::Nothing) { &predicted.crd_groups } else { &[] },
        };
        let local = (0..input.manifests.len()).filter(|index| !input.is_remote(*index));
        let mut manifests: Vec<_> = local.map(|index| &input.manifests[index]).chain(&predicted.manifests).collect();
        manifests.retain(|manifest| is_wanted(manifest.object.kind));
        // Sorted, so that no answer depends on the order of documents.
        let key = |manifest: &'a Manifest| {
            (manifest.object.kind, &manifest.object.meta().namespace, &manifest.object.meta().name)
        };
        manifests.par_sort_by_cached_key(|manifest| key(manifest));
        let definitions = manifests.chunk_by(|a, b| key(a) == key(b));
        let agreed: Vec<_> = definitions.filter_map(|definitions| inventory.note(definitions)).collect();
        let of_kinds = agreed.par_chunk_by(|a, b| a.kind == b.kind);
        let stores = of_kinds.map(|objects| objects.iter().copied().cloned().collect());
        inventory.store = stores.reduce(Store::default, Store::with_kinds_of);
        for kind in Kind::ALL.iter().copied() {
            let complete = match before {
                Before::Unknown => false,
                Before::Nothing => true,
                Before::Stored(stored) => stored.store.all(kind).complete,
            };
            inventory.store.set_complete(kind, complete && !input.coverage.hides(kind));
        }
        match before {
            Before::Unknown => inventory.add_platform(),
            Before::Nothing => inventory.add_implied(),
            Before::Stored(stored) => {
                let Stored { store, removed, is_from_files, .. } = &**stored;
                for kind in Kind::ALL {
                    let stays = |object: &&Object| removed.is_empty() || !removed.contains(&object.reference());
                    store
                        .all(*kind)
                        .objects()
                        .iter()
                        .filter(stays)
                        .for_each(|object| inventory.add_unless_defined(object));
                }
                if *is_from_files {
                    inventory.add_implied();
                }
                // Secrets and ConfigMaps are read one by one, so each answer is complete on its own.
                let (objects, classes) = (input.manifests.iter().map(|own| &own.object), store.all(Kind::StorageClass));
                let referred = objects.chain(classes.objects()).flat_map(snapshot::references);
                for key in referred.map(|(kind, namespace, name)| Query::key(kind, namespace, name)) {
                    if store.ask(&key).complete && !input.coverage.hides(key.kind) {
                        inventory.store.set_answered(&key);
                    }
                }
            }
        }
        inventory.list_disputed(&manifests);
        inventory.doubt_mounted(&manifests);
        inventory
    }

    /// The objects that have only one definition. A kind that also has other objects is marked incomplete.
    pub fn into_store(mut self) -> Store {
        self.open_lists.iter().chain(self.unnamed.keys()).for_each(|kind| self.store.set_complete(*kind, false));
        self.store
    }

    /// Marks a mounted Secret or ConfigMap as unknown if the input may create or fill it once it is applied.
    fn doubt_mounted(&mut self, manifests: &[&'a Manifest]) {
        for workload in manifests.iter().filter_map(|manifest| manifest.object.as_a::<Workload>()) {
            let namespace = &workload.metadata.namespace;
            for (kind, name, ..) in workload.mounted_objects() {
                if self.input.survey.secret_sources.may_make(namespace, name) {
                    self.disputed.entry(Query::key(kind, namespace, name)).or_default();
                }
            }
        }
    }

    fn list_disputed(&mut self, sorted: &[&Manifest]) {
        for of_kind in sorted.chunk_by(|a, b| a.object.kind == b.object.kind) {
            let kind = of_kind[0].object.kind;
            if !self.open_lists.contains(&kind) {
                continue;
            }
            let objects = of_kind.iter().map(|manifest| &manifest.object);
            let mut disputed: Vec<_> =
                objects.filter(|object| self.versions(&Query::key_of(object)).is_some()).cloned().collect();
            disputed.dedup_by(|a, b| Query::key_of(a) == Query::key_of(b));
            if !disputed.is_empty() {
                disputed.extend_from_slice(self.store.all(kind).objects());
                self.all_names.insert(kind, Answer::new(disputed, false));
            }
        }
    }

    /// Notes what is uncertain about one name. Returns its object if all definitions agree.
    fn note(&mut self, definitions: &[&'a Manifest]) -> Option<&'a Object> {
        let first = &definitions[0].object;
        let meta = first.meta();
        if first.kind.is_namespaced() {
            *self.names.entry((first.kind, &meta.name)).or_default() |= is_open(&meta.namespace);
        }
        if let Some(pattern) = NamePattern::of(meta) {
            self.unnamed.entry(first.kind).or_default().insert(pattern);
        }
        let markers = [DEFAULT_MARKER, BETA_DEFAULT_MARKER];
        if markers.iter().filter_map(|marker| meta.annotation(marker)).any(is_placeholder) {
            self.open_lists.insert(first.kind);
        }
        let whole =
            |manifest: &'a Manifest| (manifest.completeness == Completeness::Complete).then_some(&manifest.object);
        if definitions
            .iter()
            .all(|manifest| whole(manifest).is_some_and(|object| std::ptr::eq(object, first) || object == first))
        {
            return Some(first);
        }
        self.open_lists.insert(first.kind);
        let versions = self.disputed.entry(Query::key_of(first)).or_default();
        // A patch changes its target in any file or folder.
        if definitions.iter().all(|manifest| manifest.completeness != Completeness::Patch) {
            for manifest in definitions {
                vote(&mut versions.by_file, manifest.file, whole(manifest));
                vote(&mut versions.by_folder, &self.input.files[manifest.file].folder, whole(manifest));
            }
        }
        None
    }

    fn add_unless_defined(&mut self, object: &Object) {
        let key = Query::key_of(object);
        if self.versions(&key).is_none() && self.store.ask(&key).objects().is_empty() {
            self.store.insert(object.clone());
        }
    }

    /// Adds the CRDs that show which platform the input is written for.
    fn add_platform(&mut self) {
        let used = self.input.survey.kinds.iter().map(|(group, kind)| crd_name(group, kind));
        for name in used.filter(|name| CONVENTIONS.fs_group_platform_crds.contains(name)) {
            self.add_unless_defined(&Object::named(Kind::CustomResourceDefinition, &name));
        }
    }

    /// What must exist for the input to be applied at all.
    fn add_implied(&mut self) {
        let mut namespaces: Vec<_> =
            self.input.survey.namespaces.iter().map(String::as_str).filter(|name| !is_open(name)).collect();
        namespaces.extend(["default", "kube-system", "kube-public", "kube-node-lease"]);
        namespaces.sort_unstable();
        for name in namespaces {
            self.add_unless_defined(&Object::named(Kind::Namespace, name));
        }
        for (group, kind) in &self.input.survey.kinds {
            self.add_unless_defined(&Object::named(Kind::CustomResourceDefinition, &crd_name(group, kind)));
        }
    }

    /// Whether an object with a variable in its name could be an answer.
    fn may_be_unnamed(&self, query: &Query<'_>) -> bool {
        let Some(patterns) = self.unnamed.get(&query.kind) else { return false };
        let fits = |pattern: &NamePattern<'_>| {
            pattern.matches(&query.name)
                && (pattern.namespace == query.namespace || is_open(pattern.namespace) || is_open(&query.namespace))
        };
        match query.filter {
            Filter::Key => patterns.len() > MAX_PATTERNS || patterns.iter().any(fits),
            filter => filter != Filter::DefaultClasses,
        }
    }

    fn versions<'s>(&'s self, key: &Query<'s>) -> Option<&'s Versions<'s>> {
        let disputed: &HashMap<Query<'_>, Versions<'_>> = &self.disputed;
        disputed.get(key)
    }

    /// The cluster as an object in this file sees it. Definitions in the same file or folder win.
    pub fn seen_from(&self, file: Option<usize>) -> impl View {
        FileView { inventory: self, file }
    }
}

struct FileView<'i, 'a> {
    inventory: &'i Inventory<'a>,
    file: Option<usize>,
}

impl FileView<'_, '_> {
    fn exactly(&self, query: &Query<'_>) -> Answer {
        let inventory = self.inventory;
        if query.filter != Filter::Key {
            let is_about_claim = query.filter.is_about_users();
            let claim = Query::key(Kind::PersistentVolumeClaim, &query.namespace, &query.name);
            if is_about_claim && inventory.versions(&claim).is_some() {
                return Answer::unknown();
            }
            let mut answer = inventory.store.ask(query);
            answer.complete &= !inventory.open_lists.contains(&query.kind);
            return answer;
        }
        let Some(versions) = inventory.versions(query) else { return inventory.store.ask(query) };
        let in_folder = |file: usize| versions.by_folder.get(inventory.input.files[file].folder.as_path());
        let nearest = self.file.and_then(|file| versions.by_file.get(&file).or_else(|| in_folder(file)));
        nearest.copied().flatten().map_or_else(Answer::unknown, |object| Answer::new(vec![object.clone()], true))
    }
}

impl View for FileView<'_, '_> {
    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        let all_names = self.inventory.all_names.get(&query.kind).filter(|_| query.filter == Filter::All);
        all_names.cloned().unwrap_or_else(|| self.ask(query))
    }

    fn ask(&self, query: &Query<'_>) -> Answer {
        let is_brought = |(_, group): (&str, &str)| self.inventory.brought_groups.contains(&group);
        let is_crd = query.kind == Kind::CustomResourceDefinition;
        if is_placeholder(&query.name) || (is_crd && query.name.split_once('.').is_some_and(is_brought)) {
            return Answer::unknown();
        }
        let mut answer = self.exactly(query);
        answer.complete = answer.complete && !self.inventory.may_be_unnamed(query);
        let is_placed = matches!(query.filter, Filter::Key | Filter::MakingClaims | Filter::Scaling)
            || query.filter.is_about_users();
        if !answer.objects().is_empty() || !is_placed || !query.kind.is_namespaced() {
            return answer;
        }
        // kubectl puts what has no namespace into `default`.
        if matches!(&*query.namespace, "" | "default") && self.inventory.versions(query).is_none() {
            let twin = if query.namespace.is_empty() { "default" } else { "" };
            let other = self.exactly(&Query::new(query.kind, query.filter, twin, &*query.name));
            if !other.objects().is_empty() {
                return other;
            }
        }
        let names: &HashMap<(Kind, &str), bool> = &self.inventory.names;
        let may_be_elsewhere =
            names.get(&(query.kind, &query.name)).is_some_and(|open| *open || is_open(&query.namespace));
        answer.complete &= !may_be_elsewhere && !is_placeholder(&query.namespace);
        answer
    }
}

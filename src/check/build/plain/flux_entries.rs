//! Finds the folders from which Flux starts, so that a plain `check` can suggest `--flux`.

use std::cmp::Reverse;

use super::wiring::{Name, Wiring};
use crate::check::objects::Objects;
use crate::check::source::Source;
use crate::model::program;
use crate::prelude::*;

/// If an entry is missing more objects than this, we assume that it is only a part of a cluster. We do not suggest it,
/// because `--flux` would report every missing object. One or two missing objects may be real mistakes that `--flux`
/// should report. No finding depends on this number.
const MAX_LACKING: usize = 2;

/// A folder that may be an entry.
struct Candidate<'w> {
    folder: &'w Path,
    /// What Flux builds from the folder itself.
    built: BTreeSet<&'w Path>,
    /// What the Kustomizations in `built` apply, at any depth.
    applied: BTreeSet<&'w Path>,
}

/// The command for each cluster.
pub fn notes(source: &Source, objects: &Objects, kustomizations: &[PathBuf]) -> Vec<String> {
    let Some(wiring) = Wiring::of(source, objects, kustomizations) else { return Vec::new() };
    let here = source.current_folder();
    let word = |folder: &Path| {
        let relative = folder.strip_prefix(&here).unwrap_or(folder).to_string_lossy();
        let lead = if relative.is_empty() || relative.starts_with('-') { "./" } else { "" };
        text::shell(&format!("{lead}{relative}"))
    };
    let note = |entries: &BTreeSet<&Path>| {
        let mut words: Vec<_> = entries.iter().map(|entry| word(entry)).collect();
        if entries.iter().any(|entry| source.git_root(entry).is_none()) {
            let root = wiring.roots.iter().find(|root| entries.iter().all(|entry| entry.starts_with(root)));
            words.extend(["--root".into(), word(root.unwrap_or(&here))]);
        }
        format!("To check a cluster as Flux builds it, run: {} {}", program::command("check --flux"), words.join(" "))
    };
    clusters(&wiring).iter().map(note).collect()
}

/// The one or two entries of each cluster.
fn clusters<'w>(wiring: &'w Wiring<'_>) -> Vec<BTreeSet<&'w Path>> {
    let (tops, is_known) = (tops(wiring), !wiring.bootstrapped.is_empty());
    let bootstrapped: Vec<_> = wiring.bootstrapped.iter().map(|folder| Candidate::of(folder, wiring)).collect();
    let entries = if is_known { bootstrapped.iter().collect() } else { likely_entries(&tops, wiring) };
    let everything: HashSet<_> = wiring.nodes.values().flat_map(|node| &node.has).collect();
    let mut clusters = BTreeSet::new();
    for (rank, entry) in entries.into_iter().enumerate() {
        let has = entry.has(wiring);
        let needs = entry.reach().flat_map(|path| &wiring.nodes[path].needs);
        let lacks: HashSet<_> = needs.filter(|name| everything.contains(name) && !has.contains(name)).collect();
        // A folder that shares a Kustomization or a release with the entry belongs to another cluster.
        let supplies = |other: &'_ Candidate<'w>| {
            let own = other.has(wiring);
            let is_shared = |name: &&Name<'_>| [Kind::Kustomization, Kind::HelmRelease].contains(&name.0);
            let is_apart = !entry.covers(other.folder, wiring) && !own.intersection(&has).any(is_shared);
            let supplied = lacks.intersection(&own).count();
            (is_apart && supplied * 2 > lacks.len()).then_some((supplied, other.folder))
        };
        let others = tops.iter().filter(|_| !lacks.is_empty());
        let second = others.filter_map(supplies).min_by_key(|(supplied, _)| Reverse(*supplied));
        if is_known || lacks.len() - second.map_or(0, |(supplied, _)| supplied) <= MAX_LACKING {
            clusters.insert(BTreeSet::from_iter(second.map(|(_, folder)| folder).into_iter().chain([entry.folder])));
        } else if rank == 0 {
            // The input is a part of a repository, without its entry.
            break;
        }
    }
    let is_whole = |own: &&BTreeSet<&Path>| !clusters.iter().any(|other| other != *own && other.is_superset(own));
    clusters.iter().filter(is_whole).cloned().collect()
}

/// The folders that no other folder leads to. The ones that reach the most files come first.
fn tops<'w>(wiring: &'w Wiring<'_>) -> Vec<Candidate<'w>> {
    let folder_of = |path: &'w Path| if wiring.nodes[path].is_folder { path } else { path.parent().unwrap_or(path) };
    let folders: BTreeSet<_> = wiring.nodes.keys().map(|path| folder_of(path)).collect();
    let mut all: Vec<_> = folders.into_iter().map(|folder| Candidate::of(folder, wiring)).collect();
    let mut led_from = HashMap::<&Path, HashSet<&Path>>::new();
    for candidate in &all {
        // Without a kustomization.yaml, a folder includes everything below it, so this is no sign of an entry.
        let listed = candidate.built.iter().filter(|_| wiring.nodes.contains_key(candidate.folder));
        for path in listed.chain(&candidate.applied) {
            led_from.entry(folder_of(path)).or_default().insert(candidate.folder);
        }
    }
    let leads = |from: &Path, to: &Path| led_from.get(to).is_some_and(|folders| folders.contains(from));
    all.retain(|own| led_from.get(own.folder).into_iter().flatten().all(|other| leads(own.folder, other)));
    all.sort_by_cached_key(|own| (Reverse(own.reach().count()), own.folder.iter().count()));
    all
}

/// The folder that reaches the most files, and similar folders. The others are leftovers, such as an application that
/// is turned off.
fn likely_entries<'c, 'w>(tops: &'c [Candidate<'w>], wiring: &Wiring<'_>) -> Vec<&'c Candidate<'w>> {
    let mut entries = Vec::<&Candidate<'_>>::new();
    for own in tops.iter().filter(|own| own.has_kustomization(wiring)) {
        let is_like = |best: &&Candidate<'_>| {
            let is_sibling = best.folder.iter().count() == own.folder.iter().count()
                && best.folder.iter().zip(own.folder).filter(|(a, b)| a != b).count() == 1;
            is_sibling || own.reach().count() * 2 > best.reach().count()
        };
        if entries.first().is_none_or(is_like) && !entries.iter().any(|entry| entry.covers(own.folder, wiring)) {
            entries.push(own);
        }
    }
    entries
}

impl<'w> Candidate<'w> {
    fn of(folder: &'w Path, wiring: &'w Wiring<'_>) -> Self {
        let built = wiring.reached([folder], false);
        let paths = built.iter().map(|path| &wiring.nodes[*path]).filter(|node| !node.is_folder);
        let applied = wiring.reached(paths.flat_map(|node| &node.leads_to).map(PathBuf::as_path), true);
        Self { folder, built, applied }
    }

    fn reach(&self) -> impl Iterator<Item = &'w Path> {
        self.built.union(&self.applied).copied()
    }

    fn has<'n, 'i>(&self, wiring: &'n Wiring<'i>) -> HashSet<&'n Name<'i>> {
        self.reach().flat_map(|path| &wiring.nodes[path].has).collect()
    }

    /// Whether a Flux Kustomization is directly in the folder, or the folder's `kustomization.yaml` includes one.
    fn has_kustomization(&self, wiring: &Wiring<'_>) -> bool {
        let is_own = |path: &&&Path| wiring.nodes.contains_key(self.folder) || path.parent() == Some(self.folder);
        let mut objects = self.built.iter().filter(is_own).flat_map(|path| &wiring.nodes[*path].has);
        objects.any(|(kind, _)| *kind == Kind::Kustomization)
    }

    /// Whether `other` is at or below this folder, or at or below a folder that its Kustomizations name.
    fn covers(&self, other: &Path, wiring: &Wiring<'_>) -> bool {
        let files = self.reach().map(|path| &wiring.nodes[path]).filter(|node| !node.is_folder);
        other.starts_with(self.folder) || files.flat_map(|node| &node.leads_to).any(|path| other.starts_with(path))
    }
}

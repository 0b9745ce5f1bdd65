//! `check --flux`: a repository, as Flux builds it.

mod artifact;
mod bootstrap;
mod build_faults;
mod clusters;
mod document;
mod envsubst;
mod exclusions;
mod found;
mod generators;
mod kustomize;
mod kustomize_error;
mod ordering;
mod overlay;
mod report;
mod secret_copies;
mod sources;
mod sparse_checkout;
mod staged;
mod staging;
mod survey;
mod targets;
mod trace;
mod transformers;
mod traversal;
mod tree;
mod unbuilt;
mod variable_faults;

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};

use self::kustomize::Kustomize;
use self::sources::Sources;
use self::traversal::Traversal;
use self::tree::{Tree, Unit};
use super::exclude::Exclude;
use super::input::Input;
use super::layout::git_root;
use crate::engine::Config;
use crate::model::text;
use crate::output::{Failure, Record, Report};

#[derive(Default)]
pub struct Repository {
    /// By default, the nearest folder above each entry that has `.git`.
    pub root: Option<PathBuf>,
    pub sources: Vec<Checkout>,
}

/// A Flux source that is not the repository itself: `NAMESPACE/NAME=FOLDER`.
#[derive(Clone)]
pub struct Checkout {
    namespace: String,
    name: String,
    folder: PathBuf,
}

impl FromStr for Checkout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').and_then(|(source, folder)| Some((source.split_once('/')?, folder)));
        let ((namespace, name), folder) = parts.ok_or("write it as NAMESPACE/NAME=DIR")?;
        let folder = real_folder(Path::new(folder)).map_err(|error| format!("{error:#}"))?;
        Ok(Self { namespace: namespace.into(), name: name.into(), folder })
    }
}

impl Repository {
    /// Checks each cluster by itself. `judge` is given what Flux would apply, and the repository's root.
    pub(super) fn check(
        &self,
        entries: &[PathBuf],
        exclude: &[Exclude],
        config: &Config,
        judge: &dyn Fn(Input, &Path) -> anyhow::Result<Report>,
    ) -> anyhow::Result<Report> {
        let (mut whole, mut files, mut used) = (Report::default(), HashSet::new(), HashSet::new());
        let of_entries = self.each_tree(entries, &env::var_os("PATH").unwrap_or_default(), |tree, root, sources| {
            let mut found: Vec<_> = tree.units.iter().filter_map(|unit| build_faults::find(tree, unit)).collect();
            found.extend(variable_faults::find(tree));
            found.extend(sparse_checkout::find(tree, sources));
            found.extend(ordering::find(tree, sources.bootstrap(), &config.catalogue.makers));
            let report = report::of(tree, found, sources.bootstrap(), config, &|input| judge(input, root))?;
            let inputs = tree.units.iter().filter_map(Unit::build).map(|build| &build.inputs);
            files.extend(inputs.flat_map(|inputs| inputs.files.iter().chain(&inputs.editors)).cloned());
            used.extend(tree.units.iter().filter_map(|unit| unit.source.clone()).map(|id| (id.namespace, id.name)));
            used.extend(tree.documents().flat_map(sources::included_by).map(|id| (id.namespace, id.name)));
            whole.records.extend(report.records);
            whole.exempted.extend(report.exempted);
            whole.failures.extend(report.failures);
            whole.notes.extend(report.notes);
            whole.objects += report.objects;
            Ok(())
        })?;
        whole.failures.extend(of_entries.failures);
        whole.notes.extend(of_entries.notes);
        for Checkout { namespace, name, .. } in
            self.sources.iter().filter(|it| !used.contains(&(it.namespace.clone(), it.name.clone())))
        {
            whole.notes.push(format!("No Kustomization uses the --source {}.", text::qualified(namespace, name)));
        }
        // A component or a base is built many times, and has one line to edit.
        let (mut places, mut notes) = (HashSet::new(), HashSet::new());
        whole.records.sort_by(|a, b| (&a.file, a.line, b.severity).cmp(&(&b.file, b.line, a.severity)));
        whole.records.retain(|it| {
            it.line.is_none()
                || places.insert((it.file.clone(), it.line, it.rule, it.excerpt.as_ref().map(|it| it.column)))
        });
        // An excluded file is still built, as the others may need it.
        let is_excluded = |it: &mut Record| {
            it.file.as_ref().is_some_and(|file| exclude.iter().any(|glob| glob.covers(Path::new(file))))
        };
        places.clear();
        whole.exempted.retain_mut(|it| !is_excluded(it) && places.insert((it.file.clone(), it.line, it.rule, None)));
        let excluded = whole.records.extract_if(.., is_excluded).count();
        whole
            .notes
            .extend((excluded > 0).then(|| format!("Left out by --exclude: {}.", text::counted(excluded, "finding"))));
        report::merge_same_cause(&mut whole.records);
        whole.notes.retain(|note| notes.insert(note.clone()));
        Ok(Report { files: files.len(), ..whole })
    }

    /// The objects that Flux would apply from this entry, each as YAML. `search_path` is a `PATH` with kustomize.
    pub fn build(&self, entry: &Path, search_path: &OsStr) -> anyhow::Result<Vec<String>> {
        let mut objects = Vec::new();
        let of_entry = self.each_tree(&[entry.to_owned()], search_path, |tree, _, _| {
            objects.extend(tree.units.iter().skip(1).flat_map(|unit| unit.documents.iter().map(|it| it.text.clone())));
            Ok(())
        })?;
        of_entry.failures.into_iter().next().map_or(Ok(objects), |failure| Err(anyhow::anyhow!(failure.cause)))
    }

    /// Returns what there is to say about the entries themselves. A bad one does not stop the others.
    fn each_tree(
        &self,
        entries: &[PathBuf],
        search_path: &OsStr,
        mut visit: impl FnMut(&Tree, &Path, &Sources) -> anyhow::Result<()>,
    ) -> anyhow::Result<Report> {
        let (kustomize, mut by_root) = (Kustomize::find(search_path)?, BTreeMap::<_, Vec<_>>::new());
        let mut report = Report::default();
        let failure = |entry: &Path, error: anyhow::Error| Failure {
            file: entry.to_string_lossy().into_owned(),
            position: None,
            cause: format!("{error:#}"),
        };
        for entry in entries {
            match self.locate(entry) {
                Ok((root, path)) => by_root.entry(root).or_default().push((entry, path)),
                Err(error) => report.failures.push(failure(entry, error)),
            }
        }
        for (root, entries) in by_root {
            let sources = Sources::new(&root, self.sources.iter().map(|it| (&*it.namespace, &*it.name, &*it.folder)));
            let (mut traversal, mut trees) = (Traversal::new(&sources, &kustomize), Vec::new());
            for (entry, path) in entries {
                let is_empty = |tree: &Tree| tree.documents().next().is_none() && !tree.units.iter().any(Unit::has_gap);
                match traversal.follow(&[path]) {
                    Ok(tree) if is_empty(&tree) => {
                        report.failures.push(failure(entry, anyhow::anyhow!("there is no Kubernetes object to check")))
                    }
                    Ok(tree) => trees.push(tree),
                    Err(error) => report.failures.push(failure(entry, error)),
                }
            }
            for tree in clusters::of(trees, &mut traversal, &mut report.notes)? {
                visit(&tree, &root, &sources)?;
            }
        }
        Ok(report)
    }

    /// The root of an entry's repository, and the entry's path from there.
    fn locate(&self, entry: &Path) -> anyhow::Result<(PathBuf, String)> {
        let real = entry.canonicalize()?;
        ensure!(real.is_dir(), "it is not a folder");
        let nearest = || git_root(&real).map(Path::to_owned);
        let root = self.root.as_deref().map(real_folder).transpose()?.or_else(nearest);
        let root = root.context("no folder above it has .git; name the repository's with --root")?;
        let path = real.strip_prefix(&root).ok().and_then(Path::to_str).map(String::from);
        let path = path.with_context(|| format!("it is not inside the root {}", root.display()))?;
        Ok((root, path))
    }
}

fn real_folder(path: &Path) -> anyhow::Result<PathBuf> {
    let real = path.canonicalize().with_context(|| path.display().to_string())?;
    ensure!(real.is_dir(), "{} is not a folder", path.display());
    Ok(real)
}

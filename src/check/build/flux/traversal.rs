//! Follows a cluster's Kustomizations from its entry folder.

use rayon::prelude::*;

use super::document::{Allowance, Document, Variables};
use super::sources::{Packed, Sources, source_of};
use super::tree::{State, Tree, Unit};
use crate::check::build::kustomize::artifact::join;
use crate::check::build::kustomize::overlay;
use crate::check::build::kustomize::{Kustomize, KustomizeBuild};
use crate::check::build::unit::OTHER_REPOSITORY;
use crate::prelude::*;

/// Each pass knows the sources and variables that the previous pass found.
const MAX_PASSES: usize = 12;
const MAX_KUSTOMIZATIONS: usize = 5000;

pub struct Traversal<'a> {
    sources: &'a Sources,
    kustomize: &'a Kustomize,
    /// Clusters share these builds.
    builds: HashMap<String, Arc<KustomizeBuild>>,
    /// The Kustomizations to build besides the entries. The others are only outlined. `None` for all.
    pub focus: Option<HashSet<ObjectRef>>,
}

struct Job {
    id: ObjectRef,
    spec: Value,
    source: Option<ObjectRef>,
    place: Result<(Packed, String), State>,
    is_outlined: bool,
}

impl Job {
    /// Two jobs have the same key if kustomize builds them the same way.
    fn key(&self) -> Option<String> {
        let (source, folder) = self.place.as_ref().ok()?;
        Some(format!(
            "{:?}",
            (&source.key, folder, self.is_outlined, overlay::FIELDS.map(|field| self.spec[field].to_string()))
        ))
    }
}

impl<'a> Traversal<'a> {
    pub fn new(sources: &'a Sources, kustomize: &'a Kustomize) -> Self {
        Self { sources, kustomize, builds: HashMap::new(), focus: None }
    }

    /// The entries are one cluster's, as paths from the repository's root.
    pub fn follow(&mut self, entries: &[String]) -> anyhow::Result<Tree> {
        let mut tree = Tree::new(&self.sources.files, entries);
        for _ in 0..MAX_PASSES {
            let next = self.pass(&tree)?;
            let is_settled = next.units.len() == tree.units.len()
                && next.units.iter().zip(&tree.units).all(|(new, old)| {
                    (&new.id, &new.variables) == (&old.id, &old.variables)
                        && Arc::ptr_eq(&new.documents, &old.documents)
                });
            tree = next;
            if is_settled {
                break;
            }
        }
        Ok(tree)
    }

    fn pass(&mut self, before: &Tree) -> anyhow::Result<Tree> {
        let earlier: HashMap<_, _> = before.units.iter().map(|unit| (&unit.id, unit)).collect();
        let mut tree = Tree::new(&self.sources.files, &before.entries);
        let mut level: Vec<_> = before.entries.iter().map(|entry| self.entry_job(entry, before)).collect();
        let mut seen: HashSet<_> = level.iter().map(|job| job.id.clone()).collect();
        let mut allowance = Allowance::default();
        while !level.is_empty() {
            anyhow::ensure!(seen.len() <= MAX_KUSTOMIZATIONS, "there are over {MAX_KUSTOMIZATIONS} Kustomizations");
            self.build_all(&level)?;
            let first = tree.units.len();
            for job in level.drain(..) {
                let find = |id: &ObjectRef| tree.content(id).or_else(|| before.content(id));
                let (variables, earlier) = (Variables::of(&job.id, &job.spec, find), earlier.get(&job.id).copied());
                tree.add(self.unit(job, variables, earlier, &mut allowance)?);
            }
            let units = tree.units.iter().skip(first);
            for (parent, document) in units.flat_map(|unit| unit.documents.iter().map(move |it| (unit, it))) {
                if let Some(id) = document.id().filter(|id| id.kind == Kind::Kustomization && seen.insert(id.clone())) {
                    let mut job = self.job(id, document.content["spec"].clone(), before);
                    if parent.may_differ() {
                        job.place =
                            Err(State::OutOfReach("a transformer or component that was left out may change it"));
                    }
                    level.push(job);
                }
            }
        }
        Ok(tree)
    }

    /// Once we find a Kustomization whose path is the entry, the entry is built with that Kustomization's settings.
    fn entry_job(&self, entry: &str, before: &Tree) -> Job {
        let first_file =
            |source: &Packed, folder: &str| source.artifact.below(folder).next().map(|(_, file)| file.to_owned());
        let own = self.sources.repository("", "");
        let names_entry = |unit: &&Unit| {
            let is_entry = |folder: &str| entry.ends_with(folder) && (!folder.is_empty() || entry.is_empty());
            !unit.spec.is_null() && matches!(&unit.state, State::Built { folder, .. } if is_entry(folder))
        };
        let jobs = before
            .units
            .iter()
            .filter(names_entry)
            .filter_map(|unit| Some(self.job(unit.id.clone(), before.content(&unit.id)?["spec"].clone(), before)));
        let mut jobs = jobs.filter(|job| {
            job.place.as_ref().is_ok_and(|(source, folder)| first_file(source, folder) == first_file(&own, entry))
        });
        jobs.next().map(|job| Job { is_outlined: false, ..job }).unwrap_or_else(|| Job {
            id: ObjectRef::new(Kind::Kustomization, "", if entry.is_empty() { "." } else { entry }),
            spec: Value::Null,
            source: None,
            place: Ok((self.sources.repository("", ""), entry.to_owned())),
            is_outlined: false,
        })
    }

    fn job(&self, id: ObjectRef, spec: Value, before: &Tree) -> Job {
        let (source, path) = (source_of(&spec["sourceRef"], &id.namespace), spec["path"].as_str().unwrap_or_default());
        let checkout = || self.sources.checkout(source.as_ref()?, before);
        let place = match source.as_ref().and_then(|source| self.sources.find(source, before)) {
            _ if spec["kubeConfig"].is_object() => Err(State::OutOfReach("it is applied to another cluster")),
            _ if text::is_placeholder(path) => {
                Err(State::OutOfReach("its path has a variable that is not in the repository"))
            }
            None => Err(State::OutOfReach(OTHER_REPOSITORY)),
            Some(found) => match join("", path) {
                Some(folder) if found.artifact.is_unknown(&folder) => Err(State::OutOfReach(
                    "its files come from a submodule, an included repository or a generator, and are not in \
                     this checkout",
                )),
                Some(folder) if found.artifact.is_folder(&folder) => Ok((found, folder)),
                Some(folder) if checkout().is_some_and(|it| it.artifact.is_folder(&folder)) => {
                    Err(State::NotCheckedOut)
                }
                folder => Err(State::MissingPath(folder.and_then(|folder| found.artifact.near_miss(&folder)))),
            },
        };
        let is_outlined = self.focus.as_ref().is_some_and(|focus| !focus.contains(&id));
        Job { id, spec, source, place, is_outlined }
    }

    fn build_all(&mut self, jobs: &[Job]) -> anyhow::Result<()> {
        let new: HashMap<_, _> = jobs
            .iter()
            .filter_map(|job| Some((job.key().filter(|key| !self.builds.contains_key(key))?, job)))
            .collect();
        let kustomize = self.kustomize;
        let builds = new.into_iter().par_bridge().filter_map(|(key, job)| {
            let (source, folder) = job.place.as_ref().ok()?;
            let build = match job.is_outlined {
                true => kustomize.outline(&source.artifact, folder, &job.spec),
                false => kustomize.build(&source.artifact, folder, &job.spec, None),
            };
            Some(build.map(|build| (key, Arc::new(build))))
        });
        self.builds.extend(builds.collect::<anyhow::Result<Vec<_>>>()?);
        Ok(())
    }

    fn unit(
        &self,
        job: Job,
        variables: Variables,
        earlier: Option<&Unit>,
        allowance: &mut Allowance,
    ) -> anyhow::Result<Unit> {
        let build = job.key().and_then(|key| self.builds.get(&key).cloned());
        let is_same = |earlier: &&Unit| {
            earlier.variables == variables
                && earlier.build().map(std::ptr::from_ref) == build.as_deref().map(std::ptr::from_ref)
        };
        let documents = match earlier.filter(is_same) {
            Some(earlier) => Arc::clone(&earlier.documents),
            None => {
                let built = build.iter().flat_map(|build| build.outcome.iter().flatten());
                let documents = built.map(|built| allowance.spend_on(Document::new(built, &variables)));
                Arc::new(documents.collect::<anyhow::Result<_>>().with_context(|| format!("the {}", job.id))?)
            }
        };
        let state = match (job.place, build) {
            (Ok((source, folder)), Some(build)) => State::Built { build, artifact: source.artifact, folder },
            (Ok(_), None) => State::OutOfReach("kustomize was not run"),
            (Err(state), _) => state,
        };
        Ok(Unit { id: job.id, spec: job.spec, source: job.source, state, variables, documents })
    }
}

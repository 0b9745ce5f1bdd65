//! Finds the files that a Kustomization's `sourceRef` refers to.

use std::cell::{OnceCell, RefCell};

use super::bootstrap::Bootstrap;
use super::document::Document;
use super::generators::{self, Captures, CopyStep};
use super::tree::Tree;
use crate::check::build::kustomize::artifact::{Artifact, join};
use crate::check::source::Source;
use crate::prelude::*;

/// What `flux bootstrap` and the Flux Operator call the cluster's own source.
pub const BOOTSTRAP_NAME: &str = "flux-system";

/// By the key of a source and a generator's `pathPattern`.
type Matches = HashMap<(String, String), Arc<[Captures]>>;

/// The checkouts on this machine.
pub struct Sources {
    pub files: Source,
    own: Artifact,
    /// By namespace and name.
    others: HashMap<(String, String), Artifact>,
    /// The key says what each artifact is made of, so that the same build runs only once.
    packed: RefCell<HashMap<String, Arc<Artifact>>>,
    matched: RefCell<Matches>,
    bootstrap: OnceCell<Bootstrap>,
}

/// The files of one Flux source.
pub struct Packed {
    pub key: String,
    pub artifact: Arc<Artifact>,
}

impl Sources {
    pub fn new<'a>(files: &Source, root: &Path, others: impl Iterator<Item = (&'a str, &'a str, &'a Path)>) -> Self {
        let others =
            others.map(|(namespace, name, folder)| ((namespace.into(), name.into()), Artifact::scan(files, folder)));
        Self {
            files: files.clone(),
            own: Artifact::scan(files, root),
            others: others.collect(),
            packed: RefCell::default(),
            matched: RefCell::default(),
            bootstrap: OnceCell::new(),
        }
    }

    pub fn bootstrap(&self) -> &Bootstrap {
        self.bootstrap.get_or_init(|| Bootstrap::of(&self.files, &self.own))
    }

    fn cached(&self, key: String, make: impl FnOnce() -> Artifact) -> Packed {
        let known = self.packed.borrow().get(&key).cloned();
        let artifact = known.unwrap_or_else(|| Arc::new(make()));
        self.packed.borrow_mut().insert(key.clone(), Arc::clone(&artifact));
        Packed { key, artifact }
    }

    pub fn repository(&self, folder: &str, ignore: &str) -> Packed {
        self.cached(format!("{:?}", (folder, ignore)), || self.own.packed(&self.files, folder, ignore))
    }

    /// `None` for a source that is not on this machine. `tree` is what is known of the cluster so far.
    pub fn find(&self, id: &ObjectRef, tree: &Tree) -> Option<Packed> {
        if id.kind == Kind::ExternalArtifact && self.given(id).is_none() {
            return generators::all(tree).find_map(|generator| self.generated(id, generator, tree));
        }
        let checkout = self.checkout(id, tree)?;
        let Some(spec) = tree.content(id).map(|source| &source["spec"]) else { return Some(checkout) };
        let (sparse, includes) = (items(&spec["sparseCheckout"]), items(&spec["include"]));
        if sparse.is_empty() && includes.is_empty() {
            return Some(checkout);
        }
        let sources = includes.iter().map(|include| {
            let id = included(include, &id.namespace)?;
            self.checkout(&id, tree).filter(|_| tree.content(&id).is_none_or(|it| it["spec"]["include"].is_null()))
        });
        let sources: Vec<_> = sources.collect();
        let keys: Vec<_> = sources.iter().map(|source| source.as_ref().map(|source| &source.key)).collect();
        Some(self.cached(format!("{:?}", (&checkout.key, sparse, includes, keys)), || {
            let mut made = Artifact::clone(&checkout.artifact);
            // go-git compares the start of the path as text.
            let starts = sparse.iter().filter_map(Value::as_str).map(|start| start.trim_start_matches("./"));
            if !sparse.is_empty() && !starts.clone().any(text::is_placeholder) {
                made.retain(|path| starts.clone().any(|start| path.starts_with(start)));
            }
            for (include, source) in includes.iter().zip(&sources) {
                let to = include["toPath"].as_str().or(include["repository"]["name"].as_str());
                let [from, to] =
                    [include["fromPath"].as_str(), to].map(|it| join("", it?)).map(Option::unwrap_or_default);
                match source {
                    Some(source) => made.include(&source.artifact, &from, &to),
                    None => made.set_unknown(to),
                }
            }
            made
        }))
    }

    /// The source without its `sparseCheckout` and `include`.
    pub fn checkout(&self, id: &ObjectRef, tree: &Tree) -> Option<Packed> {
        let ignore = tree.content(id).and_then(|source| source["spec"]["ignore"].as_str()).unwrap_or_default();
        if let Some(other) = self.given(id) {
            return Some(self.cached(format!("{:?}", (id, ignore)), || other.packed(&self.files, "", ignore)));
        }
        let folder = tree.own_folders.get(id.clone(), || self.own_folder(id, tree))?;
        Some(self.repository(&folder, ignore))
    }

    fn own_folder(&self, id: &ObjectRef, tree: &Tree) -> Option<String> {
        let entry = tree.entries.first().filter(|_| id.kind != Kind::ExternalArtifact)?;
        // An OCI artifact or a bucket is often made of one folder.
        let above = entry.match_indices('/').filter_map(|(end, _)| entry.get(..end)).chain([entry.as_str()]);
        let roots = [""].into_iter().chain(above.filter(|_| id.kind != Kind::GitRepository));
        let found = |root: &&str| {
            tree.paths_in(id).filter(|path| join(root, path).is_some_and(|it| self.own.is_folder(&it))).count()
        };
        let root = roots.rev().max_by_key(found)?;
        is_own(id, found(&root) > 0, tree).then(|| root.to_owned())
    }

    /// A GitRepository's files, including the ones that it ignores.
    pub fn all_files(&self, id: &ObjectRef, tree: &Tree) -> Option<&Artifact> {
        self.given(id).or_else(|| self.checkout(id, tree).map(|_| &self.own))
    }

    fn given(&self, id: &ObjectRef) -> Option<&Artifact> {
        self.others.get(&(id.namespace.clone(), id.name.clone()))
    }

    fn generated(&self, id: &ObjectRef, generator: &Document, tree: &Tree) -> Option<Packed> {
        let spec = &generator.content["spec"];
        // From `@alias/path`, the source and the path in it.
        let locate = |written: &str| {
            let (alias, path) = written.strip_prefix('@')?.split_once('/')?;
            let source = items(&spec["sources"]).iter().find(|source| source["alias"] == alias)?;
            let source = source_of(source, &generator.namespace).filter(|it| it.kind != Kind::ExternalArtifact)?;
            Some((self.find(&source, tree)?, path.to_owned()))
        };
        let matched = match spec["pathPattern"].as_str() {
            Some(pattern) => {
                let (source, pattern) = locate(pattern)?;
                let mut matched = self.matched.borrow_mut();
                let find = || generators::matches(&pattern, &source.artifact).unwrap_or_default().into();
                Arc::clone(matched.entry((source.key.clone(), pattern.clone())).or_insert_with(find))
            }
            None => Arc::from([Captures::new()]),
        };
        let (artifact, captures) = matched.iter().find_map(|captures| {
            generators::artifacts(generator, captures).find(|(made, _)| made == id).map(|(_, it)| (it, captures))
        })?;
        let mut steps = Vec::new();
        for entry in items(&artifact["copy"]) {
            let (source, from) = locate(&generators::filled(entry["from"].as_str()?, captures))?;
            let to = generators::filled(entry["to"].as_str()?.strip_prefix("@artifact/")?, captures);
            steps.push((source, CopyStep { from, to, entry }));
        }
        let key = steps.iter().map(|(source, step)| format!("{:?}", (&source.key, captures, step.entry))).collect();
        Some(self.cached(key, || {
            let mut made = Artifact::default();
            steps.iter().for_each(|(source, step)| step.apply(&source.artifact, &mut made));
            made
        }))
    }
}

fn included(include: &Value, namespace: &str) -> Option<ObjectRef> {
    Some(ObjectRef::new(Kind::GitRepository, namespace, include["repository"]["name"].as_str()?))
}

/// The sources from which a GitRepository or an ArtifactGenerator takes files.
pub fn included_by(document: &Document) -> impl Iterator<Item = ObjectRef> {
    let (spec, namespace) = (&document.content["spec"], &document.namespace);
    let includes = items(&spec["include"]).iter().filter_map(|include| included(include, namespace));
    includes.chain(items(&spec["sources"]).iter().filter_map(|source| source_of(source, namespace)))
}

/// Guesses whether the source is this checkout. Nothing in a checkout says so for certain.
fn is_own(id: &ObjectRef, has_its_paths: bool, tree: &Tree) -> bool {
    let address = |id: &ObjectRef| {
        let spec = &tree.content(id)?["spec"];
        let mut parts = spec["url"].as_str()?.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
        Some((parts.next().map(str::to_lowercase), parts.next().map(str::to_lowercase), &spec["ref"]))
    };
    let bootstrap = ObjectRef::new(id.kind, BOOTSTRAP_NAME, BOOTSTRAP_NAME);
    match (address(&bootstrap), address(id)) {
        _ if *id == bootstrap => true,
        (Some(own), Some(other)) => own == other,
        _ => has_its_paths || tree.is_only_source(id),
    }
}

/// The source that a reference names with `kind`, `name` and an optional `namespace`.
pub fn source_of(reference: &Value, namespace: &str) -> Option<ObjectRef> {
    let namespace = reference["namespace"].as_str().filter(|own| !own.is_empty()).unwrap_or(namespace);
    Some(ObjectRef::new(Kind::flux_source(reference["kind"].as_str()?)?, namespace, reference["name"].as_str()?))
}

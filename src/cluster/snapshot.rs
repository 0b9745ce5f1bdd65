//! A whole cluster read once with a person's credentials, as a view for `check --cluster` and `doctor`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Context;
use futures::{StreamExt, TryStreamExt, stream};

use super::reader::{Listing, ReadError, Reader};
use crate::catalogue::reserved;
use crate::model::{Body, Kind, Object, Reference, is_dns_label, is_dns_subdomain};
use crate::view::{Answer, Query, Store, View};

const LISTS_AT_ONCE: usize = 4;
const READS_AT_ONCE: usize = 16;
/// To find a name in any namespace, the API server goes through all objects of the kind.
const MAX_SEARCHES: usize = 20;

/// Its objects are trimmed, so a HelmRelease has no values.
#[derive(Default)]
pub struct Snapshot {
    pub store: Store,
    /// The kinds that could not be read in full. Rules are silent about what is missing.
    pub unread: BTreeMap<Kind, Unread>,
    /// For each kind that we may not list in the whole cluster, the namespaces in which it was read in full.
    complete_in: HashMap<Kind, BTreeSet<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unread {
    #[error("{0}")]
    Forbidden(String),
    #[error("some could not be decoded")]
    Undecodable,
    #[error("{0}")]
    Failed(ReadError),
}

/// How much of a collection was read.
#[derive(Default)]
pub struct Coverage {
    /// The namespaces that were read in full. An empty name means all namespaces.
    namespaces: BTreeSet<String>,
    pub unread: Option<Unread>,
}

/// Where a namespaced kind is listed.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// One namespace, or an empty name for all. We usually read all, because a cause can be in another namespace.
    pub wanted: &'a str,
    /// The namespaces to list one by one if `wanted` is forbidden.
    pub fallback: &'a BTreeSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn everywhere(fallback: &'a BTreeSet<&'a str>) -> Self {
        Self { wanted: "", fallback }
    }
}

/// `list` takes a namespace, or an empty name for all, and tells whether every object could be decoded.
pub async fn list_where_allowed(
    scope: Scope<'_>,
    list: impl AsyncFn(&str) -> Result<bool, ReadError>,
) -> Result<Coverage, ReadError> {
    let mut outcomes = vec![(scope.wanted, list(scope.wanted).await)];
    if matches!(outcomes[..], [("", Err(ReadError::Forbidden(_)))]) {
        let mut narrower = Vec::new();
        for namespace in scope.fallback.iter().copied().filter(|namespace| is_dns_label(namespace)) {
            narrower.push((namespace, list(namespace).await));
        }
        outcomes = if narrower.is_empty() { outcomes } else { narrower };
    }
    let mut coverage = Coverage::default();
    for (namespace, outcome) in outcomes {
        match outcome {
            Ok(true) => coverage.namespaces.extend([namespace.to_owned()]),
            Ok(false) => coverage.unread = Some(Unread::Undecodable),
            Err(ReadError::Forbidden(reason)) => coverage.unread = Some(Unread::Forbidden(reason)),
            Err(error) => return Err(error),
        }
    }
    Ok(coverage)
}

impl Snapshot {
    /// Lists the kinds. `each` sees each object with its whole JSON, and tells whether it could decode that.
    pub async fn load(
        &mut self,
        reader: &Reader,
        kinds: impl IntoIterator<Item = (Kind, Scope<'_>)>,
        each: impl FnMut(&Object, &str) -> bool,
    ) -> anyhow::Result<()> {
        let (snapshot, each, none) = (RefCell::new(self), RefCell::new(each), BTreeSet::new());
        let read = async |(kind, scope): (Kind, Scope<'_>)| {
            // Replacing objects one by one would search a list for each.
            snapshot.borrow_mut().store.remove_all(kind);
            let list = async |namespace: &str| {
                let mut all_decoded = true;
                let add = |json: &str| {
                    let object = snapshot.borrow_mut().add(kind, json);
                    all_decoded &= object.is_some_and(|object| each.borrow_mut()(&object, json));
                };
                reader.list_json(&Listing::all(kind).within(namespace), add).await?;
                Ok(all_decoded)
            };
            let scope = if kind.is_namespaced() { scope } else { Scope::everywhere(&none) };
            let coverage = match list_where_allowed(scope, list).await {
                // One broken CRD must not hide the rest of the cluster.
                Err(error) if kind.is_optional() => {
                    Coverage { unread: Some(Unread::Failed(error)), ..Coverage::default() }
                }
                outcome => outcome.with_context(|| format!("cannot list {}", kind.plural()))?,
            };
            snapshot.borrow_mut().record(kind, coverage);
            anyhow::Ok(())
        };
        let reads = Vec::from_iter(kinds.into_iter().map(read));
        stream::iter(reads).buffer_unordered(LISTS_AT_ONCE).try_collect().await
    }

    /// The object as it is kept, unless it cannot be decoded.
    pub fn add(&mut self, kind: Kind, json: &str) -> Option<Object> {
        let mut object = Object::from_json(kind, json).ok()?;
        object.trim();
        self.store.insert(object.clone());
        Some(object)
    }

    fn record(&mut self, kind: Kind, coverage: Coverage) {
        self.store.set_complete(kind, coverage.namespaces.contains(""));
        self.complete_in.insert(kind, coverage.namespaces);
        self.unread.extend(coverage.unread.map(|unread| (kind, unread)));
    }

    /// Whether any list was answered. A missing CRD does not count, because we learn of it without a list.
    pub fn has_listed_anything(&self) -> bool {
        self.complete_in.keys().any(|&kind| {
            !self.store.all(kind).objects().is_empty() || !(kind.is_optional() || self.unread.contains_key(&kind))
        })
    }

    /// Records in the store whether the objects that these objects refer to exist. Secrets and ConfigMaps are not
    /// listed, so this reads the names of their keys.
    pub async fn load_references<'a>(
        &mut self,
        reader: &Reader,
        objects: impl IntoIterator<Item = &'a Object>,
    ) -> Result<(), ReadError> {
        let wanted: BTreeSet<_> = objects.into_iter().flat_map(references).collect();
        let mut unread = Vec::new();
        for (kind, namespace, name) in wanted {
            let key = Query::key(kind, namespace, name);
            if self.ask(&key).complete {
                self.store.set_answered(&key);
            } else if matches!(kind, Kind::Secret | Kind::ConfigMap)
                && is_dns_label(namespace)
                && is_dns_subdomain(name)
                && self.store.ask(&key).objects().is_empty()
            {
                unread.push(key);
            }
        }
        let mut reads = stream::iter(&unread).map(|key| read_one(reader, key)).buffered(READS_AT_ONCE);
        while let Some((key, found)) = reads.next().await {
            match found {
                Ok((objects, is_complete)) => {
                    objects.into_iter().for_each(|object| self.store.insert(object));
                    if is_complete {
                        self.store.set_answered(key);
                    }
                }
                Err(ReadError::Forbidden(reason)) => self.unread.extend([(key.kind, Unread::Forbidden(reason))]),
                Err(error) => return Err(error),
            }
        }
        let absent: Vec<_> = unread.iter().filter(|key| self.store.ask(key).is_absent()).take(MAX_SEARCHES).collect();
        for key in absent {
            // Only for a hint at where it is, so it may fail.
            let _ = reader.list(&Listing::all(key.kind).named(&key.name), |object| self.store.insert(object)).await;
        }
        Ok(())
    }
}

/// The object if it is there, and whether that answer is complete.
async fn read_one<'k>(reader: &Reader, key: &'k Query<'k>) -> (&'k Query<'k>, Result<(Vec<Object>, bool), ReadError>) {
    let (listing, mut objects) = (Listing::all(key.kind).named(&key.name).within(&key.namespace), Vec::new());
    let listed = reader.list(&listing, |object| objects.push(object)).await;
    (key, listed.map(|listed| (objects, listed.is_complete)))
}

impl View for Snapshot {
    fn ask(&self, query: &Query<'_>) -> Answer {
        let mut answer = self.store.ask(query);
        answer.complete = answer.complete
            || self.complete_in.get(&query.kind).is_some_and(|namespaces| namespaces.contains(&*query.namespace));
        answer
    }
}

/// The kind, namespace and name of each namespaced object that the object refers to.
pub fn references(object: &Object) -> Vec<(Kind, &str, &str)> {
    let own = object.meta().namespace.as_str();
    match &object.body {
        Body::Class(class) => {
            let secret = |pair: &reserved::SecretPair| {
                Some((Kind::Secret, pair.namespace.read(class)?.1, pair.name.read(class)?.1))
            };
            reserved::PAIRS.iter().filter_map(secret).collect()
        }
        Body::Claim(claim) => Vec::from_iter(
            claim
                .source()
                .and_then(|(_, source)| Some((Kind::find(source.group(), &source.kind)?, own, &*source.name))),
        ),
        Body::Volume(volume) => {
            let secrets = volume.spec.csi.iter().flat_map(|csi| csi.secrets());
            secrets.map(|(_, secret)| (Kind::Secret, &*secret.namespace, &*secret.name)).collect()
        }
        Body::SnapshotClass(class) => {
            Vec::from_iter(class.secret().map(|(namespace, name)| (Kind::Secret, namespace, name)))
        }
        Body::VolumeSnapshot(snapshot) => {
            Vec::from_iter(snapshot.source_claim().map(|name| (Kind::PersistentVolumeClaim, own, name)))
        }
        Body::Workload(workload) => {
            let made = workload.templates.iter().map(|template| template.claim.metadata.name.as_str());
            let names = workload.named_uses().map(|(name, _)| name).chain(made);
            let mounted = workload.mounted_objects().map(|(kind, name, ..)| (kind, own, name));
            names.map(|name| (Kind::PersistentVolumeClaim, own, name)).chain(mounted).collect()
        }
        Body::Release(release) => {
            let values = release.spec.values_from.iter().filter(|from| !from.optional);
            let values = values.filter_map(|from| Some((from.object_kind()?, own, from.name.as_str())));
            let source = release.source().and_then(|(_, source)| Some((Kind::flux_source(&source.kind)?, source)));
            let others = release.spec.depends_on.iter().map(|on| (Kind::HelmRelease, on)).chain(source);
            values.chain(others.map(|(kind, to): (_, &Reference)| (kind, to.namespace_or(own), &*to.name))).collect()
        }
        _ => Vec::new(),
    }
}

//! What the cache keeps of the objects of one kind: only what rules read, and nothing that is too large.

use std::fmt::{self, Write};
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;

use crate::model::{Body, FieldPath, Kind, Labels, Object, ObjectRef, Volume, Workload, keys};
use crate::view::{Filter, Query, Store};

/// In bytes of text. A StatefulSet with three claim templates has about 5,000.
const MAX_SIZE: usize = 16 << 10;
/// No tenant writes these, and a Node can have hundreds of labels.
const MAX_CLUSTER_SCOPED_SIZE: usize = 128 << 10;
/// If a dropped object matches more queries than this, we assume that it matches every query in its namespace.
const MAX_MARKS: usize = 32;

pub struct Contents {
    pub store: Store,
    /// For each object that is too large, the hashes of the queries that it would answer.
    dropped: HashMap<ObjectRef, Vec<u64>>,
    /// How many dropped objects have each of those hashes.
    marks: HashMap<u64, usize>,
}

/// An object as it comes from a watch, made ready outside the cache's lock.
pub enum Form {
    Whole(Object),
    TooLarge(Object),
    Nothing,
}

impl Form {
    pub fn of(object: Object) -> Self {
        match trimmed(object) {
            Some(object) if is_too_large(&object) => Self::TooLarge(object),
            Some(object) => Self::Whole(object),
            None => Self::Nothing,
        }
    }

    pub fn whole(self) -> Option<Object> {
        if let Self::Whole(object) = self { Some(object) } else { None }
    }
}

impl Contents {
    pub fn new(kind: Kind) -> Self {
        // Each index costs a third as much as the workload itself, and the cache never answers these in full.
        let unindexed: &[_] =
            if Kind::WORKLOADS.contains(&kind) { &[Filter::Name, Filter::OfHelmRelease] } else { &[] };
        Self { store: Store::without(unindexed), dropped: HashMap::default(), marks: HashMap::default() }
    }

    pub fn set(&mut self, key: ObjectRef, form: Form) {
        for mark in self.dropped.remove(&key).unwrap_or_default() {
            if let Some(count) = self.marks.remove(&mark).filter(|count| *count > 1) {
                self.marks.insert(mark, count - 1);
            }
        }
        match form {
            // Most updates change only what is not kept.
            Form::Whole(object) if self.store.get(&key).as_ref() == Some(&object) => {}
            Form::Whole(object) => self.store.insert(object),
            Form::TooLarge(object) => {
                self.store.remove(&Query::key_of(&object));
                let mut queries = Query::answered_by(&object);
                if queries.len() > MAX_MARKS {
                    queries.truncate(MAX_MARKS);
                    queries.push(anything_in(key.kind, &key.namespace));
                }
                let marks: Vec<_> = queries.iter().map(|query| self.mark(query)).collect();
                marks.iter().for_each(|mark| *self.marks.entry(*mark).or_default() += 1);
                self.dropped.insert(key, marks);
            }
            Form::Nothing => self.store.remove(&Query::key(key.kind, &key.namespace, &key.name)),
        }
    }

    /// Whether an object that is too large may answer the query.
    pub fn has_dropped(&self, query: &Query<'_>) -> bool {
        let is_marked = |query: &Query<'_>| !self.marks.is_empty() && self.marks.contains_key(&self.mark(query));
        is_marked(query) || (query.filter != Filter::Key && is_marked(&anything_in(query.kind, &query.namespace)))
    }

    pub fn keys(&self, kind: Kind) -> Vec<ObjectRef> {
        self.store.all(kind).objects().iter().map(Object::reference).chain(self.dropped.keys().cloned()).collect()
    }

    fn mark(&self, query: &Query<'_>) -> u64 {
        self.marks.hasher().hash_one(query)
    }
}

/// No object has this name.
fn anything_in(kind: Kind, namespace: &str) -> Query<'_> {
    Query::new(kind, Filter::InNamespace, namespace, "*")
}

/// We measure an object by the length of its debug text, because that text covers every field of the model.
pub fn is_too_large(object: &Object) -> bool {
    struct Room(usize);

    impl Write for Room {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
            Ok(())
        }
    }

    let mut room = Room(if object.kind.is_namespaced() { MAX_SIZE } else { MAX_CLUSTER_SCOPED_SIZE });
    write!(room, "{object:?}").is_err()
}

/// Whether the cache keeps every object that answers the query.
pub fn keeps_all_of(query: &Query<'_>) -> bool {
    match query.kind {
        Kind::PersistentVolume => {
            query.filter.is_about_unbound_volumes() || matches!(query.filter, Filter::ReleasedFrom | Filter::KeptFor)
        }
        kind if Kind::WORKLOADS.contains(&kind) => {
            query.filter.is_about_users() || query.filter == Filter::MakingClaims
        }
        _ => true,
    }
}

/// There are too many PVs in ordinary use to keep them in memory.
pub fn keeps(volume: &Volume) -> bool {
    volume.is_unbound() || volume.is_released() || volume.has_keep_label()
}

/// `None` for an object that no rule asks the cache for.
fn trimmed(mut object: Object) -> Option<Object> {
    object.trim();
    match &mut object.body {
        Body::Class(_) | Body::Node(_) => return Some(object),
        Body::Volume(volume) => return keeps(volume).then_some(object),
        Body::Workload(workload) if workload.has_lasting_claims() => {
            trim_workload(Arc::make_mut(workload));
            return Some(object);
        }
        Body::Workload(_) => return None,
        Body::Quota(quota) if quota.claim_limits().next().is_none() => return None,
        Body::LimitRange(range) if range.claim_sizes().next().is_none() => return None,
        Body::Release(release) => {
            let release = Arc::make_mut(release);
            release.spec.values_from = Vec::new();
            release.status.conditions.retain(|condition| condition.r#type == "Ready");
            release.status.conditions.iter_mut().for_each(|condition| condition.message = String::new());
            release.status.conditions.shrink_to_fit();
        }
        _ => {}
    }
    let meta = object.meta_mut();
    for entries in [&mut meta.labels, &mut meta.annotations] {
        entries.keep(|key, _| key.starts_with(keys::DOMAIN));
    }
    Some(object)
}

/// Rules ask the cache only how a workload uses its PVCs, and where and when its pods run.
fn trim_workload(workload: &mut Workload) {
    workload.metadata.labels.keep(|key, _| key.starts_with("helm.toolkit.fluxcd.io/"));
    workload.metadata.annotations.keep(|key, _| key.starts_with("helm.sh/") || key.starts_with("argocd.argoproj.io/"));
    workload.pod_annotations = Labels::default();
    workload.containers = Vec::new();
    workload.volumes.retain(|volume| volume.source.is_storage());
    workload.volumes.shrink_to_fit();
    workload.templates.shrink_to_fit();
    workload.uses.iter_mut().for_each(|used| used.path = FieldPath::default());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::view::View;

    fn deployment(claims: usize, labels: usize) -> Object {
        let volume = |n| json!({"name": format!("v{n}"), "persistentVolumeClaim": {"claimName": format!("data-{n}")}});
        let labels: serde_json::Map<_, _> = (0..labels).map(|n| (format!("label-{n}"), "x".into())).collect();
        let pod = json!({"metadata": {"labels": labels}, "spec": {"volumes": Vec::from_iter((0..claims).map(volume))}});
        let object = json!({"metadata": {"namespace": "shop", "name": "app"}, "spec": {"template": pod}});
        Object::from_json(Kind::Deployment, &object.to_string()).unwrap()
    }

    #[test]
    fn what_is_dropped_is_unknown_until_it_shrinks() {
        let mut contents = Contents::new(Kind::Deployment);
        let users = |namespace, claim| Query::new(Kind::Deployment, Filter::NamingClaim, namespace, claim);
        // Its PVCs and labels, whether it is kept, and whether the users of its own and of another PVC are unknown.
        for (claims, labels, expected) in [
            (1, 5, (true, false, false)),
            (1, 2000, (false, true, false)),
            (500, 5, (false, true, true)),
            (20, 20, (true, false, false)),
        ] {
            let object = deployment(claims, labels);
            contents.set(object.reference(), Form::of(object));
            let (own, other) = (users("shop", "data-0"), users("shop", "other"));
            let is_kept = !contents.store.ask(&own).objects().is_empty();
            assert_eq!(
                (is_kept, contents.has_dropped(&own), contents.has_dropped(&other)),
                expected,
                "{claims}, {labels}"
            );
            assert!(!contents.has_dropped(&users("elsewhere", "data-0")) && contents.marks.len() <= MAX_MARKS + 1);
        }
    }
}

//! Objects in memory, filed under every query that they answer.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::answer::List;
use super::{Answer, Filter, Query, View};
use crate::model::{Kind, Object, ObjectRef};

type Index<'a> = HashMap<Query<'a>, Arc<List>>;

#[derive(Clone, Debug, Default)]
pub struct Store {
    /// One index for each kind and filter. Most are missing or small, so most queries touch little memory.
    indexes: HashMap<(Kind, Filter), Index<'static>>,
    complete_kinds: HashSet<Kind>,
    complete_queries: HashSet<Query<'static>>,
    unindexed: &'static [Filter],
}

impl Store {
    /// A smaller store, which knows nothing about queries with these filters.
    pub fn without(unindexed: &'static [Filter]) -> Self {
        Self { unindexed, ..Self::default() }
    }

    /// Adds the object, in place of any of the same name.
    pub fn insert(&mut self, object: Object) {
        self.remove(&Query::key_of(&object));
        for query in Query::answered_by(&object).into_iter().filter(|query| !self.unindexed.contains(&query.filter)) {
            let index = self.indexes.entry((query.kind, query.filter)).or_default();
            let objects = index.entry(query.to_static()).or_insert_with(|| Arc::new(List::new()));
            Arc::make_mut(objects).objects_mut().push(object.clone());
        }
    }

    pub fn remove(&mut self, key: &Query<'_>) {
        let Some(old) = self.ask(key).objects().first().cloned() else { return };
        for query in Query::answered_by(&old) {
            let query = query.to_static();
            let Some(index) = self.indexes.get_mut(&(query.kind, query.filter)) else { continue };
            let Some(objects) = index.get_mut(&query).map(|list| Arc::make_mut(list).objects_mut()) else { continue };
            objects.retain(|object| !std::ptr::eq(object.meta(), old.meta()));
            if objects.is_empty() {
                index.remove(&query);
            }
        }
    }

    pub fn remove_all(&mut self, kind: Kind) {
        self.indexes.retain(|(own, _), _| *own != kind);
    }

    /// Adds the objects of a store whose kinds this store does not have.
    pub fn with_kinds_of(mut self, other: Self) -> Self {
        self.indexes.extend(other.indexes);
        self
    }

    /// Declares whether the store holds every object of the kind.
    pub fn set_complete(&mut self, kind: Kind, complete: bool) {
        if complete {
            self.complete_kinds.insert(kind);
        } else {
            self.complete_kinds.remove(&kind);
        }
    }

    /// Declares that the store holds every answer to one query.
    pub fn set_answered(&mut self, query: &Query<'_>) {
        self.complete_queries.insert(query.to_static());
    }

    pub fn get(&self, key: &ObjectRef) -> Option<Object> {
        self.ask(&Query::key(key.kind, &key.namespace, &key.name)).objects().first().cloned()
    }

    pub fn all(&self, kind: Kind) -> Answer {
        self.ask(&Query::all(kind))
    }
}

impl View for Store {
    fn ask(&self, query: &Query<'_>) -> Answer {
        // Shortening the keys' lifetime lets a borrowed query look them up without allocating.
        let index: Option<&Index<'_>> = self.indexes.get(&(query.kind, query.filter));
        let answered: &HashSet<Query<'_>> = &self.complete_queries;
        let complete = (self.complete_kinds.contains(&query.kind) || answered.contains(query))
            && !self.unindexed.contains(&query.filter);
        Answer { objects: index.and_then(|index| index.get(query)).cloned(), complete, is_unknown: false }
    }
}

impl FromIterator<Object> for Store {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        let mut store = Self::default();
        objects.into_iter().for_each(|object| store.insert(object));
        store
    }
}

//! What rules may know about a cluster. Every answer is present, absent or unknown, and a rule is silent on
//! unknown. That is why one rule serves admission, `check` and `doctor`.

mod lookup;
mod query;
mod store;

use std::sync::Arc;

pub use lookup::{Lookup, NAMESPACE_DEFAULT_LABEL};
pub use query::{Filter, Query};
pub use store::Store;

use crate::model::{Model, Object};

pub trait View {
    fn ask(&self, query: &Query<'_>) -> Answer;
}

/// The objects known to match a query.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    objects: Option<Arc<Vec<Object>>>,
    /// Whether there are certainly no others.
    pub complete: bool,
}

impl Answer {
    pub fn unknown() -> Self {
        Self::default()
    }

    pub fn new(objects: Vec<Object>, complete: bool) -> Self {
        Self { objects: Some(Arc::new(objects)), complete }
    }

    pub fn incomplete(self) -> Self {
        Self { complete: false, ..self }
    }

    pub fn objects(&self) -> &[Object] {
        self.objects.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn iter<'a, T: Model + 'a>(&'a self) -> impl Iterator<Item = &'a T> + Clone {
        self.objects().iter().filter_map(Object::as_a)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.objects().iter().map(|object| object.meta().name.as_str())
    }

    /// Whether there is certainly none.
    pub fn is_absent(&self) -> bool {
        self.complete && self.objects().is_empty()
    }

    pub fn find<T: Model>(&self, wanted: impl Fn(&T) -> bool) -> Known<Arc<T>> {
        match self.objects().iter().filter_map(T::of).find(|object| wanted(object)) {
            Some(found) => Known::Present(Arc::clone(found)),
            None if self.complete => Known::Absent,
            None => Known::Unknown,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Known<T> {
    Present(T),
    Absent,
    Unknown,
}

impl<T> Known<T> {
    pub fn present(self) -> Option<T> {
        match self {
            Self::Present(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_present(&self) -> bool {
        matches!(self, Self::Present(_))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Known<U> {
        match self {
            Self::Present(value) => Known::Present(change(value)),
            Self::Absent => Known::Absent,
            Self::Unknown => Known::Unknown,
        }
    }

    /// Present if either is, and absent only if both are.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Present(_) => self,
            Self::Absent => other(),
            Self::Unknown => other().present().map_or(Self::Unknown, Self::Present),
        }
    }
}

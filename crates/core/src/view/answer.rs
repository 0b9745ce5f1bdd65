//! What a view answers: present, absent or unknown.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::Query;
use crate::model::{Model, Object, Severity};

pub trait View {
    /// A question on which a result may depend.
    fn ask(&self, query: &Query<'_>) -> Answer;

    /// A question that only improves the wording of advice, so that a stale or partial answer will do.
    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        self.ask(query)
    }
}

/// The objects known to match a query.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub(super) objects: Option<Arc<List>>,
    /// Whether there are certainly no others.
    pub complete: bool,
    /// Whether the view has a reason of its own not to say, beyond lacking such objects.
    pub is_unknown: bool,
}

#[derive(Clone, Debug)]
pub(super) struct List {
    objects: Vec<Object>,
    summary: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl List {
    pub fn new() -> Self {
        Self { objects: Vec::with_capacity(1), summary: OnceLock::new() }
    }

    pub fn objects_mut(&mut self) -> &mut Vec<Object> {
        self.summary.take();
        &mut self.objects
    }
}

impl Answer {
    pub fn unknown() -> Self {
        Self { is_unknown: true, ..Self::default() }
    }

    pub fn new(objects: Vec<Object>, complete: bool) -> Self {
        Self { objects: Some(Arc::new(List { objects, summary: OnceLock::new() })), complete, is_unknown: false }
    }

    pub fn incomplete(self) -> Self {
        Self { complete: false, ..self }
    }

    /// There may be others, so an empty list proves nothing: [`Self::is_absent`] does.
    pub fn objects(&self) -> &[Object] {
        self.objects.as_deref().map_or(&[], |list| &list.objects)
    }

    /// What `summarize` makes of the objects. It is kept while they stay the same, so that many rules' questions about
    /// one long list cost one pass.
    pub fn summary<T: Any + Send + Sync>(&self, summarize: impl Fn(&[Object]) -> T) -> Arc<T> {
        let kept = self.objects.as_ref().map(|list| list.summary.get_or_init(|| Arc::new(summarize(&list.objects))));
        kept.and_then(|kept| Arc::clone(kept).downcast().ok()).unwrap_or_else(|| Arc::new(summarize(self.objects())))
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

    /// For a fault that is no fault if this thing exists. Gives nothing if the thing exists, and a denial only if it
    /// certainly does not. There is no `is_present`, because its negation would treat unknown as absent.
    pub fn severity_without(&self) -> Option<Severity> {
        match self {
            Self::Present(_) => None,
            Self::Absent => Some(Severity::Deny),
            Self::Unknown => Some(Severity::Warn),
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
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

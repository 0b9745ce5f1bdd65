//! The view for one review: the cache plus the live reads so far. If neither can answer a query, the answer is unknown
//! and the query is noted as a question to read later. This keeps rules synchronous and pure.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use crate::cluster::Listing;
use crate::model::{Kind, Object};
use crate::rules::Budget;
use crate::view::{Answer, Filter, Query, Store, View};

const PAGE: u32 = 250;
/// Bounds the notes that a huge object can cause.
const MAX_QUESTIONS: usize = 100;
/// What it costs to test whether one name is a typo of another.
const NEAR_MISS_STEPS: usize = 10;

/// All the I/O of a review.
pub trait Sources: Sync {
    /// A permit to wait for reads.
    type Permit: Send;

    fn cached(&self, query: &Query<'_>) -> Cached;
    /// `None` if too many reviews are reading already.
    fn permit(&self, may_queue: bool) -> impl Future<Output = Option<Self::Permit>> + Send;
    /// A read that begins after the request arrived. `None` if it fails.
    fn read(&self, read: &Read) -> impl Future<Output = Option<Arc<Store>>> + Send;
    /// Whether reads of the kind have failed for too long to keep callers waiting.
    fn is_outage(&self, kind: Kind) -> bool;
    /// Runs the rules, when it is this review's turn.
    fn compute<T: Send>(&self, work: impl FnOnce() -> T + Send) -> impl Future<Output = T> + Send {
        async { work() }
    }
}

pub enum Cached {
    /// From a watch that we assume is alive.
    Current(Answer),
    /// The watch is down or does not keep such objects. An object may exist although the answer omits it.
    Partial(Answer),
    /// The answer omits an object that is too large to keep, and a live read would drop it too.
    Cut(Answer),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    Objects(Listing),
    /// The CRDs of an API group, as discovery shows them.
    Group(String),
}

pub(super) enum Reading {
    Done(Arc<Store>),
    /// Skipped, because too many reviews were reading.
    Shed,
    Failed,
    /// Failed or shed, after reads of the kind have failed for long.
    Outage,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// Without the read, a rule is silent.
    ForRule,
    /// It only refreshes the cache's answer, or improves advice.
    Optional,
}

pub(super) struct Knowledge<'a> {
    cache: &'a dyn Fn(&Query<'_>) -> Cached,
    readings: &'a [(Read, Reading)],
    questions: RefCell<Vec<(Read, Need)>>,
    pub budget: Budget<'a>,
    /// The kind of an object that a rule needed and that is too large to cache.
    pub too_large: Cell<Option<Kind>>,
}

impl Read {
    /// The read that fully answers a query, if the server is allowed to read that kind.
    pub(super) fn whole(query: &Query<'_>) -> Option<Self> {
        let all = Listing::all(query.kind);
        Some(Self::Objects(match (query.kind, query.filter) {
            (Kind::Secret | Kind::ConfigMap | Kind::Pod, _) => return None,
            (Kind::CustomResourceDefinition, _) => return Some(Self::Group(query.name.split_once('.')?.1.to_owned())),
            (Kind::StorageClass | Kind::CSIDriver, _) | (Kind::HelmRelease, Filter::OfHelmRelease) => all,
            (_, Filter::Key | Filter::Name) => all.within(&query.namespace).named(&query.name),
            // There are too many bound PVs to keep in memory, and no result depends on their absence.
            (Kind::PersistentVolume, filter) if !filter.is_about_unbound_volumes() => {
                Listing { at_most: Some(PAGE), ..all }
            }
            // A page keeps the workloads that have no PVCs.
            (Kind::StatefulSet | Kind::Deployment, Filter::OfHelmRelease) => {
                Listing { at_most: Some(PAGE), ..all.within(&query.namespace) }
            }
            _ => all.within(&query.namespace),
        }))
    }

    /// A read that is quick in a cluster of any size, and answers the query in a small one.
    pub(super) fn first_page(query: &Query<'_>) -> Option<Self> {
        Some(match Self::whole(query)? {
            Self::Objects(listing) if listing.name.is_none() && listing.kind != Kind::StorageClass => {
                Self::Objects(Listing { at_most: Some(PAGE), ..listing })
            }
            whole => whole,
        })
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Objects(listing) => listing.kind,
            Self::Group(_) => Kind::CustomResourceDefinition,
        }
    }
}

impl<'a> Knowledge<'a> {
    pub fn new(cache: &'a dyn Fn(&Query<'_>) -> Cached, readings: &'a [(Read, Reading)], budget: Budget<'a>) -> Self {
        Self { cache, readings, questions: RefCell::default(), budget, too_large: Cell::default() }
    }

    pub fn reading(&self, read: &Read) -> Option<&'a Reading> {
        self.readings.iter().find(|(made, _)| made == read).map(|(_, reading)| reading)
    }

    pub fn read_count(&self) -> usize {
        self.readings.len()
    }

    pub fn take_questions(&self) -> Vec<(Read, Need)> {
        self.questions.take()
    }

    fn answer(&self, query: &Query<'_>, need: Need) -> Answer {
        let answer = match (self.live(query), (self.cache)(query)) {
            (Some(live), _) if live.complete => live,
            (_, Cached::Current(cached)) => {
                // A class or namespace is often created moments before what refers to it.
                if query.filter == Filter::Key
                    && matches!(query.kind, Kind::StorageClass | Kind::Namespace)
                    && cached.is_absent()
                {
                    self.note(Read::whole(query), Need::Optional);
                }
                cached
            }
            (_, Cached::Cut(cached)) => {
                if need == Need::ForRule {
                    self.too_large.set(Some(query.kind));
                }
                cached
            }
            (live, Cached::Partial(cached)) => {
                self.note(if need == Need::ForRule { Read::whole(query) } else { Read::first_page(query) }, need);
                live.unwrap_or(cached)
            }
        };
        if query.kind == Kind::PersistentVolume && !self.readings.is_empty() {
            self.refreshed(answer, query)
        } else {
            answer
        }
    }

    fn live(&self, query: &Query<'_>) -> Option<Answer> {
        let reads = [Read::whole, Read::first_page].into_iter().filter(|_| !self.readings.is_empty());
        reads.filter_map(|read| self.reading(&read(query)?)).find_map(|reading| match reading {
            Reading::Done(store) => Some(store.ask(query)),
            _ => None,
        })
    }

    /// A PV that was read by name replaces its other copies, so that one can be confirmed without listing all.
    fn refreshed(&self, answer: Answer, query: &Query<'_>) -> Answer {
        let by_name = self.readings.iter().filter_map(|reading| match reading {
            (Read::Objects(Listing { kind, name: Some(name), .. }), Reading::Done(store)) if *kind == query.kind => {
                Some((name, store))
            }
            _ => None,
        });
        by_name.fold(answer, |answer, (name, store)| {
            let others = answer.objects().iter().filter(|volume| volume.meta().name != *name).cloned();
            let volumes: Vec<Object> = store.ask(query).objects().iter().cloned().chain(others).collect();
            Answer::new(volumes, answer.complete)
        })
    }

    fn note(&self, read: Option<Read>, need: Need) {
        let mut questions = self.questions.borrow_mut();
        let question = read.map(|read| (read, need));
        let news = question.filter(|question| questions.len() < MAX_QUESTIONS && !questions.contains(question));
        questions.extend(news);
    }
}

impl View for Knowledge<'_> {
    fn ask(&self, query: &Query<'_>) -> Answer {
        self.answer(query, Need::ForRule)
    }

    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        let answer = self.answer(query, Need::Optional);
        let is_search = matches!(query.filter, Filter::All | Filter::InNamespace);
        if is_search && !self.budget.spend(answer.objects().len() * NEAR_MISS_STEPS) {
            Answer::unknown()
        } else {
            answer
        }
    }
}

//! Typed questions over a view.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::sync::Arc;

use super::{Answer, Filter, Known, Query, View};
use crate::model::keys::NAMESPACE_DEFAULT_LABEL;
use crate::model::{Chart, Claim, Class, Install, Kind, Model, Named, Volume, text};

pub struct Lookup<'a> {
    view: &'a dyn View,
    purpose: Purpose,
}

enum Purpose {
    Verdict,
    /// With the queries that were asked, for a caller that must confirm them.
    TracedVerdict(RefCell<Vec<Query<'static>>>),
    Advice,
}

impl<'a> Lookup<'a> {
    pub fn new(view: &'a dyn View) -> Self {
        Self { view, purpose: Purpose::Verdict }
    }

    /// A lookup for which [`Self::trace`] gives the queries.
    pub fn traced(view: &'a dyn View) -> Self {
        Self { view, purpose: Purpose::TracedVerdict(RefCell::default()) }
    }

    /// For questions that do not change a result.
    pub fn for_advice(&self) -> Self {
        Self { view: self.view, purpose: Purpose::Advice }
    }

    pub fn ask(&self, query: &Query<'_>) -> Answer {
        match &self.purpose {
            Purpose::Advice => return self.view.ask_for_advice(query),
            Purpose::TracedVerdict(asked) => asked.borrow_mut().push(query.to_static()),
            Purpose::Verdict => {}
        }
        self.view.ask(query)
    }

    /// The result of `work`, and the queries that it depends on.
    pub fn trace<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Query<'static>>) {
        let Purpose::TracedVerdict(asked) = &self.purpose else { return (work(), Vec::new()) };
        let outer = asked.take();
        let result = work();
        (result, asked.replace(outer))
    }

    pub fn get<T: Model>(&self, kind: Kind, namespace: &str, name: &str) -> Known<Arc<T>> {
        self.ask(&Query::key(kind, namespace, name)).find(|_| true)
    }

    pub fn is_absent(&self, kind: Kind, namespace: &str, name: &str) -> bool {
        self.ask(&Query::key(kind, namespace, name)).is_absent()
    }

    pub fn all(&self, kind: Kind) -> Answer {
        self.ask(&Query::all(kind))
    }

    pub fn filtered(&self, kind: Kind, filter: Filter, namespace: &str, name: &str) -> Answer {
        self.ask(&Query::new(kind, filter, namespace, name))
    }

    /// For an object that is missing, a sentence on where a likely match is, or nothing.
    pub fn likely_match(&self, kind: Kind, namespace: &str, name: &str) -> String {
        let cluster = self.for_advice();
        let same_name =
            if kind.is_namespaced() { cluster.filtered(kind, Filter::Name, "", name) } else { Answer::unknown() };
        if !same_name.objects().is_empty() {
            let namespaces = text::listed(same_name.objects().iter().map(|object| object.meta().namespace.as_str()));
            return format!(" There is {} of that name in the namespace {namespaces}.", kind.with_article());
        }
        let filter = if kind.is_namespaced() { Filter::InNamespace } else { Filter::All };
        text::did_you_mean(text::near_miss(name, cluster.filtered(kind, filter, namespace, "").names()))
    }

    pub fn class(&self, name: &str) -> Known<Arc<Class>> {
        self.get(Kind::StorageClass, "", name)
    }

    pub fn claim(&self, namespace: &str, name: &str) -> Known<Arc<Claim>> {
        self.get(Kind::PersistentVolumeClaim, namespace, name)
    }

    pub fn volume(&self, name: &str) -> Known<Arc<Volume>> {
        self.get(Kind::PersistentVolume, "", name)
    }

    pub fn namespace(&self, name: &str) -> Known<Arc<Named>> {
        self.get(Kind::Namespace, "", name)
    }

    /// The chart of a release, with its `chartRef` followed.
    pub fn chart_of(&self, install: &Install<'_>) -> Chart {
        install.chart.followed(|source| self.get(source.kind, &source.namespace, &source.name).present())
    }

    pub fn free_volumes(&self, class: &str) -> Answer {
        self.filtered(Kind::PersistentVolume, Filter::FreeOfClass, "", class)
    }

    pub fn default_classes(&self) -> Answer {
        self.filtered(Kind::StorageClass, Filter::DefaultClasses, "", "")
    }

    /// Of several defaults, Kubernetes takes the newest, then the first by name.
    pub fn default_class(&self) -> Known<String> {
        let defaults = self.default_classes();
        let classes = defaults.iter::<Class>();
        // Which is the newest depends on the order in which files get applied.
        if defaults.objects().len() > 1 && classes.clone().any(|class| class.metadata.creation_timestamp.is_none()) {
            return Known::Unknown;
        }
        match classes.max_by_key(|class| (&class.metadata.creation_timestamp, Reverse(class.name()))) {
            Some(class) => Known::Present(class.name().to_owned()),
            None if defaults.complete => Known::Absent,
            None => Known::Unknown,
        }
    }

    /// The class in the namespace's label.
    pub fn namespace_default(&self, namespace: &str) -> Option<String> {
        let namespace = self.namespace(namespace).present()?;
        namespace.metadata.label(NAMESPACE_DEFAULT_LABEL).filter(|class| !class.is_empty()).map(str::to_owned)
    }

    /// The class that a PVC without a StorageClass gets in this namespace.
    pub fn default_for(&self, namespace: &str) -> Known<String> {
        self.namespace_default(namespace).map_or_else(|| self.default_class(), Known::Present)
    }
}

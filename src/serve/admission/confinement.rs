//! Limits what rules see when they check an object in a namespace. The server reads the whole cluster and answers any
//! tenant, so it hides the objects of other namespaces. No rule can then leak them in a warning or an Event.

use std::cell::OnceCell;

use crate::model::{Kind, Object, Release, Volume, same_namespace};
use crate::view::{Answer, Filter, Query, View};

/// Flux labels every object of a release with the namespace and name of its HelmRelease.
pub(super) const RELEASE_NAMESPACE_LABEL: &str = "helm.toolkit.fluxcd.io/namespace";

pub(super) struct Confined<'a> {
    view: &'a dyn View,
    subject: &'a Object,
    has_installed: OnceCell<bool>,
}

impl<'a> Confined<'a> {
    pub fn new(view: &'a dyn View, subject: &'a Object) -> Self {
        Self { view, subject, has_installed: OnceCell::new() }
    }

    fn answer(&self, query: &Query<'_>, ask: impl Fn(&Query<'_>) -> Answer) -> Answer {
        let own = self.subject.meta().namespace.as_str();
        match (query.kind, query.filter) {
            // A user who may write a cluster-scoped object is not a tenant.
            _ if own.is_empty() || query.namespace == own => ask(query),
            (Kind::Namespace, Filter::All) => ask(&Query::key(Kind::Namespace, "", own)).incomplete(),
            (Kind::PersistentVolume, Filter::All) => only(&ask(query), |volume| {
                let claim = volume.as_a().and_then(|volume: &Volume| volume.spec.claim_ref.as_ref());
                claim.is_none_or(|claim| same_namespace(&claim.namespace, own))
            }),
            // A driver publishes its capacities in its own namespace, but they apply to every namespace.
            (kind, _) if !kind.is_namespaced() || kind == Kind::CSIStorageCapacity => ask(query),
            (kind, Filter::Name) => ask(&Query::key(kind, own, &query.name)).incomplete(),
            (Kind::HelmRelease, Filter::Key | Filter::OfHelmRelease) => only(&ask(query), |object| {
                object.as_a().is_some_and(|it: &Release| [&it.metadata.namespace, it.target_namespace()].contains(&own))
            }),
            _ if self.installs_into(&query.namespace) => ask(query),
            _ => Answer::unknown(),
        }
    }

    /// Whether the subject is a HelmRelease that has created objects in `namespace`. Its `targetNamespace` alone proves
    /// nothing, because anyone can write that field.
    fn installs_into(&self, namespace: &str) -> bool {
        let Some(release) = self.subject.as_a::<Release>().filter(|it| it.target_namespace() == namespace) else {
            return false;
        };
        let is_own = |made: &Object| made.meta().label(RELEASE_NAMESPACE_LABEL) == Some(&release.metadata.namespace);
        let has_made = |kind| {
            let query = Query::new(kind, Filter::OfHelmRelease, namespace, release.release_name());
            self.view.ask(&query).objects().iter().any(is_own)
        };
        *self.has_installed.get_or_init(|| [Kind::PersistentVolumeClaim, Kind::StatefulSet].into_iter().any(has_made))
    }
}

fn only(answer: &Answer, is_visible: impl Fn(&Object) -> bool) -> Answer {
    Answer::new(answer.objects().iter().filter(|object| is_visible(object)).cloned().collect(), false)
}

impl View for Confined<'_> {
    fn ask(&self, query: &Query<'_>) -> Answer {
        // This leaks nothing: a Flux object's status says as much about the source and dependencies that it names.
        if self.subject.kind.is_flux() && query.kind.is_flux() && query.filter == Filter::Key {
            return self.view.ask(query);
        }
        self.answer(query, |query| self.view.ask(query))
    }

    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        self.answer(query, |query| self.view.ask_for_advice(query))
    }
}

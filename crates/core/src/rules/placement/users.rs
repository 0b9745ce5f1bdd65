//! The workloads that use a PVC.

use std::sync::Arc;

use super::replicas::Replicas;
use crate::model::{Claim, Kind, Model, Workload, same_namespace};
use crate::rules::Context;
use crate::view::{Filter, Known};

/// If a PVC has more users of one kind than this, only the first ones are checked.
const MAX_USERS: usize = 20;

pub struct Users {
    pub workloads: Vec<Arc<Workload>>,
    /// Whether the list has all users, not counting bare Pods.
    pub is_complete: bool,
}

impl Users {
    pub fn of(namespace: &str, claim: &str, cx: &Context<'_>) -> Self {
        let made_by = creating_set(namespace, claim, cx);
        let mut users = Self { is_complete: made_by != Known::Unknown, workloads: Vec::from_iter(made_by.present()) };
        for kind in Kind::WORKLOADS {
            let answer = cx.cluster.filtered(kind, Filter::NamingClaim, namespace, claim);
            users.is_complete &= kind == Kind::Pod || (answer.complete && answer.objects().len() <= MAX_USERS);
            let found = answer.objects().iter().take(MAX_USERS).filter_map(Workload::of);
            users.workloads.extend(found.filter(|workload| !workload.has_controller()).cloned());
        }
        users
    }

    pub fn other_than(&self, own: &Workload) -> impl Iterator<Item = &Workload> + Clone {
        let all = self.workloads.iter().map(Arc::as_ref);
        all.filter(|other| {
            (other.kind, &other.metadata.name) != (own.kind, &own.metadata.name)
                || !same_namespace(&other.metadata.namespace, &own.metadata.namespace)
        })
    }
}

/// The StatefulSet whose template creates the PVC.
pub fn creating_set(namespace: &str, claim: &str, cx: &Context<'_>) -> Known<Arc<Workload>> {
    let Some((stem, ordinal)) = Claim::split_name(claim) else { return Known::Absent };
    let sets = cx.cluster.filtered(Kind::StatefulSet, Filter::MakingClaims, namespace, stem);
    sets.find(|set: &Workload| set.replicas.is_none() || Replicas::of(set, cx).ordinals(set).contains(&ordinal))
}

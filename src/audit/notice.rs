//! Turns problems, which are about causes, into notices: what to say on each object.

use std::collections::HashMap;

use super::hash::Hash;
use super::note::Note;
use super::tenants::{self, PrivateNames};
use crate::doctor::{Blocked, Facts, NotChecked, Pod, Problem};
use crate::model::{Claim, Kind, ObjectRef, Severity, is_dns_label};
use crate::rules::stuck::blocked_by_other_namespace;
use crate::view::{Query, View};

#[derive(Clone, Debug)]
pub struct Notice {
    pub object: ObjectRef,
    /// Empty if the object is not stored.
    pub uid: String,
    /// The problem's subject. `None` if the readers of this object must not see the cause.
    pub cause: Option<ObjectRef>,
    pub rule: &'static str,
    pub severity: Severity,
    pub note: Box<str>,
    /// The hash of the rule, the object and its field. A change of wording does not change it.
    pub id: Hash,
    /// Stays the same while the notice says nothing new.
    pub digest: Hash,
    /// The same for all objects that have, or wait for, the same fault.
    pub fault: Hash,
}

impl Notice {
    pub fn new(object: &ObjectRef, problem: &Problem, blocked: Option<&Blocked>, objects: &Objects<'_>) -> Self {
        let (note, uid) = (Note::new(object, problem, blocked, &objects.private_names), objects.uid(object));
        let (rule, subject) = (problem.rule.id, &problem.subject);
        let field = if object == subject { problem.path.to_string() } else { String::new() };
        let id = Hash::of([rule, object.kind.group(), object.kind.name(), &object.namespace, &object.name, &field]);
        let severity = if problem.severity == Severity::Deny { "deny" } else { "warn" };
        Self {
            object: object.clone(),
            cause: Some(subject.clone()),
            rule,
            severity: problem.severity,
            note: note.fitted().into(),
            id,
            digest: Hash::of([&*id.to_string(), &uid, severity].into_iter().chain(note.gist())),
            fault: Hash::of([rule, &problem.message, if subject.namespace.is_empty() { &subject.name } else { "" }]),
            uid,
        }
    }

    /// For an object whose cause lies in another namespace.
    fn without_cause(object: &ObjectRef, severity: Severity, objects: &Objects<'_>) -> Self {
        let message = "It waits for an object in another namespace, which is not ready.";
        let advice =
            "Ask the owner of that namespace, or an administrator. `storage-gate doctor` shows them the cause.";
        let problem = Problem::new(&blocked_by_other_namespace::RULE, severity, object, message).fix(advice, []);
        Self { cause: None, ..Self::new(object, &problem, None, objects) }
    }

    pub fn is_root(&self) -> bool {
        self.cause.as_ref() == Some(&self.object)
    }

    /// Empty for a cluster-scoped object, and for a reference to a namespace that cannot exist.
    pub fn namespace(&self) -> &str {
        if is_dns_label(&self.object.namespace) { &self.object.namespace } else { "" }
    }
}

/// The objects that one pass has read.
pub struct Objects<'a> {
    facts: &'a Facts,
    pods: HashMap<&'a ObjectRef, &'a Pod>,
    private_names: PrivateNames,
}

impl<'a> Objects<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        let pods = facts.pods.iter().map(|pod| (&pod.id, pod)).collect();
        Self { facts, pods, private_names: PrivateNames::of(facts) }
    }

    fn uid(&self, id: &ObjectRef) -> String {
        let of_pod = self.pods.get(id).map(|pod| pod.uid.clone());
        of_pod.or_else(|| Some(self.facts.cluster.store.get(id)?.meta().uid.clone())).unwrap_or_default()
    }

    /// Whether the notice's object is known to have been deleted or created again.
    pub fn is_gone(&self, notice: &Notice) -> bool {
        let kind = NotChecked::name_of(notice.object.kind);
        self.facts.not_checked.iter().all(|not| not.kind != kind) && self.uid(&notice.object) != notice.uid
    }

    /// Nothing can be created in a namespace that is missing or being deleted.
    pub fn takes_writes(&self, namespace: &str) -> bool {
        let found = self.facts.cluster.ask(&Query::key(Kind::Namespace, "", namespace));
        let is_open = found.objects().iter().all(|namespace| namespace.meta().deletion_timestamp.is_none());
        namespace.is_empty() || (is_open && !found.is_absent())
    }

    /// Where to look for what keeps a pod waiting, the closest first.
    fn suspects(&self, pod: &Pod) -> impl Iterator<Item = ObjectRef> {
        let store = &self.facts.cluster.store;
        let is_bound = |id: &ObjectRef| store.get(id).is_some_and(|claim| claim.as_a().is_some_and(Claim::is_bound));
        let cron_job = store.get(&pod.owner).and_then(|owner| owner.meta().cron_job());
        pod.claims().filter(move |id| !is_bound(id)).chain([pod.owner.clone()]).chain(cron_job)
    }

    /// Each pod of a StatefulSet has its own PVC and PV. A fault of one pod's storage does not concern another pod.
    fn concerns(&self, pod: &Pod, blocked: &Blocked) -> bool {
        let has_volume = |claim: ObjectRef| {
            let claim = self.facts.cluster.store.get(&claim);
            claim.is_some_and(|claim| {
                claim.as_a().is_some_and(|claim: &Claim| claim.spec.volume_name == blocked.by.name)
            })
        };
        match blocked.by.kind {
            _ if blocked.subject.kind == Kind::PersistentVolumeClaim => true,
            Kind::PersistentVolumeClaim => pod.claims().any(|claim| claim == blocked.by),
            Kind::PersistentVolume => pod.claims().any(has_volume),
            _ => true,
        }
    }
}

/// One notice for each problem's subject, for each object that it blocks, and for the pods that wait for either.
pub fn all(problems: &[Problem], objects: &Objects<'_>) -> Vec<Notice> {
    let (mut notices, mut stuck) = (Vec::new(), HashMap::new());
    let mut tell = |id: &ObjectRef, problem: &Problem, blocked: Option<&Blocked>, is_insider: bool| {
        notices.push(match is_insider {
            true => Notice::new(id, problem, blocked, objects),
            false => Notice::without_cause(id, problem.severity, objects),
        });
    };
    for problem in problems {
        let insiders = tenants::insiders(problem);
        let behind = problem.blocked.iter().map(|blocked| (&blocked.subject, Some(blocked)));
        for (id, blocked) in [(&problem.subject, None)].into_iter().chain(behind) {
            tell(id, problem, blocked, insiders.contains(id));
            if problem.severity == Severity::Deny {
                stuck.entry(id).or_insert((problem, blocked, insiders.contains(id)));
            }
        }
    }
    // `doctor` reports on a workload, but people run `kubectl describe` on its pod.
    for pod in objects.facts.pods.iter().filter(|pod| pod.is_waiting() && !stuck.contains_key(&pod.id)) {
        let mut causes = objects.suspects(pod).filter_map(|id| stuck.get(&id).copied());
        let cause = causes.find(|(_, blocked, _)| blocked.is_none_or(|blocked| objects.concerns(pod, blocked)));
        if let Some((problem, blocked, is_insider)) = cause {
            tell(&pod.id, problem, blocked, is_insider);
        }
    }
    notices
}

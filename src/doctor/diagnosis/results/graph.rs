//! The stuck objects. Each either has a cause of its own or waits for one other object.

use std::collections::{BTreeMap, HashMap};

use crate::doctor::problem::{Blocked, Problem};
use crate::model::{ObjectRef, shortest_cycle};
use crate::rules::Command;

#[derive(Default)]
pub struct WaitGraph {
    roots: BTreeMap<ObjectRef, Box<Problem>>,
    waits: BTreeMap<ObjectRef, Blocked>,
}

impl WaitGraph {
    pub fn add_root(&mut self, problem: Problem) {
        self.waits.remove(&problem.subject);
        self.roots.insert(problem.subject.clone(), Box::new(problem));
    }

    pub fn add_wait(&mut self, subject: &ObjectRef, by: &ObjectRef, state: impl Into<String>, commands: Vec<Command>) {
        let blocked = Blocked { subject: subject.clone(), by: by.clone(), state: state.into(), depth: 0, commands };
        self.roots.remove(subject);
        self.waits.insert(subject.clone(), blocked);
    }

    /// If both graphs have an object, the entry in `later` wins.
    pub fn merge(&mut self, later: Self) {
        self.roots.retain(|id, _| !later.has(id));
        self.waits.retain(|id, _| !later.has(id));
        self.roots.extend(later.roots);
        self.waits.extend(later.waits);
    }

    pub fn root(&self, id: &ObjectRef) -> Option<&Problem> {
        self.roots.get(id).map(Box::as_ref)
    }

    pub fn has(&self, id: &ObjectRef) -> bool {
        self.roots.contains_key(id) || self.waits.contains_key(id)
    }

    /// Objects that others wait for, and that are not in the graph themselves.
    pub fn unexplained(&self) -> Vec<ObjectRef> {
        self.waits.values().map(|wait| &wait.by).filter(|id| !self.has(id)).cloned().collect()
    }

    /// Each cycle of objects that wait for each other.
    pub fn cycles(&self) -> Vec<Vec<ObjectRef>> {
        let waits_for = |id: &&ObjectRef| self.waits.get(*id).map(|wait| &wait.by);
        // First remove the chains, starting at their free ends. Otherwise a search would start from each link.
        let mut waiters = BTreeMap::<&ObjectRef, usize>::new();
        self.waits.values().for_each(|wait| *waiters.entry(&wait.by).or_default() += 1);
        let mut ends: Vec<_> = self.waits.keys().filter(|id| !waiters.contains_key(id)).collect();
        while let Some(end) = ends.pop() {
            if let Some(next) = waits_for(&end)
                && let Some(count) = waiters.get_mut(next)
            {
                *count -= 1;
                ends.extend((*count == 0).then_some(next));
            }
        }
        waiters.retain(|_, count| *count > 0);
        let mut cycles = Vec::new();
        while let Some((start, _)) = waiters.pop_first() {
            let Some(cycle) = shortest_cycle(&start, usize::MAX, waits_for) else { continue };
            for member in &cycle {
                waiters.remove(member);
            }
            cycles.push(cycle.into_iter().cloned().collect());
        }
        cycles
    }

    pub fn into_problems(self) -> Vec<Problem> {
        let mut behind = HashMap::<ObjectRef, Vec<Blocked>>::new();
        for wait in self.waits.into_values().rev() {
            behind.entry(wait.by.clone()).or_default().push(wait);
        }
        let mut problems: Vec<_> = self.roots.into_values().map(|problem| *problem).collect();
        for problem in &mut problems {
            let mut stack = behind.remove(&problem.subject).unwrap_or_default();
            while let Some(blocked) = stack.pop() {
                let next = behind.remove(&blocked.subject).into_iter().flatten();
                stack.extend(next.map(|next| Blocked { depth: blocked.depth + 1, ..next }));
                problem.blocked.push(blocked);
            }
        }
        problems
    }
}

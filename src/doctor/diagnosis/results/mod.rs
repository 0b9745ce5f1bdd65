//! The result of a stage, and its builder.

mod graph;

use self::graph::WaitGraph;
use super::advice;
use super::analysis::Analysis;
use super::analysis::findings::FindingId;
use crate::doctor::problem::Problem;
use crate::prelude::*;

/// Each workload and release that is blocked, and the first stuck object that blocks it.
pub type BlockedBy = BTreeMap<ObjectRef, ObjectRef>;

#[derive(Default)]
pub struct StageResult {
    pub graph: WaitGraph,
    pub blocked_by: BlockedBy,
    /// The findings that the stage has used, improved on or disproved. They are not reported separately.
    pub explained: HashSet<FindingId>,
    /// The objects whose denial by the webhook is part of one of the stage's problems.
    pub explained_refusals: HashSet<ObjectRef>,
    /// The problems that the stage left out of the graph because they are exempted.
    pub exempted: Vec<Problem>,
}

impl StageResult {
    /// If two results give an object a cause, the later result wins, because it knows more.
    pub fn merge(results: impl IntoIterator<Item = Self>) -> Self {
        let merged = results.into_iter().reduce(|mut all, mut later| {
            all.graph.merge(later.graph);
            later.blocked_by.extend(all.blocked_by);
            all.explained.extend(later.explained);
            all.explained_refusals.extend(later.explained_refusals);
            all.exempted.extend(later.exempted);
            Self { blocked_by: later.blocked_by, ..all }
        });
        merged.unwrap_or_default()
    }
}

/// One stage's result so far. It can read the results that the stage was given, and cannot change them.
pub struct Builder<'a> {
    pub analysis: &'a Analysis<'a>,
    given: Vec<&'a StageResult>,
    pub result: StageResult,
}

impl<'a> Builder<'a> {
    pub fn new(analysis: &'a Analysis<'a>, given: &[&'a StageResult]) -> Self {
        Self { analysis, given: given.to_vec(), result: StageResult::default() }
    }

    fn known(&self) -> impl Iterator<Item = &StageResult> {
        self.given.iter().copied().chain([&self.result])
    }

    pub fn is_stuck(&self, id: &ObjectRef) -> bool {
        self.known().any(|result| result.graph.has(id))
    }

    /// The message of the problem that the object is the root of.
    pub fn root_message(&self, id: &ObjectRef) -> Option<&str> {
        self.known().find_map(|result| result.graph.root(id)).map(|problem| problem.message.as_str())
    }

    /// Adds even a problem that the policy hides. The objects that wait for it are then hidden too.
    pub fn add_root(&mut self, problem: Problem) {
        self.result.graph.add_root(problem);
    }

    /// Makes the problem a root unless the policy hides it. Returns whether it became a root.
    pub fn report(&mut self, problem: Problem) -> bool {
        let is_reported = problem.is_reported();
        if is_reported {
            self.add_root(problem);
        } else if problem.exemption.is_some() {
            self.result.exempted.push(problem);
        }
        is_reported
    }

    pub fn add_wait(&mut self, subject: &ObjectRef, by: &ObjectRef, state: impl Into<String>) {
        self.result.graph.add_wait(subject, by, state, Vec::new());
    }

    /// Records the objects that this stuck PVC or workload blocks.
    pub fn block_dependents(&mut self, stuck: &ObjectRef) {
        for blocked in self.analysis.object(stuck).iter().flat_map(|stuck| self.analysis.owners.dependents(stuck)) {
            self.result.blocked_by.entry(blocked).or_insert_with(|| stuck.clone());
        }
    }

    pub fn explain(&mut self, id: &ObjectRef, wanted: impl Fn(&Finding) -> bool) {
        let findings = self.analysis.findings.with_ids(id).iter();
        self.result.explained.extend(findings.filter(|(_, finding)| wanted(finding)).map(|(own, _)| *own));
    }

    /// The first wanted finding that is reported and not yet explained. It then counts as explained.
    pub fn take(&mut self, id: &ObjectRef, wanted: impl Fn(&Finding) -> bool) -> Option<&'a Finding> {
        let (own, finding) = self.analysis.findings.with_ids(id).iter().find(|(own, finding)| {
            finding.is_reported() && wanted(finding) && !self.known().any(|it| it.explained.contains(own))
        })?;
        self.result.explained.insert(*own);
        Some(finding)
    }

    /// Like `take`, but returns the finding as the reason why the object is stuck.
    pub fn take_cause(&mut self, id: &ObjectRef, wanted: impl Fn(&Finding) -> bool) -> Option<Problem> {
        self.take(id, wanted).map(|finding| advice::root_cause(id, finding, self.analysis))
    }
}

//! What the stages of a diagnosis share.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::attachments::Attachments;
use super::findings::RuleFindings;
use super::graph::WaitGraph;
use super::owners::Owners;
use crate::doctor::facts::Facts;
use crate::doctor::problem::Problem;
use crate::doctor::quote;
use crate::engine::{Disposition, Engine};
use crate::model::{Claim, FieldPath, Meta, Object, ObjectRef, Severity};
use crate::rules::{Context, Findings, ResolvedClaim, Severities};

/// How long binding, attaching or deleting may take before it counts as a fault.
pub const GRACE_SECONDS: i64 = 120;
/// The same for work that a driver has begun.
pub const SLOW_SECONDS: i64 = 600;
/// A shorter value is no credential, and would match ordinary words.
const SHORTEST_MASKED: usize = 4;

pub struct Analysis<'a> {
    pub facts: &'a Facts,
    pub engine: &'a Engine<'a>,
    pub cx: &'a Context<'a>,
    pub findings: RuleFindings,
    pub owners: Owners,
    pub attachments: Attachments<'a>,
    pub graph: WaitGraph,
    /// The objects whose refusal by the gate is already part of a problem.
    pub reported_refusals: HashSet<ObjectRef>,
    /// The problems that [`Self::apply_policy`] has dropped for an exemption.
    pub exempted: RefCell<Vec<Problem>>,
}

impl<'a> Analysis<'a> {
    pub fn new(facts: &'a Facts, engine: &'a Engine<'a>) -> Self {
        Self {
            facts,
            engine,
            cx: &engine.cx,
            findings: RuleFindings::of(facts, engine),
            owners: Owners::of(facts),
            attachments: Attachments::of(facts),
            graph: WaitGraph::default(),
            reported_refusals: HashSet::new(),
            exempted: RefCell::default(),
        }
    }

    pub fn object(&self, id: &ObjectRef) -> Option<Object> {
        self.facts.cluster.store.get(id)
    }

    pub fn claim(&self, id: &ObjectRef) -> Option<Arc<Claim>> {
        self.cx.cluster.get(id.kind, &id.namespace, &id.name).present()
    }

    /// Makes the problem a root, unless the policy drops it.
    pub fn report(&mut self, problem: Problem) {
        if let Some(problem) = self.apply_policy(problem, &[]) {
            self.graph.add_root(problem);
        }
    }

    /// Notes the release that this stuck workload blocks.
    pub fn mark_blocked_by(&mut self, workload: &ObjectRef) {
        if let Some(workload) = self.object(workload) {
            self.owners.mark_blocked_by(&workload);
        }
    }

    /// An error about these PVCs, without the values of their classes' parameters.
    pub fn quote(&self, error: &str, claims: impl IntoIterator<Item = ObjectRef>) -> String {
        self.quote_beside("", error, claims)
    }

    /// The same, apart from the values that the problem's `message` shows anyway.
    pub fn quote_beside(&self, message: &str, error: &str, claims: impl IntoIterator<Item = ObjectRef>) -> String {
        let masked = claims.into_iter().fold(error.to_owned(), |error, id| {
            let Some(claim) = self.claim(&id) else { return error };
            let class = ResolvedClaim::of_claim(&claim, self.cx).class_name.present().unwrap_or_default();
            self.mask(error, &class, |value| message.contains(value) || value == id.namespace || value == id.name)
        });
        quote::on_one_line(&quote::without_values(&quote::without_mount_options(&masked)))
    }

    /// An error about a volume of this class.
    pub fn quote_of_class(&self, error: &str, class: &str) -> String {
        self.quote(&self.mask(error.to_owned(), class, |_| false), [])
    }

    fn mask(&self, error: String, class: &str, is_shown: impl Fn(&str) -> bool) -> String {
        let Some(class) = self.cx.cluster.class(class).present() else { return error };
        let is_hidden = |value: &str| value.len() >= SHORTEST_MASKED && value != class.name() && !is_shown(value);
        let mut hidden: Vec<_> = class.parameters.iter().filter(|(_, value)| is_hidden(value)).collect();
        hidden.sort_by_key(|(_, value)| Reverse(value.len()));
        hidden.into_iter().fold(error, |error, (key, value)| {
            quote::masked(&error, value, &format!("<{}>", FieldPath::parameter(key)))
        })
    }

    /// Nothing if the problem is turned off, or ignored by its subject or one of `others`.
    pub fn apply_policy(&self, problem: Problem, others: &[&Meta]) -> Option<Problem> {
        if problem.is_judged {
            return Some(problem);
        }
        let stored = self.object(&problem.subject);
        let unstored = Meta { namespace: problem.subject.namespace.clone(), ..Meta::default() };
        let may_exempt = [&[stored.as_ref().map_or(&unstored, Object::meta)], others].concat();
        let mut made = Vec::new();
        Findings::new(problem.rule, &mut made).add(problem.severity, FieldPath::default(), &problem.message, "");
        let judged = self.engine.apply_policy(made.pop()?, &may_exempt);
        // `mode: warn`, and a rule that only warns anyway, say how to admit objects. What is stuck is still stuck.
        let is_about_admission =
            judged.disposition == Disposition::Softened || problem.rule.severities == Severities::Warn;
        let stays_error = is_about_admission && problem.severity == Severity::Deny;
        let finding = judged.unless_off()?;
        if finding.exemption.is_some() {
            self.exempted.borrow_mut().push(Problem { is_judged: true, exemption: finding.exemption, ..problem });
            return None;
        }
        let severity = if stays_error { Severity::Deny } else { finding.severity };
        let alternatives = [problem.alternatives, finding.fix.alternatives].concat();
        let would_deny = finding.would_deny && !stays_error;
        Some(Problem { severity, would_deny, message: finding.message, alternatives, is_judged: true, ..problem })
    }

    pub fn applied_by(&self, id: &ObjectRef) -> Option<ObjectRef> {
        self.object(id)?.meta().kustomization()
    }

    pub fn application_of(&self, id: &ObjectRef) -> Option<&'a ObjectRef> {
        self.facts.applications.of(&self.object(id)?)
    }
}

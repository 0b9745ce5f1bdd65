//! What every stage reads: the facts, their indexes and the findings of the rules. No stage changes it.

mod attachments;
pub mod findings;
mod focus;
mod owners;

use std::cmp::Reverse;
use std::sync::Arc;

use self::attachments::Attachments;
use self::findings::RuleFindings;
use self::focus::Focus;
use self::owners::Owners;
use crate::doctor::facts::Facts;
use crate::doctor::problem::Problem;
use crate::doctor::quote;
use crate::engine::Engine;
use crate::model::{Claim, FieldPath, Kind, Meta, Object, ObjectRef, Severity, Volume};
use crate::rules::{Context, ResolvedClaim, Rule, Severities};

/// How long binding, attaching or deleting may take before it counts as a fault. The kubelet's mount retries back off
/// to two minutes.
pub const GRACE_SECONDS: i64 = 120;
/// The time limit for work that a driver has begun. There, a slow backend is more likely than a fault.
pub const SLOW_SECONDS: i64 = 600;
/// We assume that a shorter value is not a credential. It would also match ordinary words.
const SHORTEST_MASKED: usize = 4;

pub struct Analysis<'a> {
    pub facts: &'a Facts,
    pub engine: &'a Engine<'a>,
    pub cx: &'a Context<'a>,
    pub findings: RuleFindings,
    pub owners: Owners<'a>,
    pub attachments: Attachments<'a>,
    pub focus: Option<Focus>,
}

impl<'a> Analysis<'a> {
    pub fn new(facts: &'a Facts, engine: &'a Engine<'a>) -> Self {
        let owners = Owners::of(facts);
        Self {
            facts,
            engine,
            cx: &engine.cx,
            findings: RuleFindings::of(facts, engine),
            focus: facts.focus().map(|id| Focus::on(id, facts, &owners)),
            owners,
            attachments: Attachments::of(facts),
        }
    }

    pub fn object(&self, id: &ObjectRef) -> Option<Object> {
        self.facts.cluster.store.get(id)
    }

    pub fn claim(&self, id: &ObjectRef) -> Option<Arc<Claim>> {
        self.cx.cluster.get(id.kind, &id.namespace, &id.name).present()
    }

    pub fn volume_of(&self, claim: &ObjectRef) -> Option<Arc<Volume>> {
        self.cx.cluster.volume(&self.claim(claim)?.spec.volume_name).present()
    }

    /// Whether the node is deleted or not ready.
    pub fn is_down(&self, node: &str) -> bool {
        self.cx.cluster.is_absent(Kind::Node, "", node) || self.facts.is_unready(node)
    }

    /// Whether the user has asked about this object, about one that needs it, or about everything.
    pub fn is_in_focus(&self, id: &ObjectRef) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.has(id))
    }

    /// An error about these PVCs, without the values of their classes' parameters.
    pub fn quote(&self, error: &str, claims: impl IntoIterator<Item = ObjectRef>) -> String {
        self.quote_beside("", error, claims)
    }

    /// Like `quote`, but keeps the values that the problem's `message` shows anyway.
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

    /// An error that no rule has found.
    pub fn error(&self, rule: &'static Rule, subject: &ObjectRef, message: impl Into<String>) -> Problem {
        self.apply_policy(Problem::new(rule, Severity::Deny, subject, message), &[])
    }

    /// Applies the user's policy to a new problem. An exemption on its subject or on one of `others` counts.
    pub fn apply_policy(&self, problem: Problem, others: &[&Meta]) -> Problem {
        let stored = self.object(&problem.subject);
        let unstored = Meta { namespace: problem.subject.namespace.clone(), ..Meta::default() };
        let may_exempt = [&[stored.as_ref().map_or(&unstored, Object::meta)], others].concat();
        let mut finding = self.engine.apply_policy(problem.finding, &may_exempt);
        // `mode: warn` and rules that only warn are about admission. A stuck object is still an error.
        let is_about_admission = finding.would_deny || finding.rule.severities == Severities::Warn;
        if finding.exemption.is_some() || (is_about_admission && finding.rule_severity == Severity::Deny) {
            (finding.severity, finding.would_deny) = (finding.rule_severity, false);
        }
        Problem { finding, ..problem }
    }
}

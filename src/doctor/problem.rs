//! What `doctor` concludes.

use std::collections::HashSet;
use std::ops::Deref;

use serde::Serialize;

use super::facts::{GateState, NotChecked};
use crate::model::{FieldPath, ObjectRef, Severity, Version};
use crate::rules::{Command, Finding, Fix, Rule};

/// A root cause: a finding, with a fix that is worded for the stored object, and what it blocks.
#[derive(Clone, Debug)]
pub struct Problem {
    pub finding: Finding,
    /// The objects that are stuck behind it. Each comes after the object that it waits for.
    pub blocked: Vec<Blocked>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blocked {
    #[serde(flatten)]
    pub subject: ObjectRef,
    pub by: ObjectRef,
    pub state: String,
    #[serde(skip)]
    pub depth: usize,
    /// The commands that the object needs once its cause is fixed. Most objects recover automatically.
    #[serde(skip)]
    pub commands: Vec<Command>,
}

impl Deref for Problem {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.finding
    }
}

impl Problem {
    /// Without the user's policy, which `Analysis::apply_policy` applies.
    pub fn new(rule: &'static Rule, severity: Severity, subject: &ObjectRef, message: impl Into<String>) -> Self {
        let finding = Finding::new(rule, severity, FieldPath::default(), message, Fix::default());
        Self { finding: Finding { subject: subject.clone(), ..finding }, blocked: Vec::new() }
    }

    pub fn at(mut self, path: FieldPath) -> Self {
        self.finding.path = path;
        self
    }

    pub fn with_evidence(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.finding.evidence.extend(evidence);
        self
    }

    /// The problem keeps its alternatives.
    pub fn with_fix(mut self, fix: Fix) -> Self {
        self.finding.fix = Fix { alternatives: self.finding.fix.alternatives, ..fix };
        self
    }

    pub fn fix(self, advice: impl Into<String>, commands: impl IntoIterator<Item = Command>) -> Self {
        self.with_fix(Fix::run(advice, commands))
    }

    /// Advice whose only command describes this object.
    pub fn with_details(self, advice: &str, of: &ObjectRef) -> Self {
        self.fix(format!("{advice} For details:"), [Command::on("describe", of)])
    }

    pub fn then(mut self, commands: impl IntoIterator<Item = Command>) -> Self {
        self.finding.fix.commands.extend(commands);
        self
    }
}

/// The commands for the causes, then the commands for the blocked objects, each once.
pub fn commands_in_order<'a>(problems: &[&'a Problem]) -> Vec<&'a Command> {
    // A command that several problems share fixes their common cause, so all first steps come first.
    let steps = problems.iter().map(|problem| problem.fix.commands.len()).max().unwrap_or_default();
    let own = (0..steps).flat_map(|step| problems.iter().filter_map(move |problem| problem.fix.commands.get(step)));
    let follow_ups = problems.iter().flat_map(|problem| &problem.blocked).flat_map(|blocked| &blocked.commands);
    let mut seen = HashSet::new();
    own.chain(follow_ups).filter(|command| seen.insert(command.as_str())).collect()
}

pub struct Diagnosis {
    /// Errors come first. Among them, the problems that block the most objects come first.
    pub problems: Vec<Problem>,
    /// The problems that an annotation exempts, sorted by subject. We do not follow what they block.
    pub exempted: Vec<Problem>,
    pub gate: GateState,
    pub not_checked: Vec<NotChecked>,
    /// How many objects were looked at, by the noun for them.
    pub scanned: Vec<(&'static str, usize)>,
    /// Pending PVCs that are not stuck.
    pub waiting_claims: usize,
    /// Pods that may be waiting for storage, and are not known to be stuck.
    pub waiting_pods: usize,
    /// The one object that the user has asked about.
    pub focus: Option<ObjectRef>,
    /// Set only if the focus is a node.
    pub pinned_pods: Option<Vec<PinnedPod>>,
    pub upgrade: Option<Upgrade>,
}

/// A pod that could not move if its node were drained.
#[derive(Serialize)]
pub struct PinnedPod {
    pub namespace: String,
    pub name: String,
    pub reason: String,
}

/// What a later Kubernetes would break.
pub struct Upgrade {
    pub version: Version,
    pub problems: Vec<Problem>,
}

impl Diagnosis {
    pub fn after_upgrade(&self) -> &[Problem] {
        self.upgrade.as_ref().map_or(&[], |upgrade| &upgrade.problems)
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().chain(self.after_upgrade()).any(|problem| problem.severity == Severity::Deny)
    }
}

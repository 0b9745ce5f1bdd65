//! What `doctor` concludes.

use std::collections::HashSet;

use serde::Serialize;

use super::facts::{GateState, NotChecked};
use crate::model::{Exemption, ObjectRef, Severity};
use crate::rules::{Command, Rule};

/// A root cause.
#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Whether the user's policy has been applied to it.
    pub is_judged: bool,
    /// It is a warning only because the mode is `warn`.
    pub would_deny: bool,
    /// Set on those in [`Diagnosis::exempted`].
    pub exemption: Option<Box<Exemption>>,
    pub subject: ObjectRef,
    pub path: String,
    pub message: String,
    /// What the cluster says about it.
    pub evidence: Vec<String>,
    pub remedy: Remedy,
    /// Other ways out, a sentence each.
    pub alternatives: Vec<String>,
    /// What is stuck behind it, each object after the one that it waits for.
    pub blocked: Vec<Blocked>,
}

#[derive(Clone, Debug, Default)]
pub struct Remedy {
    pub advice: String,
    pub commands: Vec<Command>,
    /// The Flux object that the commands reconcile, which needs no retry after them.
    pub reconciles: Option<ObjectRef>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blocked {
    #[serde(flatten)]
    pub subject: ObjectRef,
    pub by: ObjectRef,
    pub state: String,
    #[serde(skip)]
    pub depth: usize,
    /// What it needs once its cause is gone. Most objects recover by themselves.
    #[serde(skip)]
    pub commands: Vec<Command>,
}

impl Remedy {
    pub fn new(advice: impl Into<String>, commands: impl IntoIterator<Item = Command>) -> Self {
        Self { advice: advice.into(), commands: commands.into_iter().collect(), reconciles: None }
    }

    /// Fetches the source first, so that a change in the repository is seen.
    pub fn refetch(advice: String, id: &ObjectRef) -> Self {
        let reconcile = Command::flux("reconcile", id).with(["--with-source"]);
        Self { reconciles: Some(id.clone()), ..Self::new(advice, [reconcile]) }
    }
}

impl Problem {
    pub fn error(rule: &'static Rule, subject: &ObjectRef, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Deny,
            is_judged: false,
            would_deny: false,
            exemption: None,
            subject: subject.clone(),
            path: String::new(),
            message: message.into(),
            evidence: Vec::new(),
            remedy: Remedy::default(),
            alternatives: Vec::new(),
            blocked: Vec::new(),
        }
    }

    pub fn warning(rule: &'static Rule, subject: &ObjectRef, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warn, ..Self::error(rule, subject, message) }
    }

    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    pub fn with_evidence(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }

    pub fn fix(self, advice: impl Into<String>, commands: impl IntoIterator<Item = Command>) -> Self {
        self.with_remedy(Remedy::new(advice, commands))
    }

    pub fn then(mut self, commands: impl IntoIterator<Item = Command>) -> Self {
        self.remedy.commands.extend(commands);
        self
    }
}

/// The commands for the causes, then those for what they blocked, each once.
pub fn commands_in_order<'a>(problems: &[&'a Problem]) -> Vec<&'a Command> {
    // A command that several problems share mends their common cause, so all first steps come first.
    let steps = problems.iter().map(|problem| problem.remedy.commands.len()).max().unwrap_or_default();
    let own = (0..steps).flat_map(|step| problems.iter().filter_map(move |problem| problem.remedy.commands.get(step)));
    let follow_ups = problems.iter().flat_map(|problem| &problem.blocked).flat_map(|blocked| &blocked.commands);
    let mut seen = HashSet::new();
    own.chain(follow_ups).filter(|command| seen.insert(command.as_str())).collect()
}

pub struct Diagnosis {
    /// What is stuck first, and of that, what blocks most.
    pub problems: Vec<Problem>,
    /// What would be a problem but for an annotation, by subject. What it blocks is not followed.
    pub exempted: Vec<Problem>,
    pub gate: GateState,
    pub not_checked: Vec<NotChecked>,
    /// How many objects were looked at, by the noun for them.
    pub scanned: Vec<(&'static str, usize)>,
    /// Pending PVCs that are not stuck.
    pub waiting_claims: usize,
    /// Pods that may be waiting for storage, and are not known to be stuck.
    pub waiting_pods: usize,
}

impl Diagnosis {
    pub fn is_stuck(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Deny)
    }
}

//! The answer to one review.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, Patch, PatchOperation};

use crate::prelude::*;

#[derive(Debug, Default)]
pub struct Decision {
    pub outcome: Outcome,
    pub findings: Vec<Finding>,
    /// The findings that an annotation exempts. The caller hears nothing of them.
    pub exempted: Vec<Finding>,
    /// What we would have answered if the mode were not `warn`. The findings behind it keep [`Severity::Deny`].
    pub would: Option<TrialVerdict>,
    /// A closing paragraph for a refusal.
    pub remark: Option<String>,
    /// Whether Kubernetes will refuse the update that we admit.
    pub kubernetes_refuses: bool,
    /// The kinds that had to be read and could not be.
    pub unread: Vec<Kind>,
    /// Why some checks were left out, although no read failed.
    pub skipped: Option<Skipped>,
    /// The queries that the outcome depends on, besides the basis of each denial.
    pub(super) basis: Vec<Query<'static>>,
    /// The patch that a denial replaced. The mode `warn` still applies it.
    pub(super) withheld: Option<Patch>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skipped {
    /// The review spent its budget of work.
    TooMuchWork,
    /// The review needs an object of this kind, which is too large to cache.
    TooLarge(Kind),
    /// Other reviews kept it waiting.
    Busy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialVerdict {
    Deny,
    /// Any 429.
    Hold,
}

impl TrialVerdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Deny => "would-deny",
            Self::Hold => "would-hold",
        }
    }

    /// The prefix of each finding in a warning or an Event.
    pub fn lead(self) -> String {
        format!("{} (admitted, as the mode is warn): ", self.label())
    }
}

#[derive(Debug, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Admit,
    Patch(Patch),
    /// A 429 for a PVC that waits for a default class. The caller retries after this many seconds.
    Hold(u32),
    /// A 429 in place of an answer that could not be confirmed.
    Retry(u32),
    Deny,
}

impl Decision {
    pub const EXEMPT: &str = "exempt";

    pub fn unchecked(unread: Vec<Kind>) -> Self {
        Self { unread, ..Self::default() }
    }

    pub fn busy() -> Self {
        Self { skipped: Some(Skipped::Busy), ..Self::default() }
    }

    pub(super) fn from_findings(findings: impl IntoIterator<Item = Finding>) -> Self {
        let (exempted, findings): (Vec<_>, Vec<_>) = findings.into_iter().partition(|it| it.exemption.is_some());
        let denies = findings.iter().any(|finding| finding.severity == Severity::Deny);
        Self { outcome: if denies { Outcome::Deny } else { Outcome::Admit }, findings, exempted, ..Self::default() }
    }

    pub fn with_severity(&self, severity: Severity) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(move |finding| finding.severity == severity)
    }

    /// The `decision` label in the metrics and the log.
    pub fn label(&self) -> &'static str {
        match self.outcome {
            _ if let Some(would) = self.would => would.label(),
            Outcome::Admit if self.is_unchecked() => "unchecked",
            Outcome::Admit if self.findings.is_empty() && self.exempted.is_empty() => "allow",
            Outcome::Admit if self.findings.is_empty() => Self::EXEMPT,
            Outcome::Admit => "warn",
            Outcome::Patch(_) => "patch",
            Outcome::Hold(_) | Outcome::Retry(_) => "hold",
            Outcome::Deny => "deny",
        }
    }

    /// Each distinct pair of rule and decision label. The rule `none` means the request as a whole.
    pub fn by_rule(&self) -> Vec<(&'static str, &'static str)> {
        let has_verdict = self.refuses() || self.would.is_some();
        let label = |it: &Finding| if has_verdict && it.severity == Severity::Warn { "warn" } else { self.label() };
        let mut all: Vec<_> = self.findings.iter().map(|finding| (finding.rule.id, label(finding))).collect();
        all.extend(self.exempted.iter().map(|finding| (finding.rule.id, Self::EXEMPT)));
        if self.findings.is_empty() && self.label() != Self::EXEMPT {
            all.push(("none", self.label()));
        } else if self.would.is_some() && self.is_unchecked() {
            all.push(("none", "unchecked"));
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn refuses(&self) -> bool {
        matches!(self.outcome, Outcome::Hold(_) | Outcome::Retry(_) | Outcome::Deny)
    }

    pub fn is_unchecked(&self) -> bool {
        !self.refuses() && (!self.unread.is_empty() || self.skipped.is_some())
    }
}

pub(super) fn add<'a>(keys: impl IntoIterator<Item = &'a str>, value: serde_json::Value) -> PatchOperation {
    PatchOperation::Add(AddOperation { path: PointerBuf::from_tokens(keys), value })
}

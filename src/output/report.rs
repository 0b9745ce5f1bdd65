//! The result of a run, before it is formatted.

use crate::model::Severity;
use crate::rules::Finding;
use crate::yaml::Position;

/// Marks a finding that is a warning only because the mode is `warn`, in the formats for people.
pub const WOULD_DENY: &str = "would-deny: this is a warning only while the mode is warn.";

/// Everything in one text, for formats that have a single message.
pub(super) fn in_full(finding: &Finding) -> String {
    let trial = if finding.would_deny { format!("\n{WOULD_DENY}") } else { String::new() };
    format!("{}, {}: {}\n{}{trial}", finding.subject_name(), finding.path, finding.message, finding.fix)
}

/// An input that could not be checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub file: String,
    pub position: Option<Position>,
    pub cause: String,
}

/// The result of one run of `check`.
#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// The findings that an annotation exempts. They are listed, but do not affect the counts or the exit code.
    pub exempted: Vec<Finding>,
    pub failures: Vec<Failure>,
    /// What was skipped or left unchecked, and why.
    pub notes: Vec<String>,
    pub files: usize,
    pub objects: usize,
}

impl Report {
    pub(super) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn exit_code(&self) -> u8 {
        if self.failures.is_empty() { u8::from(self.count(Severity::Deny) > 0) } else { 2 }
    }
}

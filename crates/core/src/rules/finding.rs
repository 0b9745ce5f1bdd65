//! Something that is wrong, from the rule that finds it to the output that shows it.

use std::ops::Range;

use super::{Effect, Fix, Rule};
use crate::model::{Exemption, FieldPath, Kind, Object, ObjectRef, Severity, text};
use crate::view::Query;

/// One thing that is wrong with an object. Its text shows only the value of the field at `path`.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub effect: Effect,
    /// The object that the finding is about. The rule's caller sets it: see [`Self::on`].
    pub subject: ObjectRef,
    /// The kind of a subject that the table of kinds does not have.
    pub custom_kind: Option<Box<str>>,
    pub path: FieldPath,
    /// The line to edit, for an object that comes from a file.
    pub location: Option<Box<Location>>,
    /// The cause, on one line.
    pub message: String,
    /// What the cluster says about it, one sentence per item.
    pub evidence: Vec<String>,
    pub fix: Fix,
    /// The other objects that it involves, whether or not they exist.
    pub related: Vec<ObjectRef>,
    /// Distinguishes this finding from the rule's other findings on the same field. It is never shown.
    pub variant: String,
    /// The queries whose answers the finding depends on. Only the webhook traces them.
    pub basis: Vec<Query<'static>>,
    /// Set by the policy: the severity before the policy was applied.
    pub rule_severity: Severity,
    /// Set by the policy: the configuration turns its rule off.
    pub is_off: bool,
    /// Set by the policy: it is a warning only because the mode is `warn`.
    pub would_deny: bool,
    /// Set by the policy: why it is not reported.
    pub exemption: Option<Box<Exemption>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// As much of the line as may be shown.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub marked: Range<usize>,
}

impl Finding {
    pub fn new(
        rule: &'static Rule,
        severity: Severity,
        path: FieldPath,
        message: impl Into<String>,
        fix: impl Into<Fix>,
    ) -> Self {
        Self {
            rule,
            severity,
            effect: rule.effect,
            subject: ObjectRef::new(Kind::Custom, "", ""),
            custom_kind: None,
            path,
            location: None,
            message: message.into(),
            evidence: Vec::new(),
            fix: fix.into(),
            related: Vec::new(),
            variant: String::new(),
            basis: Vec::new(),
            rule_severity: severity,
            is_off: false,
            would_deny: false,
            exemption: None,
        }
    }

    pub fn on(self, subject: &Object) -> Self {
        let custom_kind = (subject.kind == Kind::Custom).then(|| subject.kind_name().into());
        Self { subject: subject.reference(), custom_kind, ..self }
    }

    pub fn is_reported(&self) -> bool {
        !self.is_off && self.exemption.is_none()
    }

    /// For front ends that list what is exempted too.
    pub fn unless_off(self) -> Option<Self> {
        (!self.is_off).then_some(self)
    }

    pub fn subject_kind(&self) -> &str {
        self.custom_kind.as_deref().unwrap_or(self.subject.kind.name())
    }

    /// `StorageClass "gp2"`.
    pub fn subject_name(&self) -> String {
        text::object(self.subject_kind(), &self.subject.namespace, &self.subject.name)
    }

    pub fn involving(&mut self, object: ObjectRef) -> &mut Self {
        self.related.push(object);
        self
    }

    pub fn variant(&mut self, variant: impl Into<String>) -> &mut Self {
        self.variant = variant.into();
        self
    }

    pub fn effect(&mut self, effect: Effect) -> &mut Self {
        self.effect = effect;
        self
    }

    /// A key that stays the same for the same mistake, even if the wording changes or a list is reordered.
    pub fn identity(&self) -> (&'static str, Vec<&str>, &[ObjectRef], &str) {
        (self.rule.id, self.path.keys().collect(), &self.related, &self.variant)
    }
}

/// Collects one rule's findings.
pub struct Findings<'a> {
    rule: &'static Rule,
    into: &'a mut Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'static Rule, into: &'a mut Vec<Finding>) -> Self {
        Self { rule, into }
    }

    pub fn add(
        &mut self,
        severity: Severity,
        path: FieldPath,
        message: impl Into<String>,
        fix: impl Into<Fix>,
    ) -> &mut Finding {
        self.into.push_mut(Finding::new(self.rule, severity, path, message, fix))
    }

    pub fn deny(&mut self, path: FieldPath, message: impl Into<String>, fix: impl Into<Fix>) -> &mut Finding {
        self.add(Severity::Deny, path, message, fix)
    }

    pub fn warn(&mut self, path: FieldPath, message: impl Into<String>, fix: impl Into<Fix>) -> &mut Finding {
        self.add(Severity::Warn, path, message, fix)
    }
}

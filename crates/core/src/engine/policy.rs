//! What users decide about findings, applied after the rules have run.

use std::borrow::Borrow;
use std::collections::HashMap;

use serde::Deserialize;

use super::exemptions::{self, Allowed};
use super::namespace;
use crate::model::keys::MODE_LABEL;
use crate::model::{Meta, Mode, Named, Severity, text};
use crate::rules::{self, Context, Finding};

pub struct Policy {
    pub mode: Mode,
    pub rules: HashMap<RuleId, Action>,
    pub allow_ignore_annotation: Allowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Deny,
    Warn,
    Off,
}

/// The id of a rule that exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct RuleId(String);

impl Borrow<str> for RuleId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RuleId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        rules::find(&id).map(|_| Self(id))
    }
}

impl Policy {
    pub fn apply(&self, mut finding: Finding, owners: &[&Meta], cx: &Context<'_>, now: i64) -> Finding {
        let action = self.rules.get(finding.rule.id);
        finding.rule_severity = finding.severity;
        finding.severity = match action {
            Some(Action::Deny) => Severity::Deny,
            Some(Action::Warn) => Severity::Warn,
            Some(Action::Off) | None => finding.severity,
        };
        if action == Some(&Action::Off) {
            finding.is_off = true;
        } else if let Some(exemption) = exemptions::find(&mut finding, owners, self.allow_ignore_annotation, cx, now) {
            finding.exemption = Some(Box::new(exemption));
        } else if finding.severity == Severity::Deny && self.mode_for(&mut finding, owners, cx) == Mode::Warn {
            (finding.severity, finding.would_deny) = (Severity::Warn, true);
        }
        finding
    }

    /// A cluster-scoped object has the configured mode, whoever applies it: every namespace depends on it.
    pub fn mode_in(&self, namespace: Option<&Named>) -> Mode {
        namespace.and_then(|namespace| Mode::of_label(namespace.metadata.label(MODE_LABEL)?)).unwrap_or(self.mode)
    }

    /// The denial then depends on its namespace. It also mentions a mode label that has an invalid value.
    fn mode_for(&self, denial: &mut Finding, owners: &[&Meta], cx: &Context<'_>) -> Mode {
        let namespace = owners.first().and_then(|subject| namespace::of(subject, &cx.cluster, &mut denial.basis));
        let label = namespace.as_ref().and_then(|namespace| namespace.metadata.label(MODE_LABEL));
        if let Some(value) = label.filter(|value| Mode::of_label(value).is_none() && !cx.value(value).is_unknown()) {
            let value = text::quoted(value);
            let hint =
                format!("The namespace's {MODE_LABEL} says {value}, which changes nothing; write warn or enforce.");
            denial.fix.alternatives.push(hint);
        }
        self.mode_in(namespace.as_deref())
    }
}

//! A Flux object that has failed: how to quote its failure, and how to try again.

use std::cmp::Reverse;

use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::diagnosis::stages::refusals;
use crate::doctor::facts::FluxObject;
use crate::model::{Condition, Reference};

/// Failures in getting the chart or the files, before any value is used.
const SOURCE_REASONS: [&str; 4] = ["SourceNotReady", "ArtifactFailed", "SourceUnavailable", "NoSourceArtifact"];
/// A shorter value would match too much ordinary text.
const SHORTEST_MASKED: usize = 6;

pub enum Cause {
    Own(Box<Problem>),
    WaitsFor(ObjectRef),
}

impl From<Problem> for Cause {
    fn from(problem: Problem) -> Self {
        Self::Own(Box::new(problem))
    }
}

pub struct Failed<'a> {
    pub analysis: &'a Analysis<'a>,
    pub id: &'a ObjectRef,
    pub object: &'a FluxObject,
    pub failure: &'a Condition,
}

impl Failed<'_> {
    pub fn says(&self, words: &str) -> bool {
        self.failure.message.contains(words)
    }

    /// The part of the message between `before` and `after`.
    pub fn between(&self, before: &str, after: &str) -> Option<&str> {
        Some(self.failure.message.split_once(before)?.1.split_once(after)?.0)
    }

    pub fn is_about_source(&self) -> bool {
        SOURCE_REASONS.contains(&self.failure.reason.as_str())
    }

    pub fn is_about_dependency(&self) -> bool {
        self.failure.reason == "DependencyNotReady"
    }

    pub fn is_refused_by_gate(&self) -> bool {
        refusals::is_by_gate(&self.failure.message)
    }

    pub fn resolve_source(&self, reference: &Reference) -> Option<ObjectRef> {
        let kind = Kind::flux_source(&reference.kind)?;
        Some(ObjectRef::new(kind, reference.namespace_or(&self.id.namespace), &reference.name))
    }

    /// A Kustomization's source, for a sentence.
    pub fn source_in_words(&self) -> String {
        let source =
            self.object.dependent().and_then(|it| it.source).and_then(|(_, reference)| self.resolve_source(reference));
        source.map_or_else(|| "its source".into(), |source| format!("the {source}"))
    }

    /// Flux's message without values, except the values that `problem` shows anyway.
    pub fn quote(&self, problem: &Problem) -> String {
        let message = &self.failure.message;
        let shown = if self.is_refused_by_gate() {
            // The denial may contain YAML.
            quote::with_its_lines(&quote::without_values(message))
        } else if self.id.kind == Kind::HelmRelease && !self.is_about_source() && !self.is_about_dependency() {
            quote::on_one_line(&self.without_own_values(quote::without_helm_values(message), problem))
        } else if self.may_repeat_secret() {
            quote::on_one_line(&quote::without_secrets(message))
        } else {
            quote::on_one_line(&quote::without_values(message))
        };
        format!("Flux says {}: {shown}", quote::on_one_line(&self.failure.reason))
    }

    /// Whether a Kustomization failed on a Secret, or on an object that may have a Secret's values filled in.
    fn may_repeat_secret(&self) -> bool {
        let is_applying = self.failure.reason == "ReconciliationFailed";
        is_applying && (self.says("Secret/") || self.object.substitutes_secrets())
    }

    /// Another webhook may repeat a value in any form. Values that are plain words or part of a name stay.
    fn without_own_values(&self, message: String, problem: &Problem) -> String {
        let values = self.object.values();
        let mut found: Vec<_> = json::texts(&values).map(|text| text.into_owned()).collect();
        found.retain(|value| {
            value.len() >= SHORTEST_MASKED
                && message.contains(value)
                && !value.chars().skip(1).all(|letter| letter.is_ascii_lowercase())
                && ![&self.id.namespace, &self.id.name, &problem.message].iter().any(|shown| shown.contains(value))
        });
        found.sort_by_key(|value| Reverse(value.len()));
        found.iter().fold(message, |message, value| quote::masked(&message, value, quote::CUT))
    }

    /// A HelmRelease that has used up its attempts does not try again, even after the cause is fixed.
    pub fn needs_reset(&self) -> bool {
        let has_tried = ["InstallFailed", "UpgradeFailed", "TestFailed"].contains(&self.failure.reason.as_str());
        self.id.kind == Kind::HelmRelease && (has_tried || self.object.status.is_stalled())
    }

    /// The command to try again, or why there is none.
    pub fn retry(&self) -> Result<Command, String> {
        let is_risky = self.object.status.is_stalled() && self.object.uninstalls_after_failed_upgrade();
        match self.analysis.owners.bound_claim_of(self.id).filter(|_| is_risky) {
            Some(claim) => Err(format!(
                "Set upgrade.remediation.strategy to rollback before you reset the release. Otherwise, after another \
                 failure, Flux would uninstall it with the {claim}."
            )),
            None => Ok(Command::flux("reconcile", self.id).with(self.needs_reset().then_some("--reset"))),
        }
    }

    /// An error on the object that no rule has found.
    pub fn error(&self, rule: &'static Rule, message: impl Into<String>) -> Problem {
        self.analysis.error(rule, self.id, message)
    }

    /// A fix in the content that the object applies: a Kustomization's files, or a release's values or chart.
    pub fn in_content(&self, advice: &str) -> Fix {
        if self.id.kind != Kind::Kustomization {
            return self.analysis.edit(
                self.id,
                &format!(
                    "{advice} The object comes from the release's values or \
                chart."
                ),
            );
        }
        let (path, source) = (text::quoted(self.object.path()), self.source_in_words());
        Fix::run(format!("{advice}\nIts files are at {path} in {source}. Then:"), [Command::refetch(self.id)])
    }

    /// A cause that an edit to the object fixes.
    pub fn mistake(&self, rule: &'static Rule, path: FieldPath, message: &str, advice: &str) -> Cause {
        self.error(rule, message).at(path).with_fix(self.analysis.edit(self.id, advice)).into()
    }
}

//! What a rule knows besides its object.

use super::Budget;
use crate::catalogue::{Catalogue, MigrationGates, ResolvedClass};
use crate::model::{Class, Meta, Object, Version, same_namespace, text};
use crate::view::{Known, Lookup, View};

pub struct Context<'a> {
    pub cluster: Lookup<'a>,
    pub catalogue: &'a Catalogue,
    pub version: Version,
    pub stage: Stage,
    /// The server's `--expected-class`.
    pub expected_class: Option<&'a str>,
    /// The stored object that the judged one updates, for rules that are surer with it.
    pub before: Option<&'a Object>,
    /// Whether the judged class is written in a chart's values, where its fields lie otherwise.
    pub(super) is_in_values: bool,
    /// Whether the view has all that Flux's Kustomizations will apply.
    pub sees_repository: bool,
    /// Whether the reader of a finding may have rights only in its namespace.
    pub is_for_tenants: bool,
    /// Only the server sets a limit.
    pub budget: Budget<'a>,
    migration: MigrationGates,
}

/// How far the object has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Defaults are still to be filled in, and placeholders to be replaced.
    File,
    /// The API server has filled in its defaults, and the rest of the same apply may be on its way.
    Admission,
    Stored,
}

impl<'a> Context<'a> {
    pub fn new(view: &'a dyn View, catalogue: &'a Catalogue, version: Version, stage: Stage) -> Self {
        let cluster = if stage == Stage::Admission { Lookup::traced(view) } else { Lookup::new(view) };
        Self {
            cluster,
            catalogue,
            version,
            stage,
            expected_class: None,
            before: None,
            is_in_values: false,
            sees_repository: stage == Stage::File,
            is_for_tenants: stage == Stage::Admission,
            budget: Budget::default(),
            migration: MigrationGates::Default,
        }
    }

    /// For questions that change no verdict.
    pub fn for_advice(&self) -> Self {
        Self { cluster: self.cluster.for_advice(), ..*self }
    }

    /// For a class that a chart makes. Nothing has filled in its defaults or its templates yet.
    pub(super) fn in_values(&self) -> Self {
        Self { stage: Stage::File, is_in_values: true, ..self.for_advice() }
    }

    pub(super) fn with_migration_flipped(&self) -> Self {
        Self { migration: MigrationGates::Flipped, ..self.for_advice() }
    }

    pub fn resolve<'c>(&self, class: &'c Class) -> ResolvedClass<'c>
    where
        'a: 'c,
    {
        let resolved = ResolvedClass::new(class, self.catalogue, self.version, self.migration);
        ResolvedClass { placeholders: self.stage == Stage::File, ..resolved }
    }

    /// Whether the text is still to be replaced, so that nothing can be said about it.
    pub fn is_placeholder(&self, text: &str) -> bool {
        self.stage == Stage::File && text::is_placeholder(text)
    }

    /// Whether a finding on `subject` must not tell what is in this namespace. The server reads with its own rights,
    /// and answers anyone who may create the subject.
    pub fn hides(&self, namespace: &str, subject: &Meta) -> bool {
        self.is_for_tenants && !same_namespace(namespace, &subject.namespace)
    }

    /// The class that a class-less claim in this namespace would get, the expected class included.
    pub fn class_for_classless(&self, namespace: &str) -> Known<String> {
        match (self.cluster.default_for(namespace), self.expected_class) {
            (Known::Absent, Some(expected)) => Known::Present(expected.to_owned()),
            (known, _) => known,
        }
    }
}

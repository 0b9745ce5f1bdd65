//! What a rule knows besides its object.

use super::Budget;
use crate::catalogue::{Catalogue, MigrationGates, ResolvedClass};
use crate::model::{Applier, Class, Kind, Meta, Object, Version, same_namespace, text};
use crate::view::{Filter, Known, Lookup, View};

pub struct Context<'a> {
    pub cluster: Lookup<'a>,
    pub catalogue: &'a Catalogue,
    pub version: Version,
    /// Rules do not read the stage. They call the method for the property of the stage that they depend on.
    stage: Stage,
    /// The webhook's `--expected-class`.
    pub expected_class: Option<&'a str>,
    /// The stored object that the checked object updates. Some rules are more certain with it.
    pub before: Option<&'a Object>,
    /// The tool that applies the checked object, if a build knows it. It says nothing about other objects in the view.
    pub applied_by: Option<&'a Applier>,
    /// The namespaces in which every chart was rendered, so the view has the objects that those charts create.
    pub rendered_in: &'a [String],
    /// Whether the checked class is written in a chart's values, where its fields have other paths.
    pub(super) is_in_values: bool,
    /// Whether the view has all that Flux's Kustomizations will apply.
    pub sees_repository: bool,
    /// Whether the reader of a finding may have permissions only in its namespace.
    pub is_for_tenants: bool,
    /// Only the webhook sets a limit.
    pub budget: Budget<'a>,
    migration: MigrationGates,
}

/// How far the object has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    File,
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
            applied_by: None,
            rendered_in: &[],
            is_in_values: false,
            sees_repository: stage == Stage::File,
            is_for_tenants: stage == Stage::Admission,
            budget: Budget::default(),
            migration: MigrationGates::Default,
        }
    }

    pub(super) fn is_at(&self, stages: &[Stage]) -> bool {
        stages.contains(&self.stage)
    }

    /// Whether the API server has yet to fill in defaults, and other tools to replace placeholders.
    pub fn is_as_written(&self) -> bool {
        self.stage == Stage::File
    }

    /// Whether the API server has stored the object, so that it is past every check and conversion.
    pub fn is_applied(&self) -> bool {
        self.stage == Stage::Stored
    }

    /// Whether the view is missing the objects that are not in the files: nodes, and the output of charts and
    /// generators.
    pub fn lacks_generated(&self) -> bool {
        self.stage == Stage::File
    }

    /// Whether more objects of the same apply may still arrive. If so, a missing object proves little.
    pub fn more_may_follow(&self) -> bool {
        self.stage == Stage::Admission
    }

    /// Whether a request is waiting for the result. Each query may then cost an API read, with the webhook's few
    /// permissions.
    pub fn has_deadline(&self) -> bool {
        self.stage == Stage::Admission
    }

    /// Whether each earlier version of the object was already checked, so that only the change counts.
    pub fn judges_each_change(&self) -> bool {
        self.stage == Stage::Admission
    }

    /// Whether the object's Helm release may be about to create what the object needs.
    pub fn release_may_bring_more(&self, object: &Meta) -> bool {
        self.more_may_follow() && object.helm_release().is_some()
    }

    /// Whether a chart that nobody has rendered may create an object in this namespace.
    pub fn chart_may_make_in(&self, namespace: &str) -> bool {
        self.lacks_generated()
            && self.rendered_in.binary_search_by(|own| own.as_str().cmp(namespace)).is_err()
            && !self.cluster.filtered(Kind::HelmRelease, Filter::InNamespace, namespace, "").is_absent()
    }

    /// The state of a text field: absent if it is empty, and unknown while it has a placeholder.
    ///
    /// A rule need not call this for the field of its own finding, because `check` drops a finding whose field is
    /// unknown.
    pub fn value<'t>(&self, text: &'t str) -> Known<&'t str> {
        match text {
            "" => Known::Absent,
            _ if self.is_as_written() && text::is_placeholder(text) => Known::Unknown,
            _ => Known::Present(text),
        }
    }

    /// Whether both values are present, and not the same.
    pub fn differ(&self, one: &str, other: &str) -> bool {
        one != other && self.value(one).present().and(self.value(other).present()).is_some()
    }

    pub fn any_unknown<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> bool {
        texts.into_iter().any(|text| self.value(text).is_unknown())
    }

    /// For queries that change only the advice, and never the result.
    pub fn for_advice(&self) -> Self {
        Self { cluster: self.cluster.for_advice(), ..*self }
    }

    /// For a class that a chart creates. Its defaults and templates are not filled in yet.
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
        ResolvedClass { placeholders: self.is_as_written(), ..resolved }
    }

    /// Whether a finding on `subject` must not reveal what is in this namespace. The webhook reads with its own
    /// permissions, and answers anyone who may create the subject.
    pub fn hides(&self, namespace: &str, subject: &Meta) -> bool {
        self.is_for_tenants && !same_namespace(namespace, &subject.namespace)
    }

    /// The class that a PVC without a StorageClass in this namespace would get, the expected class included.
    pub fn class_for_classless(&self, namespace: &str) -> Known<String> {
        match (self.cluster.default_for(namespace), self.expected_class) {
            (Known::Absent, Some(expected)) => Known::Present(expected.to_owned()),
            (known, _) => known,
        }
    }
}

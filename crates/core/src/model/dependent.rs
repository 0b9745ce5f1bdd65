//! A HelmRelease or a Kustomization, as something that waits for a source and for others of its kind.

use super::{Body, FieldPath, Kind, Meta, Object, ObjectRef, Reference};
use crate::path;

pub struct Dependent<'a> {
    pub kind: Kind,
    pub metadata: &'a Meta,
    pub depends_on: &'a [Reference],
    /// With the field that names it.
    pub source: Option<(FieldPath, &'a Reference)>,
}

impl<'a> Dependent<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        let (depends_on, source) = match &object.body {
            Body::Release(release) => (&release.spec.depends_on, release.source()),
            Body::Kustomization(own) => {
                (&own.spec.depends_on, own.spec.source_ref.as_ref().map(|source| (path!["spec", "sourceRef"], source)))
            }
            _ => return None,
        };
        Some(Self { kind: object.kind, metadata: object.meta(), depends_on, source })
    }

    /// What a message calls it.
    pub fn noun(&self) -> &'static str {
        if self.kind == Kind::HelmRelease { "release" } else { self.kind.name() }
    }

    /// The object that an entry of `dependsOn` names.
    pub fn target(&self, on: &Reference) -> ObjectRef {
        ObjectRef::new(self.kind, on.namespace_or(&self.metadata.namespace), &on.name)
    }

    /// Its dependencies and its source.
    pub fn needs(&self) -> Vec<(Kind, &'a Reference)> {
        let source = self.source.as_ref().and_then(|(_, source)| Some((Kind::flux_source(&source.kind)?, *source)));
        self.depends_on.iter().map(|on| (self.kind, on)).chain(source).collect()
    }

    pub fn is_itself(&self, on: &Reference) -> bool {
        on.name == self.metadata.name && on.namespace_or(&self.metadata.namespace) == self.metadata.namespace
    }
}

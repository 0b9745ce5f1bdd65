//! What `doctor` reads of a HelmRelease, Kustomization or source beyond the model.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::model::{Condition, Dependent, FluxStatus, Kustomization, Model, Reference};
use crate::prelude::*;

#[derive(Default)]
pub struct FluxObjects(BTreeMap<ObjectRef, FluxObject>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FluxObject {
    /// It has every field that the rules read too.
    #[serde(skip)]
    model: Option<Object>,
    metadata: Generation,
    pub spec: FluxSpec,
    pub status: FluxStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Generation {
    generation: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FluxSpec {
    pub suspend: bool,
    pub prune: bool,
    pub force: bool,
    pub post_build: Option<PostBuild>,
    /// As text, since a tree of small values takes twenty times the memory.
    values: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PostBuild {
    /// Only the names.
    pub substitute: BTreeMap<String, IgnoredAny>,
    substitute_from: Vec<Reference>,
}

impl FluxObjects {
    /// Skips other kinds. Returns whether the object could be decoded.
    pub fn add(&mut self, object: &Object, json: &str) -> bool {
        let add = |own| self.0.insert(object.reference(), FluxObject { model: Some(object.clone()), ..own });
        !object.kind.is_flux() || serde_json::from_str(json).map(add).is_ok()
    }

    pub fn get(&self, id: &ObjectRef) -> Option<&FluxObject> {
        self.0.get(id)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&ObjectRef, &FluxObject)> {
        self.0.iter()
    }

    /// The object as rules must see it: a HelmRelease gets its values back.
    pub fn with_values(&self, mut object: Object) -> Object {
        if let Body::Release(release) = &mut object.body
            && let Some(flux) = self.get(&ObjectRef::of(object.kind, &release.metadata))
        {
            Arc::make_mut(release).spec.values = flux.values();
        }
        object
    }
}

impl FluxObject {
    /// As `dependsOn` understands it.
    pub fn is_ready(&self) -> bool {
        let is_current = self.status.observed_generation.is_none_or(|seen| seen == self.metadata.generation);
        is_current && self.status.condition("Ready", "True").is_some()
    }

    fn as_a<T: Model>(&self) -> Option<&T> {
        self.model.as_ref()?.as_a()
    }

    /// `None` for a source.
    pub fn dependent(&self) -> Option<Dependent<'_>> {
        Dependent::of(self.model.as_ref()?)
    }

    /// A Kustomization's folder in its source.
    pub fn path(&self) -> &str {
        self.as_a().map_or("", |own: &Kustomization| &own.spec.path)
    }

    /// Whether it deploys to another cluster.
    pub fn is_remote(&self) -> bool {
        self.as_a().is_some_and(Release::is_remote) || self.as_a().is_some_and(Kustomization::is_remote)
    }

    pub fn is_checking_health(&self) -> bool {
        !self.spec.suspend && self.status.condition("Healthy", "Unknown").is_some()
    }

    /// Whether it failed and is not suspended.
    pub fn is_failing(&self) -> bool {
        !self.spec.suspend && self.status.failure().is_some()
    }

    pub fn substitutes_secrets(&self) -> bool {
        let mut sources = self.spec.post_build.iter().flat_map(|post_build| &post_build.substitute_from);
        sources.any(|source| source.kind == Kind::Secret.name())
    }

    pub fn uninstalls_after_failed_upgrade(&self) -> bool {
        self.as_a().is_some_and(Release::uninstalls_after_failed_upgrade)
    }

    pub fn values(&self) -> Value {
        self.spec.values.as_ref().and_then(|values| serde_json::from_str(values.get()).ok()).unwrap_or_default()
    }
}

/// The `(apiVersion, kind)` that the API server did not serve.
pub fn missed_kind(failure: &Condition) -> Option<(&str, &str)> {
    let (_, rest) = failure.message.split_once("no matches for kind \"")?;
    let (kind, rest) = rest.split_once("\" in version \"")?;
    Some((rest.split_once('"')?.0, kind))
}

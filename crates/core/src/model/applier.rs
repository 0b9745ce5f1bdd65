//! The tool that applies an object that we built from its sources. The object has no labels or annotations of that tool
//! yet.

use serde_json::Value;

use super::{Application, Kind, Kustomization, Meta, ObjectRef, Release};

#[derive(Clone, Debug, PartialEq)]
pub enum Applier {
    ArgoCd(Box<Application>),
    /// It applies only the Applications that it generates.
    ApplicationSet {
        metadata: Box<Meta>,
        deletes_applications: bool,
    },
    /// Flux, for what the chart of a HelmRelease renders.
    HelmRelease(Box<Release>),
    Kustomization(Box<Kustomization>),
    /// Helm, for this release. A person runs it, or k3s does for its HelmChart.
    Helm(ObjectRef),
}

impl Applier {
    /// Takes an Application or an ApplicationSet.
    pub fn of_application(object: &Value) -> Self {
        Self::ArgoCd(Box::new(Application::from_json(object)))
    }

    /// The ApplicationSet itself, as opposed to what it generates.
    pub fn of_set(set: &Value) -> Self {
        let policy = set["spec"]["syncPolicy"]["applicationsSync"].as_str().unwrap_or_default();
        Self::ApplicationSet {
            metadata: Box::new(Meta::from_json(&set["metadata"])),
            deletes_applications: !["create-only", "create-update"].contains(&policy),
        }
    }

    pub fn of_release(release: &Release) -> Self {
        let mut release = Box::new(release.clone());
        release.spec.values = Value::Null;
        Self::HelmRelease(release)
    }

    pub fn id(&self) -> ObjectRef {
        match self {
            Self::ArgoCd(it) => ObjectRef::of(Kind::Application, &it.metadata),
            Self::ApplicationSet { metadata, .. } => ObjectRef::of(Kind::Custom, metadata),
            Self::HelmRelease(it) => ObjectRef::of(Kind::HelmRelease, &it.metadata),
            Self::Kustomization(it) => ObjectRef::of(Kind::Kustomization, &it.metadata),
            Self::Helm(id) => id.clone(),
        }
    }

    /// The metadata of the object that tells the tool what to apply.
    pub fn meta(&self) -> Option<&Meta> {
        match self {
            Self::ArgoCd(it) => Some(&it.metadata),
            Self::ApplicationSet { metadata, .. } => Some(metadata),
            Self::HelmRelease(it) => Some(&it.metadata),
            Self::Kustomization(it) => Some(&it.metadata),
            Self::Helm(_) => None,
        }
    }

    pub fn is_helm(&self) -> bool {
        matches!(self, Self::HelmRelease(_) | Self::Helm(_))
    }

    /// Whether Flux applies no change until it is resumed.
    pub fn is_suspended(&self) -> bool {
        match self {
            Self::HelmRelease(it) => it.spec.suspend,
            Self::Kustomization(it) => it.is_suspended(),
            _ => false,
        }
    }
}

/// `Kustomization "flux-system/apps"`.
impl std::fmt::Display for Applier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::ApplicationSet { metadata, .. } => {
                f.write_str(&super::text::object("ApplicationSet", &metadata.namespace, &metadata.name))
            }
            _ => self.id().fmt(f),
        }
    }
}

//! The marks that Helm, Flux and Argo CD leave on the objects that they apply.

use super::{Kind, Meta, ObjectRef};

impl Meta {
    /// The Helm release that made the object.
    pub fn helm_release(&self) -> Option<&str> {
        self.annotation("meta.helm.sh/release-name")
    }

    /// The Kustomization that applies the object.
    pub fn kustomization(&self) -> Option<ObjectRef> {
        let namespace = self.label("kustomize.toolkit.fluxcd.io/namespace")?;
        Some(ObjectRef::new(Kind::Kustomization, namespace, self.label("kustomize.toolkit.fluxcd.io/name")?))
    }

    /// The Application in Argo CD's tracking annotation. Controllers copy annotations, so it must name this object.
    pub fn argo_instance(&self) -> Option<&str> {
        let tracking = self.annotation("argocd.argoproj.io/tracking-id")?;
        tracking.split(':').next().filter(|_| tracking.rsplit('/').next() == Some(&self.name))
    }

    /// Helm's record of the release that made the object.
    pub fn helm_record(&self) -> Option<ObjectRef> {
        let namespace = self.annotation("meta.helm.sh/release-namespace").unwrap_or(&self.namespace);
        Some(ObjectRef::new(Kind::HelmRecord, namespace, self.helm_release()?))
    }

    /// What applies the object, as far as its own marks show. They do not give an Application's namespace.
    pub fn manager(&self) -> Option<ObjectRef> {
        let release = || {
            let namespace = self.label("helm.toolkit.fluxcd.io/namespace").unwrap_or(&self.namespace);
            Some(ObjectRef::new(Kind::HelmRelease, namespace, self.label("helm.toolkit.fluxcd.io/name")?))
        };
        let application = || Some(ObjectRef::new(Kind::Application, "", self.argo_instance()?));
        self.kustomization().or_else(release).or_else(application).or_else(|| self.helm_record())
    }
}

//! The marks that kubectl, Helm, Flux and Argo CD leave on the objects that they apply.

use serde_json::Value;

use super::meta::LAST_APPLIED;
use super::{Kind, Meta, ObjectRef};

/// The manifest of the last client-side apply that Kubernetes accepted.
pub fn last_applied(stored: &Value) -> Option<Value> {
    serde_json::from_str(stored["metadata"]["annotations"][LAST_APPLIED].as_str()?).ok()
}

impl Meta {
    /// A label or an annotation of Flux's kustomize-controller.
    pub fn has_flux_mark(&self, name: &str, value: &str) -> bool {
        let key = format!("kustomize.toolkit.fluxcd.io/{name}");
        [self.annotation(&key), self.label(&key)].into_iter().flatten().any(|own| own.eq_ignore_ascii_case(value))
    }

    /// One of Argo CD's, such as `Force=true`.
    pub fn has_sync_option(&self, option: &str) -> bool {
        let options = self.annotation("argocd.argoproj.io/sync-options").unwrap_or_default();
        options.split(',').any(|own| own.trim() == option)
    }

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

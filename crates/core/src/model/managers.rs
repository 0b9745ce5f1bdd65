//! The marks that kubectl, Helm, Flux and Argo CD leave on the objects that they apply.

use serde_json::Value;

use super::meta::LAST_APPLIED;
use super::{Kind, Meta, ObjectRef};

pub const HELM_HOOK: &str = "helm.sh/hook";
pub const HELM_POLICY: &str = "helm.sh/resource-policy";
pub const ARGO_SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
pub const ARGO_TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
/// The label that Argo CD recommends as `application.instanceLabelKey`, and the default, which charts set too.
pub const ARGO_TRACKING_LABELS: [&str; 2] = ["argocd.argoproj.io/instance", "app.kubernetes.io/instance"];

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

    /// Whether Flux neither applies nor prunes the object.
    pub fn is_ignored_by_flux(&self) -> bool {
        self.has_flux_mark("reconcile", "disabled") || self.has_flux_mark("ssa", "Ignore")
    }

    pub fn has_helm_keep(&self) -> bool {
        self.annotation(HELM_POLICY) == Some("keep")
    }

    /// Whether the object has this Argo CD sync option, such as `Force=true`.
    pub fn has_sync_option(&self, option: &str) -> bool {
        let options = self.annotation(ARGO_SYNC_OPTIONS).unwrap_or_default();
        options.split(',').any(|own| own.trim() == option)
    }

    /// The value of an Argo CD sync option, such as `Prune`. If the option is repeated, the first one counts.
    pub fn sync_option(&self, key: &str) -> Option<&str> {
        self.annotation(ARGO_SYNC_OPTIONS)?.split(',').find_map(|own| own.trim().strip_prefix(key)?.strip_prefix('='))
    }

    /// Whether Helm created the object, or a chart rendered it.
    pub fn is_of_chart(&self) -> bool {
        self.helm_release().is_some() || self.label("app.kubernetes.io/managed-by") == Some("Helm")
    }

    /// The Helm release that created the object.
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
        let tracking = self.annotation(ARGO_TRACKING_ID)?;
        tracking.split(':').next().filter(|_| tracking.rsplit('/').next() == Some(&self.name))
    }

    /// Helm's record of the release that created the object.
    pub fn helm_record(&self) -> Option<ObjectRef> {
        let namespace = self.annotation("meta.helm.sh/release-namespace").unwrap_or(&self.namespace);
        Some(ObjectRef::new(Kind::HelmRecord, namespace, self.helm_release()?))
    }

    /// The CronJob that created this Job.
    pub fn cron_job(&self) -> Option<ObjectRef> {
        let parent = self.controller().filter(|parent| parent.kind == Kind::CronJob.name())?;
        Some(ObjectRef::new(Kind::CronJob, &self.namespace, &parent.name))
    }

    /// What applies the object, as far as its own marks show. They do not give an Application's namespace.
    pub fn manager(&self) -> Option<ObjectRef> {
        self.manager_in_cluster(None, None)
    }

    /// What applies the object, given the Application that lists it and the HelmRelease or k3s HelmChart that installs
    /// its Helm release. These two arguments win over the marks of their tools, because marks stay when another tool
    /// takes over.
    pub fn manager_in_cluster(
        &self,
        application: Option<ObjectRef>,
        installer: Option<ObjectRef>,
    ) -> Option<ObjectRef> {
        let marked_release = || {
            let namespace = self.label("helm.toolkit.fluxcd.io/namespace").unwrap_or(&self.namespace);
            Some(ObjectRef::new(Kind::HelmRelease, namespace, self.label("helm.toolkit.fluxcd.io/name")?))
        };
        let marked_application = || Some(ObjectRef::new(Kind::Application, "", self.argo_instance()?));
        let known = self.kustomization().or(application).or(installer);
        known.or_else(marked_release).or_else(marked_application).or_else(|| self.helm_record())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_cluster_confirms_comes_before_a_mark_that_may_be_left_over() {
        let marks = serde_json::json!({
            "name": "db",
            "labels": {"helm.toolkit.fluxcd.io/name": "old"},
            "annotations": {"argocd.argoproj.io/tracking-id": "old:apps/StatefulSet:shop/db"},
        });
        let meta: Meta = serde_json::from_str(&marks.to_string()).unwrap();
        let [application, chart] =
            [Kind::Application, Kind::K3sHelmChart].map(|kind| Some(ObjectRef::new(kind, "ops", "new")));
        assert_eq!(meta.manager(), Some(ObjectRef::new(Kind::HelmRelease, "", "old")));
        assert_eq!(meta.manager_in_cluster(None, chart.clone()), chart);
        assert_eq!(meta.manager_in_cluster(application.clone(), chart), application);
    }
}

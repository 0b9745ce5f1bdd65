//! Each tool's rules for deleting, from its source: Helm 3.21 and 4.2 (`pkg/kube/client.go`, `pkg/action`), Flux 2.9
//! (`kustomization_controller.go`, `ssa/manager_*.go`, `internal/action/verify.go`) and Argo CD 3.6 (`sync_context.go`,
//! `appcontroller.go`).

use crate::rules::argocd::protection::{survives_deletion, survives_pruning};
use crate::rules::prelude::*;

/// An object's metadata before a change. A mark that the change itself adds comes too late.
#[derive(Clone, Copy)]
pub struct Marks<'a> {
    /// As it was last applied.
    pub written: &'a Meta,
    /// As the cluster has it. Without a cluster, the same as `written`.
    pub live: &'a Meta,
}

/// Why a tool leaves an object in the cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kept {
    /// It has this label or annotation.
    Mark(&'static str),
    /// What its applier is or does, as in "does not prune".
    Setting(&'static str),
}

impl<'a> Marks<'a> {
    pub fn of(meta: &'a Meta) -> Self {
        Self { written: meta, live: meta }
    }

    fn of_helm(self, keeps: bool) -> Option<Kept> {
        let hook = self.written.annotation(HELM_HOOK).map(|_| Kept::Mark("a Helm hook annotation"));
        hook.or(keeps.then_some(Kept::Mark("helm.sh/resource-policy: keep")))
    }

    fn of_flux(self) -> Option<Kept> {
        match () {
            () if self.live.has_flux_mark("prune", "disabled") => {
                Some(Kept::Mark("kustomize.toolkit.fluxcd.io/prune: disabled"))
            }
            () => self.live.is_ignored_by_flux().then_some(Kept::Mark("a mark that makes Flux ignore it")),
        }
    }
}

/// Why an object survives when it is removed from what its applier applies. If the applier is not known, the mark of
/// any tool counts.
pub fn on_sync(applier: Option<&Applier>, marks: Marks<'_>) -> Option<Kept> {
    let of_argo =
        |application| survives_pruning(marks.live, application).then_some(Kept::Mark("Prune=false or Prune=confirm"));
    match applier {
        None => marks.of_helm(marks.live.has_helm_keep()).or(marks.of_flux()).or(of_argo(None)),
        // An upgrade reads the live object.
        Some(Applier::Helm(_) | Applier::HelmRelease(_)) => marks.of_helm(marks.live.has_helm_keep()),
        Some(Applier::Kustomization(it)) => {
            marks.of_flux().or((!it.prunes()).then_some(Kept::Setting("does not prune")))
        }
        Some(Applier::ArgoCd(it)) => of_argo(Some(it)).or(match () {
            () if !marks.live.owner_references.is_empty() => Some(Kept::Mark("an owner reference")),
            () => (!it.prunes_automatically).then_some(Kept::Setting("prunes only when someone syncs it with pruning")),
        }),
        Some(Applier::ApplicationSet { deletes_applications, .. }) => {
            (!deletes_applications).then_some(Kept::Setting("does not delete its Applications"))
        }
    }
}

/// Why an object survives when its applier is deleted or uninstalled.
pub fn on_removal(applier: &Applier, marks: Marks<'_>) -> Option<Kept> {
    let setting = |is_met: bool, words| is_met.then_some(Kept::Setting(words));
    setting(applier.is_suspended(), "is suspended").or(match applier {
        // An uninstall reads the manifest of the last revision, and accepts any value of the annotation.
        Applier::Helm(_) | Applier::HelmRelease(_) => marks.of_helm(marks.written.annotation(HELM_POLICY).is_some()),
        Applier::Kustomization(it) => marks.of_flux().or(match it.deletion_policy() {
            "Orphan" => setting(true, "has deletionPolicy: Orphan"),
            "Delete" | "WaitForTermination" => None,
            _ => setting(!it.prunes(), "does not prune"),
        }),
        Applier::ArgoCd(it) => survives_deletion(marks.live, Some(it))
            .then_some(Kept::Mark("Delete=false, Delete=confirm or Helm's keep policy"))
            .or(setting(!it.cascades, "has no resources finalizer")),
        // Its Applications have an owner reference to it.
        Applier::ApplicationSet { .. } => None,
    })
}

/// Whether the object is deleted and created again when Kubernetes refuses its update as invalid.
pub fn forces(applier: Option<&Applier>, new: &Meta, live: &Meta) -> bool {
    let by_flux = || [new, live].iter().any(|meta| meta.has_flux_mark("force", "enabled"));
    let by_argo = || [new, live].iter().any(|meta| meta.has_sync_option("Force=true"));
    match applier {
        None => by_flux() || by_argo(),
        Some(Applier::Kustomization(it)) => it.forces() || by_flux(),
        // kubectl refuses to force a server-side apply.
        Some(Applier::ArgoCd(it)) => by_argo() && !has_option(it, new, "ServerSideApply"),
        Some(_) => false,
    }
}

/// Why each sync or upgrade deletes the object and creates it again, even if it has not changed.
pub fn replaces_always(applier: Option<&Applier>, new: &Meta) -> Option<&'static str> {
    let has = |key: &str, wanted: &[&str]| {
        new.annotation(key).map(|list| list.split(',').any(|own| wanted.contains(&own.trim())))
    };
    match applier? {
        Applier::ArgoCd(it) => (has_option(it, new, "Replace") && new.has_sync_option("Force=true"))
            .then_some("the sync options Replace=true and Force=true"),
        applier => (applier.is_helm()
            && has(HELM_HOOK, &["pre-upgrade", "post-upgrade"])?
            && has("helm.sh/hook-delete-policy", &["before-hook-creation", "hook-succeeded"]).unwrap_or(true))
        .then_some("the annotation of an upgrade hook"),
    }
}

fn has_option(application: &Application, object: &Meta, key: &str) -> bool {
    object.sync_option(key).or_else(|| application.sync_option(key)) == Some("true")
}

/// A change for which Flux uninstalls a release, and installs it again.
#[derive(Clone, Debug, PartialEq)]
pub struct Reinstall {
    pub field: FieldPath,
    /// As in "release name".
    pub what: &'static str,
    pub old: String,
    pub new: String,
}

/// `charts` are the names of the old and the new chart, where both are certain.
pub fn reinstall(old: &Release, new: &Release, charts: Option<(&str, &str)>) -> Option<Reinstall> {
    let name_field = if old.spec.release_name == new.spec.release_name { "targetNamespace" } else { "releaseName" };
    let charts = charts.filter(|_| !new.upgrades_to_other_chart()).unwrap_or_default();
    let chart_field = if new.written_chart().is_some() { "chart" } else { "chartRef" };
    let all = [
        ("targetNamespace", "target namespace", old.target_namespace().into(), new.target_namespace().into()),
        (name_field, "release name", old.release_name(), new.release_name()),
        ("storageNamespace", "storage namespace", old.storage_namespace().into(), new.storage_namespace().into()),
        (chart_field, "chart name", charts.0.into(), charts.1.into()),
    ];
    let is_known = |text: &String| !(text.is_empty() || text::is_placeholder(text));
    let (field, what, old, new) =
        all.into_iter().find(|(.., old, new)| old != new && is_known(old) && is_known(new))?;
    Some(Reinstall { field: path!["spec", field], what, old, new })
}

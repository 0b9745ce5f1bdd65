//! Callers that answer a failed Helm release by uninstalling it, which deletes its PVCs and their data.
//!
//! The caller writes the field manager, labels and annotations, so those only say which release to look up. What lifts
//! a denial is the user name together with the stored HelmChart or HelmRelease.

use std::sync::Arc;

use super::Request;
use super::confinement::RELEASE_NAMESPACE_LABEL;
use crate::model::{Claim, K3sChart, Kind, Release, text};
use crate::rules::shared::k3s_policy;
use crate::view::{Filter, Known, Lookup};

/// A PVC of a release that is younger than this, and than its HelmRelease, was made by the install under way.
const JUST_CREATED_SECONDS: i64 = 60;
const FLUX_ACCOUNT: (&str, &str) = ("flux-system", "helm-controller");

/// Why a refusal of this request could lose data, as the end of a sentence. If we cannot tell, we assume that it could.
pub(super) fn harm(request: &Request<'_>, cluster: &Lookup<'_>) -> Option<String> {
    harm_by_k3s(request, cluster).or_else(|| harm_by_flux(request, cluster))
}

/// Whether even a 429 is too dangerous. After ten of them, the caller fails too.
pub(super) fn may_follow_failure(request: &Request<'_>, cluster: &Lookup<'_>) -> bool {
    harm_by_k3s(request, cluster).is_some() || !uninstalling_release(request, cluster).is_absent()
}

/// The Helm job of a HelmChart runs in its namespace, as the ServiceAccount `helm-<name>`.
fn harm_by_k3s(request: &Request<'_>, cluster: &Lookup<'_>) -> Option<String> {
    let (meta, (namespace, account)) = (request.change.new.meta(), request.review.service_account()?);
    // Helm does not annotate its hooks, and their failure fails the release too.
    let is_release = |name: &&str| meta.helm_release().map_or(*name != "controller", |annotated| annotated == *name);
    let name = account.strip_prefix("helm-").filter(is_release)?;
    let uninstall = "k3s and RKE2 uninstall a release that fails, which deletes its PVCs";
    let chart = match cluster.get::<K3sChart>(Kind::K3sHelmChart, namespace, name) {
        Known::Present(chart) => chart,
        Known::Absent => return None,
        Known::Unknown => return Some(uninstall.into()),
    };
    // A chart can give some of its objects another namespace than the release's.
    let target = chart.target_namespace();
    let is_in_release =
        [target, ""].contains(&&*meta.namespace) || meta.annotation("meta.helm.sh/release-namespace") == Some(target);
    let place = k3s_policy::where_to_abort(&chart, cluster).filter(|_| is_in_release)?;
    Some(format!("{uninstall}. To prevent that, set spec.failurePolicy: abort in {place}"))
}

fn harm_by_flux(request: &Request<'_>, cluster: &Lookup<'_>) -> Option<String> {
    let uninstall = "Flux would uninstall the release after a failure";
    let release = match uninstalling_release(request, cluster) {
        Known::Present(release) => release,
        Known::Absent => return None,
        Known::Unknown => return Some(format!("{uninstall}, as far as storage-gate can tell")),
    };
    let meta = request.change.new.meta();
    let claims = cluster.filtered(Kind::PersistentVolumeClaim, Filter::InNamespace, release.target_namespace(), "");
    let own_name = meta.helm_release().map_or_else(|| release.release_name(), str::to_owned);
    match claims.find(|claim: &Claim| would_be_deleted(claim, &release, &own_name, request.now)) {
        Known::Present(claim) if claim.metadata.namespace == meta.namespace => {
            Some(format!("{uninstall}, which could delete the PVC {}", text::quoted(&claim.metadata.name)))
        }
        Known::Absent => None,
        _ => Some(format!("{uninstall}, which would delete its PVCs")),
    }
}

fn uninstalling_release(request: &Request<'_>, cluster: &Lookup<'_>) -> Known<Arc<Release>> {
    let (review, meta) = (request.review, request.change.new.meta());
    // Flux runs as a ServiceAccount, or outside the cluster with its administrator's kubeconfig.
    let may_be_flux = || {
        (review.service_account().is_some() || review.is_in_group("system:masters"))
            && review.field_manager() == "helm-controller"
    };
    let owner = meta.label(RELEASE_NAMESPACE_LABEL).zip(meta.label("helm.toolkit.fluxcd.io/name"));
    let Some((namespace, name)) = owner.filter(|_| may_be_flux()) else { return Known::Absent };
    match cluster.get::<Release>(Kind::HelmRelease, namespace, name) {
        Known::Present(release) if !(release.uninstalls_on_failure() && acts_for(&release, request)) => Known::Absent,
        known => known,
    }
}

/// Whether the user could be Flux applying this release.
fn acts_for(release: &Release, request: &Request<'_>) -> bool {
    let (account, namespace) = (request.review.service_account(), &*request.change.new.meta().namespace);
    let (home, named) = (&*release.metadata.namespace, &*release.spec.service_account_name);
    if !named.is_empty() {
        return account == Some((home, named));
    }
    // Flux can be installed under any name, and a flag can make it use any account beside the HelmRelease.
    let is_tenant = account.is_some_and(|(own, _)| own == namespace && own != home);
    account == Some(FLUX_ACCOUNT) || ([release.target_namespace(), ""].contains(&namespace) && !is_tenant)
}

/// Whether an uninstall could delete a PVC that existed before the failed action.
fn would_be_deleted(claim: &Claim, release: &Release, release_name: &str, now: i64) -> bool {
    let meta = &claim.metadata;
    let is_kept = meta.has_helm_keep();
    match meta.helm_release() {
        _ if meta.deletion_timestamp.is_some() => false,
        Some(owner) if owner == release_name => {
            let is_older = meta.created() <= release.metadata.created()
                || meta.created().is_some_and(|created| now - created > JUST_CREATED_SECONDS);
            !is_kept && (release.is_deployed() || is_older)
        }
        // Flux adopts any object whose name the chart renders, and we cannot see the chart. It can adopt another
        // release's PVC only if Helm kept that PVC.
        Some(_) => is_kept && !release.is_deployed(),
        None => true,
    }
}
